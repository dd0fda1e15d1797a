#!/usr/bin/env python3
"""Checks that each part of the stdlib requires only those above it in docs/architecture.md."""

import re
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
STDLIB = PROJECT / "stdlib"
REQUIRE = re.compile(r'^(?!\s*--).*?\brequire[ (]"([\w.]+)"', re.MULTILINE)
UNLAYERED = {"api", "host", "tools"}  # Generated, written in C, and used by the build.
EXCEPTIONS = {
    ("runtime/documents.lua", "k8s.kinds"),
    ("runtime/output.lua", "k8s.kinds"),
    ("k8s/validation.lua", "validate.inspect"),
    ("argo/render.lua", "render.application"),
    ("argo/render.lua", "render.fleet"),
}

section = (PROJECT / "docs/architecture.md").read_text().split("## The stdlib")[1].split("\n## ")[0]
cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
order = re.findall(r"`(\w+)", " ".join(cells))

parts, upward = set(), set()
for path in STDLIB.rglob("*.lua"):
    file = path.relative_to(STDLIB)
    part = file.parts[0].removesuffix(".lua")
    parts.add(part)
    if part in order:
        allowed = UNLAYERED.union(order[: order.index(part) + 1])
        modules = REQUIRE.findall(path.read_text())
        upward |= {(str(file), name) for name in modules if name.split(".")[0] not in allowed}

checks = {
    "the table names every part, and no other": (parts - UNLAYERED) ^ set(order),
    "no part requires a later one": upward - EXCEPTIONS,
    "every exception is still needed": EXCEPTIONS - upward,
}
print(f"1..{len(checks)}")
for number, (name, faults) in enumerate(checks.items(), 1):
    print(f"not ok {number} - {name}: {sorted(faults)}" if faults else f"ok {number} - {name}")
