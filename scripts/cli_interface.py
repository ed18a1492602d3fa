#!/usr/bin/env python3
"""Lists what scripts can rely on in a tetris-sim binary: its flags, names, CSV columns and JSON keys.

Each line is one fact. The list of a release is kept in tests/data/interface.txt, and every later
binary must still have each of its facts.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from checkout import ROOT, output

JSON_TYPES: dict[type, str] = {bool: "boolean", str: "string", int: "number", float: "number"}
SMALL = "--rules research --height 5"
SERVED = "--timeout 60000 --startup-timeout 60000 --bot \"tbp:'{binary}' serve --bot lee\""

# Commands that print JSON, in an order in which each finds the files that it reads.
COMMANDS = {
    "run": f"run --bot lee --bot dt10 --bot random {SMALL} --games 400 --out run.csv",
    "run, capped": f"run --bot lee --bot dt10 {SMALL} --games 400 --max-pieces 60 --shard 1/2 --out capped.csv",
    "compare": "compare run.csv",
    "compare, by score": "compare run.csv --metric score",
    "versus": "versus --bot lee --bot dt10 --rules classic --height 5 --games 20 --out versus.csv",
    "versus, round robin": "versus --bot lee --bot dt10 --bot dt20 --rules classic --height 5 --games 20",
    "compare, versus games": "compare versus.csv",
    "estimate": f"estimate --bot lee {SMALL} --precision 20%",
    "estimate, two bots": f"estimate --bot lee --bot dt10 {SMALL} --precision 20%",
    "tune": f"tune --bot lee {SMALL} --objective lines --budget 10k --generations 2 --population 4 --final-games 10",
    "analyze": "analyze --piece T --rules guideline",
    "perft": "perft --queue IO",
    "check-bot": f"check-bot {SERVED}",
    "scores": "scores",
}
FILES = ["run.csv", "versus.csv", "tuned.log.csv", "run.manifest.json", "capped.manifest.json", "versus.manifest.json"]


def flag_facts(command: str, help_text: str) -> Iterator[str]:
    """Each flag, whether it takes a value, its short form, and its default if that is a single word."""
    for entry in re.split(r"\n(?= {2}-\w, --| {6}--)", help_text)[1:]:
        flag = re.match(r" +(?:(-\w), )?(--[\w-]+)( <)?", entry)
        assert flag is not None
        yield f"{command}: {flag[2]} {'VALUE' if flag[3] else 'alone'}"
        if flag[1]:
            yield f"{command}: {flag[1]} means {flag[2]}"
        if default := re.search(r"\[default:\s+([^\s\]]+)\]", entry):
            yield f"{command}: {flag[2]} defaults to {default[1]}"


def key_facts(path: str, value: object) -> Iterator[str]:
    """Each key, and the type of its value. A null says nothing of the type."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from key_facts(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from key_facts(f"{path}[]", inner)
    elif value is not None:
        yield f"{path} is a {JSON_TYPES[type(value)]}"


def file_facts(file: Path) -> Iterator[str]:
    """The keys of a JSON file, or the columns of a CSV in their order."""
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".json":
        return key_facts(f"{file.name}: ", json.loads(text))
    return (f"{file.name}: column {place} is {name}" for place, name in enumerate(text.split("\n")[0].split(","), 1))


def first_words(listing: str) -> list[str]:
    """The names in the first column of tables whose columns are two spaces apart."""
    return re.findall(r"^([a-z][\w-]*) {2}", listing, re.MULTILINE)


def facts(binary: Path) -> list[str]:
    """All the facts of a binary, sorted."""
    found: set[str] = set()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "tetris-sim").mkdir()
        shutil.copy(ROOT / "tests/data/formats/scores-1.json", folder / "tetris-sim/scores.json")

        def run(arguments: str) -> str:
            words = shlex.split(arguments.format(binary=binary.resolve()))
            return output(binary.resolve(), *words, cwd=folder, env={**os.environ, "XDG_DATA_HOME": name}, quiet=True)

        overview = run("--help")
        found.update(flag_facts("tetris-sim", overview))
        for command in re.findall(r"^ {2}([a-z-]+)", overview.split("Commands:")[1].split("\n\n")[0], re.MULTILINE):
            if command != "help":
                found.update(flag_facts(command, run(f"{command} --help")))
        for listing in ["bots", "rules"]:
            found.update(f"{listing} lists {word}" for word in first_words(run(listing)))
        for title, arguments in COMMANDS.items():
            found.update(key_facts(f"{title} --json: ", json.loads(run(f"{arguments} --json"))))
        for file in FILES:
            found.update(file_facts(folder / file))
    return sorted(found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the tetris-sim to describe")
    print("\n".join(facts(parser.parse_args().binary)))
