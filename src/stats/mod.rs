//! Pure statistics: no I/O, and nothing about Tetris.
//!
//! Everything here accumulates one observation at a time in bounded memory, so a run of any length
//! can feed it. A *censored* observation was stopped early: its true value is at least the one
//! seen. `docs/internals/statistics.md` explains the choice of each method.

mod counts;
mod difference;
mod distribution;
mod interval;
mod lifetime;
mod log_rank;
mod moments;
mod ratings;
mod score;
mod sequential;
mod significance;
mod survival;

#[cfg(test)]
mod pinned;

pub(crate) use counts::{Counter, Counts};
pub(crate) use difference::{Difference, Pairs};
pub use interval::Estimate;
pub(crate) use lifetime::Lifetime;
pub(crate) use log_rank::log_rank;
pub(crate) use moments::Moments;
pub(crate) use ratings::{Elo, Ratings};
pub(crate) use score::Score;
pub(crate) use sequential::SequentialTest;
pub(crate) use significance::{ALPHA, Decision, Test, decide, growth_to_settle, holm};
pub(crate) use survival::kaplan_meier;
