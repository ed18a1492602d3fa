"""Trains a small value network from nothing by reinforcement learning, with NumPy alone.

The network learns the risk of a board: the logarithm of the discounted probability that the game is lost from
there. The player picks the move that leaves the least risk. The only signal is whether a game was lost.

Training is on a low board, with some random moves, because a good player on a full board almost never loses and
would have nothing to learn from. The trained network is then tested on seeds that training never saw.
"""

import argparse
import os
from collections.abc import Iterator
from typing import TypeAlias

# These matrices are too small to gain from threads. NumPy reads the setting when it is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

import tetris_sim as ts

Array: TypeAlias = NDArray[np.float32]

# Features of the board after a move. Those of the move, such as its landing height, say nothing about the future.
FEATURES = [
    *["row_transitions", "column_transitions", "holes", "cumulative_wells", "hole_depth", "rows_with_holes"],
    *["pattern_diversity", "aggregate_height", "bumpiness", "max_height", "edge_height", "deep_wells"],
    *["blocked_sz", "blocked_jl", "top_hole", "dig_cells"],
]
HIDDEN_UNITS = 32
BOARDS = 512
TRAINING_HEIGHT = 10
FIRST_TRAINING_SEED = 1 << 40
DISCOUNT = 0.99
LEARNING_RATE = 2e-3
RANDOM_MOVE_RATE = 0.05


class Network:
    """One hidden layer of rectified linear units, trained by Adam."""

    def __init__(self, sample: Array, random: np.random.Generator) -> None:
        """`sample` has some rows of features, from which the inputs are standardized."""
        self.mean, self.deviation = sample.mean(axis=0), sample.std(axis=0) + 0.1
        shapes = [(len(FEATURES), HIDDEN_UNITS), (HIDDEN_UNITS,), (HIDDEN_UNITS,), (1,)]
        self.parameters = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
        self.moments = [np.zeros((2, *shape), dtype=np.float32) for shape in shapes]

    def risk(self, features: Array) -> Array:
        """One value per row of features."""
        weights, bias, out_weights, out_bias = self.parameters
        weights = weights / self.deviation[:, None]
        hidden = features @ weights
        # max(h + b, 0) = max(h, -b) + b, which saves a pass over the largest array.
        bias = bias - self.mean @ weights
        np.maximum(hidden, -bias, out=hidden)
        return np.asarray(hidden @ out_weights + (bias @ out_weights + out_bias))

    def learn(self, features: Array, targets: Array, rate: float) -> None:
        """One step towards the targets, under a Poisson loss: its minimum is at the mean of the probabilities."""
        weights, bias, out_weights, out_bias = self.parameters
        inputs = (features - self.mean) / self.deviation
        hidden = np.maximum(inputs @ weights + bias, 0)
        errors = (1 - np.exp(np.minimum(targets - (hidden @ out_weights + out_bias), 4))) / len(targets)
        hidden_errors = np.outer(errors, out_weights) * (hidden > 0)
        gradients = [inputs.T @ hidden_errors, hidden_errors.sum(axis=0), errors @ hidden, errors.sum()]
        for parameter, (first, second), gradient in zip(self.parameters, self.moments, gradients, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            parameter -= rate * first / (np.sqrt(second) + 1e-8)


def train(steps: int, seed: int) -> Iterator[Network]:
    """Q-learning on afterstates. It yields the network after each tenth of the steps."""
    random, boards = np.random.default_rng(seed), np.arange(BOARDS)
    rules = ts.Rules("research", height=TRAINING_HEIGHT)
    env = gym.make_vec("tetris_sim/Placement-v0", BOARDS, rules=rules, features=FEATURES, max_pieces=None)
    observation, _ = env.reset(seed=FIRST_TRAINING_SEED)

    sample = []
    for _ in range(100):
        sample.append(observation["features"][observation["action_mask"] == 1])
        observation, *_ = env.step(random_actions(observation["action_mask"], random))
    network = Network(np.concatenate(sample), random)

    def risks_of(features: Array, mask: NDArray[np.int8]) -> Array:
        return np.where(mask, network.risk(features.reshape(-1, len(FEATURES))).reshape(mask.shape), np.inf)

    risks = risks_of(observation["features"], observation["action_mask"])
    for step in range(1, steps + 1):
        mask, actions = observation["action_mask"], risks.argmin(axis=1)
        explores = random.random(BOARDS) < RANDOM_MOVE_RATE
        actions[explores] = random_actions(mask[explores], random)
        # A board with no legal move has lost, and this step only resets it.
        chosen, is_playing = observation["features"][boards, actions], mask.any(axis=1)
        observation, *_ = env.step(actions)
        risks = risks_of(observation["features"], observation["action_mask"])
        # No probability is above 1, and that of a board with no legal move is 1.
        targets = np.minimum(risks.min(axis=1) + np.float32(np.log(DISCOUNT)), 0)
        network.learn(chosen[is_playing], targets[is_playing], LEARNING_RATE * (1 - step / steps))
        if step * 10 % steps < 10:
            yield network


def random_actions(mask: NDArray[np.int8], random: np.random.Generator) -> NDArray[np.int64]:
    """A legal action for each row of the mask."""
    return np.asarray((random.random(mask.shape) * mask).argmax(axis=1))


def as_bot(network: Network, height: int) -> ts.ValueBot:
    """The network as a bot for boards of this height."""
    # Each empty row has two row transitions, so a taller board has more of them.
    offset = np.zeros(len(FEATURES), dtype=np.float32)
    offset[FEATURES.index("row_transitions")] = 2 * (height - TRAINING_HEIGHT)
    return ts.ValueBot(lambda after: -network.risk(after.features - offset), FEATURES, "network")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=20_000, help=f"each is one move on {BOARDS} boards")
    parser.add_argument("--games", type=int, default=500, help="the games per bot in the final tests")
    parser.add_argument("--seed", type=int, default=0, help="for the initial weights and the random moves")
    args = parser.parse_args()
    if args.steps < 10:
        parser.error("--steps must be at least 10")

    for tenths, network in enumerate(train(args.steps, args.seed), 1):
        check = ts.run(as_bot(network, TRAINING_HEIGHT), rules="research:height=10", games=100, max_pieces=2000)
        print(f"{tenths}0%: {check['lines'].mean():.0f} lines per game on 10x10, of at most 800", flush=True)

    print("\nOn 10x20, capped at 10,000 pieces:")
    print(ts.run(as_bot(network, 20), rules="research", games=args.games))
    print("\nOn 10x10, against dt10:")
    results = ts.run(["dt10", as_bot(network, 10)], rules="research:height=10", games=args.games, max_pieces=None)
    print(ts.compare(results))


if __name__ == "__main__":
    main()
