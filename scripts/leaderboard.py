#!/usr/bin/env python3
"""Regenerates results/reference/leaderboard.csv: how long each bot lasts, by plain games or by estimate.

Every value is from seeds below 2^63, which tuning never plays. It takes about 15 minutes of CPU.
"""

import csv
import json
import math
import statistics
from pathlib import Path

from checkout import ROOT, output, release_binary

OUT = ROOT / "results" / "reference" / "leaderboard.csv"

# Bot, rules, height, and either a number of plain games or the options that end an estimate.
ENTRIES: list[tuple[str, str, int, int | str]] = [
    *[(bot, "research", 20, "--precision 5%") for bot in ["survivor", "dt20"]],
    ("survivor", "research", 10, 10_000),
    ("survivor", "research", 12, 400),
    ("survivor", "research", 12, "--precision 5% --split"),
    ("survivor", "research", 14, 120),
    ("survivor", "research", 14, "--precision 5% --split"),
    ("heuristic", "classic", 6, 4_000),
    ("lookahead", "classic", 6, 400),
    ("heuristic", "classic", 8, 4_000),
    ("lookahead", "classic", 8, "--precision 10% --split"),
    ("lookahead", "classic", 20, "--precision 30% --budget 150M"),
]


def plain(binary: Path, setting: list[str], games: int) -> list[float | int | None]:
    """Mean lines of uncapped games, with a normal 95% interval, and the pieces played."""
    played = output(binary, *setting, "--games", str(games), "--max-pieces", "none", "--out", "-", quiet=True)
    rows = list(csv.DictReader(played.splitlines()))
    lines = [int(row["lines"]) for row in rows]
    mean, margin = statistics.fmean(lines), 1.96 * statistics.stdev(lines) / math.sqrt(games)
    return [mean, mean - margin, mean + margin, sum(int(row["pieces"]) for row in rows)]


def estimated(binary: Path, setting: list[str], options: str) -> list[float | int | None]:
    """The same values by splitting. With only a lower bound, the mean and the upper end are None."""
    found = json.loads(output(binary, "estimate", *setting, *options.split(), "--quiet", "--json"))
    return [found[key] for key in ["lines", "low", "high", "pieces_simulated"]]


def main() -> None:
    """Measures each entry in turn."""
    binary, table = release_binary(), ["bot,rules,width,height,method,mean_lines,low,high,pieces"]
    for bot, rules, height, effort in ENTRIES:
        setting = ["--bot", bot, "--rules", rules, "--height", str(height)]
        if isinstance(effort, int):
            method, values = f"{effort} games", plain(binary, setting, effort)
        else:
            method, values = "estimate", estimated(binary, setting, effort)
        cells = ["" if value is None else f"{value:.0f}" for value in values]
        table.append(",".join([bot, rules, "10", str(height), method, *cells]))
        print(table[-1], flush=True)
    OUT.parent.mkdir(parents=True, exist_ok=True)
    OUT.write_text("\n".join(table) + "\n")


if __name__ == "__main__":
    main()
