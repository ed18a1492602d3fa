"""A complete bot for any rule set. It asks for the legal moves, and plays the best by Dellacherie's weights.

Arguments such as `holes=-3` change the weights.
"""

import json
import sys
from typing import Any

WEIGHTS = dict(
    landing_height=-1, eroded_cells=1, row_transitions=-1, column_transitions=-1, holes=-4, cumulative_wells=-1
) | {name: float(weight) for name, weight in (argument.split("=") for argument in sys.argv[1:])}


def send(**message: object) -> None:
    # Without the flush, the message would wait in a buffer and the front end would time out.
    print(json.dumps(message), flush=True)


def evaluate(move: dict[str, Any]) -> tuple[bool, float]:
    """Higher is better. A move that loses comes last, whatever its features are."""
    return not move["loses"], sum(weight * move["features"][name] for name, weight in WEIGHTS.items())


send(type="info", name="greedy", version="1", author="tetris-sim", features=["tetris_sim_moves"])
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "rules":
        send(type="ready")
    elif message["type"] == "suggest":
        send(type="suggestion", moves=[max(message["moves"], key=evaluate)])
    elif message["type"] == "quit":
        break
