#!/usr/bin/env python3
"""Plays the program that it is called as, for the test that runs the docs' commands."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = os.environ["REAL_PROGRAM"]
SHARDS = 2

# What each subcommand is given in place of the docs' own values, or of its defaults.
FEW_GAMES = {"--games": "8", "--max-pieces": "20"}
SMALL = {
    "run": FEW_GAMES,
    "versus": FEW_GAMES,
    "estimate": {"--height": "4", "--precision": "50%", "--budget": "2k"},
    "tune": {"--height": "4", "--budget": "500", "--generations": "1", "--population": "4", "--final-games": "2"},
}

# The files that the docs take the reader to have, and the arguments that make each.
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


def require(is_true: object, fault: str) -> None:
    if not is_true:
        sys.exit(fault)


def value_of(flag: str, words: list[str]) -> str | None:
    return words[words.index(flag) + 1] if flag in words else None


def scaled_word(flag: str, word: str) -> str:
    if flag == "--bot":
        return re.sub(r"\bbeam(?::|$)", "beam:nodes=50,", re.sub(r"nodes=\w+,?", "", word))
    if flag == "--shard":
        return f"{min(int(word.split('/')[0]), SHARDS)}/{SHARDS}"
    return {"--queue": word[:3], "--move-time": "1", "--time": "1s"}.get(flag, word)


def scaled(words: list[str]) -> list[str]:
    """The same command, made small."""
    small = SMALL.get("run" if words[0].startswith("-") else words[0], {})
    if words[0] == "tune" and value_of("--objective", words) in ("score", "attack"):
        small = {**small, "--max-pieces": "20"}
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


def parse(words: list[str]) -> None:
    """The parser judges every value on its way to --help, and so sees the docs' own."""
    require(subprocess.run([PROGRAM, *words, "--help"], stdout=subprocess.DEVNULL).returncode == 0, "bad usage")


def stops_at(words: list[str], reason: str) -> None:
    """For a command that cannot run here: nothing else may be wrong with it before `reason`."""
    said = subprocess.run([PROGRAM, *words], capture_output=True, text=True).stderr
    require(reason in said, f"{words} did not get as far as: {reason}\n{said}")


def tetris_sim(words: list[str]) -> None:
    parse(words)
    provide(words)
    if words[0] in ("play", "watch") and "--svg" not in words:
        stops_at(scaled(words), "needs a terminal")
    else:
        os.execv(PROGRAM, [PROGRAM, *scaled(words)])


def cargo(words: list[str]) -> None:
    """`run` is the real program, which lacks only the template's bot. The others must name what exists."""
    require(
        words[0] in ("run", "add", "build", "install", "test", "bench", "doc", "fuzz"), f"unknown: cargo {words[0]}"
    )
    ours = words[words.index("--") + 1 :] if "--" in words else []
    for flag, place in [("--bench", "benches/{}.rs"), ("--test", "tests/{}"), ("--path", "{}/Cargo.toml")]:
        name = value_of(flag, words)
        require(name is None or (ROOT / place.format(name)).exists(), f"there is no {place.format(name)}")
    package = value_of("-p", words)
    template = (ROOT / "bots/template/Cargo.toml").read_text()
    require(package is None or f'name = "{package}"' in template, f"there is no package {package}")
    if words[0] == "fuzz":
        targets = (ROOT / "fuzz/Cargo.toml").read_text()
        require(any(f'name = "{word}"' in targets for word in words), "there is no such fuzz target")
    elif words[0] == "run" and any(re.fullmatch(r"mine(:.*)?", word) for word in ours):
        stops_at(ours, 'unknown bot "mine"')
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


def script(words: list[str]) -> None:
    """One of ours, which would take long. It must be a program, and have the flags that it is given."""
    path = ROOT / sys.argv[0]
    require(os.access(path, os.X_OK), f"{sys.argv[0]} is not executable")
    split = words.index("--") if "--" in words else len(words)
    for flag in (word for word in words[:split] if word.startswith("--")):
        require(flag in path.read_text(), f"{sys.argv[0]} has no {flag}")
    if words[split + 1 :]:
        parse(words[split + 1 :])


ROLES: dict[str, Callable[[list[str]], None]] = {
    "tetris-sim": tetris_sim,
    "cargo": cargo,
    "parallel": parallel,
    "sbatch": sbatch,
    "dask": dask,
    "man": man,
    "cold-clear-2": peer,
}

if __name__ == "__main__":
    ROLES.get(Path(sys.argv[0]).name, script)(sys.argv[1:])
