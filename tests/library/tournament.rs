//! Reaction time, the scores at levels 19 and 29, and the bots that play for score.

use std::sync::{Arc, Mutex};

use tetris_sim::compare::{Comparison, Options};
use tetris_sim::run::Existing;
use tetris_sim::{
    Bot, BotError, End, Evaluator, Factory, Feature, Game, IllegalMove, Key, Move, Outcome, Piece, Player,
    Registry, Rules, Run, View,
};

use crate::setup::{cells, game, position, rules};

fn outcomes(rules: &Rules, player: Player, games: u64, max_pieces: u64) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    let run = Run::new(rules).player(player).games(games).max_pieces(Some(max_pieces)).threads(1);
    run.play(|outcome| outcomes.push(outcome)).unwrap();
    outcomes
}

fn builtin(spec: &str) -> Player {
    Registry::builtin().find(spec).unwrap()
}

/// Plans the first move, adjusts to the move that `pick` gives, and notes the preview of each call.
struct Adjuster {
    pick: fn(&View<'_>) -> Move,
    previews: Arc<Mutex<Vec<Vec<Piece>>>>,
}

impl Bot for Adjuster {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        self.previews.lock().unwrap().push(view.preview().collect());
        Ok(view.moves()[0])
    }

    fn adjust(&mut self, view: &View<'_>, planned: Move) -> Result<Move, BotError> {
        assert!(view.moves().contains(&planned));
        self.previews.lock().unwrap().push(view.preview().collect());
        Ok((self.pick)(view))
    }
}

fn first_turn(rules: &Rules, pick: fn(&View<'_>) -> Move) -> (Outcome, Vec<Vec<Piece>>) {
    let previews = Arc::new(Mutex::new(Vec::new()));
    let shared = Arc::clone(&previews);
    let factory = Factory::new(move |_| Adjuster { pick, previews: Arc::clone(&shared) });
    let outcome = outcomes(rules, Player::new("adjuster", factory), 1, 1).remove(0);
    (outcome, previews.lock().unwrap().clone())
}

#[test]
fn a_bot_sees_the_next_piece_only_when_it_adjusts() {
    let last = |view: &View<'_>| *view.moves().last().unwrap();
    let next = Vec::from_iter(Game::new(&rules("nes-tournament"), 0).preview());
    for (spec, expected) in [
        ("nes-tournament reaction_time=18", vec![vec![], next.clone()]),
        ("nes-tournament", vec![next]),
        // The piece has locked by then.
        ("nes-tournament reaction_time=21 start_level=29", vec![vec![]]),
    ] {
        let (outcome, previews) = first_turn(&rules(spec), last);
        assert_eq!((outcome.end, previews), (End::PieceLimit, expected), "{spec}");
    }
}

#[test]
fn an_adjustment_that_comes_too_late_is_an_illegal_move() {
    let far_side = |view: &View<'_>| {
        let unplanned = tetris_sim::Position::new(view.rules()).placements(view.piece());
        Move::from(*unplanned.iter().max_by_key(|placement| placement.x()).unwrap())
    };
    assert_eq!(first_turn(&rules("nes-tournament reaction_time=30"), far_side).0.end, End::IllegalMove);
}

#[test]
fn a_fork_does_not_reveal_the_hidden_piece() {
    let rules = rules("nes-tournament reaction_time=18");
    let game = Game::new(&rules, 0);
    let view = View::new(&game, Evaluator::default()).unwrap();
    let mut next: Vec<_> = (0..100).flat_map(|seed| view.fork(seed).preview()).collect();
    next.sort();
    next.dedup();
    assert_eq!(next, Piece::ALL);
}

#[test]
fn a_plan_is_made_once_and_survives_saving() {
    let (reacting, instant) = (rules("nes-tournament reaction_time=30"), rules("nes-tournament"));
    let mut game = Game::new(&reacting, 0);
    let planned = game.moves()[0];
    assert_eq!(Game::new(&instant, 0).plan(planned), Err(IllegalMove::NoReactionTime));
    game.plan(planned).unwrap();
    assert_eq!(game.plan(planned), Err(IllegalMove::NoReactionTime));
    let restored = Game::from_json(&reacting, &game.to_json()).unwrap();
    assert!(restored.moves() == game.moves() && game.moves() != Game::new(&reacting, 0).moves());
}

#[test]
fn a_bot_that_never_adjusts_plays_as_it_does_with_no_preview() {
    let totals = |spec| outcomes(&rules(spec), builtin("scorer"), 3, 2000).into_iter().map(|it| it.totals);
    assert!(totals("nes-tournament reaction_time=18").eq(totals("nes-tournament preview=0")));
}

#[test]
fn pieces_fall_two_rows_per_frame_from_level_39() {
    for (spec, frames) in [
        ("nes-tournament start_level=38", 19),
        ("nes-tournament start_level=39", 10),
        ("nes start_level=39", 19),
    ] {
        let rules = rules(spec);
        let keys = game(&rules, "", "O").keys(cells([(4, 0), (5, 0), (4, 1), (5, 1)]).into()).unwrap();
        assert_eq!(keys, vec![Key::Wait; frames], "{spec}");
    }
}

#[test]
fn a_wall_is_out_of_reach_when_the_stack_is_too_high_for_the_speed() {
    let walls = |level: u32, height: usize| {
        let rules = rules(&format!("nes-tournament start_level={level}"));
        let position = position(&rules, &"#########./".repeat(height));
        let on_top = cells([(4, height), (5, height), (4, height + 1), (5, height + 1)]);
        let features = Evaluator::default().features(&position, on_top).unwrap();
        [Feature::LeftWallReachable, Feature::RightWallReachable].map(|feature| features.get(feature))
    };
    // The fifth tap comes on frame 20, when an upright I has fallen 6 rows on level 18 and 10 on level 19.
    assert_eq!([walls(18, 10), walls(19, 10), walls(29, 10)], [[1.0, 1.0], [0.0, 1.0], [0.0, 0.0]]);
    assert_eq!([walls(19, 7), walls(29, 1)], [[1.0, 1.0], [0.0, 1.0]]);
}

#[test]
fn the_scores_at_levels_19_and_29_are_in_the_summary_the_csv_and_the_comparison() {
    let (rules, folder) = (rules("nes-tournament"), tempfile::tempdir().unwrap());
    let (player, path) = (builtin("scorer"), folder.path().join("r.csv"));
    let mut scores = [Vec::new(), Vec::new()];
    for seed in 0..8 {
        let (mut game, mut bot) = (Game::new(&rules, seed), player.factory().make(&rules, seed));
        while let Some(view) = View::new(&game, Evaluator::default()) {
            let (chosen, before) = (bot.choose(&view).unwrap(), game.totals().lines);
            game.play(chosen).unwrap();
            for (scores, lines) in scores.iter_mut().zip([130, 230]) {
                scores
                    .extend((before < lines && game.totals().lines >= lines).then_some(game.totals().score));
            }
        }
    }
    let expected =
        scores.map(|it| (it.len() as f64 / 8.0, Some(it.iter().sum::<u64>() as f64 / it.len() as f64)));

    let summary =
        Run::new(&rules).player(player).games(8).write_csv(&path, Existing::Refuse, &mut ()).unwrap();
    let levels = &summary.bots[0].levels;
    assert_eq!(Vec::from_iter(levels.iter().map(|level| (level.share, level.mean_score))), expected);
    let comparison = Comparison::from_csv(&[path], Options::new()).unwrap();
    assert_eq!(&comparison.bots()[0].levels, levels);
    assert!(comparison.to_string().contains("Score at level 29"));
    assert!(summary.document().to_string().contains("reached level 19"));
}

#[test]
fn maxout_scores_mostly_by_tetrises_with_and_without_a_reaction_time() {
    for spec in ["nes-tournament", "nes-tournament reaction_time=18"] {
        let totals = outcomes(&rules(spec), builtin("maxout:depth=2"), 1, 300)[0].totals;
        assert!(totals.pieces == 300 && totals.clears[3] >= 20, "{totals:?}");
    }
}

#[test]
fn maxout_says_that_it_cannot_play_on_another_board() {
    let outcome = outcomes(&rules("nes height=10"), builtin("maxout"), 1, 10).remove(0);
    assert!(outcome.end == End::Crash && outcome.detail.contains("10x20"), "{outcome:?}");
}
