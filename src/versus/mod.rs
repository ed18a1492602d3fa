//! Plays bots against each other on two boards, and rates them.
//!
//! Start at [`Tournament`]. Its [`Report`] has each bot's record and a verdict on each pair.

mod duel;
mod duelists;
mod env;
mod referee;
mod report;
mod schedule;
mod standings;
mod timeline;
mod tournament;

#[cfg(test)]
mod calibration;

#[cfg(feature = "cli")]
pub(crate) use duel::OwnedDuel;
pub(crate) use duel::{Duel, Played};
pub(crate) use duelists::Duelists;
pub use env::VersusEnv;
pub use report::{BotRecord, MatchScore, Pair, Report, Warning};
pub(crate) use standings::Standings;
pub use tournament::Tournament;
