#!/usr/bin/env python3
"""Plays a run as shards on a Dask cluster, and merges them into the CSV that one machine would write.

    dask_run.py --scheduler tcp://head:8786 --shards 200 --out all.csv -- --bot dt20 --games 1m

Workers need the tetris-sim binary, but no shared disk. After an interruption, run the same command to resume.
"""

import argparse
import ctypes
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, Future, as_completed, get_worker

BAD_INPUT, INTERRUPTED = 2, 130
MAX_SHARDS = 10_000
OPTIONS_WITH_FILES = {"--bot", "--rules", "--sequence"}
OPTIONS_NOT_FOR_SHARDS = {"--out", "--force", "--resume", "--shard", "--until-decided"}
PR_SET_PDEATHSIG = 1


class InputError(Exception):
    """Bad usage or input, which a retry would not fix."""


@dataclass(frozen=True)
class Job:
    """What every shard has in common."""

    binary: str
    words: list[str]
    shards: int
    files: dict[str, bytes]  # by the relative path that the options use


@dataclass(frozen=True)
class ShardResult:
    """A finished shard."""

    compressed_csv: bytes
    manifest: bytes
    failures: str  # the run's standard error, if a bot failed in it


def end_with_parent() -> Callable[[], object] | None:
    """A function for the child process to call, so that it ends when its worker is killed. Linux only."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))


def play(job: Job, index: int) -> ShardResult:
    """Plays one shard. This runs on a worker."""
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch:
        # The rows contain paths as they were typed, so each file goes to the same relative path, even ../a.toml.
        depth = max((Path(name).parts.count("..") for name in job.files), default=0)
        folder, csv = Path(scratch, "in", *["_"] * depth), Path(scratch, "shard.csv").absolute()
        folder.mkdir(parents=True)
        for name, contents in job.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(contents)
        command = [job.binary, *job.words, "--shard", f"{index}/{job.shards}", "--out", str(csv)]
        run = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", preexec_fn=end_with_parent()
        )
        stderr, manifest = run.stderr.strip(), csv.with_suffix(".manifest.json")
        if run.returncode == BAD_INPUT:
            raise InputError(stderr.removeprefix("error: "))
        if not manifest.exists() or json.loads(manifest.read_bytes())["status"] != "complete":
            raise RuntimeError(f"{job.binary} ended with status {run.returncode}: {stderr}")
        return ShardResult(zlib.compress(csv.read_bytes(), 1), manifest.read_bytes(), stderr if run.returncode else "")


def named_options(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each option among the words, with the word that follows it."""
    for previous, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        # A label is the only value that may look like an option.
        if word.startswith("--") and previous != "--label":
            name, equals, value = word.partition("=")
            yield name, value if equals else following


def check_outputs(words: list[str]) -> None:
    """Rejects the options whose output would be lost, since a shard runs in a temporary folder on a worker."""
    for name, value in named_options(words):
        if name == "--record":
            raise InputError(
                "--record is not supported, because only the CSVs come back from the workers; "
                "record a game by playing its seed again with tetris-sim --seed S --games 1 --record FILE"
            )
        if name == "--protocol-log" and not os.path.isabs(value):
            raise InputError("--protocol-log needs an absolute path, because each worker keeps its own log")


def make_job(binary: str, words: list[str], shards: int) -> Job:
    """Checks the run's options, and reads the files that they name."""
    given = {name for name, _ in named_options(words)}
    if rejected := sorted(given & OPTIONS_NOT_FOR_SHARDS):
        raise InputError(f"{rejected[0]} cannot be among the options of the run")
    check_outputs(words)
    if not 1 <= shards <= MAX_SHARDS:
        raise InputError(f"--shards must be from 1 to {MAX_SHARDS}")
    specs = [value for name, value in named_options(words) if name in OPTIONS_WITH_FILES]
    paths = [Path(name) for spec in specs for name in (spec, spec.rpartition(":")[0])]
    files = {str(path): path.read_bytes() for path in paths if not path.is_absolute() and os.path.isfile(path)}
    # Dask gives a worker one task for each of its threads.
    threads = [] if "--threads" in given else ["--threads", "1"]
    quiet = [] if "--quiet" in given or "-q" in words else ["--quiet"]
    return Job(os.path.abspath(binary) if os.sep in binary else binary, [*words, *threads, *quiet], shards, files)


class Parts:
    """The folder in which finished shards wait for the merge."""

    def __init__(self, out: Path, job: Job) -> None:
        self.folder = out.with_name(out.name + ".shards")
        self.shards = job.shards
        digests = {name: hashlib.sha256(contents).hexdigest() for name, contents in job.files.items()}
        self.stamp = json.dumps({"format": 1, "words": job.words, "shards": job.shards, "files": digests})
        saved = self.folder / "job.json"
        if any(self.folder.glob("*.csv")) and not (saved.exists() and saved.read_text() == self.stamp):
            raise InputError(
                f"{self.folder} has shards from other options or files; remove it, or choose another --out"
            )

    def csv(self, index: int) -> Path:
        """Where a shard is kept."""
        return self.folder / f"{index}.csv"

    def missing(self) -> list[int]:
        """The shards still to play."""
        return [index for index in range(1, self.shards + 1) if not self.csv(index).exists()]

    def save(self, index: int, result: ShardResult) -> None:
        """Saves a shard. Its CSV is written last and atomically, so a CSV that exists is complete."""
        csv = self.csv(index)
        if not any(self.folder.glob("*.csv")):
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / "job.json").write_text(self.stamp)
        if result.failures:
            csv.with_suffix(".failures").write_text(result.failures, encoding="utf-8")
        csv.with_suffix(".manifest.json").write_bytes(result.manifest)
        csv.with_suffix(".tmp").write_bytes(zlib.decompress(result.compressed_csv))
        csv.with_suffix(".tmp").replace(csv)

    def merge(self, binary: str, out: Path, force: bool) -> int:
        """Merges the shards, removes them if that worked, and returns the exit status."""
        names = [self.csv(index).name for index in range(1, self.shards + 1)]
        command = [binary, "merge", *names, "--out", str(out.absolute()), *(["--force"] if force else [])]
        if status := subprocess.run(command, cwd=self.folder).returncode:
            note(f"The shards are kept in {self.folder}")
            return status
        failures = [path.read_text(encoding="utf-8") for path in sorted(self.folder.glob("*.failures"))]
        shutil.rmtree(self.folder)
        if failures:
            note(f"A bot failed in {len(failures)} of the shards. One of them reported:\n{failures[0]}")
        return 1 if failures else 0


def play_missing(client: Client, job: Job, parts: Parts, retries: int) -> None:
    """Plays the shards that have not been saved yet. Dask itself moves those of a lost worker to another."""
    # A task of its own, so that the files are sent once and outlive any worker.
    shared = client.submit(lambda: job, pure=False)
    waiting, index_of, failures = as_completed(), dict[Future[ShardResult], int](), Counter[int]()

    def submit(index: int) -> None:
        future = client.submit(play, shared, index, pure=False)
        index_of[future] = index
        waiting.add(future)

    for index in parts.missing():
        submit(index)
    for future in waiting:
        index = index_of.pop(future)
        try:
            result = future.result()
        except InputError:
            raise
        except Exception as error:
            failures[index] += 1
            if failures[index] > retries or client.status != "running":
                raise RuntimeError(f"gave up on shard {index}/{job.shards}: {error}") from error
            note(f"shard {index}/{job.shards} failed, and will be tried again: {error}")
            submit(index)
        else:
            parts.save(index, result)
            note(f"{job.shards - len(index_of)} of {job.shards} shards done")
        future.release()


def note(line: str) -> None:
    """Writes a line to standard error."""
    print(line, file=sys.stderr, flush=True)


def parse_arguments() -> argparse.Namespace:
    """Reads the command line."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--scheduler", required=True, metavar="ADDRESS", help="such as tcp://head:8786")
    parser.add_argument("--shards", required=True, type=int, metavar="N", help="use a few per worker thread")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="the CSV to write")
    parser.add_argument("--force", action="store_true", help="overwrite the --out file if it exists")
    parser.add_argument("--retries", type=int, default=3, metavar="N", help="retries per failed shard (default: 3)")
    parser.add_argument("--binary", default="tetris-sim", metavar="PATH", help="the program (default: tetris-sim)")
    parser.add_argument("--worker-binary", metavar="PATH", help="the program on the workers (default: --binary)")
    parser.add_argument("words", nargs="+", metavar="OPTION", help="after --, the options of the run")
    return parser.parse_args()


def drive(arguments: argparse.Namespace) -> int:
    """Returns the exit status."""
    if not (binary := shutil.which(arguments.binary)):
        raise InputError(f"cannot find {arguments.binary}; give its path with --binary")
    if str(arguments.out) == "-" or arguments.out.is_dir():
        raise InputError("--out must be a file")
    if arguments.out.exists() and not arguments.force:
        raise InputError(f"{arguments.out} already exists; choose another --out, or add --force to overwrite it")
    job = make_job(arguments.worker_binary or arguments.binary, arguments.words, arguments.shards)
    parts = Parts(arguments.out, job)
    if missing := parts.missing():
        with Client(arguments.scheduler) as client:
            note(f"Playing {len(missing)} of {job.shards} shards; workers so far: {len(client.nthreads())}")
            play_missing(client, job, parts, arguments.retries)
    return parts.merge(os.path.abspath(binary), arguments.out, arguments.force)


def main() -> int:
    """Returns the exit status, which has the same meaning as that of tetris-sim."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return drive(parse_arguments())
    except (InputError, ValueError) as error:
        note(f"error: {error}")
        return BAD_INPUT
    except (RuntimeError, OSError) as error:
        note(f"error: {error}\nFinished shards are kept. Run the same command to resume.")
        return 1
    except KeyboardInterrupt:
        note("interrupted: finished shards are kept. Run the same command to resume.")
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
