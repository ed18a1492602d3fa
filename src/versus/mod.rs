//! Two bots on two boards.
//!
//! A [`Duel`] is one game, stepped a move at a time, and [`Duelists`] are the bots that play it. A
//! [`Tournament`] plays every pair of bots on many seeds, and [`Standings`] count how that went.

mod duel;
mod duelists;
mod report;
mod standings;
mod tournament;

#[cfg(test)]
mod calibration;

pub(crate) use duel::{Duel, Played};
pub(crate) use duelists::Duelists;
pub use report::{BotRecord, MatchScore, Pair, Report, Warning};
pub(crate) use standings::{MAX_BOTS, Pairing, Standings};
pub(crate) use tournament::Tournament;
