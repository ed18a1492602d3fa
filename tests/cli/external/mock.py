"""An outside bot that misbehaves to order: mock.py FAULT...

It plays the lowest move. Most faults strike on the third move of a game with an even seed.
Each process that it is or starts adds its id to the file `pids`.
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
FOR_EVER = 600


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


def note(pid: int) -> None:
    with Path("pids").open("a") as pids:
        pids.write(f"{pid}\n")


def hang() -> None:
    Path("hung").touch()
    time.sleep(FOR_EVER)


def misbehave(fault: str, move: dict[str, Any]) -> bool:
    """Returns whether that was its answer."""
    match fault:
        case "exit":
            print("a line of the trace\n" * 100 + "KeyError: 'hold'", file=sys.stderr)
            sys.exit(3)
        case "abort":
            os.kill(os.getpid(), signal.SIGKILL)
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
        case "shapeless":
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
        case "shout":
            sys.stderr.write("x" * 10_000_000)
            return False
        case _:
            return False
    return True


def main() -> None:
    note(os.getpid())
    if "stubborn" in FAULTS:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if "child" in FAULTS:
        note(subprocess.Popen(["sleep", str(FOR_EVER)]).pid)
    if "daemon" in FAULTS:
        script = f"sleep {FOR_EVER} & echo $! >> pids"
        subprocess.run(["sh", "-c", script], start_new_session=True, check=True)
    if "mute" in FAULTS:
        hang()
    send(type="info", name="mock", version=os.environ.get("VERSION", "1"), author="", features=["tetris_sim_moves"])

    seed = played = asked = 0
    for line in sys.stdin:
        message = json.loads(line)
        match message["type"]:
            case "rules" if "fussy" in FAULTS:
                send(type="error", reason="unsupported_rules")
            case "rules":
                send(type="ready")
                while "deaf" in FAULTS:
                    send(type="suggestion", moves=[])
                    time.sleep(0.001)
            case "start":
                seed, played = message["tetris_sim"]["seed"], 0
            case "play":
                played += 1
            case "suggest":
                asked += 1
                if "litter" in FAULTS and asked == 1:
                    subprocess.run(["sh", "-c", "sleep 0.1 & echo $! > litter"], check=True)
                move = min(message["moves"], key=lambda move: move["features"]["landing_height"])
                if "hesitant" in FAULTS and asked % 3:
                    send(type="suggestion", moves=[])
                elif "twice" in FAULTS:
                    sys.stdout.write(2 * (json.dumps({"type": "suggestion", "moves": [move]}) + "\n"))
                    sys.stdout.flush()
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
            case "stop" | "new_piece":
                pass
            case other if "strict" in FAULTS:
                sys.exit(f"unknown message {other}")
    if "stubborn" in FAULTS:
        hang()


main()
