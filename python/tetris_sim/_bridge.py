"""Puts Python bots into the one form that the compiled module reads, and describes their failures."""

import copy
import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._native import Rules
from .bots import ValueBot


@dataclass(frozen=True)
class Player:
    """A Python bot.

    With a `batch_size`, `function` scores afterstates. Without one, it takes the rules and a seed, and returns
    the bot for one game.
    """

    name: str
    identity: str
    function: Callable[..., Any]
    features: Iterable[str] = ()
    batch_size: int | None = None
    memoryless: bool = False


def is_bot(candidate: object) -> bool:
    return callable(getattr(candidate, "choose", None))


def name_of(function: object) -> str:
    name = getattr(function, "__name__", type(function).__name__)
    return "python" if name == "<lambda>" else str(name)


def as_player(bot: Any) -> Player:
    if isinstance(bot, ValueBot):
        name = bot.name or name_of(bot.function)
        identity = "\n".join([name, str(bot.version), *bot.features])
        return Player(name, identity, bot.function, bot.features, bot.batch_size)
    if not is_bot(bot):
        hint = "; to score afterstates with a function, wrap it in ValueBot" if callable(bot) else ""
        raise TypeError(f"a bot must be a name, a ValueBot or an object with a choose method, not {bot!r}{hint}")
    memoryless = bool(getattr(bot, "memoryless", False))

    def start(rules: Rules, seed: int) -> Any:
        own = bot() if isinstance(bot, type) else bot if memoryless else _copy_for_game(bot)
        if hasattr(own, "start"):
            own.start(rules, seed)
        return own

    name = str(getattr(bot, "name", None) or name_of(bot))
    return Player(name, f"{name}\n{getattr(bot, 'version', '')}", start, memoryless=memoryless)


def _copy_for_game(bot: object) -> Any:
    try:
        return copy.deepcopy(bot)
    except Exception as error:
        error.add_note("Each game gets a copy of the bot. To avoid that, pass its class, or set memoryless = True.")
        raise


def entrants(bots: Any) -> list[tuple[str | None, str | Player]]:
    """Each bot's label, and its spec or its player."""
    labelled: Iterable[tuple[str | None, Any]]
    if isinstance(bots, Mapping):
        labelled = ((str(label), bot) for label, bot in bots.items())
    elif isinstance(bots, Iterable) and not isinstance(bots, str) and not is_bot(bots):
        labelled = ((None, bot) for bot in bots)
    else:
        labelled = [(None, bots)]
    return [(label, fspath(bot) if isinstance(bot, str | PathLike) else as_player(bot)) for label, bot in labelled]


def board_rows(board: Any) -> str | None:
    """The text of a board that is given by its cells, or `None` for the name of a file or a fumen."""
    if isinstance(board, PathLike):
        return None
    if isinstance(board, str):
        return board if "\n" in board or not board.strip("#.") else None
    cells = np.asarray(board)
    if cells.ndim != 2 or cells.dtype.kind not in "biuf":
        raise TypeError("board must be a file, a fumen, rows of text or a 2D array of numbers")
    return "\n".join("".join(".#"[bool(cell)] for cell in row) for row in cells.tolist())


def as_values(values: Any, count: int, item: str) -> NDArray[np.float64]:
    """One float per move or per board, from an array, a list or a PyTorch tensor."""
    array = np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)
    if array.dtype.kind not in "biuf":
        found = "None" if values is None else f"values of dtype {array.dtype}"
        raise TypeError(f"expected one real number per {item}, but got {found}")
    if array.shape not in [(count,), (count, 1)]:
        raise ValueError(f"expected one value per {item}, in the shape ({count},), but got the shape {array.shape}")
    return np.ascontiguousarray(array.reshape(count), dtype=np.float64)


def blame(function: Any, error: BaseException) -> NoReturn:
    """Raises an error about what `function` returned, with a note that says where the function is."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    place = f"{code.co_qualname} at {code.co_filename}, line {code.co_firstlineno}" if code else name_of(function)
    error.add_note(f"That is the result of {place}.")
    raise error


def _users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    package = Path(__file__).parent
    frames = traceback.extract_tb(error.__traceback__)
    return [
        frame
        for frame in frames
        if not Path(frame.filename).is_relative_to(package) and not frame.filename.startswith("<frozen")
    ]


def describe(error: BaseException) -> str:
    """One line for the `detail` column. It has no folder names, so that it is the same on every machine."""
    frames = _users_frames(error)
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def format_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack = traceback.StackSummary.from_list(_users_frames(error))
    return "".join(report.format()).rstrip()
