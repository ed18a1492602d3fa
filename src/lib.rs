//! A headless Tetris simulator and bot harness.
#![allow(dead_code, unused_imports)]

mod engine;
mod eval;
mod input;
mod results;
mod stats;

pub use engine::{
    Board, Clear, Effect, Game, IllegalMove, Key, LiveGame, Lock, Move, Piece, Placement, Placements,
    Position, Random, Rules, Sequence, Spin, Totals, Turn,
};
pub use eval::{Evaluator, Feature, Features, Scored, Scores, Weights};
pub use input::InputError;
pub use results::{End, Outcome};
