#!/usr/bin/env python3
"""Measures the speeds in docs/internals/performance.md, and checks their targets. Run it on an idle machine.

Each round runs every case once, right after the program that it is compared with. A result is the median
over the rounds of the ratio within each round, by CPU time. The exit status is 1 if a target is missed.
"""

import argparse
import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from checkout import ROOT, built, fail, output, release_binary

WEAK_BOT = "dellacherie:column_transitions=0,holes=-0.5,cumulative_wells=0"
# With room for all of them, the seven pieces have 162 drops.
DROPS_PER_PIECE = 162 / 7
# Two runs of one binary differ by about this much, so a smaller loss does not count as slower.
NOT_SLOWER = 0.95
MAX_MEGABYTES = 50


@dataclass
class Usage:
    """What a finished process printed and used."""

    stdout: str
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def run(*command: str | Path, cwd: Path = ROOT) -> Usage:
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
        return Usage(stdout.read(), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


@dataclass
class Case:
    """Two things to compare. Each function runs one of them, and returns its work per second of CPU time."""

    name: str
    speed: Callable[[], float]
    reference_speed: Callable[[], float]
    target: float | None = None


def pieces_per_second(program: Path, options: str, work_per_piece: float = 1) -> float:
    """The speed of a run on one thread, through the command line."""
    used = run(program, *options.split(), "--threads", "1", "--out", "-")
    pieces = sum(int(row["pieces"]) for row in csv.DictReader(used.stdout.splitlines()))
    return pieces * work_per_piece / used.cpu_seconds


def jobs_per_second(program: Path, options: str) -> float:
    """The speed of a whole command on one thread. It runs in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        return 1 / run(program, *options.split(), "--threads", "1", cwd=Path(folder)).cpu_seconds


def build_yardstick(folder: Path) -> Path:
    """Builds the yardstick for the CPU at hand."""
    program = folder / "yardstick"
    output("rustc", "--edition=2021", "-O", "-Ctarget-cpu=native", "benches/yardstick.rs", "-o", program)
    return program


def yardstick_speed(yardstick: Path, bot: str) -> float:
    """The yardstick's pieces per second."""
    return 100_000 / run(yardstick, "play", bot, "20", "100000").cpu_seconds


def has_avx2(binary: Path) -> bool:
    """Whether this CPU can run the back end for which the targets are set."""
    return subprocess.run([binary, "--backend", "avx2", "--help"], capture_output=True, check=False).returncode == 0


def yardstick_cases(binary: Path, yardstick: Path, weights: Path, template: Path | None) -> list[Case]:
    """The cases that are compared with the yardstick. Most take about a third of a second."""
    many = "--games 4000 --max-pieces 2500"
    targets = [
        (f"{bot}, {rules}, 10x{height}", yardstick_bot, f"--bot {bot} --rules {rules} --height {height} {many}", 30)
        for bot, yardstick_bot in [("dellacherie", "dellacherie"), ("heuristic", "dt20")]
        for rules in ["research", "classic"]
        for height in [20, 10]
    ]
    targets += [
        ("a weights file", "dt20", f"--bot {weights} {many}", 30),
        ("a weak bot", "dellacherie", f"--bot {WEAK_BOT} --rules research --games 40k", 22),
        ("survivor", "dt20", "--bot survivor --rules research --games 4000 --max-pieces 1000", 12),
    ]
    others = [
        ("heuristic, 10,000 whole games", "dt20", "--bot heuristic --games 10000"),
        ("heuristic, 256 games", "dt20", "--bot heuristic --games 256"),
        ("dellacherie, --no-batch", "dellacherie", "--bot dellacherie --rules research --games 200 --no-batch"),
        ("heuristic, --no-batch", "dt20", "--bot heuristic --games 200 --no-batch"),
        ("survivor, --no-batch", "dt20", "--bot survivor --rules research --games 60 --no-batch"),
        ("heuristic, scalar", "dt20", "--bot heuristic --rules research --games 15 --backend scalar"),
    ]

    def case(name: str, bot: str, options: str, target: float | None = None, program: Path = binary) -> Case:
        work = DROPS_PER_PIECE if "lookahead" in options else 1
        return Case(
            name, partial(pieces_per_second, program, options, work), partial(yardstick_speed, yardstick, bot), target
        )

    cases = []
    if has_avx2(binary):
        cases += [case(f"{name}, avx2", bot, f"{options} --backend avx2", goal) for name, bot, options, goal in targets]
    cases += [case(name, bot, options) for name, bot, options, _ in [targets[0], targets[6], *targets[-2:]]]
    cases += [case(*row) for row in others]
    cases.append(case("lookahead, boards of the second piece", "dt20", "--bot lookahead --games 10"))
    if template:
        cases.append(case("the template", "dt20", "--bot mine --games 200", program=template))
        cases.append(
            case("dt20 and a custom feature", "dt20", "--bot dt20:centre_height=-0.2 --games 100", 2, template)
        )
    return cases


def baseline_cases(binary: Path, baseline: Path) -> list[Case]:
    """The cases that are compared with another build of tetris-sim."""
    runs = [
        ("one game", "--bot heuristic --games 1 --max-pieces 2M"),
        ("one game of survivor", "--bot survivor --games 1 --max-pieces 500k"),
        ("100 games", "--bot heuristic --games 100"),
        ("the smallest pool", "--bot dellacherie --games 128"),
        ("uncapped games with a long tail", "--bot dellacherie --height 10 --games 200 --max-pieces none"),
        ("very short games", "--bot heuristic --games 100k --max-pieces 5"),
        ("another width", "--bot heuristic --width 12 --games 200"),
        ("guideline rules", "--bot heuristic --rules guideline --games 200 --max-pieces 200"),
        ("a bot that implements only Bot", "--bot random --games 20k"),
        ("several kinds of bot", "--bot heuristic --bot survivor --bot random --games 200 --max-pieces 2000"),
    ]
    jobs = [
        ("estimate", "estimate --bot dt20 --rules research --height 14 --budget 10M"),
        ("tune", "tune --bot dt10 --rules research --height 10 --budget 15M --generations 6 --out tuned.toml"),
    ]

    def case(speed: Callable[[Path, str], float], name: str, options: str, target: float) -> Case:
        return Case(name, partial(speed, binary, options), partial(speed, baseline, options), target)

    # With fewer games, the baseline has the same speed and takes less time.
    headline = Case(
        "heuristic, 10,000 games",
        partial(pieces_per_second, binary, "--bot heuristic --games 10000"),
        partial(pieces_per_second, baseline, "--bot heuristic --games 400"),
        target=2.5,
    )
    return [
        headline,
        *(case(jobs_per_second, name, options, 2) for name, options in jobs),
        *(case(pieces_per_second, name, options, NOT_SLOWER) for name, options in runs),
    ]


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


def compare(title: str, cases: list[Case], rounds: int) -> bool:
    """Prints a table of speeds, and returns whether every target is met."""
    samples = [[(case.reference_speed(), case.speed()) for case in cases] for _ in range(rounds)]
    print(f"\n{title:44}{'per second':>12}{'reference':>12}{'ratio':>8}  {'range':16}target")
    all_met = True
    for case, pairs in zip(cases, zip(*samples, strict=True), strict=True):
        ratios = [speed / reference for reference, speed in pairs]
        reference, speed = (statistics.median(values) for values in zip(*pairs, strict=True))
        ratio, spread, verdict = statistics.median(ratios), f"{min(ratios):.2f} to {max(ratios):.2f}", ""
        if case.target is not None:
            verdict = f"{case.target:g} {'met' if ratio >= case.target else 'MISSED'}"
            all_met &= ratio >= case.target
        print(f"{case.name:44}{show(speed):>12}{show(reference):>12}{ratio:8.2f}  {spread:16}{verdict}", flush=True)
    return all_met


def show(speed: float) -> str:
    """A speed, in millions if it is large."""
    return f"{speed / 1e6:.3f}M" if speed >= 1e4 else f"{speed:.2f}"


def check_memory(binary: Path) -> bool:
    """Prints the peak memory of some large runs, and returns whether all are within the limit."""
    peaks = []
    for options in ["--games 2M --max-pieces 5", "--games 40k --max-pieces 500 --threads 16"]:
        peaks.append(run(binary, "--bot", "heuristic", *options.split(), "--out", os.devnull).peak_megabytes)
        print(f"Peak memory for {options}: {peaks[-1]:.0f} MB, with a limit of {MAX_MEGABYTES}")
    return max(peaks) < MAX_MEGABYTES


def scaling(binary: Path, yardstick: Path, rounds: int) -> None:
    """Prints the gain from threads by the wall clock, and that of as many separate yardsticks as a control."""

    def seconds(threads: int) -> tuple[float, float]:
        started = time.perf_counter()
        command = [str(yardstick), "play", "dt20", "20", "200000"]
        for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(threads)]:
            process.wait()
        control = (time.perf_counter() - started) / threads
        options = f"--bot heuristic --games {4000 * threads} --max-pieces 4000 --threads {threads} --out -"
        return run(binary, *options.split()).wall_seconds / threads, control

    for threads in [2**power for power in range(1, (os.cpu_count() or 1).bit_length())]:
        pairs = [(seconds(1), seconds(threads)) for _ in range(rounds)]
        gain, control = (statistics.median(one[i] / many[i] for one, many in pairs) for i in range(2))
        print(f"{threads} threads: {gain:.2f} times one. {threads} separate yardsticks: {control:.2f} times one.")


def main() -> None:
    """Builds what is needed, and then measures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--binary", type=Path, help="measure this tetris-sim, and build neither it nor the template")
    parser.add_argument("--template", type=Path, help="with --binary, also measure this build of the template")
    parser.add_argument("--baseline", type=Path, help="the tetris-sim of the release before the batch kernel")
    parser.add_argument("--mdptetris", nargs=2, type=Path, metavar=("PLAY_GAMES", "DATA"), help="its program and data/")
    parser.add_argument("--board-repr-perft", type=Path, metavar="BENCH", help="its built criterion benchmark")
    args = parser.parse_args()
    if args.rounds < 1:
        fail("--rounds must be at least 1")
    for program in filter(None, [args.binary, args.template, args.baseline]):
        if not program.is_file():
            fail(f"{program} is not a file")
    if args.binary:
        binary, template = args.binary.resolve(), args.template and args.template.resolve()
    else:
        binary = release_binary()
        template = built("build", "--quiet", "--release", "--package", "my-tetris-bot", "--bin", "my-tetris-bot")

    with tempfile.TemporaryDirectory() as name:
        yardstick, weights = build_yardstick(Path(name)), Path(name, "weights.toml")
        shutil.copy(ROOT / "bots/weights/dt10.toml", weights)
        # A child's peak memory starts at that of this script, so this comes before any CSV has been read.
        all_met = check_memory(binary)

        cases = yardstick_cases(binary, yardstick, weights, template)
        dellacherie = partial(yardstick_speed, yardstick, "dellacherie")
        if args.mdptetris:
            cases.append(
                Case("MDPTetris", partial(mdptetris, *(path.resolve() for path in args.mdptetris)), dellacherie)
            )
        if args.board_repr_perft:
            cases.append(
                Case("board-repr-perft", partial(board_repr_perft, args.board_repr_perft.resolve()), dellacherie)
            )
        all_met &= compare("Compared with the yardstick", cases, args.rounds)
        if args.baseline:
            all_met &= compare(
                "Compared with the baseline", baseline_cases(binary, args.baseline.resolve()), args.rounds
            )
        print()
        scaling(binary, yardstick, args.rounds)
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
