//! The built-in bots, the view and the evaluator under every rule set.

use tetris_sim::{Evaluator, Game, Move, Piece, Registry, Rules, Scores, Turn, View, Weights};

use crate::setup::{game, lowered, rules, upright_i};

/// The presets and some custom rules, on a board low enough for games to end.
fn low_rule_sets() -> impl Iterator<Item = Rules> {
    let custom = [
        "classic hold=once",
        "classic top_out=top_row_after_clear",
        "research top_out=top_row_before_clear",
        "guideline movement=drop",
        "guideline movement=timed lock_delay=0 start_level=12",
        "nes start_level=29 hold=once",
    ];
    Rules::presets().chain(custom.map(rules)).map(|rules| lowered(rules, 6))
}

/// Calls `check` before each move of a few games by `lee`, a bot that is soon in trouble.
fn for_each_turn(mut check: impl FnMut(&Game<'_>, &Weights, Move)) {
    let weights = Weights::builtin("lee").unwrap();
    for rules in low_rule_sets() {
        for mut game in (0..6).map(|seed| Game::new(&rules, seed)) {
            while game.totals().pieces < 150
                && let Some(view) = View::new(&game, Evaluator::default())
            {
                let chosen = view.best_move(&weights).unwrap();
                check(&game, &weights, chosen);
                game.play(chosen).unwrap();
            }
        }
    }
}

#[test]
fn each_kind_of_bot_plays_legal_moves_and_holds_where_it_can() {
    let registry = Registry::builtin();
    for rules in low_rule_sets() {
        for name in ["heuristic", "lee", "random", "beam:nodes=300"] {
            let mut held = false;
            for seed in 0..3 {
                let mut bot = registry.find(name).unwrap().factory().make(&rules, seed);
                let mut game = Game::new(&rules, seed);
                while game.totals().pieces < 60
                    && let Some(view) = View::new(&game, Evaluator::default())
                {
                    let chosen = bot.choose(&view).unwrap();
                    game.play(chosen).unwrap_or_else(|illegal| panic!("{name}, {}: {illegal}", rules.name()));
                }
                held |= game.held().is_some();
            }
            assert_eq!(held, rules.has_hold(), "{name}, {}", rules.name());
        }
    }
}

#[test]
fn every_back_end_gives_the_same_scores_and_moves_under_every_rule_set() {
    for_each_turn(|game, weights, chosen| {
        let answers = Evaluator::available().map(|evaluator| {
            let (view, mut scores) = (View::new(game, evaluator).unwrap(), Scores::new());
            view.score_all(weights, &mut scores);
            assert_eq!(scores.placements(), &*view.placements());
            (view.best_move(weights), scores.values().to_vec())
        });
        let answers: Vec<_> = answers.collect();
        assert!(
            answers.iter().all(|answer| answer.0 == Some(chosen) && answer.1 == answers[0].1),
            "{answers:?}"
        );
    });
}

#[test]
fn a_weighted_bot_loses_only_when_every_move_that_it_can_foresee_does() {
    let mut turns_with_a_losing_move = 0;
    for_each_turn(|game, _, chosen| {
        let rules = game.position().rules();
        // After a first hold it may not see the piece that will have to spawn.
        let sees_next = rules.preview() > usize::from(rules.has_hold() && game.held().is_none());
        let loses = |chosen: Move| {
            let mut after = game.clone();
            after.play(chosen).unwrap();
            let blocked = sees_next && !rules.is_drop_movement() && after.turn() == Turn::ToppedOut;
            after.position().is_topped_out() || blocked
        };
        let losing = game.moves().into_iter().filter(|&other| loses(other)).count();
        assert_eq!(loses(chosen), losing == game.moves().len(), "{}\n{}", rules.name(), game.board());
        turns_with_a_losing_move += u32::from(losing > 0);
    });
    assert!(turns_with_a_losing_move > 100, "{turns_with_a_losing_move}");
}

#[test]
fn a_view_shows_hold_bag_level_and_chains() {
    let rules = rules("guideline preview=2 lines_per_level=4");
    let mut game = game(&rules, &"#########./".repeat(5), "SIOTZ");
    let view = View::new(&game, Evaluator::default()).unwrap();
    let chosen = view.best_move(&Weights::builtin("dellacherie").unwrap());
    assert_eq!(chosen, Some(Move::after_hold(upright_i(9, 0))));

    game.play(chosen.unwrap()).unwrap();
    let view = View::new(&game, Evaluator::default()).unwrap();
    assert_eq!(
        (view.piece(), view.held(), view.piece_after_hold()),
        (Piece::O, Some(Piece::S), Some(Piece::S))
    );
    assert_eq!((view.level(), view.combo(), view.back_to_back()), (2, 1, true));
    assert_eq!(Vec::from_iter(view.bag()), [Piece::J, Piece::L]);
}
