//! External bots: programs in any language that speak the Tetris Bot Protocol (TBP).
//!
//! | To | Use |
//! | --- | --- |
//! | Play games with a program | [`ExternalBot::start`], with [`Options`] for its time limits and its [`Log`] |
//! | Test a program against the protocol | [`ExternalBot::check`] |
//! | Let another front end play one of our bots | [`serve`] |
//!
//! This module only touches the processes that it starts. It installs no signal handler and prints nothing.
//! `docs/reference/protocol.md` describes the messages and our extension of the protocol.

mod answer;
mod check;
mod connection;
mod extension;
mod external_bot;
mod failure;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod location;
mod log;
mod messages;
mod options;
mod player;
mod pool;
mod process;
mod server;
mod state;
mod template;
mod timer;
mod watchdog;

pub use check::{CheckReport, Finding, Verdict};
pub use external_bot::ExternalBot;
pub(crate) use location::{Location, Orientation};
pub use log::Log;
pub use options::{Options, PieceSource};
pub(crate) use process::ProcessTree;
pub use server::{ServeWarning, serve};
pub(crate) use template::CommandTemplate;
