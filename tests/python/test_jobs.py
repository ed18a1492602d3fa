import json
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tetris_sim as ts

SMALL = "research:height=7"
GAME_COLUMNS = ["seed", "pieces", "lines", "score", "end", "peak_height"]


def games(results):
    return results.to_pandas()[GAME_COLUMNS]


class Lowest:
    """Counts its moves, to show that each game has its own instance."""

    def __init__(self):
        self.moves = 0

    def choose(self, game):
        assert self.moves == game.pieces
        self.moves += 1
        return game.afterstates().heights.sum(axis=1).argmin()


@pytest.mark.parametrize("rules", [*ts.Rules.presets(), "classic:height=8", "guideline:height=6", "classic:width=7"])
def test_a_value_bot_with_dellacheries_weights_plays_exactly_its_games(rules, dellacherie):
    settings = {"rules": rules, "games": 20, "seed": 3, "max_pieces": 150}
    pd.testing.assert_frame_equal(games(ts.run(dellacherie, **settings)), games(ts.run("dellacherie", **settings)))


def test_a_value_bot_scores_many_games_per_call_and_threads_change_nothing(dellacherie):
    sizes = []
    bot = ts.ValueBot(
        lambda after: sizes.append(len(after.before)) or dellacherie.function(after), dellacherie.features
    )
    one, two = (ts.run(bot, rules=SMALL, games=600, threads=threads) for threads in (1, 2))
    assert max(sizes) == 256
    pd.testing.assert_frame_equal(one.to_pandas(), two.to_pandas())


def test_a_value_bot_sees_the_preview_the_hold_and_pending_garbage():
    seen = []
    bot = ts.ValueBot(lambda after: seen.append(after.before) or after.holds - after.heights.sum(axis=1) / 1000)
    ts.run(bot, rules="guideline", games=1, seed=4, max_pieces=12, garbage_rate=1)
    game = ts.Game("guideline", seed=4, garbage_rate=1)
    for before in list(seen):
        assert "".join(ts.PIECES[piece] for piece in [before.piece[0], *before.preview[0]]) == game.piece + game.preview
        assert (ts.PIECES + " ")[before.held[0]] == (game.held or " ")
        assert before.pending_garbage[0] == game.pending_garbage
        game.play(bot.choose(game))
    assert game.held and any(before.pending_garbage[0] for before in seen)


def test_a_plain_bot_may_be_a_class_or_an_instance():
    same = ts.ValueBot(lambda after: -after.heights.sum(axis=1))
    expected = games(ts.run(same, games=6))
    for bot in (Lowest, Lowest()):
        results = ts.run(bot, games=6)
        assert set(results["bot"]) == {"Lowest"}
        pd.testing.assert_frame_equal(games(results), expected)


def test_a_plain_bot_gets_a_seed_and_cannot_see_hidden_pieces():
    class Cheat:
        def start(self, rules, seed):
            self.random, self.predicted = np.random.default_rng(seed), None

        def choose(self, game):
            hits.append(self.predicted == game.piece)
            choice = self.random.integers(len(game.moves()))
            game.play(choice)
            self.predicted = game.piece
            return choice

    hits = []
    first, second = (ts.run(Cheat, rules="research", games=30) for _ in range(2))
    assert np.mean(hits) < 0.25
    assert first["pieces"].tolist() == second["pieces"].tolist()


def test_the_csv_is_the_command_lines(command):
    results = ts.run(["dt20", "lee"], rules=SMALL, games=20, seed=5, out="python.csv")
    command("--bot", "dt20", "--bot", "lee", "--rules", SMALL, "--games", 20, "--seed", 5, "--out", "command.csv")
    assert Path("python.csv").read_bytes() == Path("command.csv").read_bytes()
    frame, read = results.to_pandas(), pd.read_csv("command.csv")
    assert list(frame.columns) == list(read.columns)
    assert frame["lines"].equals(read["lines"]) and len(results) == 40


def test_a_file_is_replaced_or_resumed_only_on_request(dellacherie):
    ts.run(dellacherie, rules=SMALL, games=5, out="a.csv")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        ts.run(dellacherie, rules=SMALL, games=9, out="a.csv")
    resumed = ts.run(dellacherie, rules=SMALL, games=9, out="a.csv", resume=True)
    pd.testing.assert_frame_equal(resumed.to_pandas(), ts.run(dellacherie, rules=SMALL, games=9).to_pandas())
    assert len(ts.run("dt20", games=2, max_pieces=5, out="a.csv", overwrite=True)) == 2


def test_compare_agrees_with_the_command_line(command, dellacherie):
    results = ts.run({"good": dellacherie, "bad": "random"}, rules=SMALL, games=60, out="both.csv")
    comparison = ts.compare(results)
    assert (comparison.winner, comparison.ranking) == ("good", ["good", "bad"])
    assert comparison.pairs[0].p < 0.001
    assert comparison.to_dict()["pairs"] == json.loads(command("compare", "both.csv", "--json").stdout)["pairs"]
    assert "<svg" in comparison.to_html() and "good" in repr(comparison)


def test_compare_takes_several_results_and_files():
    ts.run("random", rules=SMALL, games=60, out="random.csv")
    assert ts.compare(ts.run("dt10", rules=SMALL, games=60), "random.csv", metric="score").winner == "dt10"
    with pytest.raises(ValueError, match="between results-1.csv .* allow mixed"):
        ts.compare(ts.run("dt10", games=5, max_pieces=10), "random.csv")


def test_goals_and_boards_work_in_runs():
    results = ts.run(["dt20", "random"], rules="sprint", games=40, board="#########.")
    assert set(results["end"][results["bot"] == "dt20"]) == {"goal"}
    assert results["board_id"][0] and ts.compare(results).winner == "dt20"


def test_an_estimate_of_a_value_bot_is_that_of_the_built_in_bot(dellacherie):
    ours, built_in = (ts.estimate(bot, rules=SMALL, precision=0.1) for bot in (dellacherie, "dellacherie"))
    plain = ts.run("dellacherie", rules=SMALL, games=3000, max_pieces=None)["lines"].mean()
    for estimate in (ours, built_in):
        assert estimate.low < estimate.lines < estimate.high
        assert estimate.lines == pytest.approx(plain, rel=0.15)
    with pytest.raises(ValueError, match="memoryless"):
        ts.estimate(Lowest, rules=SMALL)


def test_versus_plays_python_bots(dellacherie):
    match = ts.versus([dellacherie, Lowest], games=12, max_pieces=300)
    assert match.wins["mine"] > match.wins["Lowest"] and len(match) == 24
    assert ts.compare(match).ranking == match.ranking == ["mine", "Lowest"]


def test_tune_searches_the_parameters_of_a_function_and_resumes():
    sizes = []

    def make(w=(0.5, -1.0), name="tuned"):
        return ts.ValueBot(lambda after: sizes.append(len(after.before)) or after.features @ w, features, name)

    features = ["holes", "landing_height"]
    settings = {"rules": SMALL, "objective": "lines", "budget": 60_000, "generations": 6, "final_games": 200}
    tuned = ts.tune(make, out="tuned.toml", **settings)
    assert tuned.values["w"].shape == (2,) and tuned.values["w"][0] < 0 and max(sizes) > 10
    assert ts.compare(ts.run({"after": tuned.bot, "before": make()}, rules=SMALL, games=300)).winner == "after"
    assert np.array_equal(ts.tune(make, out="tuned.toml", resume=True, **settings).values["w"], tuned.values["w"])


def test_tune_gives_a_spec_for_a_built_in_bot():
    tuned = ts.tune("lee", features=["holes"], rules=SMALL, budget=50_000, generations=2)
    assert ts.weights(tuned.bot)["holes"] == pytest.approx(tuned.values["holes"])


def test_a_registered_feature_works_by_name(command):
    ts.register_feature("Cells", lambda boards: boards.sum(axis=(1, 2)))
    settings = {"rules": SMALL, "games": 40}
    # Four cells are added, and ten go with each line.
    expected = games(ts.run("dellacherie:lines_cleared=10", **settings))
    Path("mine.toml").write_text(
        "".join(f"{k} = {v}\n" for k, v in (ts.weights("dellacherie") | {"cells": -1}).items())
    )
    for spec in ("dellacherie:cells=-1", "mine.toml"):
        pd.testing.assert_frame_equal(games(ts.run(spec, **settings)), expected)
    quick = {"objective": "lines", "budget": 2000, "generations": 1, "population": 4, "final_games": 4}
    assert "Cells" in ts.tune("dt20:cells=-1", features=["cells"], rules=SMALL, **quick).values
    with pytest.raises(ValueError, match="built-in feature"):
        ts.register_feature("holes", len)


def test_a_dataset_has_the_positions_and_choices_of_a_bot(dellacherie):
    data = ts.dataset("dellacherie", features=dellacherie.features, rules="guideline", games=3, seed=7, max_pieces=20)
    assert data.seeds.tolist() == [7] * 20 + [8] * 20 + [9] * 20
    assert np.array_equal(data.after.best(dellacherie.function(data.after)), data.choices)
    game, arrays = ts.Game("guideline", seed=7), data.to_dict()
    for board, choice in zip(arrays["boards"][:20], data.choices, strict=False):
        assert np.array_equal(board, game.board)
        game.play(choice)
    np.savez("data.npz", **arrays)
    assert np.load("data.npz")["move_features"].shape == (len(data.after), 6)
    assert len(ts.dataset(dellacherie, games=3, max_pieces=20, every=10)) == 6


def test_a_job_reports_progress_and_releases_the_gil():
    reported, done = threading.Event(), threading.Event()

    def stop_once_the_other_thread_has_run(fraction, text):
        assert 0 <= fraction <= 1 and "games" in text
        reported.set()
        if done.is_set():
            raise StopIteration

    threading.Thread(target=lambda: reported.wait() and done.set(), daemon=True).start()
    with pytest.raises(StopIteration):
        ts.run("survivor", max_pieces=None, progress=stop_once_the_other_thread_has_run)


def test_time_per_move_is_reported_and_can_be_checked():
    fast, slow = (ts.run(bot, rules=SMALL, games=20) for bot in ("dt20", Lowest))
    assert 0 < slow.time_per_move["Lowest"].mean <= slow.time_per_move["Lowest"].worst
    ratio = slow.time_per_move["Lowest"].mean / fast.time_per_move["dt20"].mean
    assert ts.compare(fast, slow, max_slowdown=0.1).slower == (["Lowest"] if ratio > 1.1 else [])
