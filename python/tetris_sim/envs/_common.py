"""What the environments share."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._native import NO_PIECE

Observation: TypeAlias = dict[str, Any]
Reward: TypeAlias = str | Mapping[str, float]
OnIllegal: TypeAlias = Literal["terminate", "raise"]

RENDER_MODES = ["ansi", "rgb_array"]
# No feature of any board is larger.
_MAX_FEATURE = 32767.0


def reward_terms(reward: Reward) -> list[tuple[str, float]]:
    if not isinstance(reward, str | Mapping):
        raise TypeError(f"reward must be a name or a dictionary from names to weights, not {reward!r}")
    return [(reward, 1.0)] if isinstance(reward, str) else list(reward.items())


def illegal_is_error(on_illegal: OnIllegal) -> bool:
    if on_illegal not in ("terminate", "raise"):
        raise ValueError(f"on_illegal must be 'terminate' or 'raise', not {on_illegal!r}")
    return on_illegal == "raise"


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in [None, *RENDER_MODES]:
        raise ValueError(f"render_mode must be None, 'ansi' or 'rgb_array', not {mode!r}")
    return mode


def random_seed(generator: np.random.Generator) -> int:
    """The seed of an environment that was first reset without one."""
    return int(generator.integers(1 << 48))


def observation_space(sample: Mapping[str, NDArray[Any]]) -> spaces.Dict:
    """The space of one board, from an observation of some boards."""

    def space(key: str, shape: tuple[int, ...]) -> spaces.Space[Any]:
        match key:
            case "board" | "falling" | "opponent_board":
                return spaces.Box(0, 1, shape, np.uint8)
            case "action_mask":
                return spaces.MultiBinary(shape[0])
            case "piece" | "held":
                return spaces.Discrete(NO_PIECE + 1)
            case "preview":
                return spaces.MultiDiscrete(np.full(shape, NO_PIECE + 1))
            case "features":
                return spaces.Box(0.0, _MAX_FEATURE, shape, np.float32)
            case _:
                return spaces.Box(0.0, float(1 << 32), shape, np.float32)

    return spaces.Dict({key: space(key, array.shape[1:]) for key, array in sample.items()})


def row(arrays: Mapping[str, NDArray[Any]], board: int) -> dict[str, Any]:
    """One board's part of an observation or an info."""
    return {key: array[board] for key, array in arrays.items()}
