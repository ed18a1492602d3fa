"""The environments with one board."""

import operator
from collections.abc import Iterable
from os import PathLike
from typing import Any, SupportsIndex

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._native import Game, Rules
from . import _common
from ._common import Observation, OnIllegal, Reward

KEYS = ("wait", "left", "right", "clockwise", "anticlockwise", "soft_drop", "hard_drop", "hold", "half_turn")
"""The key of each action of `KeyEnv`."""

_Step = tuple[Observation, float, bool, bool, dict[str, Any]]


class _OneBoard(gym.Env[Observation, SupportsIndex]):
    def __init__(self, native: _native.PlacementEnv | _native.KeyEnv, render_mode: str | None) -> None:
        self.render_mode = _common.checked_render_mode(render_mode)
        self._native = native
        self._is_seeded = False
        sample = native.observe()
        self._mask = sample["action_mask"][0].astype(bool)
        self.observation_space = _common.observation_space(sample)
        self.action_space = gym.spaces.Discrete(len(self._mask))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts the command line's game `seed`. Without a seed, it starts the game after the last one."""
        super().reset(seed=seed)
        if seed is None and not self._is_seeded:
            seed = _common.random_seed(self.np_random)
        self._start(seed)
        self._is_seeded = True
        return self._observe()

    def _start(self, seed: int | None) -> None:
        raise NotImplementedError

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        observation = _common.row(self._native.observe(), 0)
        self._mask = observation["action_mask"].astype(bool)
        info = {key: values.item() for key, values in self._native.info().items()}
        return observation, info | {"action_mask": observation["action_mask"].copy()}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, as MaskablePPO reads them."""
        return np.array(self._mask)


class PlacementEnv(_OneBoard):
    """`tetris_sim/Placement-v0`: one action is a whole move.

    The observation is a dictionary with `board`, `piece` and `action_mask`. It has `preview`, `held` and
    `pending_garbage` if the game has those, and `features`, with one row per action, if any are asked for.

    Args:
        rules: What `--rules` takes, or a `Rules`.
        features: The features to observe for every action. See `tetris_sim.FEATURES`.
        reward: `lines`, `lines_squared`, `score`, `attack`, `pieces`, `top_out` or `goal`, or a dictionary from
            those to their weights in a sum.
        max_pieces: The pieces after which an episode is truncated, or `None`.
        board: The starting position: a file, a fumen, rows of `#` and `.`, or an array like `Game.board`.
        page: The page of a fumen, from 1.
        garbage_rate: The mean lines of garbage that arrive per piece.
        on_illegal: Whether an action outside the mask loses the game (`terminate`) or is an error (`raise`).
        layers: How many resting heights get an action in each column and orientation. The default is 1 for
            drops, and 4 for rules with tucks and spins.
        render_mode: `ansi`, `rgb_array` or `None`.
    """

    metadata = {"render_modes": _common.RENDER_MODES, "render_fps": 10}
    _native: _native.PlacementEnv

    def __init__(
        self,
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
        render_mode: str | None = None,
    ) -> None:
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
            "num_envs": 1,
            "threads": 1,
            "autoreset": "Disabled",
        }
        super().__init__(_native.PlacementEnv(options), render_mode)

    def _start(self, seed: int | None) -> None:
        self._native.reset(0, seed)

    def step(self, action: SupportsIndex) -> _Step:
        """Plays the move with this number."""
        rewards, terminated, truncated = self._native.step(np.array([operator.index(action)], dtype=np.int64))
        observation, info = self._observe()
        return observation, rewards.item(), terminated.item(), truncated.item(), info

    def game(self) -> Game:
        """A copy of the game, to search on or to give to a bot. `Afterstates.actions` has each move's action."""
        return self._native.game(0)

    def render(self) -> Any:
        """The game in the form that `render_mode` names."""
        return self.game().render(self.render_mode) if self.render_mode else None


class KeyEnv(_OneBoard):
    """`tetris_sim/Keys-v0`: one action is a key press, and pieces fall under the gravity of the rules.

    The actions are those of `KEYS`. The observation also has `falling`, the cells of the falling piece. Both
    images have 4 more rows at the top, where pieces spawn. The mask has the keys that would have an effect, and
    any other key does nothing.

    Args:
        frames_per_step: The frames that pass after each key, at about 60 per second. A step ends early if the
            piece locks.

    The other arguments are those of `PlacementEnv`.
    """

    metadata = {"render_modes": _common.RENDER_MODES, "render_fps": 60}
    _native: _native.KeyEnv

    def __init__(
        self,
        rules: str | PathLike[str] | Rules = "guideline",
        *,
        frames_per_step: int = 1,
        reward: Reward = "lines",
        max_pieces: int | None = 10_000,
        board: PathLike[str] | ArrayLike | None = None,
        page: int | None = None,
        garbage_rate: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        options = {
            "rules": rules,
            "frames_per_step": frames_per_step,
            "reward": _common.reward_terms(reward),
            "max_pieces": max_pieces,
            "board": board,
            "page": page,
            "garbage_rate": garbage_rate,
        }
        super().__init__(_native.KeyEnv(options), render_mode)

    def _start(self, seed: int | None) -> None:
        self._native.reset(seed)

    def step(self, action: SupportsIndex) -> _Step:
        """Presses the key with this number, and lets the frames pass."""
        reward, terminated, truncated = self._native.step(operator.index(action))
        observation, info = self._observe()
        return observation, reward, terminated, truncated, info

    def game(self) -> Game:
        """A copy of the game, without the position of the falling piece."""
        return self._native.game()

    def render(self) -> Any:
        """The game in the form that `render_mode` names."""
        return self._native.render(self.render_mode) if self.render_mode else None
