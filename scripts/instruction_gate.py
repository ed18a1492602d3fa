#!/usr/bin/env python3
"""Fails when a workload takes over 5% more instructions than its baseline.

Counts hold only for one compiler and one instruction set. With another, the commit that last
accepted the baseline is built and counted here too, and the comparison is with that.
"""

import argparse
import json
import os
import platform
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from checkout import ROOT, commit_in_temporary_folder, fail, installed_tool, output, target_dir

BASELINE = ROOT / "benches" / "baseline.json"
TOLERANCE = 0.05

Counts = dict[str, int]


def toolchain() -> str:
    """Everything besides the source that decides which instructions run."""
    cpu = Path("/proc/cpuinfo")
    simd = "avx2" if cpu.exists() and "avx2" in cpu.read_text().split() else "no avx2"
    parts = [output("rustc", "--version").strip(), platform.machine(), simd, os.environ.get("RUSTFLAGS", "")]
    return ", ".join(filter(None, parts))


def runner(tree: Path) -> Path:
    """The gungraun-runner that matches the tree's gungraun."""
    locked = re.search(r'name = "gungraun"\nversion = "(.+)"', (tree / "Cargo.lock").read_text())
    if locked is None:
        fail("Cargo.lock has no gungraun")
    return installed_tool("gungraun-runner", locked[1])


def count(tree: Path) -> Counts:
    """The instructions that each workload of a source tree takes."""
    env = {**os.environ, "GUNGRAUN_RUNNER": str(runner(tree)), "CARGO_TARGET_DIR": str(target_dir(tree))}
    command = ["cargo", "bench", "--locked", "--bench", "instructions", "--", "--output-format=json"]
    command.append("--callgrind-args=--cache-sim=no")
    summaries = map(json.loads, output(*command, cwd=tree, env=env).splitlines())
    return {summary["id"]: instructions_in(summary) for summary in summaries}


def instructions_in(summary: dict[str, Any]) -> int:
    """Callgrind's count of instructions read, from gungraun's summary of one workload."""
    return int(summary["profiles"][0]["data"]["total"]["metrics"]["Ir"]["values"]["new"])


def problems(baseline: Counts, counts: Counts) -> list[str]:
    """Why these counts fail the gate. A workload that counts nothing or is on one side only fails too."""
    found = [f"{name} is only in the baseline" for name in baseline if name not in counts]
    for name, now in counts.items():
        if name not in baseline:
            found.append(f"{name} has no baseline")
        elif now == 0:
            found.append(f"{name} counted no instructions")
        elif now > baseline[name] * (1 + TOLERANCE):
            found.append(f"{name} takes {now / baseline[name] - 1:.1%} more instructions")
    return found


def baseline_for(here: str) -> Counts:
    """The accepted counts, or those of the accepted commit under this toolchain."""
    accepted = json.loads(BASELINE.read_text())
    if accepted["toolchain"] == here:
        return dict(accepted["instructions"])
    print(f"The baseline is for {accepted['toolchain']}, and this is {here}.", flush=True)
    if output("git", "rev-parse", "--is-shallow-repository").strip() == "true":
        fail("counting the baseline's commit again needs the history: run `git fetch --unshallow`")
    commit = output("git", "log", "-1", "--format=%H", "--", BASELINE).strip()
    print(f"Counting its commit, {commit[:10]}, with this toolchain.", flush=True)
    with commit_in_temporary_folder(commit) as tree:
        return count(tree)


def main() -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accept", action="store_true", help="make the counts of now the baseline")
    accept = parser.parse_args().accept
    if shutil.which("valgrind") is None:
        fail("valgrind is not installed")
    counts, here = count(ROOT), toolchain()
    if accept:
        BASELINE.write_text(json.dumps({"toolchain": here, "instructions": counts}, indent=2) + "\n")
        print(f"Wrote {BASELINE.relative_to(ROOT)}. Commit it with the change that it counts.")
        return 0

    baseline = baseline_for(here)
    print(f"{'workload':24}{'baseline':>14}{'now':>14}{'change':>9}")
    for name in filter(baseline.__contains__, counts):
        change = counts[name] / baseline[name] - 1
        note = "  faster: accept it to keep the gain" if change < -TOLERANCE else ""
        print(f"{name:24}{baseline[name]:14,}{counts[name]:14,}{change:+9.1%}{note}")
    found = problems(baseline, counts)
    for problem in found:
        print(f"FAILED: {problem}")
    print("If that is intended, run scripts/instruction_gate.py --accept" if found else "The gate passes.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
