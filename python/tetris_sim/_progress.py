"""Shows the progress of a long call."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Callback: TypeAlias = Callable[[float | None, str], object]
Progress: TypeAlias = bool | Callback | None

_DELAY_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.2
_BAR_WIDTH = 20


class _Line:
    """One line of standard error that is written over."""

    def __init__(self) -> None:
        self.next_update = time.monotonic() + _DELAY_SECONDS
        self.width = 0

    def update(self, fraction: float | None, description: str) -> None:
        if time.monotonic() < self.next_update:
            return
        self.next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES
        bar = "" if fraction is None else f"[{'#' * int(fraction * _BAR_WIDTH):-<{_BAR_WIDTH}}] {fraction:4.0%} "
        text = (bar + description)[: shutil.get_terminal_size((120, 24)).columns - 1]
        print(f"\r{text:<{self.width}}", end="", file=sys.stderr, flush=True)
        self.width = len(text)

    def clear(self) -> None:
        if self.width:
            print(f"\r{'':<{self.width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def showing(progress: Progress) -> Iterator[Callback | None]:
    """The callback for the argument `progress`."""
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if callable(progress):
        yield progress
        return
    line = _Line()
    try:
        yield line.update if progress else None
    finally:
        line.clear()
