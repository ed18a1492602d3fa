#!/usr/bin/env python3
"""Measures the figures of docs/internals/performance.md. Run it on an idle machine.

Each round runs every case once, each right after the yardstick that it is compared with. A figure is the
median over the rounds of pieces a second of CPU time, and of the ratio within each round.
"""

import argparse
import csv
import functools
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from checkout import ROOT, built, fail, output, release_binary

WEAK_BOT = "dellacherie:column_transitions=0,holes=-0.5,cumulative_wells=0"
# With room for all of them, the seven pieces have 162 drops.
DROPS_A_PIECE = 162 / 7
# Each multiplication waits three cycles for the one before it.
CLOCK_SOURCE = """fn main() {
    let mut x = std::hint::black_box(3u64);
    for _ in 0..100_000_000 { x = x.wrapping_mul(x) }
    std::hint::black_box(x);
}"""


@dataclass
class Used:
    """What a finished process printed and used."""

    stdout: str
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def run(*command: str | Path, cwd: Path = ROOT) -> Used:
    """Runs a command to its end."""
    with tempfile.TemporaryFile("w+") as stdout:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=stdout, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            fail(f"`{' '.join(map(str, command))}` exited with status {process.returncode}")
        stdout.seek(0)
        return Used(stdout.read(), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


@dataclass
class Case:
    """Something that plays pieces, and the yardstick's bot to compare it with."""

    name: str
    yardstick_bot: str
    pieces_a_second: Callable[[], float]


def ours(program: Path, options: str) -> float:
    """Pieces a second on one thread, through the command line."""
    used = run(program, *options.split(), "--threads", "1", "--out", "-")
    return sum(int(row["pieces"]) for row in csv.DictReader(used.stdout.splitlines())) / used.cpu_seconds


def our_cases(binary: Path, template: Path, weights: Path) -> list[Case]:
    """Each takes about a quarter of a second."""
    table = [
        ("dellacherie", "dellacherie", "--bot dellacherie --rules research --games 400"),
        ("heuristic", "dt20", "--bot heuristic --rules research --games 400"),
        ("heuristic, classic", "dt20", "--bot heuristic --games 400"),
        ("dellacherie, one long game", "dellacherie", "--bot dellacherie --rules research --games 1 --max-pieces 4M"),
        ("heuristic, one long game", "dt20", "--bot heuristic --games 1 --max-pieces 4M"),
        ("a weights file", "dt20", f"--bot {weights} --games 400"),
        ("heuristic, 10x10", "dt20", "--bot heuristic --rules research --height 10 --games 500"),
        ("heuristic, 10x6", "dt20", "--bot heuristic --rules research --height 6 --games 16k"),
        ("a weak bot", "dellacherie", f"--bot {WEAK_BOT} --rules research --games 20k"),
        ("survivor", "dt20", "--bot survivor --rules research --games 200"),
        ("lookahead, first boards", "dt20", "--bot lookahead --games 10"),
        ("dellacherie, scalar", "dellacherie", "--bot dellacherie --rules research --games 30 --backend scalar"),
        ("heuristic, scalar", "dt20", "--bot heuristic --rules research --games 30 --backend scalar"),
    ]
    if subprocess.run([binary, "--backend", "avx2", "--help"], capture_output=True, check=False).returncode == 0:
        table += [(f"{name}, avx2", bot, f"{options} --backend avx2") for name, bot, options in table[:2] + table[8:9]]
    cases = [Case(name, bot, functools.partial(ours, binary, options)) for name, bot, options in table]
    return [*cases, Case("the template", "dt20", functools.partial(ours, template, "--bot mine --games 300"))]


def mdptetris(program: Path, data: Path) -> float:
    """Dellacherie's weights on 10x10, since its games have no cap. A lost board holds at most 25 pieces."""
    with tempfile.NamedTemporaryFile() as log:
        used = run(program, "features/dellacherie_initial.dat", "20", "10", "10", log.name, cwd=data)
    mean_lines = float(re.findall(r"Mean score: (\S+)", used.stdout)[0])
    return 20 * (2.5 * mean_lines + 25) / used.cpu_seconds


def board_repr_perft(program: Path) -> float:
    """The faster of its two column bitboards, by its own criterion benchmark of 1,000 pieces."""
    with tempfile.TemporaryDirectory() as home:
        times = ["--warm-up-time", "1", "--measurement-time", "1", "--sample-size", "10", "--nresamples", "1001"]
        env = {**os.environ, "CRITERION_HOME": home, "CARGO_TARGET_DIR": home}
        output(program, "--bench", "--noplot", *times, "dellacherie/col bits", cwd=Path(home), env=env)
        estimates = [json.loads(path.read_text()) for path in Path(home).glob("**/new/estimates.json")]
    return 1000 / min(float(estimate["median"]["point_estimate"]) for estimate in estimates) * 1e9


def compare(cases: list[Case], yardstick: Path, clock: Path, rounds: int) -> None:
    """Prints the table of speeds."""
    rates: dict[str, list[float]] = {}
    ratios: dict[str, list[float]] = {}
    hertz = []
    for _ in range(rounds):
        hertz.append(3e8 / run(clock).cpu_seconds)
        for case in cases:
            base = 100_000 / run(yardstick, "play", case.yardstick_bot, "20", "100000").cpu_seconds
            rate = case.pieces_a_second() * (DROPS_A_PIECE if case.name.startswith("lookahead") else 1)
            for name, value in [(f"yardstick, {case.yardstick_bot}", base), (case.name, rate)]:
                rates.setdefault(name, []).append(value)
                ratios.setdefault(name, []).append(value / base)
    clock_rate = statistics.median(hertz)
    print(f"{'':30}{'pieces/s':>10}{'cycles':>8}{'ratio':>8}  range  (clock {clock_rate / 1e9:.2f} GHz)")
    for name, found in ratios.items():
        rate = statistics.median(rates[name])
        figures = f"{rate / 1e6:9.2f}M{clock_rate / rate:8.0f}{statistics.median(found):8.2f}"
        print(f"{name:30}{figures}  {min(found):.1f} to {max(found):.1f}")


def scaling(binary: Path, yardstick: Path, rounds: int) -> None:
    """Prints the gain from threads by the wall clock, and that of as many separate yardsticks as a control."""

    def seconds(threads: int) -> tuple[float, float]:
        started = time.perf_counter()
        command = [str(yardstick), "play", "dt20", "20", "200000"]
        for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(threads)]:
            process.wait()
        control = (time.perf_counter() - started) / threads
        options = f"--bot heuristic --games {500 * threads} --threads {threads} --out -"
        return run(binary, *options.split()).wall_seconds / threads, control

    for threads in [2**power for power in range(1, (os.cpu_count() or 1).bit_length())]:
        pairs = [(seconds(1), seconds(threads)) for _ in range(rounds)]
        gain, control = (statistics.median(one[i] / many[i] for one, many in pairs) for i in range(2))
        print(f"{threads} threads: {gain:.2f} times one. {threads} separate yardsticks: {control:.2f} times one.")


def main() -> None:
    """Builds everything, and then measures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--mdptetris", nargs=2, type=Path, metavar=("PLAY_GAMES", "DATA"), help="its program and data/")
    parser.add_argument("--board-repr-perft", type=Path, metavar="BENCH", help="its built criterion benchmark")
    args = parser.parse_args()
    binary = release_binary()
    template = built("build", "--quiet", "--release", "--package", "my-tetris-bot", "--bin", "my-tetris-bot")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yardstick, clock, weights = folder / "yardstick", folder / "clock", folder / "weights.toml"
        output("rustc", "--edition=2021", "-O", "-Ctarget-cpu=native", "benches/yardstick.rs", "-o", yardstick)
        (folder / "clock.rs").write_text(CLOCK_SOURCE)
        output("rustc", "-O", folder / "clock.rs", "-o", clock)
        shutil.copy(ROOT / "bots/weights/dt10.toml", weights)

        cases = our_cases(binary, template, weights)
        if args.mdptetris:
            program, data = (path.resolve() for path in args.mdptetris)
            cases.append(Case("MDPTetris", "dellacherie", lambda: mdptetris(program, data)))
        if args.board_repr_perft:
            bench = args.board_repr_perft.resolve()
            cases.append(Case("board-repr-perft", "dellacherie", lambda: board_repr_perft(bench)))
        compare(cases, yardstick, clock, args.rounds)
        scaling(binary, yardstick, args.rounds)
    short_games = ["--bot", "heuristic", "--games", "10M", "--max-pieces", "5", "--out", os.devnull]
    print(f"Peak memory for 10 million short games: {run(binary, *short_games).peak_megabytes:.0f} MB")


if __name__ == "__main__":
    main()
