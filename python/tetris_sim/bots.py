"""The two kinds of Python bot."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Protocol, SupportsIndex, TypeAlias

from numpy.typing import ArrayLike

from ._native import Afterstates, Game, Move


@dataclass(frozen=True, eq=False)
class ValueBot:
    """A bot that scores the afterstates of many games in one call. In each game, the highest value is played.

    Ties go to the first move. Where the rules offer moves that top out or that block the next piece, any other
    move is preferred.

    Args:
        function: Takes an `Afterstates`, and returns one number per move. A move's value must depend only on
            its own game, because the games in a call change from call to call. It runs on the job's threads.
        features: The columns of `Afterstates.features`. See `FEATURES`.
        name: The bot's name in the results. The default is the function's name.
        version: Any text. Change it when the bot's play changes, so that its `bot_id` changes too.
        batch_size: The most games in one call.
    """

    function: Callable[[Afterstates], ArrayLike]
    features: Iterable[str] = ()
    name: str | None = None
    _: KW_ONLY
    version: str = ""
    batch_size: int = 256

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"a ValueBot needs a function that takes an Afterstates, not {self.function!r}")
        if self.batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {self.batch_size}")
        object.__setattr__(self, "features", tuple(Game().afterstates(self.features).feature_names))

    def choose(self, game: Game) -> int:
        """The index of its move in one game, for `Game.play`."""
        if game.over:
            raise ValueError("the game is over")
        after = game.afterstates(self.features)
        return int(after.best(self.function(after))[0])


class Bot(Protocol):
    """A bot that chooses one move at a time. Any class with a `choose` method is one.

    Give a job the class or an instance. Each game gets a new instance, or a deep copy of yours, so it may keep
    state. These members are optional:

    - `name`: its name in the results. The default is the name of the class.
    - `version`: any text. Change it when the bot's play changes, so that its `bot_id` changes too.
    - `start(self, rules, seed)`: called before a game's first move. Seed your random numbers with `seed`.
    - `adjust(self, game, planned)`: under rules with a reaction time, called with the `Move` that `choose` gave,
      once the next piece is shown. It returns the move to play, as `choose` does.
    - `memoryless = True`: declares that a move does not depend on earlier turns. `estimate` requires that.
      An instance is then shared by all games, and is not copied.
    """

    def choose(self, game: Game, /) -> Move | SupportsIndex:
        """Returns a legal move, or its index in `game.moves()`.

        `game` is a fork of the real game, so the bot may play on it, and its hidden pieces are not the real ones.
        """


AnyBot: TypeAlias = str | PathLike[str] | ValueBot | Bot | type[Bot]
"""A Python bot, or anything that `--bot` takes."""

Bots: TypeAlias = AnyBot | Sequence[AnyBot] | dict[str, AnyBot]
"""One bot, a list of bots, or a dictionary from labels to bots."""
