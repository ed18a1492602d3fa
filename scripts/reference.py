#!/usr/bin/env python3
"""Regenerates results/reference/small-boards.csv, and checks it against the yardstick's means.

Exits 1 if a mean is more than three combined standard errors from the yardstick's.
"""

import csv
import math
import statistics
import sys

from checkout import ROOT, output, release_binary

GAMES = 10_000
OUT = ROOT / "results" / "reference" / "small-boards.csv"

# Mean lines per game and its standard error by board height, from benches/yardstick.rs.
YARDSTICK = {
    "dellacherie": {6: (73.8, 0.4), 8: (454, 4), 10: (2405, 31)},
    "bcts": {6: (81.2, 0.5), 8: (592, 7), 10: (3938, 65)},
    "dt10": {6: (90.6, 0.6), 8: (717, 9), 10: (5230, 100)},
    "dt20": {6: (78.0, 0.5), 8: (612, 7), 10: (4366, 76)},
}


def main() -> int:
    """Returns the exit status."""
    binary, worst = release_binary(), 0.0
    table = ["bot,rules,width,height,games,mean_lines,standard_error,yardstick_mean,yardstick_error,errors_apart"]
    for bot, boards in YARDSTICK.items():
        for height, (expected, expected_error) in boards.items():
            options = f"--bot {bot} --rules research --height {height} --games {GAMES} --max-pieces none --out -"
            lines = [
                int(row["lines"]) for row in csv.DictReader(output(binary, *options.split(), quiet=True).splitlines())
            ]
            mean, error = statistics.fmean(lines), statistics.stdev(lines) / math.sqrt(GAMES)
            apart = (mean - expected) / math.hypot(error, expected_error)
            worst = max(worst, abs(apart))
            values = f"{mean:.1f},{error:.1f},{expected},{expected_error},{apart:.2f}"
            table.append(f"{bot},research,10,{height},{GAMES},{values}")
    OUT.parent.mkdir(parents=True, exist_ok=True)
    OUT.write_text("\n".join(table) + "\n")
    print(*table, f"Wrote {OUT.relative_to(ROOT)}. The widest gap is {worst:.2f} standard errors.", sep="\n")
    return int(worst > 3)


if __name__ == "__main__":
    sys.exit(main())
