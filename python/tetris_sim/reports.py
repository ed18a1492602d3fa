"""What the jobs return."""

import csv
import html
import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import Afterstates

if TYPE_CHECKING:
    import pandas as pd

_TEXT_COLUMNS = frozenset(
    ["bot", "rules", "end", "detail", "bot_id", "rules_id", "sequence_id", "board_id", "opponent", "result", "garbage"]
)


class _Formats(NamedTuple):
    json: str
    text: str
    markdown: str
    html: str


class Report:
    """The result of a job. Printing it gives the command line's report."""

    def __init__(self, formats: tuple[str, str, str, str]) -> None:
        self._formats = _Formats(*formats)
        self._data: dict[str, Any] = self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Every value of the report, under the keys of its JSON."""
        return dict(json.loads(self._formats.json))

    def to_markdown(self) -> str:
        """The report as Markdown."""
        return self._formats.markdown

    def to_html(self) -> str:
        """The report as one self-contained page, with charts."""
        return self._formats.html

    def __repr__(self) -> str:
        return self._formats.text.rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


class _Played(Report):
    """A report together with its CSV and manifest, which are held in memory."""

    path: Path | None
    """The CSV file, if the job was given `out`."""

    def __init__(self, formats: tuple[str, str, str, str], file: Path, is_temporary: bool) -> None:
        super().__init__(formats)
        self.path = None if is_temporary else file
        self._csv = file.read_bytes()
        self._manifest = _manifest_beside(file).read_bytes()
        if is_temporary and "path" in self._data:
            self._formats = self._formats._replace(json=json.dumps(self._data | {"path": None}))

    def _write_into(self, folder: Path, number: int) -> Path:
        """Writes both files for `compare`, which may use the CSV's name to tell bots apart."""
        file = folder / str(number) / (self.path.name if self.path else f"results-{number}.csv")
        file.parent.mkdir()
        file.write_bytes(self._csv)
        _manifest_beside(file).write_bytes(self._manifest)
        return file

    def to_pandas(self) -> "pd.DataFrame":
        """The rows, with the columns of the CSV. It needs pandas."""
        import pandas as pd

        return pd.DataFrame({name: self[name] for name in self.columns})

    @cached_property
    def _cells(self) -> dict[str, list[str]]:
        header, *rows = csv.reader(io.StringIO(self._csv.decode(), newline=""))
        return {name: [row[index] for row in rows] for index, name in enumerate(header)}

    @property
    def columns(self) -> list[str]:
        """The names of the CSV's columns."""
        return list(self._cells)

    def __getitem__(self, column: str) -> NDArray[Any]:
        """One column. In a column of numbers, an empty cell is NaN, and a `max_pieces` of none is infinity."""
        if column not in self._cells:
            raise KeyError(f"there is no column {column!r}; the columns are {', '.join(self.columns)}")
        cells = self._cells[column]
        if column in _TEXT_COLUMNS:
            return np.array(cells, dtype=object)
        if not all(cell.isdigit() for cell in cells):
            return np.array([float({"": "nan", "none": "inf"}.get(cell, cell)) for cell in cells])
        numbers = np.array([int(cell) for cell in cells], dtype=np.uint64)
        return numbers if numbers.max(initial=0) > np.iinfo(np.int64).max else numbers.astype(np.int64)

    def __len__(self) -> int:
        return len(self._cells["seed"])


def _manifest_beside(file: Path) -> Path:
    return file.with_name(f"{file.stem if file.suffix == '.csv' else file.name}.manifest.json")


class TimePerMove(NamedTuple):
    """Clock time, in seconds. Moves that are chosen in one call share its time equally."""

    mean: float
    worst: float


class Results(_Played):
    """The games of `run`. `results["lines"]` is a column, and `len(results)` is the number of rows."""

    @property
    def time_per_move(self) -> dict[str, TimePerMove]:
        """Each bot's time per move. A bot that made no move is left out."""
        times = {bot["bot"]: bot["time_per_move"] for bot in self._data["bots"]}
        return {bot: TimePerMove(time["mean_seconds"], time["worst_seconds"]) for bot, time in times.items() if time}


class Pair(NamedTuple):
    """The verdict on two bots."""

    a: str
    b: str
    winner: str | None
    """The bot that is significantly better, if there is one."""
    p: float | None
    """The p-value, corrected for the number of pairs."""
    reason: str
    """The verdict in words."""


class Comparison(Report):
    """Bots in order of strength, and a verdict on each pair."""

    @property
    def ranking(self) -> list[str]:
        """The names of the bots, the best first."""
        return [bot["bot"] for bot in sorted(self._data["bots"], key=lambda bot: bot["rank"])]

    @property
    def pairs(self) -> list[Pair]:
        """Every pair of bots, those with the first bot first."""
        return [
            Pair(pair["a"], pair["b"], pair.get(pair["verdict"]), pair["p_corrected"], pair["reason"])
            for pair in self._data["pairs"]
        ]

    @property
    def winner(self) -> str | None:
        """The bot that is significantly better than every other, if there is one."""
        best = self.ranking[0]
        winners = {pair.winner for pair in self.pairs if best in (pair.a, pair.b)}
        return best if winners == {best} else None

    @property
    def slower(self) -> list[str]:
        """The bots whose mean time per move exceeds the first bot's by more than `max_slowdown`."""
        if not self._data.get("speed_check"):
            raise ValueError("no speed was checked; pass max_slowdown to compare")
        return list(self._data["speed_check"]["slower"])

    @property
    def warnings(self) -> list[str]:
        """What could mislead a reader of the results."""
        return list(self._data["warnings"])


class Match(_Played, Comparison):
    """The games of `versus`, with two rows per game, and the verdicts."""

    @property
    def wins(self) -> dict[str, int]:
        """The games that each bot won."""
        return {bot["bot"]: bot["wins"] for bot in self._data["bots"]}


class Estimate(Report):
    """Mean lines per game, with a 95% interval. If there are several bots, the attributes are the best one's."""

    @property
    def bot(self) -> str:
        """The name of the bot."""
        return str(self._data["bots"][0]["bot"])

    @property
    def lines(self) -> float | None:
        """The mean lines per game, or `None` if too few deaths were seen. `low` is then a lower bound."""
        return self._number("lines")

    @property
    def low(self) -> float | None:
        """The lower end of the interval."""
        return self._number("low")

    @property
    def high(self) -> float | None:
        """The upper end of the interval."""
        return self._number("high")

    def _number(self, key: str) -> float | None:
        value = self._data["bots"][0][key]
        return None if value is None else float(value)


class Tuned(Report):
    """The result of `tune`."""

    bot: Any
    """The tuned bot, which any job takes: what the function makes of `values`, or else a spec."""

    values: dict[str, Any]
    """The tuned values. For a function, they are all its keyword arguments."""

    curve: str
    """The learning curve, as the text of an SVG image."""

    def __init__(
        self,
        formats: tuple[str, str, str, str],
        curve: str,
        make: Callable[[dict[str, float]], tuple[Any, dict[str, Any]]],
    ) -> None:
        super().__init__(formats)
        self.curve = curve
        self.bot, self.values = make(self._data["values"])

    def _repr_html_(self) -> str:
        return super()._repr_html_() + self.curve


@dataclass(frozen=True, eq=False)
class Dataset:
    """Positions from a bot's games, their legal moves, and the bot's choices."""

    after: Afterstates
    """The moves of all positions. `after.before` has the positions, which it calls games."""

    choices: NDArray[np.int64]
    """For each position, the index of the bot's move among that position's moves."""

    seeds: NDArray[np.uint64]
    """For each position, the seed of its game. Split by it, so that no game is in both training and test data."""

    @property
    def chosen_rows(self) -> NDArray[np.int64]:
        """For each position, the row of `after` that has the bot's move."""
        return self.after.offsets[:-1] + self.choices

    def to_dict(self, afterstate_boards: bool = False) -> dict[str, NDArray[Any]]:
        """All arrays by name, for example for `numpy.savez`. The boards after each move are large, so optional."""
        before, after = self.after.before, self.after
        per_position = ["boards", "heights", "piece", "preview", "held", "pending_garbage", "combo", "back_to_back"]
        per_move = ["features", "cells", "holds", "lines", "actions"] + ["boards"] * afterstate_boards
        return {
            "seeds": self.seeds,
            "choices": self.choices,
            "actions": after.actions[self.chosen_rows],
            "offsets": after.offsets,
            "feature_names": np.array(after.feature_names, dtype=str),
            **{name: getattr(before, name) for name in per_position},
            **{f"move_{name}": getattr(after, name) for name in per_move},
        }

    def __len__(self) -> int:
        return len(self.choices)
