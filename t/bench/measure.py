#!/usr/bin/env python3
"""What the benchmarks share: measuring commands, and printing them side by side."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

GITOPS_LUA = os.environ.get("GITOPS_LUA", str(Path(__file__).resolve().parents[2] / "build/gitops-lua"))


@dataclass
class Cost:
    cpu: float  # seconds, user and system, children included
    memory: float  # peak resident MB


def summary(average: Callable, costs: list[Cost]) -> Cost:
    return Cost(average([cost.cpu for cost in costs]), average([cost.memory for cost in costs]))


def measure(command: list[str], runs: int = 5, output: Path | None = None, cwd: Path | None = None) -> Cost:
    """The median cost of `runs` runs. Standard output goes to `output`."""
    costs = []
    with tempfile.NamedTemporaryFile("r") as peak:
        for _ in range(runs):
            with open(output or os.devnull, "wb") as sink:
                # A child of this process would start with Python's own peak, so `time` is its parent.
                process = subprocess.Popen(["time", "-f", "%M", "-o", peak.name, *command], stdout=sink, cwd=cwd)
                _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"{' '.join(command)} failed")
            costs.append(Cost(usage.ru_utime + usage.ru_stime, int(Path(peak.name).read_text()) / 1024))
    return summary(statistics.median, costs)


def in_turns(jobs: dict[str, tuple[Callable[[], Cost], int]], turns: int) -> dict[str, Cost]:
    """The median over `turns` of each job's mean cost, where a turn runs a job the given number of times.

    A virtual machine's speed drifts by the second, so jobs compare only if they alternate and last alike.
    """
    means: dict[str, list[Cost]] = {name: [] for name in jobs}
    for _ in range(turns):
        for name, (run, repeats) in jobs.items():
            means[name].append(summary(statistics.mean, [run() for _ in range(repeats)]))
    return {name: summary(statistics.median, costs) for name, costs in means.items()}


def require(*tools: str) -> None:
    """Ends the benchmark, visibly, if a peer is missing."""
    for tool in tools:
        if not shutil.which(tool):
            print(f"{Path(sys.argv[0]).stem}: skipped, because {tool} is not on PATH; run ./build.sh tools\n")
            sys.exit(0)


def table(title: str, rows: dict[str, Cost]) -> None:
    """Prints each cost, and how many times the first row's it is."""
    first = next(iter(rows.values()))
    width = max(map(len, rows))
    print(f"{title}\n  {'':{width}}  {'CPU':>9} {'':>8}  {'memory':>9}")
    for name, cost in rows.items():
        print(
            f"  {name:{width}}  {cost.cpu:7.3f} s {cost.cpu / first.cpu:7.1f}x"
            f"  {cost.memory:6.0f} MB {cost.memory / first.memory:5.1f}x"
        )
    print()
