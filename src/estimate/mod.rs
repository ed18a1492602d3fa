//! Mean lines a game for bots that hardly ever die, by multilevel splitting.
//!
//! A game that starts again whenever it is lost clears, in the long run, the mean lines of a game
//! for each death. An [`ensemble`] follows such a game as many weighted copies, most of them on
//! dangerous boards, so it sees deaths that one game would wait years for. `docs/reference/estimate.md` has
//! the method and its checks.

mod ensemble;
mod error;
mod lane;
mod levels;
mod mover;
mod quick;
mod record;
mod survey;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use error::{EstimateError, check_bot, check_rules};
pub(crate) use levels::Levels;
pub(crate) use mover::Subject;
pub(crate) use quick::quick;
pub(crate) use record::margin;
pub(crate) use survey::{Finding, Goal, Method, survey};

pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, crate::run::RunError> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
    pool.map_err(|error| crate::run::RunError::Threads(error.to_string()))
}
