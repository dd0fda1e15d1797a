#!/usr/bin/env python3
"""Checks that the C keeps to the layers of docs/architecture.md."""

import os
import re
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GITOPS_LUA_BUILD", PROJECT / "build"))
FILES = sorted(path.relative_to(PROJECT) for layer in ("core", "lua") for path in PROJECT.glob(layer + "/**/*.[ch]"))

# Each of these sets is one module, whose parts may need each other.
JOINED = {
    "core/tree": "buffer collection fail heap history layout near_miss source source_map value_table".split(),
    "lua/runtime": ["handle"],
}
OUTSIDE_WORLD = re.compile(
    r"luaL?_\w+|f?open(64)?|opendir|stat|read|write|f?printf|f?puts|fwrite|getenv|time|clock_gettime"
    r"|localtime(_r)?|getentropy|rand(om)?|fork|system|_?exit"
)


def module_of(path):
    """A folder, or else a header with the files whose names start with its own."""
    layer, name = path.parts[0], Path(path.parts[1]).stem
    while not (PROJECT / layer / (name + ".h")).exists() and "_" in name:
        name = name.rpartition("_")[0]
    for joined, parts in JOINED.items():
        if joined.startswith(layer) and name in parts:
            return joined
    return f"{layer}/{name}"


def includes_of(path):
    return [Path(name) for name in re.findall(r'(?m)^#include "(.*)"', (PROJECT / path).read_text())]


def includes_from_outside():
    for path in FILES:
        for header in includes_of(path):
            if path.parts[0] == "core" and header.parts[0] != "core":
                yield f"{path} includes {header}"


def calls_to_outside():
    for path in FILES:
        if path.parts[0] == "core" and path.suffix == ".c":
            symbols = subprocess.check_output(["nm", "-u", BUILD / path.with_suffix(".o")], text=True)
            yield from (f"{path} calls {name}" for name in symbols.split() if OUTSIDE_WORLD.fullmatch(name))


def cycles():
    graph = TopologicalSorter()
    for path in FILES:
        graph.add(module_of(path), *{module_of(header) for header in includes_of(path)} - {module_of(path)})
    try:
        graph.prepare()
    except CycleError as error:
        yield " is needed by ".join(error.args[1])


CHECKS = {
    "core/ includes only itself and libraries": includes_from_outside,
    "core/ calls nothing of Lua's, and reaches no file, clock or environment": calls_to_outside,
    "no modules include each other in a circle": cycles,
}

print(f"1..{len(CHECKS)}")
for number, (title, check) in enumerate(CHECKS.items(), 1):
    faults = list(check())
    print("not ok" if faults else "ok", number, "-", title)
    for fault in faults:
        print("#", fault, file=sys.stderr)
