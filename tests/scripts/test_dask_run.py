"""The Dask driver on a real cluster: a scheduler and two workers, each a process on this machine."""

import json
import os
import runpy
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

Process = subprocess.Popen[str]

ROOT = Path(__file__).parents[2]
RUN = ["--bot", "../mine.toml", "--bot", "random", "--height", "8", "--games", "60", "--seed", "5"]
# Left to itself, Dask looks up a route to an outside address to choose an interface.
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
# Every process of the cluster loads this, which stops and records any use of another address.
ONLY_LOOPBACK = """
import os, sys
def check(event, arguments):
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        if arguments[1][0] not in ("127.0.0.1", "::1"):
            with open(os.path.join(os.path.dirname(__file__), "outside"), "a") as log:
                print(sys.argv, event, arguments[1], file=log)
            raise RuntimeError(f"{event} to {arguments[1]}")
sys.addaudithook(check)
"""


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited two minutes"
        time.sleep(0.05)


@pytest.fixture(scope="module")
def binary() -> Path:
    # The Rust tests have built this one already.
    command = ["cargo", "test", "--workspace", "--no-run", "--message-format", "json"]
    messages = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    built = [Path(json.loads(message).get("executable") or "") for message in messages]
    return next(path for path in built if path.name == "tetris-sim")


class Cluster:
    def __init__(self, folder: Path, binary: Path) -> None:
        self.folder, self.binary = folder, binary
        self.processes: list[Process] = []
        (folder / "sitecustomize.py").write_text(ONLY_LOOPBACK)
        self.home = folder / "driver" / "home"
        self.home.mkdir(parents=True)
        (self.home.parent / "mine.toml").write_text("[weights]\nholes = -4\nlanding_height = -1\n")

    def start(self) -> None:
        contact = self.folder / "scheduler.json"
        self.dask("scheduler", "scheduler", "--port", "0", "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]
        assert self.address.startswith("tcp://127.0.0.1:")
        worker = ["worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
        self.workers = {name: self.dask(name, *worker) for name in ("first", "second")}
        both_are_up = "import sys, distributed; distributed.Client(sys.argv[1]).wait_for_workers(2, timeout=120)"
        assert self.spawn("-c", both_are_up, self.address).wait() == 0

    def dask(self, name: str, *words: str | Path) -> Process:
        (self.folder / name).mkdir()
        return self.spawn("-m", "dask", *words, *LOOPBACK, cwd=self.folder / name, name=name)

    def spawn(self, *words: str | Path, name: str = "", cwd: Path | None = None, stderr: int | None = None) -> Process:
        environment = {**os.environ, "WORKER": name, "PYTHONPATH": str(self.folder)}
        self.processes.append(
            subprocess.Popen([sys.executable, *words], env=environment, cwd=cwd, stderr=stderr, text=True)
        )
        return self.processes[-1]

    def drive(self, prelude: str = "", run: list[str] = RUN) -> Process:
        """Starts the driver. Workers run the shell line `prelude` before each shard."""
        wrapper = self.folder / "wrapper"
        wrapper.write_text(f'#!/bin/sh\nNOTES="{self.folder}"\n{prelude}\nexec "{self.binary}" "$@"\n')
        wrapper.chmod(0o755)
        words = ["--scheduler", self.address, "--shards", "8", "--out", "all.csv", "--retries", "1"]
        words += ["--binary", self.binary, "--worker-binary", wrapper, "--", *run]
        return self.spawn(ROOT / "scripts" / "dask_run.py", *words, cwd=self.home, stderr=subprocess.PIPE)

    def assert_same_as_one_machine(self, run: list[str] = RUN) -> None:
        alone = subprocess.run([self.binary, *run, "--out", "-"], cwd=self.home, check=True, capture_output=True)
        assert (self.home / "all.csv").read_bytes() == alone.stdout
        assert sorted(path.name for path in self.home.iterdir()) == ["all.csv", "all.manifest.json"]


@pytest.fixture
def cluster(tmp_path: Path, binary: Path) -> Iterator[Cluster]:
    cluster = Cluster(tmp_path, binary)
    try:
        cluster.start()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()
    assert not (tmp_path / "outside").exists(), (tmp_path / "outside").read_text()


def finish(driver: Process, status: int) -> str:
    stderr = driver.communicate(timeout=120)[1]
    assert driver.returncode == status, stderr
    return stderr


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_a_worker_killed_in_the_middle_of_a_shard_loses_nothing(cluster: Cluster) -> None:
    # The second worker's shard never ends, so the kill cannot come too late.
    driver = cluster.drive('[ "$WORKER" = second ] && echo $$ > "$NOTES/stuck" && exec sleep 600')
    stuck = cluster.folder / "stuck"
    wait_until(lambda: driver.poll() is not None or (stuck.exists() and any(cluster.home.glob("*.shards/*.csv"))))
    assert driver.poll() is None, driver.communicate()
    cluster.workers["second"].kill()
    finish(driver, 0)
    cluster.assert_same_as_one_machine()
    wait_until(lambda: not is_running(int(stuck.read_text())))


def test_a_match_is_the_same_as_on_one_machine(cluster: Cluster) -> None:
    match = ["versus", "--bot", "../mine.toml", "--bot", "lee", "--rules", "ppt", "--height", "8", "--games", "21"]
    finish(cluster.drive(run=match), 0)
    cluster.assert_same_as_one_machine(match)


def test_failed_shards_are_retried_and_a_driver_that_gave_up_can_resume(cluster: Cluster) -> None:
    assert "unknown bot" in finish(cluster.drive(run=["--bot", "nobody"]), 2)

    # Shard 8 fails each time, but only once another is in.
    another_is_in = f'until ls "{cluster.home}"/*.shards/*.csv; do sleep 0.1; done'
    stderr = finish(cluster.drive(f'case "$*" in *8/8*) {another_is_in}; exit 9;; esac'), 1)
    assert "shard 8/8 failed, and will be tried again" in stderr and "gave up on shard 8/8" in stderr
    kept = len(list(cluster.home.glob("*.shards/*.csv")))

    assert "shards from other options" in finish(cluster.drive(run=[*RUN, "--width", "9"]), 2)
    stderr = finish(cluster.drive('mkdir "$NOTES/failed-once" && exit 9'), 0)
    assert f"Playing {8 - kept} of 8 shards" in stderr
    cluster.assert_same_as_one_machine()


def test_options_whose_files_would_be_lost_are_rejected_at_the_start(tmp_path: Path) -> None:
    script = runpy.run_path(str(ROOT / "scripts" / "dask_run.py"))
    absolute = str(tmp_path / "keep")
    for option in (
        ["--record", "keep.moves"],
        [f"--record={absolute}"],
        ["--protocol-log", "bot.log"],
        ["--protocol-log=-"],
    ):
        with pytest.raises(script["InputError"], match=option[0].partition("=")[0]):
            script["make_job"]("tetris-sim", [*RUN, *option], 8)
    for option in (["--protocol-log", absolute], ["--label", "--record"]):
        assert option[1] in script["make_job"]("tetris-sim", [*RUN, *option], 8).words
