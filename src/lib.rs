//! A headless Tetris simulator and bot harness: fast, exact, and the same on every machine.
//!
//! | To | Start at |
//! | --- | --- |
//! | Write a bot | [`Bot`], [`View`] and [`Factory`]. Add it to a [`Registry`] to get the whole command line |
//! | Score placements | [`Weights`], [`Evaluator`] and [`Scores`] |
//! | Search | [`Position`] |
//! | Play batches of seeded games | [`Run`] |
//! | Play one game by placements, or by keys | [`Game`], [`LiveGame`] |
//! | Choose the rules | [`Rules`] |
//!
//! The default `cli` feature adds `main` and the terminal dependencies.
// Much of what the library has is reached only from the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod bot;
#[path = "../bots/mod.rs"]
mod bots;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod estimate;
mod eval;
mod input;
#[cfg(feature = "cli")]
mod protocol;
mod results;
mod run;
mod stats;
#[cfg(feature = "cli")]
mod tune;
mod versus;

pub use bot::{Bot, BotError, Factory, NewGame, Params, Player, Registry, View};
#[cfg(feature = "cli")]
pub use cli::main;
pub use engine::{
    Board, Clear, Effect, Exchange, Game, Garbage, IllegalMove, Key, LiveGame, Lock, Move, Piece, Placement,
    Placements, Position, Random, Rules, Sequence, Spin, Totals, Turn, perft,
};
pub use eval::{Evaluator, Feature, Features, Scored, Scores, Weights};
pub use input::InputError;
pub use results::{End, Outcome};
pub use run::{Run, RunError};
