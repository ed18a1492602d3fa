"""The jobs of the command line, as functions.

Each one releases the GIL, and stops on Ctrl-C. These arguments mean the same in all of them:

- `rules`: what `--rules` takes, or a `Rules`.
- `threads`: the default is one per core. The number never changes a result. Python code runs on one thread at a
  time, so more threads help a Python bot only while it is in NumPy, in PyTorch or in the engine.
- `progress`: by default, a call that takes more than a second shows a line of progress in a terminal or a
  notebook. Pass `True`, `False`, or a function that takes the fraction done, which may be `None`, and a text.
- `on_error`: with `"raise"`, an exception in a bot stops the job and is raised by the call. With `"record"`,
  it ends that game as a `crash`, and the first traceback becomes a warning.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from . import _native
from ._bridge import entrants, is_bot
from ._maker import Maker
from ._native import Rules
from ._progress import Progress, showing
from .bots import AnyBot, Bots
from .reports import Comparison, Dataset, Estimate, Match, Results, Tuned

_Path: TypeAlias = str | PathLike[str]
_OnError: TypeAlias = Literal["raise", "record"]
_Played = TypeVar("_Played", Results, Match)
_Result = TypeVar("_Result")


def _call(job: Callable[[dict[str, Any]], _Result], options: dict[str, Any]) -> _Result:
    with showing(options["progress"]) as progress:
        return job(options | {"progress": progress})


def _play(job: Callable[[dict[str, Any]], Any], kind: type[_Played], options: dict[str, Any]) -> _Played:
    out = options["out"]
    if out is None and options["resume"]:
        raise ValueError("resume needs out, the file to resume")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder, "results.csv") if out is None else Path(out)
        formats = _call(job, options | {"bots": entrants(options["bots"]), "out": file})
        return kind(formats, file, is_temporary=out is None)


def run(
    bots: Bots,
    *,
    rules: _Path | Rules = "classic",
    games: int = 100,
    seed: int = 0,
    max_pieces: int | None = 10_000,
    board: _Path | ArrayLike | None = None,
    page: int | None = None,
    garbage_rate: float = 0.0,
    sequence: str | None = None,
    shard: str | None = None,
    out: _Path | None = None,
    record: _Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    on_error: _OnError = "raise",
    progress: Progress = None,
) -> Results:
    """Plays seeded games. Every bot plays every seed.

    Args:
        bots: One bot, a list of bots, or a dictionary from labels to bots. A bot is a `ValueBot`, a `Bot`, or
            anything that `--bot` takes.
        games: The games per bot. Game `i` has the seed `seed + i`.
        max_pieces: The pieces after which a game is stopped, or `None`.
        board: The starting position: a file, a fumen, rows of `#` and `.`, or an array like `Game.board`.
        page: The page of a fumen, from 1.
        garbage_rate: The mean lines of garbage that arrive per piece.
        sequence: The letters of the pieces to deal in every game.
        shard: A part of the games, such as `"2/8"`.
        out: A CSV file to write, with a manifest beside it. It keeps its rows if the call is interrupted.
        record: A file to save every move in, for `tetris-sim replay`.
        resume: Keep the rows that `out` has, and play the rest.
        overwrite: Replace `out` if it exists.
    """
    return _play(_native.run, Results, locals())


def versus(
    bots: Bots,
    *,
    rules: _Path | Rules = "guideline",
    games: int | None = None,
    seed: int = 0,
    max_pieces: int | None = 10_000,
    garbage: bool | None = None,
    pace: float | Iterable[float] = (),
    until_decided: bool = False,
    shard: str | None = None,
    board: _Path | ArrayLike | None = None,
    page: int | None = None,
    out: _Path | None = None,
    record: _Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    on_error: _OnError = "raise",
    progress: Progress = None,
) -> Match:
    """Plays two or more bots against each other. Every pair plays each seed from both seats.

    Args:
        games: The games per pair. The default is 100, or 100,000 with `until_decided`.
        max_pieces: The pieces per board at which a game is drawn, or `None`.
        garbage: Whether clears send garbage. By default they do if the rules have attack.
        pace: Pieces per second, for all bots or for each. It replaces the pace and the delays of the rules.
        until_decided: Stop as soon as a sequential test has decided every pair.

    The other arguments are those of `run`.
    """
    pace = list(pace) if isinstance(pace, Iterable) else [pace]
    return _play(_native.versus, Match, locals())


def compare(
    *results: Results | Match | _Path | Iterable[Results | Match | _Path],
    metric: str | None = None,
    sequential: bool = False,
    allow_mixed: bool = False,
    all_pairs: bool = False,
    max_slowdown: float | None = None,
) -> Comparison:
    """Ranks the bots of some results, and tests each pair.

    Args:
        results: What `run` or `versus` returned, or CSV files.
        metric: What to rank by, as for `--metric`. The default is `lines`, or `pieces` under rules with a goal.
        sequential: Use the test that stays valid if the results decided when to stop playing.
        allow_mixed: Only warn about games that were played under different settings.
        all_pairs: Show every pair in the report, even if there are many bots. `pairs` always has them all.
        max_slowdown: Check the time per move against that of the first bot. With 0.1, `slower` has the bots that
            take over 10% more.
    """
    options = dict(locals())
    single = (str, PathLike, Results, Match)
    sources = [source for given in results for source in ([given] if isinstance(given, single) else given)]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        paths = [
            source._write_into(Path(folder), number) if isinstance(source, Results | Match) else source
            for number, source in enumerate(sources, 1)
        ]
        try:
            return Comparison(_native.compare(options | {"paths": paths}))
        except ValueError as error:
            # The temporary folders mean nothing to the caller.
            raise ValueError(re.sub(rf"{re.escape(folder)}.\d+.", "", str(error))) from None


def estimate(
    bots: Bots,
    *,
    rules: _Path | Rules = "classic",
    precision: float | None = None,
    budget: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    on_error: _OnError = "raise",
    progress: Progress = None,
) -> Estimate:
    """Estimates mean lines per game, even for a bot that almost never loses. Several bots are also ranked.

    It stops at the first of the three limits that is reached. If none is given, the precision is 5%. A `Bot`
    must be `memoryless`, which a `ValueBot` always is.

    Args:
        precision: How far the ends of the 95% interval may be from the mean, as a fraction of it.
        budget: The pieces to play per bot.
        seconds: The time for all bots together.
    """
    return Estimate(_call(_native.estimate, locals() | {"bots": entrants(bots)}))


def tune(
    bot: Callable[..., AnyBot] | _Path,
    start: Mapping[str, Any] | None = None,
    *,
    rules: _Path | Rules = "classic",
    objective: str | None = None,
    opponent: AnyBot | None = None,
    features: Iterable[str] = (),
    params: Iterable[str] = (),
    units: Mapping[str, float] | None = None,
    max_pieces: int | None = None,
    board: _Path | ArrayLike | None = None,
    page: int | None = None,
    garbage_rate: float = 0.0,
    method: str | None = None,
    budget: int | None = None,
    generations: int | None = None,
    population: int | None = None,
    spread: float | None = None,
    noise: float | None = None,
    final_games: int | None = None,
    seed: int = 0,
    out: _Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    on_error: _OnError = "raise",
    progress: Progress = None,
) -> Tuned:
    """Searches for the parameters with which a bot plays best. The defaults are those of `tetris-sim tune`.

    Args:
        bot: A function or a class that makes a Python bot from keyword arguments, or anything that `--bot` takes.
        start: The function's arguments to tune, with their starting values: numbers, or arrays of numbers. By
            default, every argument whose default is a float or an array of floats is tuned.
        objective: What to optimize, as for `--objective`: for example `survival`, `lines` or `score`.
        opponent: The bot to play against. The objective is then `wins`.
        features: For a bot that has weights, those to tune. The default is all that are not zero.
        params: The parameters to tune, if not all.
        units: The size of a meaningful change in a parameter. The default is the size of its starting value.
        max_pieces: The pieces after which a game is stopped. The default depends on the objective.
        method: `cma-es` or `cross-entropy`.
        budget: The pieces for all generations together. The default for a Python bot is 5 million.
        spread: The initial step size, in units.
        noise: The minimum step size in the last generation.
        final_games: The games that measure the result, unless the objective is `survival`.
        out: A file for the result, such as `tuned.toml`. A log, a learning curve and a checkpoint go beside it.
        resume: Continue from that checkpoint.
        on_error: With `"record"`, a candidate with which the bot fails is ranked last.

    The other arguments are those of `run`.
    """
    options: dict[str, Any] = dict(locals())
    options |= {"features": _names(features), "params": _names(params), "units": [*(units or {}).items()]}
    options["bots"] = entrants([] if opponent is None else [opponent])
    if out is None and resume:
        raise ValueError("resume needs out, the file to resume")
    if isinstance(bot, str | PathLike):
        if start is not None:
            raise TypeError("start is for a function; for a spec, write the starting values as in 'dt20:holes=-1'")
        formats, spec, curve = _call(_native.tune, options | {"spec": fspath(bot)})
        return Tuned(formats, curve, lambda values: (spec, values))
    if not callable(bot) or (is_bot(bot) and not isinstance(bot, type)):
        raise TypeError(f"tune needs a function that makes a bot from its parameters, not {bot!r}")
    maker = Maker(bot, start)
    options |= {
        "spec": maker.name,
        "maker": maker,
        "params": [key for name in options["params"] or start or () for key in maker.keys(name)],
        "units": [(key, unit) for name, unit in options["units"] for key in maker.keys(name)],
    }
    formats, _, curve = _call(_native.tune, options)
    return Tuned(formats, curve, lambda values: (maker.function(**maker.arguments(values)), maker.arguments(values)))


def _names(names: Iterable[str]) -> list[str]:
    return names.split(",") if isinstance(names, str) else list(names)


def dataset(
    bot: AnyBot,
    *,
    rules: _Path | Rules = "classic",
    features: Iterable[str] = (),
    games: int = 100,
    seed: int = 0,
    max_pieces: int | None = 1000,
    every: int = 1,
    board: _Path | ArrayLike | None = None,
    page: int | None = None,
    garbage_rate: float = 0.0,
    threads: int | None = None,
    progress: Progress = None,
) -> Dataset:
    """Plays a bot's games, and returns their positions, legal moves and choices, for imitation learning.

    A position takes about 2 kB, and a dataset may have up to 5 million.

    Args:
        features: The columns of `after.features`.
        every: Keep one position in this many, because neighbouring positions are alike.

    The other arguments are those of `run`.
    """
    return Dataset(*_call(_native.dataset, locals() | {"bots": entrants([bot])}))
