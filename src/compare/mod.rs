//! Comparing bots: which one is better, by how much, and how certain that is.
//!
//! A [`Comparison`] is made from CSV files, from a [`Run`](crate::Run) that it plays in memory, or from
//! outcomes that you give to a [`Tally`] one at a time.
//!
//! ```
//! use tetris_sim::compare::{Comparison, Options};
//! use tetris_sim::{Registry, Rules, Run};
//!
//! let (rules, bots) = (Rules::default().with_size(10, 6)?, Registry::builtin());
//! let run = Run::new(&rules).player(bots.find("lee")?).player(bots.find("dt10")?).games(100);
//! let comparison = Comparison::from_run(&run, Options::new())?;
//!
//! let pair = &comparison.pairs()[0];
//! assert_eq!(pair.winner(), Some("dt10"));
//! assert!(pair.ratio.high < Some(1.0));
//! println!("{}", comparison.document());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/internals/statistics.md` describes the methods and their measured error rates.

mod advice;
mod bot;
mod comparison;
mod game;
mod identity;
mod judge;
mod keys;
pub(crate) mod load;
mod metric;
mod options;
mod pair;
mod record;
mod sample;
mod setting;
mod speed;
mod sweep;
mod tally;
mod warning;

#[cfg(test)]
mod calibration;

pub(crate) use advice::{Advice, Adviser};
pub use bot::{BotSummary, MetricSummary};
pub use comparison::Comparison;
pub(crate) use metric::Criterion;
pub use metric::Metric;
pub use options::Options;
pub use pair::{InconclusiveReason, Method, Pair, Verdict};
pub use speed::SpeedCheck;
pub(crate) use speed::on_different_machines;
pub(crate) use sweep::Sweep;
pub use tally::Tally;
pub use warning::Warning;
