"""The placement environment with many boards."""

import operator
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._native import Game, Rules
from . import _common
from ._common import Observation, OnIllegal, Reward


class PlacementVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """`gymnasium.make_vec("tetris_sim/Placement-v0", num_envs=...)`: all boards step in one native call.

    After `reset(seed=s)`, board `i` of `n` plays the command line's games `s + i`, `s + i + n` and so on.

    Args:
        num_envs: The number of boards, up to 65,536.
        autoreset_mode: An `AutoresetMode`, or `next_step`, `same_step` or `disabled`.
        threads: The threads that compute observations. They help only if a step takes a millisecond or more.

    The other arguments are those of `PlacementEnv`.
    """

    metadata = {"render_modes": _common.RENDER_MODES, "render_fps": 10, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        rules: str | PathLike[str] | Rules = "classic",
        *,
        features: Iterable[str] = (),
        reward: Reward = "lines",
        max_pieces: int | None = 10_000,
        board: PathLike[str] | ArrayLike | None = None,
        page: int | None = None,
        garbage_rate: float = 0.0,
        on_illegal: OnIllegal = "terminate",
        layers: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        render_mode: str | None = None,
    ) -> None:
        self._mode = _find_mode(autoreset_mode)
        options = {
            "rules": rules,
            "features": features,
            "reward": _common.reward_terms(reward),
            "max_pieces": max_pieces,
            "board": board,
            "page": page,
            "garbage_rate": garbage_rate,
            "illegal_is_error": _common.illegal_is_error(on_illegal),
            "layers": layers,
            "num_envs": num_envs,
            "threads": threads,
            "autoreset": self._mode.value,
        }
        self._native = _native.PlacementEnv(options)
        self._is_seeded = False
        self.num_envs = num_envs
        self.metadata = self.metadata | {"autoreset_mode": self._mode}
        self.render_mode = _common.checked_render_mode(render_mode)
        sample, _ = self._observe()
        self.single_observation_space = _common.observation_space(sample)
        self.single_action_space = gym.spaces.Discrete(sample["action_mask"].shape[1])
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts new games on all boards, or on those of `options["reset_mask"]`. `seed` may have one per board."""
        if seed is not None and not isinstance(seed, Iterable):
            seed = operator.index(seed)
            super().reset(seed=seed)
        elif seed is None and not self._is_seeded:
            seed = _common.random_seed(self.np_random)
        boards = range(self.num_envs)
        seeds = [seed + board for board in boards] if isinstance(seed, int) else seed
        if seeds is not None and len(seeds) != self.num_envs:
            raise ValueError(f"expected one seed per board, {self.num_envs} in all, but got {len(seeds)}")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, dtype=bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be an array of {self.num_envs} bools")
        for board in np.flatnonzero(mask).tolist():
            self._native.reset(board, None if seeds is None else seeds[board])
        self._is_seeded = True
        return self._observe()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Plays one action on each board."""
        if not self._is_seeded:
            raise gym.error.ResetNeeded("call reset before step")
        actions = np.asarray(actions)
        if actions.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {actions.dtype}")
        if actions.shape != (self.num_envs,):
            raise ValueError(f"expected actions in the shape ({self.num_envs},), but got {actions.shape}")
        rewards, terminated, truncated = self._native.step(np.ascontiguousarray(actions, dtype=np.int64))
        observation, info = self._observe()
        if self._mode == AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            info |= self._final_info(ended)
        return observation, rewards, terminated, truncated, info

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        observation, info = self._native.observe(), self._native.info()
        self._mask = observation["action_mask"].astype(bool)
        info["action_mask"] = observation["action_mask"].copy()
        # Gymnasium says which boards have each key in an array of the same name with an underscore.
        present = np.ones((len(info), self.num_envs), dtype=bool)
        return observation, info | {"_" + key: boards for key, boards in zip(info, present, strict=True)}

    def _final_info(self, ended: NDArray[np.bool_]) -> dict[str, Any]:
        observations, totals = self._native.final_state()
        final_obs = np.full(self.num_envs, None, dtype=object)
        final_obs[ended] = [_common.row(observations, index) for index in range(ended.sum())]
        final_info = {}
        for key, values in (totals | {"action_mask": observations["action_mask"]}).items():
            final_info[key] = np.zeros((self.num_envs, *values.shape[1:]), dtype=values.dtype)
            final_info[key][ended] = values
            final_info["_" + key] = ended.copy()
        return {"final_obs": final_obs, "_final_obs": ended, "final_info": final_info, "_final_info": ended.copy()}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions of each board, as bools."""
        return np.array(self._mask)

    def game(self, board: int) -> Game:
        """A copy of one board's game."""
        return self._native.game(board)

    def render(self) -> tuple[Any, ...] | None:
        """Each board in the form that `render_mode` names."""
        mode = self.render_mode
        return tuple(self.game(board).render(mode) for board in range(self.num_envs)) if mode else None


def _find_mode(mode: AutoresetMode | str) -> AutoresetMode:
    for known in AutoresetMode:
        if mode in (known, known.value, known.name.lower()):
            return known
    raise ValueError(f"autoreset_mode must be 'next_step', 'same_step' or 'disabled', not {mode!r}")
