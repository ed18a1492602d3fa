#!/usr/bin/env python3
"""Runs the criterion benchmarks of two commits in turn, and exits 1 on a significant slowdown.

Each benchmark is timed in ten rounds, one commit right after the other and in alternating order, so
that a busy spell hits both. It fails if it is over 5% slower in at least nine. That is a sign test:
noise on its own does it less than one time in a hundred, however large the noise is.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from checkout import ROOT, built, commit_in_temporary_folder, fail, output, target_dir

ROUNDS = 10
SLOWER_ROUNDS_TO_FAIL = 9
TOLERANCE = 0.05
QUICKLY = ["--warm-up-time", "0.05", "--measurement-time", "0.2", "--sample-size", "10", "--nresamples", "1001"]


def build(commit: str | None, copy: Path) -> Path:
    """Builds the benchmarks of a commit, or of the working tree, and copies the program aside."""
    with commit_in_temporary_folder(commit) if commit else contextlib.nullcontext(ROOT) as tree:
        program = built("bench", "--no-run", "--target-dir", str(target_dir(tree)), "--bench", "timing", cwd=tree)
        return Path(shutil.copy(program, copy))


def benchmarks(program: Path) -> list[str]:
    """The names of a program's benchmarks."""
    lines = output(program, "--bench", "--list").splitlines()
    return [line.removesuffix(": benchmark") for line in lines if line.endswith(": benchmark")]


def median_time(program: Path, name: str) -> float:
    """Criterion's median time for one benchmark, in nanoseconds."""
    with tempfile.TemporaryDirectory() as home:
        output(program, "--bench", "--exact", name, *QUICKLY, env={**os.environ, "CRITERION_HOME": home}, quiet=True)
        estimates = json.loads(next(Path(home).glob("**/new/estimates.json")).read_text())
        return float(estimates["median"]["point_estimate"])


def ratios(base: Path, head: Path, name: str) -> list[float]:
    """The head's time over the base's, for each round."""
    orders = [(base, head), (head, base)] * (ROUNDS // 2)
    rounds = [{program: median_time(program, name) for program in order} for order in orders]
    return [times[head] / times[base] for times in rounds]


def is_slower(by_round: list[float]) -> bool:
    """Whether the ratios show a significant slowdown."""
    return sum(ratio > 1 + TOLERANCE for ratio in by_round) >= SLOWER_ROUNDS_TO_FAIL


def main() -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", help="the commit to compare with")
    parser.add_argument("head", nargs="?", help="the commit to judge (default: the working tree)")
    parser.add_argument("--only", default="", metavar="TEXT", help="time only the benchmarks with this in their name")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        base, head = build(args.base, Path(folder, "base")), build(args.head, Path(folder, "head"))
        shared = set(benchmarks(base))
        names = [name for name in benchmarks(head) if name in shared and args.only in name]
        if not names:
            fail("the two have no such benchmark in common")
        failed = False
        print(f"{'benchmark':32}{'median':>8}{'least':>9}{'most':>9}")
        for name in names:
            found = ratios(base, head, name)
            median, least, most = statistics.median(found) - 1, min(found) - 1, max(found) - 1
            print(f"{name:32}{median:+8.1%}{least:+9.1%}{most:+9.1%}{'  SLOWER' * is_slower(found)}", flush=True)
            failed |= is_slower(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
