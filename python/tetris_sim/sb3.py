"""The placement environment as a `VecEnv` of Stable-Baselines3, which this module needs."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from .envs import PlacementVectorEnv
from .envs._common import Observation, row

_INFO_KEYS = ("seed", "pieces", "lines", "score", "illegal_action")


class PlacementVecEnv(VecEnv):  # type: ignore[misc]
    """Many boards for Stable-Baselines3 and MaskablePPO. It takes the arguments of `PlacementVectorEnv`.

    Use it with `MultiInputPolicy`, and wrap it in `VecMonitor` to log the rewards of episodes. The info of an
    episode's last step has its `seed`, `pieces`, `lines` and `score`.
    """

    def __init__(self, num_envs: int, *args: Any, **kwargs: Any) -> None:
        self.env = PlacementVectorEnv(num_envs, *args, autoreset_mode="same_step", **kwargs)
        self._actions: NDArray[np.int64] = np.zeros(num_envs, dtype=np.int64)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> Observation:
        is_seeded = any(seed is not None for seed in self._seeds)
        observation, _ = self.env.reset(seed=self._seeds if is_seeded else None)
        self._reset_seeds()
        return observation

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observation, rewards, terminated, truncated, info = self.env.step(self._actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in ended]
        for board in np.flatnonzero(ended).tolist():
            infos[board] = row({key: info["final_info"][key] for key in _INFO_KEYS}, board) | {
                "terminal_observation": info["final_obs"][board],
                "TimeLimit.truncated": bool(truncated[board]),
            }
        return observation, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> Sequence[Any]:
        return [self.env.game(board).render("rgb_array") for board in range(self.num_envs)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        """Calls `action_masks` or `render`, which have a result per board."""
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f"the boards are not separate environments, so they have no {method_name} method")
        results = getattr(self.env, method_name)(*args, **kwargs)
        return [results[board] for board in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
