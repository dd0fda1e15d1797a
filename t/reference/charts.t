#!/usr/bin/env python3
"""Compares helm.template with `helm template`, and prints TAP.

    t/reference/charts.t [--cache DIR] [FOLDER...]

Each chart in the folders is rendered with its defaults and with each file of its ci/ folder; its
dependencies must be in charts/. Without folders, the charts are this project's. The objects and
their order must be the same, except for values that also differ between two runs of helm.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
GITOPS_LUA = os.environ.get("GITOPS_LUA", str(PROJECT / "build/gitops-lua"))
KUBE_VERSION = "1.34.0"

RENDER = f"""io.write(json.dump(helm.template(".", {{
  release = "rel", namespace = "ns", kube_version = "{KUBE_VERSION}", include_crds = true,
  value_files = {{ params.file }},
}})))"""
HELM = ["helm", "template", "rel", ".", "--namespace", "ns", "--kube-version", KUBE_VERSION, "--include-crds"]


def run(command: list[str], chart: Path, text: str = "") -> tuple[str | None, str]:
    """The output, or None and the message."""
    done = subprocess.run(command, cwd=chart, input=text, capture_output=True, text=True, errors="replace")
    return None if done.returncode else done.stdout, done.stderr.strip()


def objects(text: str) -> list[Any]:
    return json.loads(text) or []


def digest(chart: Path) -> str:
    total = hashlib.sha256(repr(HELM).encode())
    for path in sorted(chart.rglob("*")):
        if path.is_file():
            total.update(bytes(path.relative_to(chart)) + b"\0" + path.read_bytes())
    return total.hexdigest()


def helm(chart: Path, values: str | None, attempt: int, cache: Path | None) -> tuple[list[Any] | None, str]:
    entry = cache and cache / f"{digest(chart)}-{Path(values or 'defaults').name}-{attempt}.json"
    if entry and entry.exists():
        output, message = json.loads(entry.read_text())
    else:
        if entry and attempt > 1:
            time.sleep(1)  # A time that is kept must show as one that changes.
        output, message = run(HELM + (["--values", values] if values else []), chart)
        if entry:
            entry.write_text(json.dumps([output, message]))
    if output is not None:
        output, message = run([GITOPS_LUA, "-e", "io.write(json.dump(docs))", "-"], chart, output)
    return None if output is None else objects(output), message


def differences(ours: Any, theirs: Any, again: Any, path: str = "") -> Iterator[str]:
    """`again` is what a second run of helm has in the same place."""
    if isinstance(theirs, dict) and isinstance(ours, dict) and ours.keys() == theirs.keys():
        for key in theirs:
            yield from differences(ours[key], theirs[key], again.get(key), f"{path}.{key}")
    elif isinstance(theirs, list) and isinstance(ours, list) and len(ours) == len(theirs) == len(again):
        for index, items in enumerate(zip(ours, theirs, again), 1):
            yield from differences(*items, f"{path}[{index}]")
    elif isinstance(ours, str) and isinstance(theirs, str) and theirs != again:
        return
    elif (got := json.dumps(ours, sort_keys=True)) != (want := json.dumps(theirs, sort_keys=True)):
        start = max(0, len(os.path.commonprefix([got, want])) - 60)
        yield f"{path}\n  got  {got[start:start + 200]}\n  want {want[start:start + 200]}"


def compare(chart: Path, values: str | None, cache: Path | None) -> tuple[str, list[str]]:
    """How the two agree, and what is wrong."""
    theirs, their_message = helm(chart, values, 1, cache)
    output, our_message = run([GITOPS_LUA, "-e", RENDER] + (["--set-string", f"file={values}"] if values else []), chart)
    if theirs is None:
        return "both refuse", [] if output is None else [f"only helm refuses: {their_message}"]
    if output is None:
        return "", [our_message]
    ours = objects(output)
    if not any(differences(ours, theirs, theirs)):
        return "same", []
    return "same but for random values", list(differences(ours, theirs, helm(chart, values, 2, cache)[0]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep helm's outputs here; empty it for a new helm")
    args = parser.parse_args()
    if not shutil.which("helm"):
        print("1..0 # SKIP helm is not on PATH; ./build.sh tools installs it")
        return 0
    if args.cache:
        args.cache.mkdir(parents=True, exist_ok=True)

    folders = args.folders or [PROJECT / "t/charts", *(PROJECT / "recipes").glob("*/")]
    charts = [path.parent for folder in folders for path in sorted(folder.glob("*/Chart.yaml"))]
    outcomes = []
    for chart in charts:
        for values in [None, *(f"ci/{path.name}" for path in sorted(chart.glob("ci/*.yaml")))]:
            outcome, faults = compare(chart, values, args.cache)
            outcomes.append("different" if faults else outcome)
            print(f"{'not ok' if faults else 'ok'} {len(outcomes)} - {chart.name}, {values or 'defaults'}: {outcomes[-1]}")
            for line in "\n".join(faults[:3]).splitlines():
                print(f"#   {line}")
            sys.stdout.flush()
    tally = ", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in sorted(set(outcomes)))
    print(f"1..{len(outcomes)}\n# {len(outcomes)} renders of {len(charts)} charts: {tally}")
    return 1 if "different" in outcomes or not outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
