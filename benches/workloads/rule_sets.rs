//! Timed movement, key-level play, and whole games under the rules that are not plain drops.

use std::hint::black_box;

use tetris_sim::{Effect, Evaluator, Game, LiveGame, View, Weights};

use super::drops::games;
use super::{Sample, Workload, rules, samples};

/// Few enough that a NES game stays below level 29, where it cannot last.
const PIECES: usize = 500;

fn nes_samples() -> Vec<Sample> {
    samples("heuristic", rules("nes")).take(PIECES).collect()
}

pub fn timed_placements() -> Workload {
    let samples = nes_samples();
    let count = |sample: &Sample| black_box(&sample.position.placements(sample.piece)).len() as u64;
    Workload::new(PIECES, move || black_box(&samples).iter().map(count).sum())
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
