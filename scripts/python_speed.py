#!/usr/bin/env python3
"""Measures the Python speeds in docs/internals/performance.md, and checks their targets. Run it on an idle machine.

It uses the tetris_sim that is installed, which must be a release build, with Gymnasium. Each case is compared with
the yardstick's dt20 as in speed.py, by CPU time, on a 10x20 board. The exit status is 1 if a target is missed.
"""

import argparse
import os
import runpy
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

# NumPy's idle threads would spin, and count as CPU time. It reads the setting when it is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import gymnasium as gym
import numpy as np

import tetris_sim as ts
from checkout import ROOT
from speed import Case, build_yardstick, compare, yardstick_speed

BOARDS = 256
SECONDS_PER_CASE = 0.5

Work = Callable[[], int]
"""Plays a little, and returns the number of pieces."""


def speed(work: Work) -> float:
    """Pieces per second of this process's CPU time."""
    pieces, started = 0, time.process_time()
    while (seconds := time.process_time() - started) < SECONDS_PER_CASE:
        pieces += work()
    return pieces / seconds


def through_run(bot: Any, games: int, max_pieces: int) -> Work:
    """A whole call of `run`."""
    options: dict[str, Any] = {"rules": "research", "games": games, "max_pieces": max_pieces, "threads": 1}
    return lambda: int(ts.run(bot, progress=False, **options)["pieces"].sum())


def vector_env(dt20: dict[str, float], features: list[str]) -> Work:
    """Replays the moves of dt20, so that no policy is timed and the boards are those of real play."""
    make = partial(gym.make_vec, "tetris_sim/Placement-v0", BOARDS, rules="research")
    recorder, env, weights, moves = make(features=dt20), make(features=features), np.array([*dt20.values()]), []
    observation, _ = recorder.reset(seed=0)
    for _ in range(500):
        moves.append(np.where(observation["action_mask"], observation["features"] @ weights, -np.inf).argmax(axis=1))
        observation, *_ = recorder.step(moves[-1])

    def work() -> int:
        env.reset(seed=0)
        for actions in moves:
            env.step(actions)
        return BOARDS * len(moves)

    return work


def own_cases() -> list[tuple[str, Work, float | None]]:
    """Each case's name, work and target."""
    dt20 = ts.weights("dt20")
    weights = np.array([*dt20.values()], dtype=np.float32)
    linear = ts.ValueBot(lambda after: after.features @ weights, dt20)
    with_heights = ts.ValueBot(lambda after: after.features @ weights - 0.1 * after.heights[:, 4], dt20)

    class OneAtATime:
        def choose(self, game: ts.Game) -> int:
            return int((game.afterstates(dt20).features @ weights).argmax())

    return [
        ("a linear ValueBot", through_run(linear, BOARDS, 2000), 1),
        ("the same, and it reads heights", through_run(with_heights, BOARDS, 1000), None),
        ("a class that chooses one move at a time", through_run(OneAtATime, 4, 2000), None),
        ("vector environment, nine features", vector_env(dt20, [*dt20]), 1.5),
        ("vector environment, board and mask", vector_env(dt20, []), 5),
    ]


def external_bot() -> Work:
    """The sample Python bot over the protocol. Its process is a child, whose CPU time `speed` does not count."""
    return through_run(f"tbp:'{sys.executable}' '{ROOT / 'bots/python/greedy.py'}'", 2, 300)


def external_speed(work: Work) -> float:
    """Pieces per second of the CPU time of this process and its children."""
    started = sum(os.times()[:4])
    return work() / (sum(os.times()[:4]) - started)


def tetris_gymnasium() -> Work:
    """Its grouped actions, with its features for every afterstate. Moves are random."""
    from tetris_gymnasium.envs import Tetris
    from tetris_gymnasium.wrappers.grouped import GroupedActionsObservations
    from tetris_gymnasium.wrappers.observation import FeatureVectorObservation

    inner = Tetris(gravity=False)
    env = GroupedActionsObservations(inner, observation_wrappers=[FeatureVectorObservation(inner)])
    random = np.random.default_rng(0)

    def work() -> int:
        (_, info), pieces, is_over = env.reset(seed=int(random.integers(1, 1000))), 0, False
        while not is_over and info["action_mask"].any():
            _, _, is_over, _, info = env.step(random.choice(np.flatnonzero(info["action_mask"])))
            pieces += 1
        return pieces

    return work


def nuno_faria(folder: Path) -> Work:
    """Its four features for every afterstate, and the move with the fewest holes and least bumpiness."""
    game = runpy.run_path(str(folder / "tetris.py"))["Tetris"]()

    def work() -> int:
        states = game.get_next_states()
        if not states or game.play(*min(states, key=lambda move: 4 * states[move][1] + states[move][2]))[1]:
            game.reset()
        return 1

    return work


def jumanji() -> Work:
    """Compiled steps of 256 boards, with the board and the mask. Each plays its first legal action."""
    import jax
    from jumanji.environments import Tetris
    from jumanji.wrappers import VmapAutoResetWrapper

    env = VmapAutoResetWrapper(Tetris(num_rows=20, num_cols=10))
    current = jax.jit(env.reset)(jax.random.split(jax.random.PRNGKey(0), BOARDS))

    def step(state: Any, time_step: Any) -> Any:
        first = time_step.observation.action_mask.reshape(BOARDS, -1).argmax(axis=1)
        return env.step(state, jax.numpy.stack([first // 10, first % 10], axis=1))

    compiled = jax.jit(step)

    def work() -> int:
        nonlocal current
        current = jax.block_until_ready(compiled(*current))
        return BOARDS

    # The first calls compile.
    for _ in range(3):
        work()
    return work


def main() -> None:
    """Sets up every case, and then measures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peers", action="store_true", help="also tetris-gymnasium and jumanji, from PyPI")
    parser.add_argument("--nuno-faria", type=Path, metavar="FOLDER", help="a checkout of nuno-faria/tetris-ai")
    args = parser.parse_args()

    works = own_cases()
    if args.peers:
        works += [
            ("Tetris-Gymnasium, features", tetris_gymnasium(), None),
            ("Jumanji, board and mask", jumanji(), None),
        ]
    if args.nuno_faria:
        works.append(("nuno-faria, four features", nuno_faria(args.nuno_faria), None))
    with tempfile.TemporaryDirectory() as folder:
        reference = partial(yardstick_speed, build_yardstick(Path(folder)), "dt20")
        cases = [Case(name, partial(speed, work), reference, target) for name, work, target in works]
        cases.append(Case("a Python bot over the protocol", partial(external_speed, external_bot()), reference))
        sys.exit(0 if compare("Compared with the yardstick", cases, args.rounds) else 1)


if __name__ == "__main__":
    main()
