import io
import json
import subprocess
import sysconfig
from pathlib import Path

import pandas as pd
import pytest

import tetris_sim as ts

BOTS = """
import tetris_sim as ts

print("loading")
ts.register_feature("cells", lambda boards: boards.sum(axis=(1, 2)))
with_feature = "dellacherie:cells=-1"


def make(holes=-4.0):
    w = [-1, 1, -1, -1, holes, -1]
    return ts.ValueBot(lambda after: after.features @ w, ts.weights("dellacherie"))


bot = make()


class Broken:
    def choose(self, game):
        return game.nothing
"""
SMALL = ["--rules", "research:height=7"]


@pytest.fixture(autouse=True)
def bots_file():
    Path("my bots.py").write_text(BOTS)


def lines(command, spec):
    return pd.read_csv(io.StringIO(command("--bot", spec, *SMALL, "--games", 30, "--out", "-").stdout))[
        "lines"
    ].tolist()


def test_the_command_is_installed():
    done = subprocess.run(
        [Path(sysconfig.get_path("scripts"), "tetris-sim"), "--version"], capture_output=True, text=True
    )
    assert done.stdout.split() == ["tetris-sim", ts.__version__]


@pytest.mark.parametrize(
    ("spec", "same"),
    [
        ("bot", "dellacherie"),
        ("make:holes=-1", "dellacherie:holes=-1"),
        ("with_feature", "dellacherie:lines_cleared=10"),
    ],
)
def test_a_python_bot_plays_and_its_prints_stay_out_of_the_csv(command, spec, same):
    assert lines(command, f"py:my bots.py:{spec}") == lines(command, same)


def test_the_bot_id_changes_with_the_file(command):
    def bot_id():
        done = command("--bot", "py:my bots.py:bot", "--games", 1, "--max-pieces", 1, "--out", "-")
        return pd.read_csv(io.StringIO(done.stdout))["bot_id"][0]

    first = bot_id()
    assert bot_id() == first
    Path("my bots.py").write_text(BOTS.replace("-4.0", "-3.0"))
    assert bot_id() != first


def test_an_exception_is_a_crash_and_its_traceback_is_shown_once(command):
    done = command("--bot", "py:my bots.py:Broken", "--games", 3, "--out", "a.csv", status=1)
    assert done.stderr.count("return game.nothing") == 1
    assert set(pd.read_csv("a.csv")["end"]) == {"crash"}


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("py:my bots.py", "py:FILE:NAME"),
        ("py:missing.py:bot", "missing.py"),
        ("py:my bots.py:nothing", "its bots are bot, Broken"),
        ("py:my bots.py:make:hole=1", "holes"),
        ("py:syntax.py:bot", "line 1"),
    ],
)
def test_a_bad_spec_is_a_usage_error(command, spec, words):
    Path("syntax.py").write_text("def (")
    assert words in command("--bot", spec, status=2).stderr.splitlines()[-1]


def test_other_jobs_take_a_python_bot(command):
    spec = "py:my bots.py:make"
    estimate = json.loads(command("estimate", "--bot", spec, *SMALL, "--precision", "20%", "--json").stdout)
    assert estimate["bots"][0]["lines"] > 10
    tuned = command("tune", "--bot", spec, *SMALL, "--budget", "20k", "--generations", 2, "--out", "tuned.toml")
    assert f"{spec}:holes=" in tuned.stdout + tuned.stderr
    refused = command("--bot", "tuned.toml", status=2)
    assert "loading" not in refused.stderr and "may not start a program" in refused.stderr


def test_a_file_never_makes_python_code_run(command):
    command("--bot", "py:my bots.py:bot", *SMALL, "--games", 1, "--out", "a.csv")
    refused = command("replay", "a.csv", "--seed", 0, status=2)
    assert "loading" not in refused.stderr and "--bot" in refused.stderr
    command("replay", "a.csv", "--seed", 0, "--bot", "py:my bots.py:bot")
