//! Mean lines per game for bots that almost never die, estimated by multilevel splitting.
//!
//! Start at [`Estimator`].
//!
//! If a game restarts whenever it is lost, then in the long run its lines divided by its deaths are the
//! mean lines per game. The estimator follows such a game as many weighted copies, most of them on
//! dangerous boards, so it sees deaths that a single game would take years to reach.
//! `docs/reference/estimate.md` describes the method and how it was checked.

mod counts;
mod ensemble;
mod estimator;
mod fixed_budget;
mod full_games;
mod history;
mod levels;
mod packed_games;
mod ranking;
mod replicate;
mod requirements;
mod resampler;
mod result;
mod sampler;
mod simulator;

pub use estimator::{Estimator, Progress};
pub use ranking::{Pair, Ranking, Verdict, Warning};
pub use result::{Method, StopReason, SurvivalEstimate};

pub(crate) use estimator::PRECISIONS;
pub(crate) use fixed_budget::estimate_with_budget;
pub(crate) use levels::Levels;
pub(crate) use requirements::{check_bot, check_rules, check_threads};
pub(crate) use simulator::{Setup, separate_failure};
