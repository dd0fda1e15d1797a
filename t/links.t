#!/usr/bin/env python3
"""Checks that the manual hangs together: no dead link, no page or command left out of its table."""

import os
import re
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("GITOPS_LUA", PROJECT / "build/gitops-lua")
README = PROJECT / "README.md"
PAGES = sorted(PROJECT.glob("docs/*.md"))
FENCE = re.compile(r"^```.*\n(?:.*\n)*?```$", re.MULTILINE)
CODE = re.compile(r"`[^`]*`")


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them: punctuation goes, and a repeated heading gets a number."""
    found = set()
    for heading in re.findall(r"(?m)^#+ (.*)", prose(page)):
        name = anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{name}-{repeats}"
        found.add(anchor)
    return found


def dead_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", CODE.sub("", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or anchor and anchor not in anchors(target):
            yield link


def dead_paths(page):
    """Files of the project that a page names as code, as in `core/tree.h`."""
    paths = re.findall(r"`((?:core|lua|stdlib|recipes|t|\.ci)/[\w./*-]*)[` ]", prose(page))
    return [path for path in paths if not any(PROJECT.glob(path.rstrip("/")))]


def unlisted_pages():
    listed = re.findall(r"(?m)^\|.*\| \[.*?\]\(docs/(.*?)\)", README.read_text())
    return [page.name for page in PAGES if page.name not in listed]


def unlisted_commands():
    usage = subprocess.run([BINARY, "--help"], check=True, text=True, capture_output=True).stdout
    commands = re.findall(r"(?m)^  gitops-lua ([a-z][a-z-]*)", usage)
    assert commands, "--help lists no command"
    table = (PROJECT / "docs/command-line.md").read_text()
    return [name for name in commands if not re.search(rf"(?m)^\| .*`gitops-lua {name}[ `]", table)]


def checks():
    for page in [README, *PAGES]:
        yield f"the links and paths of {page.name} lead somewhere", [*dead_links(page), *dead_paths(page)]
    yield "the README lists every page", unlisted_pages()
    yield "command-line.md lists every command", unlisted_commands()


def main():
    for count, (name, missing) in enumerate(checks(), 1):
        print(f"{'not ok' if missing else 'ok'} {count} - {name}", flush=True)
        if missing:
            print(f"# {name}, but for: {', '.join(missing)}", file=sys.stderr)
    print(f"1..{count}")


main()
