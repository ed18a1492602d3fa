//! Pure statistics: no I/O, and nothing about Tetris.
//!
//! Everything here accumulates one observation at a time in bounded memory, so a run of any length
//! can feed it. A *censored* observation was stopped early: its true value is at least the one
//! seen. `docs/internals/statistics.md` explains the choice of each method.

mod counts;
mod distribution;
mod interval;
mod lifetime;
mod mean;
mod moments;
mod pairs;
mod per_success;
mod rate_check;
mod ratings;
mod ratio;
mod score;
mod sequential;
mod significance;
mod survival;

#[cfg(test)]
mod pinned;

pub(crate) use counts::{Counter, Counts};
pub(crate) use distribution::{student_critical, student_two_sided};
pub use interval::Estimate;
pub(crate) use lifetime::{Lifetime, SteadyRate, exposure_after};
pub(crate) use mean::{Limits, Lognormal, PowerTail, SampleMean};
pub(crate) use moments::Moments;
pub(crate) use pairs::Pairs;
pub(crate) use per_success::PerSuccess;
pub(crate) use rate_check::RateCheck;
pub use ratings::Elo;
pub(crate) use ratings::Ratings;
pub(crate) use ratio::{Mean, Ratio};
pub(crate) use score::Score;
pub(crate) use sequential::{Design, FIRST_LOOK};
pub(crate) use significance::{ALPHA, Decision, Test, Z_95, decide, required_growth};
pub(crate) use survival::kaplan_meier;
