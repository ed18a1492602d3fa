#!/usr/bin/env python3
"""Check `compare` on real games: how often its intervals cover, and how often it gives a false verdict.

It plays one large uncapped run, whose mean stands for the truth, and the same seeds under each cap.
Disjoint groups of those games are then compared, each as a bot of its own.

    cargo build --release && python3 scripts/validate_statistics.py
"""

import argparse
import csv
import json
import subprocess
import sys
from statistics import fmean
from typing import Any

Row = dict[str, str]


def play(args: argparse.Namespace, cap: str) -> list[Row]:
    command = [args.binary, "--bot", args.bot, "--rules", "research", "--height", str(args.height)]
    command += ["--games", str(args.groups * args.games), "--max-pieces", cap, "--out", "-", "--quiet"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return list(csv.DictReader(text.splitlines()))


def compare(binary: str, *groups: list[Row]) -> Any:
    """Compares groups of games as if each bot had played the same seeds."""
    lines = ["bot,seed,pieces,lines,score,end,width,height"]
    for bot, group in enumerate(groups):
        for seed, row in enumerate(group):
            lines.append(",".join([f"bot{bot}", str(seed), *(row[key] for key in lines[0].split(",")[2:])]))
    command = [binary, "compare", "-", "--json"]
    done = subprocess.run(command, input="\n".join(lines), check=True, capture_output=True, text=True)
    return json.loads(done.stdout)


def covers(bot: Any, truth: float) -> bool:
    return bool(bot["expected_lines_low"] <= truth <= (bot["expected_lines_high"] or truth))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--binary", default="target/release/tetris-sim")
    parser.add_argument("--bot", default="dellacherie")
    parser.add_argument("--height", type=int, default=8)
    parser.add_argument("--caps", nargs="+", default=["2000", "500", "200", "100"])
    parser.add_argument("--groups", type=int, default=2000)
    parser.add_argument("--games", type=int, default=100, help="games in each group")
    args = parser.parse_args()

    print("| Cap | Plain mean | Lines per death | Expected lines | Covered | False verdicts | Warned |")
    print("| --: | --: | --: | --: | --: | --: | --: |")
    truth, sound = 0.0, True
    for cap in ["none", *args.caps]:
        rows = play(args, cap)
        whole = compare(args.binary, rows)["bots"][0]
        truth = truth or whole["mean_lines"]
        groups = [rows[start : start + args.games] for start in range(0, len(rows), args.games)]
        reports = [compare(args.binary, a, b) for a, b in zip(groups[::2], groups[1::2], strict=False)]
        covered = fmean(covers(bot, truth) for report in reports for bot in report["bots"])
        false = fmean(report["pairs"][0]["verdict"] != "inconclusive" for report in reports)
        warned = fmean(bool(report["warnings"]) for report in reports)
        per_death = whole["mean_lines"] * whole["games"] / whole["deaths"]
        print(
            f"| {cap} | {whole['mean_lines']:.0f} | {per_death:.0f} | {whole['expected_lines']:.0f} "
            f"| {covered:.1%} | {false:.1%} | {warned:.0%} |",
            flush=True,
        )
        sound &= false < 0.08 and (covered > 0.92 or warned > 0.9)
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
