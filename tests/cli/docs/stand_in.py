#!/usr/bin/env python3
"""Stands in for the program that it is called as, in the test that runs the docs' commands."""

import argparse
import contextlib
import importlib.abc
import os
import re
import runpy
import subprocess
import sys
import tomllib
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn
from unittest import mock

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = os.environ["REAL_PROGRAM"]
TEMPLATE_PROGRAM = os.environ["TEMPLATE_PROGRAM"]
TEMPLATE_PACKAGE = "my-tetris-bot"
SHARDS = 2

# What each subcommand is given in place of the docs' own values, or of its defaults.
FEW_GAMES = {"--games": "8", "--max-pieces": "20"}
SMALL = {
    "run": FEW_GAMES,
    "versus": FEW_GAMES,
    "estimate": {"--height": "4", "--precision": "50%", "--budget": "2k"},
    "tune": {"--height": "4", "--budget": "500", "--generations": "1", "--population": "4", "--final-games": "2"},
}

# The files that the docs assume the reader has, and the arguments that create each one.
VERSUS = "versus --bot dt20 --bot lee"
READERS_FILES = {
    "mine.toml": "bots dt20",
    "run.csv": "--bot dt20 --out run.csv",
    "run.moves": "--bot dt20 --record run.moves",
    "old.csv": "--bot lee --out old.csv",
    "new.csv": "--bot dt20 --out new.csv",
    "baseline.csv": "--bot dt20 --height 8 --out baseline.csv",
    "versus.csv": f"{VERSUS} --out versus.csv",
    "more.csv": f"{VERSUS} --seed 100 --out more.csv",
}
READERS_TEXTS = {
    "board.txt": "####..####\n",
    "pieces.txt": "IOTSZJL\n",
    "bot.py": (ROOT / "bots/python/greedy.py").read_text(),
    "mine.py": (ROOT / "bots/python/plain.py").read_text(),
}


def require(is_true: object, message: str) -> None:
    if not is_true:
        sys.exit(message)


def value_of(flag: str, words: list[str]) -> str | None:
    return words[words.index(flag) + 1] if flag in words else None


def scaled_word(flag: str, word: str) -> str:
    if flag in ("--bot", "--opponent"):
        return re.sub(r"\b(beam2?)(?::|$)", r"\1:nodes=50,", re.sub(r"nodes=\w+,?", "", word))
    if flag == "--shard":
        return f"{min(int(word.split('/')[0]), SHARDS)}/{SHARDS}"
    return {"--queue": word[:3], "--move-time": "1", "--time": "1s"}.get(flag, word)


def scaled(words: list[str]) -> list[str]:
    """The same command, made small."""
    small = SMALL.get("run" if words[0].startswith("-") else words[0], {})
    if words[0] == "tune" and value_of("--objective", words) in ("score", "attack"):
        small = {**small, "--max-pieces": "20"}
    if value_of("--rules", words) == "cheese":
        small = {key: value for key, value in small.items() if key != "--height"} | {"--max-pieces": "20"}
    flags = ["", *words[:-1]]
    kept = [scaled_word(flag, word) for flag, word in zip(flags, words, strict=True) if not {flag, word} & small.keys()]
    return kept + [word for option in small.items() for word in option]


def provide(words: list[str]) -> None:
    """Makes those of the reader's files that the command reads, unless the page has made them."""
    read = [word for flag, word in zip(["", *words], words, strict=False) if flag not in ("--out", "--record")]
    for name in " ".join(read).split():
        if Path(name).exists():
            continue
        if name in READERS_TEXTS:
            Path(name).write_text(READERS_TEXTS[name])
        elif name in READERS_FILES:
            printed = subprocess.check_output([PROGRAM, *scaled(READERS_FILES[name].split())])
            if not Path(name).exists():
                Path(name).write_bytes(printed)


def parse(program: str, words: list[str]) -> None:
    """Checks the docs' values before they are scaled down. The parser reads them all before it acts on --help."""
    require(subprocess.run([program, *words, "--help"], stdout=subprocess.DEVNULL).returncode == 0, "bad usage")


def stops_at(program: str, words: list[str], reason: str) -> None:
    """For a command that cannot run here: nothing else may be wrong with it before `reason`."""
    said = subprocess.run([program, *words], capture_output=True, text=True).stderr
    require(reason in said, f"{words} did not get as far as: {reason}\n{said}")


def tetris_sim(words: list[str], program: str = PROGRAM) -> None:
    parse(program, words)
    provide(words)
    if any(word.startswith("py:") for word in words):
        stops_at(program, scaled(words), "the Python package")
    elif words[0] in ("play", "watch") and "--svg" not in words:
        stops_at(program, scaled(words), "needs a terminal")
    else:
        os.execv(program, [program, *scaled(words)])


def is_in_copy_of_template() -> bool:
    manifest = Path("Cargo.toml")
    return manifest.exists() and f'name = "{TEMPLATE_PACKAGE}"' in manifest.read_text()


def cargo(words: list[str]) -> None:
    """`cargo run` starts the real program or the real template. Other commands must name targets that exist."""
    require(
        words[0] in ("run", "add", "build", "install", "test", "bench", "doc", "fuzz"), f"unknown: cargo {words[0]}"
    )
    ours = words[words.index("--") + 1 :] if "--" in words else []
    for flag, place in [("--bench", "benches/{}.rs"), ("--test", "tests/{}"), ("--path", "{}/Cargo.toml")]:
        name = value_of(flag, words)
        require(name is None or (ROOT / place.format(name)).exists(), f"there is no {place.format(name)}")
    package = value_of("-p", words)
    require(package in (None, TEMPLATE_PACKAGE), f"there is no package {package}")
    if words[0] == "fuzz":
        targets = (ROOT / "fuzz/Cargo.toml").read_text()
        require(any(f'name = "{word}"' in targets for word in words), "there is no such fuzz target")
    elif words[0] == "run" and (package == TEMPLATE_PACKAGE or is_in_copy_of_template()):
        tetris_sim(ours, TEMPLATE_PROGRAM)
    elif words[0] == "run":
        tetris_sim(ours)


def parallel(words: list[str]) -> None:
    split = words.index(":::")
    for item in words[split + 1 :][:SHARDS]:
        subprocess.run([word.replace("{}", item) for word in words[:split]], check=True)


def sbatch(words: list[str]) -> None:
    tasks = SHARDS if any(word.startswith("--array") for word in words) else 1
    for task in range(1, tasks + 1):
        environment = {**os.environ, "SLURM_ARRAY_TASK_ID": str(task)}
        subprocess.run(["sh", "-c", value_of("--wrap", words) or "false"], env=environment, check=True)


def dask(words: list[str]) -> None:
    require(words[0] in ("scheduler", "worker"), f"unknown: dask {words[0]}")


def man(words: list[str]) -> None:
    require((Path.home() / f".local/share/man/man1/{words[0]}.1").is_file(), f"no manual entry for {words[0]}")


def peer(_: list[str]) -> None:
    os.execvp("python3", ["python3", str(ROOT / "bots/python/plain.py")])


class MissingPackages(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Supplies a mock for each package that only a real run of a script needs."""

    NAMES = (
        *("distributed", "gymnasium", "lifelines", "numpy", "sb3_contrib", "scipy", "stable_baselines3"),
        "tetris_sim",
    )

    def find_spec(self, fullname: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(fullname, self, is_package=True) if fullname.split(".")[0] in self.NAMES else None

    def create_module(self, spec: ModuleSpec) -> mock.MagicMock:
        return mock.MagicMock(__path__=[], __spec__=spec)

    def exec_module(self, module: ModuleType) -> None:
        pass


class ArgumentsAccepted(BaseException):
    """Stops a script as soon as its parser has accepted the arguments."""


def parse_with_script(path: Path, words: list[str]) -> None:
    """Runs a Python script up to the end of its `parse_args` call, which exits if an argument is wrong."""
    require("parse_args(" in path.read_text(), f"{path.name} has no argument parser to check {words} with")
    real_parse_args = argparse.ArgumentParser.parse_args

    def parse_and_stop(parser: argparse.ArgumentParser, *args: Any) -> NoReturn:
        real_parse_args(parser, *args)
        raise ArgumentsAccepted

    sys.dont_write_bytecode = True
    sys.path.insert(0, str(path.parent))
    sys.meta_path.append(MissingPackages())
    with (
        mock.patch.object(sys, "argv", [str(path), *words]),
        mock.patch.object(argparse.ArgumentParser, "parse_args", parse_and_stop),
        contextlib.suppress(ArgumentsAccepted),
    ):
        runpy.run_path(str(path), run_name="__main__")
        sys.exit(f"{path.name} ended without parsing its arguments")


def script(words: list[str]) -> None:
    """One of our scripts, which would take too long to run. Its own parser checks its arguments."""
    path = ROOT / sys.argv[0]
    require(os.access(path, os.X_OK), f"{sys.argv[0]} is not executable")
    if words or "parse_args(" in path.read_text():
        parse_with_script(path, words)
    if "--" in words:
        parse(PROGRAM, words[words.index("--") + 1 :])


def python(words: list[str]) -> None:
    """One of the Python examples. The Python tests run them."""
    parse_with_script(ROOT / words[0], words[1:])


def pip(words: list[str]) -> None:
    require(words[0] == "install", f"unknown: pip {words[0]}")
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for named in re.findall(r"\[(.*)]", " ".join(words)):
        require(set(named.split(",")) <= extras.keys(), f"the extras are not {named}")


ROLES: dict[str, Callable[[list[str]], None]] = {
    "tetris-sim": tetris_sim,
    "cargo": cargo,
    "python": python,
    "pip": pip,
    "parallel": parallel,
    "sbatch": sbatch,
    "dask": dask,
    "man": man,
    "cold-clear-2": peer,
}

if __name__ == "__main__":
    ROLES.get(Path(sys.argv[0]).name, script)(sys.argv[1:])
