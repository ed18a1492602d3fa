//! The engine and the evaluator under the drop rules.

use std::hint::black_box;

use tetris_sim::{Evaluator, Feature, Placement, Registry, Run, Scores, Weights};

use super::{Sample, Workload, rules, samples};

/// Enough that the branch predictor cannot learn them all.
const SAMPLES: usize = 2000;
/// A bot that dies within 100 lines, and so spends its time on tall stacks.
pub const WEAK_BOT: &str = "dellacherie:column_transitions=0,holes=-0.5,cumulative_wells=0";

fn good_play() -> impl Iterator<Item = Sample> {
    samples("heuristic", rules("classic"))
}

fn over(samples: impl Iterator<Item = Sample>, mut work: impl FnMut(&Sample) -> u64 + 'static) -> Workload {
    let samples: Vec<Sample> = samples.take(SAMPLES).collect();
    Workload::new(SAMPLES, move || black_box(&samples).iter().map(&mut work).fold(0, u64::wrapping_add))
}

fn clears(sample: &Sample) -> bool {
    let features = Evaluator::default().features(&sample.position, sample.played);
    features.is_some_and(|features| features.get(Feature::LinesCleared) > 0.0)
}

fn play(sample: &Sample) -> u64 {
    let mut position = sample.position;
    let score = position.play(sample.played).map_or(0, |clear| clear.score);
    black_box(&position);
    score
}

/// Each board against the placement of the move before, which may or may not fit now.
pub fn collision() -> Workload {
    let mut last: Option<Placement> = None;
    over(good_play(), move |sample| {
        last.replace(sample.played).is_some_and(|last| sample.position.board().fits(last)).into()
    })
}

pub fn drop_and_lock() -> Workload {
    over(good_play().filter(|sample| !clears(sample)), play)
}

pub fn line_clear() -> Workload {
    over(good_play().filter(clears), play)
}

pub fn placements() -> Workload {
    over(good_play(), |sample| black_box(&sample.position.placements(sample.piece)).len() as u64)
}

fn best(evaluator: Evaluator, samples: impl Iterator<Item = Sample>) -> Workload {
    let weights = Weights::builtin("dt20").expect("built in");
    over(samples, move |sample| {
        evaluator.best(&sample.position, sample.piece, &weights).map_or(0, |at| at.x() as u64)
    })
}

pub fn best_scalar() -> Workload {
    best(Evaluator::find("scalar").expect("always there"), good_play())
}

pub fn best_simd() -> Workload {
    best(Evaluator::default(), good_play())
}

pub fn best_simd_tall() -> Workload {
    let tall =
        samples(WEAK_BOT, rules("classic")).filter(|sample| sample.position.board().stack_height() > 12);
    best(Evaluator::default(), tall)
}

pub fn score_all_simd() -> Workload {
    let (evaluator, weights, mut scores) =
        (Evaluator::default(), Weights::builtin("dt20").expect("built in"), Scores::new());
    over(good_play(), move |sample| {
        evaluator.score_all(&sample.position, sample.piece, &weights, &mut scores);
        scores.best().map_or(0, |best| best.placement.x() as u64)
    })
}

/// Whole games through the runner's own loop and the `Bot` trait. An operation is a piece.
pub fn games(bot: &str, rules_name: &str, games: u64, max_pieces: u64) -> Workload {
    let player = Registry::builtin().find(bot).expect("a built-in bot");
    let run = Run::new(rules(rules_name)).player(player).games(games).max_pieces(Some(max_pieces)).threads(1);
    let play = move || {
        let mut pieces = 0;
        run.play(|game| pieces += game.totals.pieces).expect("the settings are valid");
        pieces
    };
    Workload::new(play() as usize, play)
}

pub fn game_dellacherie() -> Workload {
    games("dellacherie", "research", 1, 20_000)
}

pub fn game_heuristic() -> Workload {
    games("heuristic", "classic", 1, 20_000)
}

/// Two interleaved games, as a small run plays them.
pub fn games_heuristic() -> Workload {
    games("heuristic", "classic", 2, 10_000)
}

pub fn game_survivor() -> Workload {
    games("survivor", "research", 1, 10_000)
}

pub fn games_short() -> Workload {
    games(WEAK_BOT, "classic", 100, 20_000)
}
