#!/usr/bin/env python3
"""The REPL on a pseudo-terminal: editing, completion, history, Ctrl-C, colour and the screen's size."""

import fcntl
import os
import pty
import re
import select
import struct
import sys
import tempfile
import termios
from pathlib import Path

BINARY = os.environ.get("GITOPS_LUA", str(Path(__file__).resolve().parents[2] / "build/gitops-lua"))
PATIENCE = 60
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z@]|[\r\a]")
# A search draws on the line below and then moves back up, which starts no new line.
ASIDE = re.compile(r"\n[^\n]*?\x1b\[A")
UP, CTRL_C, CTRL_D, CTRL_R = "\x1b[A", "\x03", "\x04", "\x12"

MANIFESTS = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2 # two zones
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
    spec: { containers: [{ name: app }] }
---
apiVersion: v1
kind: Secret
metadata: { name: db }
stringData: { key: made-up-value }
"""

count = 0


def check(name, passed, seen=""):
    global count
    count += 1
    print(f"{'ok' if passed else 'not ok'} {count} - {name}", flush=True)
    if not passed:
        print(f"# {seen!r}", file=sys.stderr)


def same(name, got, want):
    check(name, got == want, got)


def holds(name, text, *parts):
    check(name, all(part in text for part in parts), text)


class Repl:
    def __init__(self, command='exec "$0" repl web.yaml', **variables):
        environment = {"HOME": os.getcwd(), "TERM": "xterm", "PATH": os.environ["PATH"], **variables}
        self.process, self.terminal = pty.fork()
        if self.process == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 12, 100, 0, 0))
            os.execve("/bin/sh", ["sh", "-c", command, BINARY], environment)
        self.greeting = self.wait()

    def wait(self, pattern=r"\n>>? $"):
        """What is written until it matches, by default up to the next prompt. `raw` keeps its escapes."""
        data = b""
        while True:
            self.raw = data.decode(errors="replace")
            text = ESCAPE.sub("", ASIDE.sub("", self.raw))
            if re.search(pattern, text):
                return text
            if not select.select([self.terminal], [], [], PATIENCE)[0]:
                sys.exit(f"waited for {pattern!r}, and got {self.raw!r}")
            # By the byte, so that where a match ends never depends on how the writes were timed.
            data += os.read(self.terminal, 1)

    def press(self, keys, *pattern):
        os.write(self.terminal, keys.encode())
        return self.wait(*pattern)

    def enter(self, keys):
        """What an entry prints, without its echo and the next prompt."""
        return "\n".join(self.press(keys + "\r").split("\n")[1:-1])

    def choices(self, typed):
        shown = self.press(typed + "\t", r"\n> " + re.escape(typed) + "$")
        self.enter("\x15")
        return " ".join(shown.split("\n")[1:-1]).split()

    def leave(self, keys=CTRL_D):
        os.write(self.terminal, keys.encode())
        status = os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])
        os.close(self.terminal)
        return status


def test_display():
    repl = Repl()
    holds("the greeting counts the documents", repl.greeting, "2 documents")
    same("resources are a table", repl.enter("docs").split("\n"), [
        "#  KIND        NAME  ORIGIN",
        "1  Deployment  web   web.yaml:1",
        "2  Secret      db    web.yaml:13",
    ])
    same("a tree is YAML", repl.enter("docs[1].spec.template.metadata"), "labels:\n  app.kubernetes.io/name: web")
    shown = repl.enter("docs[1]").split("\n")
    same("cut to the screen", shown[8:], ["      labels:", "… 2 more lines; more() goes on"])
    holds("and coloured", repl.raw, "\x1b[36mreplicas\x1b[0m: \x1b[33m2 \x1b[0m\x1b[2m# two zones")
    holds("more() shows the rest", repl.enter("more()"), "app.kubernetes.io/name", "containers")
    same("one long line is cut too", repl.enter('("x"):rep(5000)'), "x" * 900 + "\n… 1 more line; more() goes on")
    same("data cannot drive the terminal", repl.enter(r'"\27[2J"'), r"\x1B[2J")
    same("text is UTF-8 in any locale", repl.enter('#"é"'), "2")
    same("Ctrl-D leaves", repl.leave(), 0)

    repl = Repl(NO_COLOR="1")
    repl.enter("docs[1]")
    check("NO_COLOR is honoured", not re.search(r"\x1b\[\d+m", repl.raw), repl.raw)
    same("exit leaves", repl.leave("exit\r"), 0)

    repl = Repl('cat web.yaml | "$0" repl -')
    same("documents can be piped in", repl.enter("#docs"), "2")
    repl.leave()


def test_completion():
    repl = Repl()
    for name, keys, want in [
        ("a module and its function", 'yam\t.parse_\t"a: 1")[1].a', "1"),
        ("the keys of a tree", "docs[1].sp\t.rep\t", "2"),
        ("a key that is no name", "docs[1].spec.template.metadata.labels.a\t", "web"),
        ("a key in brackets", 'docs[1].spec.template.metadata.labels["app\t', "web"),
        ("a list", "docs[1].spec.template.spec.containers.\t1].n\t", "app"),
        ("a selector, and the keys of a match", 'k8s.one(docs, { kind = "Se\t, name = "\t }).ki\t', "Secret"),
        ("a path", 'tree.get(docs[1], "sp\t.r\t")', "2"),
        ("a file in a folder", 'fs.read "not\t\t', "noted"),
        ("a stage", "#pipeline(docs):sort():do\t)", "2"),
        ("a function of text", 'text.sna\t"aB")', "a_b"),
    ]:
        same(f"Tab completes {name}", repl.enter(keys), want)
    same("or lists the choices", repl.choices("json."), ["dump", "parse"])
    repl.enter("calls = 0; function effect() calls = calls + 1; return { key = 1 } end")
    repl.enter("effect().k\t\x15k8s.one(effect()).k\t\x15")
    same("and calls nothing that has an effect", repl.enter("calls"), "0")
    repl.leave()


def test_interrupts():
    repl = Repl()
    holds("an unfinished entry goes on", repl.press("local function double(x)\r"), "\n>> ")
    repl.enter("\treturn 2 * x")
    repl.enter("end")
    same("over several lines", repl.enter("double(21)"), "42")
    for loop in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "while true do pcall(k8s.validate, docs) end",
    ]:
        repl.press(f"print(6 * 7) {loop}\r", r"\n42\n")
        holds(f"Ctrl-C stops: {loop}", repl.press(CTRL_C), "interrupted")
    repl.enter("if true then")
    repl.press("dropped", "dropped")
    holds("at the prompt it drops the entry", repl.press(CTRL_C), "\n> ")
    for _ in range(300):
        repl.press("x", "x")
        repl.press(CTRL_C)
    same("however soon it follows a key", repl.enter("6 * 7"), "42")
    repl.enter("slow = setmetatable({}, { __index = function() print(6 * 7) while true do end end })")
    repl.press("slow.a.\t", "42\n")
    repl.press(CTRL_C + "z", "z")
    same("it stops a completion too", repl.enter("\x156 * 7"), "42")
    repl.enter("error 'boom'")
    same("and nothing is lost", repl.enter("double(#docs)"), "4")
    same("nor does an error change the status", repl.leave(), 0)


def test_history():
    Path("token").write_text("known-later")
    path = Path("state/gitops-lua/history")
    repl, other = (Repl(XDG_STATE_HOME="state") for _ in range(2))
    for entry in [
        "x = 'known-later'",
        "_ = secret.file 'token'",
        "x = 'made-up-value'",
        "y = { password = 'typed-in' }",
        "z = k8s.secret { name = 'a', literals = { a = 'literal-one' } }",
        "x = 'https://me:in-a-url@example.com'",
        " x = 'after-a-space'",
    ]:
        repl.enter(entry)
    repl.enter("x = nil")
    repl.enter(UP + UP)
    same("the session recalls everything", repl.enter("x"), "after-a-space")
    other.enter("'from' .. 'other'")
    other.leave()
    repl.enter("6 *")
    repl.enter("7")
    repl.leave()
    kept = path.read_text()
    check("the file keeps no secret", not re.search("known-later|made-up|typed-in|literal-one|in-a-url|a-space", kept), kept)
    holds("but where one is from", kept, "secret.file")
    same("and is private", path.stat().st_mode & 0o777, 0o600)

    repl = Repl(XDG_STATE_HOME="state")
    holds("the next session recalls a whole entry", repl.enter(UP), "42")
    same("and finds that of a parallel one", repl.enter(CTRL_R + "from"), "fromother")
    repl.leave()

    repl = Repl(GITOPS_LUA_HISTORY="web.yaml/history")
    holds("a history that cannot be kept only warns", repl.enter("6 * 7"), "42", "cannot keep the history")
    repl.leave()
    repl = Repl(GITOPS_LUA_HISTORY="web.yaml")
    repl.enter("6 * 7")
    repl.leave()
    same("a file that is no history is left alone", Path("web.yaml").read_text(), MANIFESTS)


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    Path("web.yaml").write_text(MANIFESTS)
    Path("notes").mkdir()
    Path("notes/a b.txt").write_text("noted")
    test_display()
    test_completion()
    test_interrupts()
    test_history()
print(f"1..{count}")
