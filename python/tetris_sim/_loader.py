"""Loads the bot of a `py:FILE:NAME` spec."""

import hashlib
import sys
import threading
from pathlib import Path
from types import ModuleType

from ._bridge import is_bot
from ._maker import Maker

_lock = threading.RLock()
_modules: dict[tuple[Path, bytes], ModuleType] = {}


def load(target: str) -> Maker:
    """`NAME` is a bot, a bot's class, or a function that returns a bot."""
    file, _, name = target.rpartition(":")
    if not file or not name.isidentifier():
        raise ValueError("write py:FILE:NAME, where NAME is a bot in the Python file")
    source = Path(file).read_bytes()
    module = _run_once(Path(file).resolve(), source)
    if not hasattr(module, name):
        bots = ", ".join(key for key, value in vars(module).items() if is_bot(value) and not _is_ours(value))
        raise ValueError(f"{file} has no {name}" + (f"; its bots are {bots}" if bots else ""))
    found = getattr(module, name)
    # A change of line ends, such as Git makes, is not a change of the bot.
    identity = name + hashlib.sha256(b"\n".join(source.splitlines())).hexdigest()
    is_maker = isinstance(found, type) or (callable(found) and not is_bot(found))
    return Maker(found if is_maker else lambda: found, identity=identity)


def _is_ours(value: object) -> bool:
    return isinstance(value, type) and value.__module__.startswith("tetris_sim.")


def _run_once(path: Path, source: bytes) -> ModuleType:
    """The file as a module. As for a script, it can import the modules in its folder."""
    with _lock:
        if (path, source) not in _modules:
            module = ModuleType(f"_tetris_sim_bot_{len(_modules)}")
            module.__file__ = str(path)
            sys.modules[module.__name__] = module
            if str(path.parent) not in sys.path:
                sys.path.insert(0, str(path.parent))
            exec(compile(source, path, "exec"), vars(module))
            _modules[path, source] = module
        return _modules[path, source]
