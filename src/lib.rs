//! A headless Tetris simulator and bot harness: fast, exact, and the same on every machine.
//!
//! | Job | Start at |
//! | --- | --- |
//! | Play seeded games, and write, resume or merge their CSVs | [`Run`], and the [`run`] and [`results`] modules |
//! | Find out which bot is better | [`compare`] |
//! | Measure a bot that almost never dies | [`estimate`] |
//! | Search for better weights or parameters | [`tune`] |
//! | Play bots against each other | [`versus`] |
//! | Play a saved game again | [`replay`] |
//! | Use a bot that is a separate program | [`tbp`] |
//!
//! No job prints, exits or handles signals. Each gives its progress and warnings to the caller as values,
//! stops when its [`Cancel`] is set, and fails with an [`Error`].
//!
//! | To | Start at |
//! | --- | --- |
//! | Write a bot | [`Bot`], [`View`] and [`Factory`]. Add it to a [`Registry`] to get the whole command line |
//! | Choose the moves of many games in one call | [`batch`] |
//! | Train by reinforcement learning | [`env`](mod@env) |
//! | Score placements | [`Weights`], [`Evaluator`] and [`Scores`] |
//! | Add a feature of your own | [`CustomFeature`] |
//! | Search | [`Position`] |
//! | Play one game by placements, or by keys | [`Game`] or [`OwnedGame`], and [`LiveGame`] |
//! | Send garbage between two games | [`Garbage`] |
//! | Choose the rules | [`Rules`] |
//!
//! ```
//! use tetris_sim::{Bot, BotError, Factory, Move, Player, Rules, Run, View, Weights};
//!
//! struct Mine(Weights);
//!
//! impl Bot for Mine {
//!     fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
//!         Ok(view.best_move(&self.0).ok_or("no legal move")?)
//!     }
//! }
//!
//! let (rules, weights) = (Rules::default(), Weights::builtin("dt20")?);
//! let mine = Player::new("mine", Factory::new(move |_| Mine(weights.clone())));
//! let run = Run::new(&rules).player(mine).games(4).max_pieces(Some(1000));
//! run.play(|game| assert!(game.totals.lines > 380))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! In every type, `parse` reads text, `load` reads a file, and `find` takes what a user would type on
//! the command line. `x` counts from the left and `y` from the floor, both from 0.
//!
//! The default `cli` feature adds `main` and the terminal dependencies.
// Some crate-private helpers are used only by the command line and the terminal screens.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analyze;
pub mod batch;
mod bot;
#[path = "../bots/mod.rs"]
mod bots;
mod cancel;
#[cfg(feature = "cli")]
mod cli;
pub mod compare;
mod engine;
pub mod env;
mod error;
pub mod estimate;
mod eval;
#[cfg(all(any(test, fuzzing), feature = "cli"))]
mod fuzz;
mod input;
mod output;
pub mod replay;
pub mod report;
pub mod results;
mod rules_file;
pub mod run;
mod stats;
pub mod tbp;
mod text;
#[cfg(feature = "cli")]
mod tui;
pub mod tune;
pub mod versus;

pub use bot::{Bot, BotError, Factory, NewGame, Params, Player, Registry, View};
pub use cancel::Cancel;
#[cfg(feature = "cli")]
pub use cli::{main, main_with_arguments};
pub use engine::{
    Board, Clear, Effect, Exchange, Game, Garbage, Goal, IllegalMove, Key, LiveGame, Lock, Move, OwnedGame,
    OwnedLiveGame, PendingAttack, Piece, Placement, Placements, Position, Random, Rules, Sequence, Spin,
    Timing, Totals, Turn, perft,
};
pub use error::Error;
pub use eval::{CustomFeature, Evaluator, Feature, Features, Scored, Scores, Weights};
#[cfg(all(fuzzing, feature = "cli"))]
pub use fuzz::{fuzz, write_samples};
pub use input::{ErrorKind, InputError, InputWarning, WarningKind};
pub use results::{End, Outcome};
pub use run::{Run, RunError};
pub use stats::{Elo, Estimate};
