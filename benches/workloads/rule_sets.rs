//! Timed movement, key-level play, and whole games under the rules that are not plain drops.

use std::hint::black_box;

use tetris_sim::{Effect, Evaluator, Game, LiveGame, Rules, View, Weights};

use super::drops::games;
use super::{Sample, Workload, rules, samples};

/// Few enough that a NES game stays below level 29, where it cannot last.
const PIECES: usize = 500;

/// A workload that calls `count` on each position of a game.
fn on_positions(rules: &'static Rules, count: fn(&Sample) -> usize) -> Workload {
    let samples: Vec<Sample> = samples("heuristic", rules).take(PIECES).collect();
    Workload::new(PIECES, move || black_box(&samples).iter().map(|sample| count(sample) as u64).sum())
}

fn count_placements(sample: &Sample) -> usize {
    black_box(&sample.position.placements(sample.piece)).len()
}

pub fn timed_placements() -> Workload {
    on_positions(rules("nes"), count_placements)
}

pub fn tournament_placements() -> Workload {
    on_positions(rules("nes-tournament"), count_placements)
}

pub fn tournament_adjustments() -> Workload {
    on_positions(rules("nes-tournament:reaction_time=18"), |sample| {
        sample.position.adjustments(sample.played).expect("a legal move").len()
    })
}

pub fn game_maxout() -> Workload {
    games("maxout:depth=2", "nes-tournament", 1, 30)
}

/// An operation is one key, or one frame.
pub fn key_presses() -> Workload {
    let (start, weights) = (Game::new(rules("nes"), 0), Weights::builtin("dt20").expect("built in"));
    let (mut game, mut keys) = (start.clone(), Vec::new());
    for _ in 0..PIECES {
        let chosen = View::new(&game, Evaluator::default()).and_then(|view| view.best_move(&weights));
        let chosen = chosen.expect("the game lasts");
        keys.extend(game.keys(chosen).expect("a legal move"));
        game.play(chosen).expect("a legal move");
    }
    Workload::new(keys.len(), move || {
        let mut live = LiveGame::new(start.clone());
        keys.iter().filter(|&&key| live.press(key) != Effect::Nothing).count() as u64
    })
}

pub fn game_guideline() -> Workload {
    games("heuristic", "guideline", 1, 2000)
}

pub fn games_nes() -> Workload {
    games("heuristic", "nes", 4, PIECES as u64)
}

pub fn game_beam() -> Workload {
    games("beam:nodes=5000", "guideline", 1, 30)
}
