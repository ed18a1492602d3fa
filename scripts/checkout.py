"""The repository that these scripts are in, and other commits of it."""

import contextlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent


def target_dir(tree: Path) -> Path:
    """Where a source tree is built. Cargo would take another commit's build for the working tree's own."""
    return ROOT / "target" if tree == ROOT else ROOT / "target" / "other-commit"


def fail(message: str) -> NoReturn:
    """Stops with status 2: the script could not do its work, so it gives no verdict."""
    print(f"error: {message}", file=sys.stderr)
    sys.exit(2)


def output(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None, quiet: bool = False) -> str:
    """What a command prints. Its standard error passes through, or with `quiet` is shown only if it fails."""
    stderr = subprocess.PIPE if quiet else None
    try:
        done = subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True, check=False)
    except OSError as error:
        fail(f"cannot run {command[0]}: {error.strerror}")
    if done.returncode != 0:
        print(done.stderr or "", end="", file=sys.stderr)
        fail(f"`{' '.join(map(str, command))}` exited with status {done.returncode}")
    return done.stdout


def built(*cargo_arguments: str, cwd: Path = ROOT, program: str | None = None) -> Path:
    """Runs a cargo command, and returns the program that it builds. By default its last argument names that."""
    messages = output("cargo", *cargo_arguments, "--locked", "--message-format=json-render-diagnostics", cwd=cwd)
    artifacts = [json.loads(line) for line in messages.splitlines()]
    wanted = program or cargo_arguments[-1]
    return next(Path(a["executable"]) for a in artifacts if a.get("executable") and a["target"]["name"] == wanted)


def installed_tool(crate: str, version: str) -> Path:
    """The program of a crate, installed under target/ on first use."""
    home = ROOT / "target" / "tools" / f"{crate}-{version}"
    if not (home / "bin" / crate).exists():
        # An unoptimised build without debug information is by far the quickest to make.
        quick = ["--debug", "--config", "profile.dev.debug=false", "--config", 'profile.dev.package."*".opt-level=0']
        output("cargo", "install", "--quiet", "--locked", *quick, crate, "--version", version, "--root", home)
    return home / "bin" / crate


def release_binary() -> Path:
    """The `tetris-sim` of a plain release build."""
    return built("build", "--quiet", "--release", "--bin", "tetris-sim")


@contextlib.contextmanager
def commit_in_temporary_folder(commit: str) -> Iterator[Path]:
    """The files of a commit, away from the working tree."""
    with tempfile.TemporaryDirectory(prefix="tetris-sim-") as folder:
        archive, tree = Path(folder, "tree.tar"), Path(folder, "tree")
        tree.mkdir()
        output("git", "archive", "--output", archive, "--end-of-options", commit)
        # -m gives the files the time of now, so that cargo never takes an earlier build for theirs.
        output("tar", "-xmf", archive, "-C", tree)
        yield tree
