import copy
import pickle
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import numpy as np
import pytest

import tetris_sim as ts

FORMATS = Path(__file__).parents[1] / "data" / "formats"
ALL_RULES = [*ts.Rules.presets(), "classic:width=4,height=6", "guideline:width=16,height=40,preview=1"]


def play(game, bot, pieces):
    """Plays some moves, and returns everything that was seen."""
    seen = []
    while not game.over and len(seen) < pieces:
        game.play(bot.choose(game))
        seen.append((str(game), game.score, game.attack, game.pending_garbage))
    return seen


def test_afterstates_show_what_each_move_does():
    game = ts.Game("classic:width=4,height=6", board="#...\n###.", sequence="IO")
    after = game.afterstates(["holes", "aggregate_height"])
    assert (after.features.dtype, after.features.shape) == (np.float32, (5, 2))
    assert after.feature_names == ["holes", "aggregate_height"]
    assert after.lines.tolist() == [0, 0, 0, 1, 1]
    assert after.heights[3].tolist() == [1, 0, 0, 3]
    assert after.boards[3][-3:].tolist() == [[0, 0, 0, 1], [0, 0, 0, 1], [1, 0, 0, 1]]
    assert after.features[3].tolist() == [0, 4]


@pytest.mark.parametrize("rules", ALL_RULES)
def test_every_afterstate_equals_a_copy_that_played_its_move(rules):
    game, random = ts.Game(rules, seed=5), np.random.default_rng(0)
    while not game.over and game.pieces < 25:
        after = game.afterstates()
        assert after.moves == game.moves()
        for index in range(0, len(after), 3):
            clone = game.copy()
            clear = clone.play(index)
            assert (clear.lines, clear.score, clear.attack) == (
                after.lines[index],
                after.scores[index],
                after.attack[index],
            )
            assert not after.loses[index] or clone.topped_out
            assert (ts.PIECES + " ")[after.held[index]] == (clone.held or " ")
            # In a cheese race, new rows enter after the move.
            if rules != "cheese":
                assert np.array_equal(after.boards[index], clone.board)
                assert np.array_equal(after.heights[index], clone.heights)
        game.play(random.integers(len(after)))


@pytest.mark.parametrize("rules", ALL_RULES)
def test_copies_and_pickles_have_the_same_future(rules, dellacherie):
    game = ts.Game(rules, seed=2**64 - 1, garbage_rate=0.1)
    play(game, dellacherie, 9)
    clones = [game.copy(), copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    future = play(game, dellacherie, 60)
    assert all(play(clone, dellacherie, 60) == future for clone in clones)


def test_a_frozen_pickle_still_opens(dellacherie):
    frozen = pickle.loads((FORMATS / "game-1.pickle").read_bytes())
    game = ts.Game("guideline", seed=7, garbage_rate=0.2)
    play(game, dellacherie, 30)
    assert (frozen.pieces, frozen.rules) == (30, game.rules)
    assert play(frozen, dellacherie, 50) == play(game, dellacherie, 50)


def test_a_fork_keeps_the_shown_pieces_and_redraws_the_others(dellacherie):
    game = ts.Game("guideline", seed=1)
    forks = [game.fork(seed) for seed in (10, 10, 11)]
    assert all(str(fork) == str(game) for fork in forks)
    first, again, other = (play(fork, dellacherie, 30) for fork in forks)
    assert first == again != other


def test_an_illegal_move_raises_and_changes_nothing():
    game = ts.Game(sequence="OO")
    before = str(game)
    for choice, error in [(9, IndexError), (-1, IndexError), (0.0, TypeError), (True, TypeError), ("a", TypeError)]:
        with pytest.raises(error):
            game.play(choice)
    with pytest.raises(ValueError):
        game.play(ts.Move([(0, 5), (1, 5), (0, 6), (1, 6)]))
    assert str(game) == before
    game.play(ts.Move([(0, 0), (1, 0), (0, 1), (1, 1)]))
    game.play(np.int64(0))
    assert game.over and not game.topped_out and game.moves() == [] and len(game.afterstates(["holes"])) == 0
    with pytest.raises(ValueError, match="over"):
        game.play(0)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: ts.Game("guidelin"), ValueError, "guideline"),
        (lambda: ts.Game(seed=-1), ValueError, "seed"),
        (lambda: ts.Game(seed=1.5), TypeError, "seed"),
        (lambda: ts.Game(3), TypeError, "rules"),
        (lambda: ts.Game("missing.toml"), FileNotFoundError, "missing.toml"),
        (lambda: ts.Game(board="##\n##"), ValueError, "line 1"),
        (lambda: ts.Game(sequence="IOX"), ValueError, "X"),
        (lambda: ts.Game(garbage_rate=float("nan")), ValueError, "garbage rate"),
        (lambda: ts.Game().afterstates(["hols"]), ValueError, "holes"),
        (lambda: ts.Game().afterstates("holes"), TypeError, "list"),
        (lambda: ts.Game().render("png"), ValueError, "rgb_array"),
        (lambda: ts.Rules(widht=8), ValueError, "width"),
        (lambda: ts.Move([(0, 0), (2, 0), (4, 0), (300, 0)]), ValueError, "not a piece"),
    ],
)
def test_bad_arguments_raise_errors_that_say_why(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_rules_take_settings_as_keywords_and_can_be_pickled():
    rules = ts.Rules("guideline", height=10, preview=1, hold=False)
    assert (rules.height, rules.preview, rules.has_hold) == (10, 1, False)
    assert pickle.loads(pickle.dumps(rules)) == rules != ts.Rules("guideline")
    assert ts.Game(rules).rules.name == rules.name


def test_a_board_may_be_a_file_or_a_fumen():
    Path("board.txt").write_text("\ufeff#########.\r\n", encoding="utf-8")
    fumen = "v115@bhI8KeAgH"
    for board in [
        "board.txt",
        Path("board.txt"),
        fumen,
        f"https://fumen.zui.jp/?{fumen}",
        "#########.",
        [[1] * 9 + [0]],
        ts.Game(board=fumen).board,
    ]:
        assert ts.Game(board=board).heights.tolist() == [1] * 9 + [0]


def test_a_game_renders_as_text_and_as_pictures():
    game = ts.Game("guideline", board="#########.")
    assert "#" in game.render() or "█" in game.render()
    assert ElementTree.fromstring(game._repr_svg_()).tag.endswith("svg")
    pixels = game.render("rgb_array")
    assert (pixels.dtype, pixels.ndim, pixels.shape[2]) == (np.uint8, 3, 3)
    assert not np.array_equal(pixels, ts.Game("guideline").render("rgb_array"))


def test_with_a_reaction_time_the_next_piece_is_shown_after_a_plan():
    game = ts.Game("nes-tournament:reaction_time=30", 0)
    before = game.moves()
    assert (game.rules.reaction_time, game.preview) == (30, "")
    game.plan(0)
    assert game.preview == ts.Game("nes-tournament", 0).preview
    assert before[0] in game.moves() and len(game.moves()) < len(before)
    with pytest.raises(ValueError, match="reaction time"):
        game.plan(0)


def test_a_class_bot_may_adjust_its_move():
    calls = []

    class Adjuster:
        def choose(self, game):
            calls.append(game.preview)
            return 0

        def adjust(self, game, planned):
            calls.append((game.preview, planned in game.moves()))
            return len(game.moves()) - 1

    ts.run(Adjuster, rules="nes-tournament:reaction_time=18", games=1, max_pieces=1)
    assert calls == ["", (ts.Game("nes-tournament", 0).preview, True)]
