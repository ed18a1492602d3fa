#!/usr/bin/env python3
"""Measure the time and peak memory of `compare` on large files. It needs a Unix system.

The rows have every column that a run writes, and the spread of values of two long-lived bots.

    cargo build --release && python3 scripts/bench_compare.py 1000000 10000000
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CAP = 100_000
HEADER = (
    "bot,rules,seed,pieces,lines,score,singles,doubles,triples,tetrises,attack,end,detail,"
    "width,height,max_pieces,bot_id,rules_id,sequence_id,format\n"
)


def write(path: Path, rows: int, bots: int) -> None:
    draw = random.Random(1).expovariate
    with path.open("w") as file:
        file.write(HEADER)
        for row in range(rows):
            seed, bot = divmod(row, bots)
            pieces = min(CAP, 50 + int(draw(1 / 50_000)))
            lines, end = pieces * 2 // 5 - 15, "piece_limit" if pieces == CAP else "top_out"
            file.write(
                f"bot{bot},classic,{seed},{pieces},{lines},{lines * 100 + row % 997},{lines},0,0,0,0,{end},,"
                f"10,20,{CAP},b{bot:016x},r{0:016x},,1\n"
            )


def measure(binary: str, path: Path) -> str:
    started = time.perf_counter()
    process = subprocess.Popen([binary, "compare", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit("compare failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:.2f} s ({cpu:.2f} s of CPU), {peak / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", type=int, nargs="+")
    parser.add_argument("--bots", type=int, default=2)
    parser.add_argument("--binary", default="target/release/tetris-sim")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        for rows in args.rows:
            write(path, rows, args.bots)
            print(f"{rows:,} rows, {path.stat().st_size / 1e6:.0f} MB: {measure(args.binary, path)}")


if __name__ == "__main__":
    main()
