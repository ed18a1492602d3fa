#!/usr/bin/env python3
"""Times perft beside other generators, in turn and by CPU time, and prints a table.

A peer is a program that takes the queue as its one argument and prints "Nodes: N", as the benchmarks
of Kixenon/cobra-movegen and ImpleLee/fast-reachability do.
"""

import argparse
import os
import re
import resource
import statistics
from pathlib import Path
from typing import NamedTuple

from checkout import fail, output, release_binary


class Entrant(NamedTuple):
    """One program, and how to run it."""

    name: str
    command: list[str | Path]
    environment: dict[str, str]


def cpu_seconds() -> float:
    """The CPU time of all the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(entrant: Entrant) -> tuple[int, float]:
    """The nodes at the last depth, and the CPU seconds that they took."""
    before = cpu_seconds()
    printed = output(*entrant.command, env={**os.environ, **entrant.environment})
    nodes = re.search(r"Nodes: (\d+)|(\d+)\s*\]", printed)
    if nodes is None:
        fail(f"{entrant.name} printed no count of nodes")
    return int(nodes[1] or nodes[2]), cpu_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="+", type=Path, metavar="PEER", help="the path of a peer's program")
    parser.add_argument("--program", type=Path, help="the path of tetris-sim (default: build it)")
    parser.add_argument("--queue", default="IOLJSZT", help="the pieces (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each (default: %(default)s)")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    for path in filter(None, [args.program, *args.peers]):
        if not path.is_file() or not os.access(path, os.X_OK):
            parser.error(f"{path} is not a program")

    program = args.program.absolute() if args.program else release_binary()
    ours: list[str | Path] = [program, "perft", "--rules", "guideline", "--queue", args.queue, "--json"]
    entrants = [
        Entrant("tetris-sim", ours, {}),
        Entrant("tetris-sim without AVX-512", ours, {"TETRIS_SIM_NO_AVX512": "1"}),
        *(Entrant(peer.name, [peer.absolute(), args.queue], {}) for peer in args.peers),
    ]
    rounds = [[measure(entrant) for entrant in entrants] for _ in range(args.rounds)]

    nodes = rounds[0][0][0]
    print(f"{args.queue}: {nodes:,} nodes. Millions per second: the median of the rounds, and their range.")
    for entrant, runs in zip(entrants, zip(*rounds, strict=True), strict=True):
        if any(counted != nodes for counted, _ in runs):
            fail(f"{entrant.name} counted other than {nodes:,} nodes")
        rates = [nodes / seconds / 1e6 for _, seconds in runs]
        print(f"{entrant.name:30}{statistics.median(rates):6.0f}  ({min(rates):.0f} to {max(rates):.0f})")


if __name__ == "__main__":
    main()
