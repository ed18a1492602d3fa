import os
import signal
import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tetris_sim as ts

JOBS = {
    "run": lambda bot: ts.run(bot, games=4),
    "estimate": lambda bot: ts.estimate(bot),
    "versus": lambda bot: ts.versus([bot, "dt20"], games=2),
    "tune": lambda bot: ts.tune(lambda w=1.0: bot),
    "dataset": lambda bot: ts.dataset(bot),
}


def broken(after):
    return 1 / 0


@pytest.mark.parametrize("job", JOBS)
def test_an_exception_in_a_bot_is_raised_with_its_traceback(job):
    with pytest.raises(ZeroDivisionError) as caught:
        JOBS[job](ts.ValueBot(broken))
    assert "return 1 / 0" in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda after: np.zeros(3), ValueError, "shape"),
        (lambda after: np.zeros((len(after), 2)), ValueError, "shape"),
        (lambda after: 0.0, ValueError, "shape"),
        (lambda after: None, TypeError, "None"),
        (lambda after: ["a"] * len(after), TypeError, "dtype"),
        (lambda after: np.zeros(len(after), dtype=complex), TypeError, "complex"),
        (lambda after: np.full(len(after), np.nan), ValueError, "not a number"),
    ],
)
def test_bad_values_raise_and_name_the_function(function, error, words):
    with pytest.raises(error, match=words) as caught:
        ts.run(ts.ValueBot(function), games=3)
    assert "test_failures.py" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    "convert",
    [list, np.float16, np.int32, lambda v: v[:, None], lambda v: np.repeat(v, 2)[::2], lambda v: v.astype(">f8")],
)
def test_values_may_have_any_real_type_or_layout(convert):
    def lines(convert):
        bot = ts.ValueBot(lambda after: convert(-after.features.sum(axis=1)), ["holes", "aggregate_height"])
        return ts.run(bot, games=5)["pieces"].tolist()

    assert lines(convert) == lines(np.float32)


def test_a_recorded_failure_ends_only_its_own_games():
    def fails_on_two_o_pieces(after):
        if ((after.before.piece == 1) & (after.before.preview[:, 0] == 1)).any():
            raise KeyError("two")
        return -after.heights.sum(axis=1)

    with pytest.warns(ts.TetrisSimWarning, match="raise KeyError"):
        results = ts.run(
            ts.ValueBot(fails_on_two_o_pieces), rules="classic:preview=1", games=60, max_pieces=15, on_error="record"
        )
    assert set(results["end"]) == {"crash", "piece_limit"}
    assert all(
        "KeyError" in text and "test_failures.py" in text for text in results["detail"][results["end"] == "crash"]
    )


def test_an_illegal_move_of_a_plain_bot_is_a_result_or_an_error():
    class Floats:
        def choose(self, game):
            return ts.Move([(0, 9), (1, 9), (0, 10), (1, 10)])

    class OutOfRange:
        def choose(self, game):
            return 99

    assert set(ts.run(Floats, games=3)["end"]) == {"illegal_move"}
    with pytest.raises(IndexError, match="no move 99"):
        ts.run(OutOfRange, games=3)


def test_a_failing_feature_raises():
    ts.register_feature("short", lambda boards: [0.0])
    with pytest.raises(ValueError, match="one value per board"):
        ts.run("dt20:short=1", games=2)


def test_rows_are_kept_when_a_bot_raises_and_the_run_resumes():
    class Tired:
        def start(self, rules, seed):
            started.append(seed)
            if len(started) == 6:
                sys.exit(3)

        def choose(self, game):
            return 0

    started = []
    with pytest.raises(SystemExit):
        ts.run(Tired, games=10, out="a.csv", threads=1, on_error="record")
    assert 0 < len(pd.read_csv("a.csv")) < 6
    resumed = ts.run(Tired, games=10, out="a.csv", resume=True)
    assert resumed["seed"].tolist() == list(range(10)) and set(resumed["end"]) == {"top_out"}


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: ts.run("dt02"), ValueError, "dt20"),
        (lambda: ts.run([]), ValueError, "bot"),
        (lambda: ts.run(broken), TypeError, "ValueBot"),
        (lambda: ts.run("dt20", games=-1), ValueError, "games"),
        (lambda: ts.run("dt20", games=1.5), TypeError, "games"),
        (lambda: ts.run("dt20", threads=0), ValueError, "thread"),
        (lambda: ts.run("dt20", on_error="ignore"), ValueError, "on_error"),
        (lambda: ts.run("dt20", resume=True), ValueError, "out"),
        (lambda: ts.run("dt20", out="."), (OSError, ValueError), "folder|directory"),
        (lambda: ts.ValueBot(broken, ["hols"]), ValueError, "holes"),
        (lambda: ts.compare("missing.csv"), FileNotFoundError, "missing.csv"),
        (lambda: ts.compare(), ValueError, "file"),
        (lambda: ts.versus("dt20"), ValueError, "two|2"),
        (lambda: ts.estimate("dt20", precision=float("nan")), ValueError, "precision"),
        (lambda: ts.tune(lambda: "dt20"), ValueError, "tune"),
        (lambda: ts.tune("dt20", objective="line"), ValueError, "lines"),
        (lambda: ts.dataset("dt20", games=10**9), ValueError, "positions"),
    ],
)
def test_bad_arguments_raise_errors_that_say_why(call, error, words):
    with pytest.raises(error, match=words):
        call()


INTERRUPTED = """
import signal, subprocess, sys
import tetris_sim as ts

# A background job inherits an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)

class Endless:
    def choose(self, game):
        while True:
            pass

def started(*_):
    print("started", flush=True)

child = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
try:
    {call}
except KeyboardInterrupt:
    alive = child.poll() is None
    child.communicate(b"\\n")
    print("stopped", alive, child.returncode, len(ts.run("dt20", games=2, max_pieces=5)))
"""


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
@pytest.mark.parametrize(
    "call",
    [
        "ts.run('survivor', max_pieces=None, progress=started)",
        "ts.run(Endless, progress=started)",
        "ts.estimate('survivor', precision=0.001, progress=started)",
        "ts.tune('dt20', budget=10**12, progress=started)",
        "ts.versus(['beam', 'dt20'], games=10**5, progress=started)",
        f"ts.run('tbp:{sys.executable} -m tetris_sim serve --bot dt20', games=10**6, progress=started)",
    ],
)
def test_ctrl_c_stops_a_job_and_leaves_other_children_alone(call):
    Path("script.py").write_text(INTERRUPTED.format(call=call))
    with subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "started\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120)[0].splitlines()[-1] == "stopped True 0 2"
        finally:
            process.kill()
