//! Many games at once: the batch kernel through the runner, and the table of features.

use std::hint::black_box;

use tetris_sim::batch::{Afterstates, Batch};
use tetris_sim::{Feature, Game, Registry, Run};

use super::drops::{WEAK_BOT, games};
use super::{Workload, rules, samples};

/// Enough games to fill most lanes.
const GAMES: u64 = 2048;

pub fn pool_dellacherie() -> Workload {
    games("dellacherie", "research", GAMES, 128)
}

pub fn pool_heuristic() -> Workload {
    games("heuristic", "classic", GAMES, 128)
}

pub fn pool_survivor() -> Workload {
    games("survivor", "research", GAMES, 64)
}

/// Tall stacks, and games that end at different times.
pub fn pool_short_games() -> Workload {
    games(WEAK_BOT, "classic", GAMES, 10_000)
}

/// Lanes with weights of their own.
pub fn pool_two_bots() -> Workload {
    let players = ["dt10", "dt20"].map(|bot| Registry::builtin().find(bot).expect("a built-in bot"));
    let run = players.into_iter().fold(Run::new(rules("research")), Run::player);
    let run = run.games(GAMES / 2).max_pieces(Some(128)).threads(1);
    let play = move || {
        let mut pieces = 0;
        run.play(|game| pieces += game.totals.pieces).expect("the settings are valid");
        pieces
    };
    Workload::new(play() as usize, play)
}

/// The nine features of the DT bots, for every move of 256 games. An operation is one game's turn.
pub fn afterstate_features() -> Workload {
    let positions = samples("heuristic", rules("classic")).map(|sample| sample.position);
    let batch = Batch::new(positions.zip(0..256).map(|(position, seed)| Game::from_position(position, seed)));
    let mut afterstates = Afterstates::new(&Feature::ALL[..9]);
    Workload::new(batch.games().len(), move || {
        afterstates.fill(&batch.views());
        black_box(afterstates.features()).len() as u64
    })
}
