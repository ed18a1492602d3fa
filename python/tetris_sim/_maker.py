"""Functions that make a bot from parameters, for `tune` and for `py:FILE:NAME:key=value`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

import numpy as np

from ._bridge import Player, as_player, name_of

Scalar = bool | int | float | str


class Maker:
    """A function's parameters, as the flat list of named values that a bot spec has.

    They are its keyword arguments whose defaults are bools, numbers, text or arrays of numbers. An array `w`
    becomes the numbers `w_0`, `w_1` and so on. The values in `start` replace the defaults, and are always real.
    """

    def __init__(self, function: Callable[..., Any], start: Mapping[str, Any] | None = None, identity: str = ""):
        self.function = function
        self.identity = identity
        self.name = name_of(function)
        signature = inspect.signature(function)
        self._arguments = {
            name: default for name, p in signature.parameters.items() if (default := _default(p)) is not None
        }
        for name, value in (start or {}).items():
            array = np.asarray(value, dtype=np.float64)
            if not np.isfinite(array).all():
                raise ValueError(f"the starting value of {name} must be finite, not {value!r}")
            self._arguments[name] = array if array.ndim else float(array)
        try:
            signature.bind(**self._arguments)
        except TypeError as error:
            raise TypeError(f"cannot call {self.name} with its parameters: {error}") from None
        self.defaults: dict[str, Scalar] = {}
        for name, value in self._arguments.items():
            self.defaults |= dict(zip(self.keys(name), np.ravel(value).tolist(), strict=True))

    def keys(self, name: str) -> list[str]:
        """The flat names of one argument."""
        value = self._arguments.get(name)
        return [f"{name}_{index}" for index in range(value.size)] if isinstance(value, np.ndarray) else [name]

    def arguments(self, values: Mapping[str, Scalar]) -> dict[str, Any]:
        """The keyword arguments for these flat values. Missing ones have their defaults."""
        values = self.defaults | dict(values)
        return {
            name: np.reshape([values[key] for key in self.keys(name)], default.shape)
            if isinstance(default, np.ndarray)
            else values[name]
            for name, default in self._arguments.items()
        }

    def make(self, values: Mapping[str, Scalar]) -> Player | str:
        """The bot for these values, or its spec if it is not a Python bot."""
        arguments = self.arguments(values)
        bot = self.function(**arguments)
        if isinstance(bot, str | PathLike):
            return str(fspath(bot))
        player = as_player(bot)
        if isinstance(self.function, type) and player.batch_size is None and not player.memoryless:
            # A new instance per game, because an instance may not be copyable.
            player = replace(player, function=lambda *game: _start(self.function(**arguments), *game))
        return replace(player, identity=f"{self.identity}\n{player.identity}")


def _start(bot: Any, *game: Any) -> Any:
    if hasattr(bot, "start"):
        bot.start(*game)
    return bot


def _default(parameter: inspect.Parameter) -> Any:
    """The default of a parameter that a spec can set, or `None`."""
    default = parameter.default
    if parameter.kind == parameter.POSITIONAL_ONLY:
        return None
    if isinstance(default, bool | str):
        return default
    if isinstance(default, int) and default >= 0 and parameter.annotation not in (float, "float"):
        return default
    if isinstance(default, int | float | np.floating):
        return float(default) if np.isfinite(float(default)) else None
    is_numbers = isinstance(default, list | tuple) and all(isinstance(value, float) for value in default)
    if is_numbers or (isinstance(default, np.ndarray) and default.dtype.kind == "f"):
        return np.asarray(default, dtype=np.float64) if np.size(default) else None
    return None
