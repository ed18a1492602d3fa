"""An external bot that misbehaves on request: mock.py FAULT...

It plays the lowest move. Most faults happen on the third move of a game with an even seed.
The ids of its own process and of the processes that it starts are appended to the file `pids`.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

FAULTS = sys.argv[1:]
FOREVER = 600


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


def send_together(*moves: dict[str, Any]) -> None:
    """Sends one suggestion for each move, all in one write."""
    sys.stdout.write("".join(json.dumps({"type": "suggestion", "moves": [move]}) + "\n" for move in moves))
    sys.stdout.flush()


def record_pid(pid: int) -> None:
    with Path("pids").open("a") as pids:
        pids.write(f"{pid}\n")


def hang() -> None:
    Path("hung").touch()
    time.sleep(FOREVER)


def lowest(moves: list[dict[str, Any]]) -> dict[str, Any]:
    return min(moves, key=lambda move: move["features"]["landing_height"])


def misbehave(fault: str, move: dict[str, Any]) -> bool:
    """Returns whether the fault replaces the answer."""
    match fault:
        case "exit":
            print("a line of the trace\n" * 100 + "KeyError: 'hold'", file=sys.stderr)
            sys.exit(3)
        case "abort":
            os.kill(os.getpid(), signal.SIGKILL)
        case "signal_job":
            # As a job scheduler does, but the harness gets its signal only after the bot has ended.
            script = f"read -r line; kill -TERM {os.getppid()}"
            helper = subprocess.Popen(["sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
            record_pid(helper.pid)
            os.kill(os.getpid(), signal.SIGTERM)
        case "infinity":
            send(type="suggestion", moves=[move], move_info={"value": float("inf")})
        case "sleep":
            hang()
        case "close":
            os.close(1)
            hang()
        case "no_line_break":
            print(json.dumps({"type": "suggestion", "moves": [move]}), end="", flush=True)
        case "float":
            move["location"]["y"] += 5
            return False
        case "no_x":
            del move["location"]["x"]
            return False
        case "print":
            print("thinking \x1b[2J", flush=True)
        case "endless_line":
            while True:
                sys.stdout.write("x" * 65536)
        case "chatter":
            while True:
                send(type="chat")
        case "error":
            send(type="error", reason="out of ideas")
        case "give_up":
            send(type="suggestion", moves=[])
        case "flood_stderr":
            sys.stderr.write("x" * 10_000_000)
            return False
        case _:
            return False
    return True


def main() -> None:
    is_restart = Path("pids").exists()
    record_pid(os.getpid())
    if "starts_once" in FAULTS and is_restart:
        sys.exit("the port is in use")
    if "stubborn" in FAULTS:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if "child" in FAULTS:
        record_pid(subprocess.Popen(["sleep", str(FOREVER)]).pid)
    if "daemon" in FAULTS:
        script = f"sleep {FOREVER} & echo $! >> pids"
        subprocess.run(["sh", "-c", script], start_new_session=True, check=True)
    if "mute" in FAULTS:
        hang()
    version = "2" if "new_version" in FAULTS and is_restart else os.environ.get("VERSION", "1")
    send(type="info", name="mock", version=version, author="", features=["tetris_sim_moves"])

    seed = played = asked = 0
    move: dict[str, Any] = {}
    last_of_previous_game = move
    for line in sys.stdin:
        message = json.loads(line)
        match message["type"]:
            case "rules" if "unsupported" in FAULTS:
                send(type="error", reason="unsupported_rules")
            case "rules" if "ignores_rules" in FAULTS and asked:
                pass
            case "rules" if "rejects_rules" in FAULTS and asked:
                sys.exit("rules again")
            case "rules":
                send(type="ready")
                while "never_reads" in FAULTS:
                    send(type="suggestion", moves=[])
                    time.sleep(0.001)
            case "start":
                last_of_previous_game = move
                if "late_after_start" in FAULTS and asked:
                    send(type="suggestion", moves=[move])
                    time.sleep(60)
                seed, played = message["tetris_sim"]["seed"], 0
            case "play":
                played += 1
            case "suggest":
                asked += 1
                if "late_in_next_game" in FAULTS and last_of_previous_game and played == 2:
                    send_together(last_of_previous_game, lowest(message["moves"]))
                    continue
                if "orphan" in FAULTS and asked == 1:
                    subprocess.run(["sh", "-c", "sleep 0.1 & echo $! > orphan"], check=True)
                move = lowest(message["moves"])
                if "not_yet" in FAULTS and asked % 3:
                    send(type="suggestion", moves=[])
                elif "twice" in FAULTS:
                    send_together(move, move)
                elif "fractional" in FAULTS:
                    send(type="suggestion", moves=[move | {"location": move["location"] | {"x": 4.0}}, move])
                elif "resign" in FAULTS:
                    moves = [move for move in message["moves"] if not move["loses"]]
                    send(type="suggestion", moves=moves[:1])
                elif not (played == 2 and seed % 2 == 0 and any(misbehave(fault, move) for fault in FAULTS)):
                    send(type="suggestion", moves=[move])
            case "quit":
                Path("quit").touch()
                break
            case "stop" if "late" in FAULTS:
                time.sleep(0.1)
                send(type="suggestion", moves=[move])
            case "stop" | "new_piece":
                pass
            case other if "strict" in FAULTS:
                sys.exit(f"unknown message {other}")
    if "stubborn" in FAULTS:
        hang()


main()
