import subprocess
import sys

import numpy as np
import pytest

import tetris_sim as ts


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the package's command line."""

    def run(*arguments, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "tetris_sim", *map(str, arguments)], capture_output=True, text=True, timeout=300
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def dellacherie():
    """Dellacherie's weights as a Python bot."""
    weights = ts.weights("dellacherie")
    w = np.array(list(weights.values()), dtype=np.float32)
    return ts.ValueBot(lambda after: after.features @ w, weights, "mine")
