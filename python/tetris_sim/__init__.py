"""A fast, exact and reproducible Tetris simulator and bot harness.

    >>> import numpy as np, tetris_sim as ts
    >>> w = np.array([-4.0, -1.0, -1.0])
    >>> bot = ts.ValueBot(lambda after: after.features @ w, ["holes", "bumpiness", "landing_height"], "mine")
    >>> results = ts.run([bot, "dt20"], rules="research:height=6", games=200, max_pieces=None)
    >>> ts.compare(results).winner
    'dt20'

`Game` plays one game by hand. `ValueBot` and `Bot` are the two kinds of bot. `run`, `compare`, `estimate`,
`versus`, `tune` and `dataset` are the jobs. If Gymnasium is installed, importing this package registers the
environments of `tetris_sim.envs`.
"""

from importlib.util import find_spec as _find_spec

from ._native import NO_PIECE, Afterstates, Clear, Game, Move, Rules, States
from ._native import VERSION as __version__
from .bots import Bot, ValueBot
from .errors import BotError, TetrisSimWarning
from .features import FEATURES, register_feature, weights
from .jobs import compare, dataset, estimate, run, tune, versus
from .reports import Comparison, Dataset, Estimate, Match, Pair, Report, Results, TimePerMove, Tuned

PIECES = "IOTSZJL"
"""The letter of each piece, by its number in an array."""

__all__ = [
    "FEATURES",
    "NO_PIECE",
    "PIECES",
    "Afterstates",
    "Bot",
    "BotError",
    "Clear",
    "Comparison",
    "Dataset",
    "Estimate",
    "Game",
    "Match",
    "Move",
    "Pair",
    "Report",
    "Results",
    "Rules",
    "States",
    "TetrisSimWarning",
    "TimePerMove",
    "Tuned",
    "ValueBot",
    "__version__",
    "compare",
    "dataset",
    "estimate",
    "register_feature",
    "run",
    "tune",
    "versus",
    "weights",
]


def _register_environments() -> None:
    import gymnasium

    envs = "tetris_sim.envs"
    gymnasium.register(
        "tetris_sim/Placement-v0", f"{envs}:PlacementEnv", vector_entry_point=f"{envs}:PlacementVectorEnv"
    )
    gymnasium.register("tetris_sim/Keys-v0", f"{envs}:KeyEnv")


if _find_spec("gymnasium"):
    _register_environments()
