#!/usr/bin/env python3
"""Plays one of our bots against another bot, and reports the CPU time that each took per move.

It needs Linux and two idle cores: one for each bot. The match goes into results/beam-match.csv.
"""

import argparse
import csv
import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from checkout import ROOT, fail, release_binary


def play(binary: Path, arguments: list[str], out: Path) -> tuple[str, float, float]:
    """What a command prints, and the CPU seconds of `tetris-sim` itself and of the bot that it started."""
    command = [str(binary), *arguments, "--threads", "1", "--out", str(out), "--force"]
    with tempfile.TemporaryFile("w+") as printed:
        process = subprocess.Popen([*command, "--quiet"], stdout=printed)
        # Until it is reaped, the kernel keeps its own time apart from its children's.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        user, system, children_user, children_system = (
            int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15]
        )
        # Status 1 only says that a bot failed in some game, which the report counts.
        if process.wait() not in (0, 1):
            fail(f"`{shlex.join(command)}` exited with status {process.returncode}")
        printed.seek(0)
        return printed.read(), user + system, children_user + children_system


def total(out: Path, column: str, bot: str) -> int:
    """The sum of a column over one bot's rows."""
    with out.open(newline="") as file:
        return sum(int(row[column]) for row in csv.DictReader(file) if row["bot"] == bot)


def main() -> None:
    """Plays the match, and prints its result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="a program that speaks the Tetris Bot Protocol")
    parser.add_argument("--bot", default="beam2:nodes=90000", help="our bot (default: %(default)s)")
    parser.add_argument("--rules", default="ppt", help="the rule set (default: ppt)")
    parser.add_argument("--games", default="400", help="the number of games (default: 400)")
    parser.add_argument("--move-time", default="10", help="the peer's milliseconds per move (default: 10)")
    parser.add_argument("--binary", type=Path, help="the tetris-sim to use (default: a release build)")
    arguments = parser.parse_args()
    binary = arguments.binary or release_binary()
    ours = ["--rules", arguments.rules, "--bot", arguments.bot, "--label", "ours"]
    peer = ["--bot", f"tbp:{shlex.quote(str(arguments.peer.resolve()))}", "--label", "peer"]
    peer += ["--move-time", arguments.move_time]

    out = ROOT / "results" / "beam-match.csv"
    printed, own, child = play(binary, ["versus", *ours, *peer, "--games", arguments.games, "--json"], out)
    report = json.loads(printed)
    for i, (name, seconds) in enumerate([("ours", own), ("peer", child)]):
        time = 1000 * seconds / total(out, "pieces", name)
        pace = report["bots"][i]["pieces_per_second"]
        print(
            f"{name}: {report['wins'][i]} wins, {report['forfeits'][i]} forfeits, "
            f"{report['attack_per_piece'][i]:.3f} attack per piece, {time:.1f} ms per move"
            + (f", {pace:.2f} pieces per second" if pace else "")
        )
    fair = report["without_forfeits"]
    print(
        f"{report['draws']} draws. Without forfeits, ours scores {fair['win_rate']:.1%} of {fair['games']} games "
        f"(95%: {fair['win_rate_low']:.1%} to {fair['win_rate_high']:.1%})"
    )


if __name__ == "__main__":
    main()
