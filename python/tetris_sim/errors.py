"""The exception and the warning of this package. Bad arguments raise `ValueError`, `TypeError` or `OSError`."""

import sys
import warnings
from pathlib import Path


class BotError(RuntimeError):
    """A bot failed in a job that cannot record the failure as a game's result."""


class TetrisSimWarning(UserWarning):
    """A problem that did not stop a call."""


def warn(message: str) -> None:
    """Warns, and points to the user's line that called this package."""
    package, frame, level = Path(__file__).parent, sys._getframe(), 1
    while frame.f_back and Path(frame.f_code.co_filename).is_relative_to(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, TetrisSimWarning, stacklevel=level)
