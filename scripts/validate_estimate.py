#!/usr/bin/env python3
"""Checks `tetris-sim estimate`, and writes each check's table to results/reference/estimate-CHECK.csv.

Exits 1 if a result is more than three standard errors from its reference. Every command
is seeded, so the verdict is the same each time.
"""

import argparse
import csv
import json
import math
import os
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from checkout import ROOT, output, release_binary

Row = dict[str, Any]
Measurement = tuple[float, float]
"""A mean and its standard error."""

# Student's t for the 31 degrees of freedom of an estimate's 32 replicates.
T_95 = 2.04
# From `yardstick split`, on 10x20.
YARDSTICK = {"dellacherie": (7.1e6, 0.2e6), "bcts": (31e6, 0.6e6), "dt10": (33e6, 0.9e6), "dt20": (60e6, 2e6)}
# The setting, the whole games to play, and the precision to estimate to.
PLAIN_GAMES = [
    ("--bot dellacherie --rules research --height 6", 20_000, "2%"),
    ("--bot dellacherie --rules research --height 12", 2000, "4%"),
    ("--bot dt20 --rules research --width 6 --height 16", 3000, "4%"),
    ("--bot dt20 --rules sz", 5000, "2%"),
    ("--bot lee --rules research", 2000, "4%"),
    ("--bot dt10 --height 7 --set randomizer=bag", 2000, "4%"),
    ("--bot lookahead --height 5 --set randomizer=bag", 500, "8%"),
    ("--bot dellacherie --rules guideline --height 4", 300, "15%"),
]
LONG_GAMES = [("--bot dellacherie --rules research", 200, "3%")]
# Games are played in this many commands, to keep each one short.
BATCHES = 10
REPEATS = 200
# The setting, the options of each repeat, and the whole games that give the true mean. With no games,
# the mean of the repeats is used instead, which checks the width of the intervals but not their bias.
COVERAGE = [
    ("--bot dellacherie --rules research --height 6", "--precision 5%", 200_000),
    ("--bot dellacherie --rules research --height 10", "--precision 10% --split", 20_000),
    ("--bot dellacherie --rules research", "--precision 20%", 0),
]


class Program:
    """The commands of one `tetris-sim` binary."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def estimate(self, options: str) -> Row:
        """What `estimate --json` prints."""
        result: Row = json.loads(output(self.path, "estimate", "--json", "--quiet", *options.split()))
        return result

    def play(self, options: str, games: int) -> tuple[Measurement, int]:
        """The mean lines of uncapped games, and their pieces. `run` shares no code with the estimator."""
        rows: list[dict[str, str]] = []
        for seed in range(0, games, games // BATCHES):
            batch = f"--seed {seed} --games {games // BATCHES} --max-pieces none --quiet --out -"
            rows += csv.DictReader(output(self.path, "run", *options.split(), *batch.split()).splitlines())
        lines = [int(row["lines"]) for row in rows]
        mean = statistics.fmean(lines), statistics.stdev(lines) / math.sqrt(games)
        return mean, sum(int(row["pieces"]) for row in rows)


def compared(result: Row, reference: Measurement) -> Row:
    """An estimate, its reference, and their difference in combined standard errors."""
    error = (result["high"] - result["low"]) / (2 * T_95)
    return {
        **{key: result[key] for key in ("lines", "low", "high", "pieces_simulated")},
        "reference": reference[0],
        "reference_error": reference[1],
        "errors_apart": (result["lines"] - reference[0]) / math.hypot(error, reference[1]),
    }


def yardstick(program: Program) -> Iterator[Row]:
    """The published bots on 10x20 at the default precision, against a splitting program of another design."""
    for bot, reference in YARDSTICK.items():
        options, before = f"--bot {bot} --rules research --precision 5% --threads 2", os.times()
        result, after = program.estimate(options), os.times()
        times = {"seconds": after.elapsed - before.elapsed, "cpu_seconds": after.children_user - before.children_user}
        yield {"options": options, **times, **compared(result, reference)}


def against_games(program: Program, cases: list[tuple[str, int, str]]) -> Iterator[Row]:
    """Splitting against whole games."""
    for options, games, precision in cases:
        reference, pieces = program.play(options, games)
        result = program.estimate(f"{options} --split --precision {precision}")
        yield {"options": options, "games": games, "pieces_in_games": pieces, **compared(result, reference)}


def coverage(program: Program) -> Iterator[Row]:
    """How often the interval contains the true mean, including the effects of the pilot and the stopping rule."""
    for setting, options, games in COVERAGE:
        results = [program.estimate(f"{setting} {options} --seed {seed}") for seed in range(1, REPEATS + 1)]
        lines = [result["lines"] for result in results]
        mean, mean_error = statistics.fmean(lines), statistics.stdev(lines) / math.sqrt(REPEATS)
        true, error = program.play(setting, games)[0] if games else (mean, mean_error)
        covered = sum(result["low"] <= true <= result["high"] for result in results)
        yield {
            "options": f"{setting} {options}",
            "repeats": REPEATS,
            "covered": covered,
            "too_high": sum(result["low"] > true for result in results),
            "mean_lines": mean,
            "mean_error": mean_error,
            "games": games,
            "reference": true,
            "reference_error": error,
            "errors_apart": (covered - 0.95 * REPEATS) / math.sqrt(0.95 * 0.05 * REPEATS),
        }


CHECKS: dict[str, Callable[[Program], Iterator[Row]]] = {
    "yardstick": yardstick,
    "plain": lambda program: against_games(program, PLAIN_GAMES),
    "long": lambda program: against_games(program, LONG_GAMES),
    "coverage": coverage,
}


def main() -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="append", choices=CHECKS, help="may be repeated (default: all)")
    parser.add_argument("--binary", type=Path, help="the tetris-sim to check (default: a release build)")
    arguments = parser.parse_args()
    program, worst = Program(arguments.binary.resolve() if arguments.binary else release_binary()), 0.0
    for name in arguments.check or CHECKS:
        rows = list(CHECKS[name](program))
        worst = max(worst, *(abs(row["errors_apart"]) for row in rows))
        path = ROOT / "results" / "reference" / f"estimate-{name}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", newline="") as file:
            table = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            table.writeheader()
            table.writerows({key: f"{x:.5g}" if isinstance(x, float) else x for key, x in r.items()} for r in rows)
        print(f"{path.read_text()}Wrote {path.relative_to(ROOT)}.")
    print(f"The largest difference is {worst:.2f} standard errors.")
    return int(worst > 3)


if __name__ == "__main__":
    sys.exit(main())
