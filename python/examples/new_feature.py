"""Invents a feature, tunes its weight beside those of dt20, and tests the result against dt20."""

import argparse

import numpy as np
from numpy.typing import NDArray

import tetris_sim as ts

DT20 = ts.weights("dt20")
DT20_WEIGHTS = np.array(list(DT20.values()), dtype=np.float32)


def pieces_that_fit(heights: NDArray[np.int32]) -> NDArray[np.int64]:
    """How many of O, S and Z can stand upright somewhere on the stack without leaving a gap."""
    steps = np.diff(heights.T, axis=0)
    return np.asarray(sum((steps == step).any(axis=0) for step in (-1, 0, 1)))


def make_bot(fit: float = 0.0) -> ts.ValueBot:
    """dt20, with the weight `fit` on the new feature."""
    return ts.ValueBot(lambda after: after.features @ DT20_WEIGHTS + fit * pieces_that_fit(after.heights), DT20, "mine")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--height", type=int, default=7, help="a low board makes the games end (default: 7)")
    parser.add_argument("--budget", type=int, default=10_000_000, help="the pieces for tuning (default: 10 million)")
    parser.add_argument("--games", type=int, default=5000, help="the games per bot for the verdict (default: 5000)")
    args = parser.parse_args()
    rules = ts.Rules("research", height=args.height)

    tuned = ts.tune(make_bot, rules=rules, budget=args.budget)
    print(f"The tuned weight is {tuned.values['fit']:.2f}.\n")
    # Tuning never plays these seeds.
    results = ts.run(["dt20", tuned.bot], rules=rules, games=args.games, max_pieces=None)
    print(ts.compare(results))


if __name__ == "__main__":
    main()
