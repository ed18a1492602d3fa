//! The Tetris Bot Protocol, from both ends: playing outside bots, and serving ours.
//!
//! `docs/reference/protocol.md` describes the messages and our extension.

mod answer;
mod check;
mod command;
mod conversation;
mod extension;
mod failure;
mod finding;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod location;
mod log;
mod messages;
mod minder;
mod outside;
mod process;
mod server;
mod state;
mod trial;

pub(crate) use check::check;
pub(crate) use command::command_in;
pub(crate) use conversation::{Launch, Limits};
pub(crate) use finding::{Finding, Verdict};
pub(crate) use log::Log;
pub(crate) use outside::player;
pub(crate) use process::{end_all, interrupt, was_interrupted};
pub(crate) use server::{ServeError, serve};
pub(crate) use state::PieceSource;
