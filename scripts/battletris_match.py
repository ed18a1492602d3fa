#!/usr/bin/env python3
"""Plays one of our bots against another bot, with battletris as the referee.

battletris plays in real time and has no seeds, so its games differ from run to run. It needs two idle cores.
"""

import argparse
import shlex
import tempfile
from pathlib import Path

from checkout import output, release_binary


def main() -> None:
    """Prints the wins and the crashes of our bot and of the peer."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("battletris", type=Path, help="the program of tetris-bot-protocol/battletris")
    parser.add_argument("peer", type=Path, help="a program that speaks the Tetris Bot Protocol")
    parser.add_argument("--bot", default="beam2:nodes=90000", help="our bot (default: %(default)s)")
    parser.add_argument("--games", default="100", help="the number of games (default: 100)")
    parser.add_argument("--frame-time", default="1", help="the real milliseconds per frame (default: 1)")
    parser.add_argument("--binary", type=Path, help="the tetris-sim to use (default: a release build)")
    arguments = parser.parse_args()
    binary = (arguments.binary or release_binary()).resolve()

    with tempfile.TemporaryDirectory() as folder:
        # battletris gives a bot no arguments.
        ours = Path(folder, "ours")
        ours.write_text(
            f"#!/bin/sh\nexec {shlex.join([str(binary), 'serve', '--rules', 'ppt', '--bot', arguments.bot])}\n"
        )
        ours.chmod(0o755)
        settings = ["--format", arguments.games, "--config", f"ppt@{arguments.frame_time}ms", "--parallelism", "1"]
        print(output(arguments.battletris.resolve(), ours, arguments.peer.resolve(), "--quiet", *settings), end="")


if __name__ == "__main__":
    main()
