//! Mean lines a game for bots that hardly ever die, by multilevel splitting.
//!
//! A game that starts again whenever it is lost clears, in the long run, the mean lines of a game
//! for each death. An [`ensemble`] follows such a game as many weighted copies, most of them on
//! dangerous boards, so it sees deaths that one game would wait years for. `docs/estimate.md` has
//! the method and its checks.

mod danger;
mod ensemble;
mod error;
mod levels;
mod mover;
mod quick;
mod tally;

pub(crate) use error::{EstimateError, check_bot, check_rules};
pub(crate) use levels::Levels;
pub(crate) use quick::quick;
