#!/usr/bin/env python3
"""Runs every example of the README and the manual.

A page's examples run in order, in a folder that t/docs/PAGE.sh has filled, or else common.sh.
What is done with a fenced block depends on its first line:

    lua             run as a recipe or a test, after t/docs/given.lua, with the flags in ~/flags
    sh              run; it must succeed
    console         each "$ " command is run, and must print the lines below it ("..." is any lines)
    yaml, json      parsed
    ANY file=NAME   saved under that name, for the examples that follow
    ANY from=PATH   it must be a part of that file of the project, indentation aside
    ANY by=TEST     that test runs it, so it must have each of its lines
    ANY needs=TOOL  it may run that tool too, and is skipped without it

Other blocks, and commands that would reach a cluster or the network, fail.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("GITOPS_LUA", PROJECT / "build/gitops-lua")
FIXTURES = PROJECT / "t/docs"
TOOLS = "bash cat chmod cp diff env find git grep head ls mkdir rm sed sort tail".split()
FENCE = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
PROMPT = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n", re.MULTILINE)


class Mismatch(Exception):
    pass


class Skipped(Exception):
    pass


def stripped_lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def matches(wanted, got):
    parts = ["(?:.*\n)*" if line.strip() == "..." else re.escape(line) for line in wanted.splitlines(True)]
    return re.fullmatch("".join(parts), got)


class Page:
    def __init__(self, path, scratch):
        self.scratch, self.folder = scratch, scratch / "work"
        self.folder.mkdir()
        (scratch / "bin").mkdir()
        (scratch / "bin/gitops-lua").symlink_to(BINARY)
        for tool in TOOLS:
            self.allow(tool)
        (scratch / "flags").touch()
        (scratch / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        self.environment = {
            "PATH": str(scratch / "bin"),
            "PROJECT": str(PROJECT),
            "HOME": str(scratch),
            "GIT_ALLOW_PROTOCOL": "file",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", ""),
        }
        own = FIXTURES / f"{path.stem}.sh"
        self.run_sh(f"source '{own if own.exists() else FIXTURES / 'common.sh'}'")

    def allow(self, tool):
        found, link = shutil.which(tool), self.scratch / "bin" / tool
        if not found:
            raise Skipped(f"{tool} is not on PATH; ./build.sh tools installs it")
        if not link.exists():
            link.symlink_to(found)

    def shell(self, script):
        """Gives the status, and both streams as a terminal would mix them. A cd lasts."""
        place = self.scratch / "place"
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", f"trap 'pwd >{place}' EXIT\n{script}"],
            cwd=self.folder, env=self.environment, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )
        self.folder = Path(place.read_text().strip())
        return done.returncode, done.stdout

    def run_sh(self, script):
        status, output = self.shell(script)
        if status != 0:
            raise Mismatch(f"exit status {status}:\n{output}")

    def run_console(self, text):
        before, *parts = PROMPT.split(text)
        if before:
            raise Mismatch("the block must start with a command")
        for command, wanted in zip(parts[::2], parts[1::2]):
            status, got = self.shell(command)
            if not matches(wanted.rstrip("\n") + "\n" if wanted.strip() else "", got) or status and not got:
                raise Mismatch(f"$ {command}\n{got}(exit status {status})")

    def run_lua(self, code):
        is_test = re.search(r"\btest[.(]", code)
        if is_test and not re.match(r"test(\.skip)?\(", code):
            code = f'test("example", function()\n{code}end)'
        given = (FIXTURES / "given.lua").read_text()
        (self.folder / "example.lua").write_text(f"{given}\n{code}")
        script = f"gitops-lua {'test --update' if is_test else ''} example.lua $(cat ~/flags)"
        self.run_sh(script + " || (($? == 1))" if "finding(" in code else script)

    def run_yaml(self, text):
        (self.scratch / "example.yaml").write_text(text)
        self.run_sh("gitops-lua -e '#docs' ~/example.yaml")

    run_json = run_yaml

    def check(self, language, settings, text):
        if "needs" in settings:
            self.allow(settings["needs"])
        if "file" in settings:
            path = self.folder / settings["file"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        elif "from" in settings:
            whole = stripped_lines((PROJECT / settings["from"]).read_text())
            if "\n".join(stripped_lines(text)) not in "\n".join(whole):
                raise Mismatch(f"{settings['from']} does not hold this text")
        elif "by" in settings:
            whole = (PROJECT / settings["by"]).read_text()
            for line in stripped_lines(text):
                if re.sub(r"^[$>]+ |\s+#.*", "", line) not in whole:
                    raise Mismatch(f"{settings['by']} does not have: {line}")
        elif hasattr(self, f"run_{language}"):
            getattr(self, f"run_{language}")(text)
        else:
            raise Mismatch("no test knows this kind of block; see the top of t/docs.t")


def check_page(path):
    """Yields each example's name, and its problem if it has one."""
    text = path.read_text()
    with tempfile.TemporaryDirectory() as scratch:
        page = Page(path, Path(scratch))
        for block in FENCE.finditer(text):
            language, *settings = block[1].split() or [""]
            line = text.count("\n", 0, block.start()) + 1
            name = f"{path.relative_to(PROJECT)}:{line}"
            try:
                page.check(language, dict(setting.split("=", 1) for setting in settings), block[2])
                yield name, None
            except Skipped as reason:
                yield f"{name} # SKIP {reason}", None
            except Mismatch as problem:
                yield name, str(problem)


def main():
    pages = [Path(name).resolve() for name in sys.argv[1:]]
    count = 0
    for path in pages or [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]:
        for name, problem in check_page(path):
            count += 1
            print(f"{'not ok' if problem else 'ok'} {count} - {name}", flush=True)
            if problem:
                print(re.sub("(?m)^", "# ", f"{name}: {problem}"), file=sys.stderr)
    print(f"1..{count}")


main()
