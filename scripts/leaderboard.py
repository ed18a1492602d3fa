#!/usr/bin/env python3
"""Regenerates the leaderboard's tables in results/reference/.

`survival` is how long each bot lasts, by plain games or by estimate. It takes about 15 minutes of CPU.
`goals` is how many pieces each bot needs under sprint and cheese. It takes about a minute of CPU.
`nes` is the scores under nes-tournament. It takes about 70 minutes of CPU.
Every value is from seeds below 2^63, which tuning never plays.
"""

import argparse
import csv
import json
import math
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checkout import ROOT, output, release_binary

FOLDER = ROOT / "results" / "reference"

# Bot, rules, height, and either a number of plain games or the options that end an estimate.
SURVIVAL_ENTRIES: list[tuple[str, str, int, int | str]] = [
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

# Bot, rules, and the number of games.
GOAL_ENTRIES = [
    *[(bot, "sprint", 2_000) for bot in ["dt20", "survivor"]],
    ("lookahead", "sprint", 200),
    ("beam", "sprint", 20),
    *[(bot, "cheese", 500) for bot in ["digger", "dt20", "survivor"]],
    ("lookahead:weights=digger", "cheese", 50),
    ("beam", "cheese", 10),
]

# Bot, line limit and reaction time. Each plays 1,000 games.
NES_ENTRIES = [
    (bot, line_limit, reaction_time)
    for bot in ["maxout", "maxout:depth=2", "maxout:depth=1", "scorer", "heuristic"]
    for line_limit, reaction_time in [(230, 0), (430, 0), (430, 18)]
    if bot.startswith("maxout") or reaction_time == 0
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


def survival_table(binary: Path) -> Iterator[str]:
    """The lines of leaderboard.csv."""
    yield "bot,rules,width,height,method,mean_lines,low,high,pieces"
    for bot, rules, height, effort in SURVIVAL_ENTRIES:
        setting = ["--bot", bot, "--rules", rules, "--height", str(height)]
        if isinstance(effort, int):
            method, values = f"{effort} games", plain(binary, setting, effort)
        else:
            method, values = "estimate", estimated(binary, setting, effort)
        cells = ["" if value is None else f"{value:.0f}" for value in values]
        yield ",".join([bot, rules, "10", str(height), method, *cells])


def compared(binary: Path, bot: str, rules: str, games: int) -> Any:
    """What `compare` says of one bot's games."""
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "games.csv")
        output(binary, "--bot", bot, "--rules", rules, "--games", str(games), "--out", results, quiet=True)
        return json.loads(output(binary, "compare", results, "--json", quiet=True))["bots"][0]


def goal_table(binary: Path) -> Iterator[str]:
    """The lines of leaderboard-goals.csv. The values and their intervals are those of `compare`."""
    yield "bot,rules,games,finished,pieces_per_finish,low,high"
    for bot, rules, games in GOAL_ENTRIES:
        found = compared(binary, bot, rules, games)
        values = [found[key] for key in ["ranked_by", "ranked_by_low", "ranked_by_high"]]
        cells = ["" if value is None else f"{value:.2f}" for value in values]
        yield ",".join([bot, rules, str(games), str(found["finished"]), *cells])


def nes_table(binary: Path) -> Iterator[str]:
    """The lines of leaderboard-nes.csv."""
    yield (
        "bot,line_limit,reaction_time,mean_score,low,high,mean_lines,tetris_rate,"
        "reached_level_19,score_at_level_19,reached_level_29,score_at_level_29"
    )
    for bot, line_limit, reaction_time in NES_ENTRIES:
        found = compared(binary, bot, f"nes-tournament:line_limit={line_limit},reaction_time={reaction_time}", 1000)
        cells = [f"{found[key]:.0f}" for key in ["mean_score", "mean_score_low", "mean_score_high", "mean_lines"]]
        cells.append(f"{found['tetris_rate']:.3f}")
        for level in found["levels"]:
            cells += [f"{level['share']:.3f}", f"{level['mean_score']:.0f}" if level["share"] else ""]
        yield ",".join([bot, str(line_limit), str(reaction_time), *cells])


TABLES = {
    "survival": ("leaderboard.csv", survival_table),
    "goals": ("leaderboard-goals.csv", goal_table),
    "nes": ("leaderboard-nes.csv", nes_table),
}


def main() -> None:
    """Measures each entry in turn."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=TABLES, help="regenerate one table (default: all)")
    parser.add_argument("--binary", type=Path, help="the program to run (default: a new release build)")
    arguments = parser.parse_args()
    binary = arguments.binary.resolve() if arguments.binary else release_binary()
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in [arguments.only] if arguments.only else TABLES:
        file, table = TABLES[name]
        lines = []
        for line in table(binary):
            print(line, flush=True)
            lines.append(line)
        (FOLDER / file).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
