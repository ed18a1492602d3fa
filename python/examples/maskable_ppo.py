"""Trains MaskablePPO on the placement environment. It needs sb3-contrib."""

import argparse

import numpy as np
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.vec_env import VecNormalize

from tetris_sim.sb3 import PlacementVecEnv

RULES = "research:width=6,height=8"
FEATURES = ["holes", "landing_height", "lines_cleared", "bumpiness"]
MAX_PIECES = 1000
TEST_GAMES = 200


def mean_lines(model: MaskablePPO, normalize: VecNormalize) -> float:
    """The mean lines of one game on each of the seeds from 0, which training does not play."""
    env = PlacementVecEnv(TEST_GAMES, RULES, features=FEATURES, max_pieces=MAX_PIECES)
    env.seed(0)
    observation, lines = env.reset(), dict[int, int]()
    while len(lines) < TEST_GAMES:
        masks = get_action_masks(env)
        actions, _ = model.predict(normalize.normalize_obs(observation), action_masks=masks, deterministic=True)
        observation, _, ended, infos = env.step(actions)
        for board in np.flatnonzero(ended).tolist():
            lines.setdefault(board, infos[board]["lines"])
    return float(np.mean(list(lines.values())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=500_000, help="the pieces to train on (default: 500,000)")
    steps = parser.parse_args().steps

    env = PlacementVecEnv(64, RULES, features=FEATURES, reward="pieces", max_pieces=MAX_PIECES)
    normalize = VecNormalize(env, norm_obs_keys=["features"], gamma=0.9)
    settings = {"n_steps": 32, "batch_size": 512, "n_epochs": 4, "learning_rate": 1e-3, "gamma": 0.9}
    model = MaskablePPO("MultiInputPolicy", normalize, seed=1_000_000, **settings)
    print(f"{0:9,} pieces: {mean_lines(model, normalize):.1f} lines per game", flush=True)
    for _ in range(5):
        model.learn(steps // 5, reset_num_timesteps=False)
        print(f"{model.num_timesteps:9,} pieces: {mean_lines(model, normalize):.1f} lines per game", flush=True)


if __name__ == "__main__":
    main()
