"""The features that a bot's weights can refer to: the built-in ones, and your own."""

from collections.abc import Callable
from os import PathLike, fspath
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Measure: TypeAlias = Callable[[NDArray[np.uint8]], ArrayLike]

FEATURES: dict[str, str] = dict(_native.features())
"""The name and the definition of each built-in feature."""


class _Feature(NamedTuple):
    name: str
    identity: str
    function: Measure


_registered: dict[str, _Feature] = {}
"""The compiled module reads this at the start of each job."""


def register_feature(name: str, function: Measure, *, version: str = "") -> None:
    """Adds a feature of the board that a move leaves, or replaces the one that you gave this name.

    The name then works as a built-in feature's does: in a spec such as `"dt20:mine=-1"`, in a weights file, and in
    `tune`. A `ValueBot` does not need this, because it can read `Afterstates.boards` itself.

    Args:
        name: Up to 64 ASCII letters, digits and underscores.
        function: Takes uint8 boards in the shape (boards, height, width), with row 0 at the top, and returns one
            finite number per board.
        version: Any text. Change it when the function changes, so that the `bot_id` of its bots changes too.
    """
    if not callable(function):
        raise TypeError(f"a feature needs a function that takes an array of boards, not {function!r}")
    _native.check_feature_name(name)
    _registered[name.lower()] = _Feature(name, f"{name}\n{version}", function)


def weights(bot: str | PathLike[str]) -> dict[str, float]:
    """The nonzero weights of a built-in bot or of a weights file, by feature."""
    return dict(_native.weights(fspath(bot)))
