//! The files that a run writes: the CSV, its manifest and the move record.
//!
//! [`Reader`] reads a results CSV, and [`Merge`] joins the CSVs of a run's [`Shard`]s.

pub(crate) mod csv_file;
pub(crate) mod difference;
pub(crate) mod escape;
mod levels;
mod lock;
pub(crate) mod manifest;
pub(crate) mod merge;
pub(crate) mod read;
mod reader;
pub(crate) mod record;
pub(crate) mod resume;
mod row;
pub(crate) mod shard;
mod side;
pub(crate) mod timing;
mod warning;
pub(crate) mod write;

pub(crate) use levels::LevelCounts;
pub use levels::LevelSummary;
pub use manifest::Status;
pub use merge::{Merge, Merged};
pub use reader::{Reader, Row, VersusColumns};
pub(crate) use row::{BotLabels, COLUMNS, FORMAT, LEVEL_COLUMNS, RunLabels, TIMED_COLUMNS, VERSUS_COLUMNS};
pub use row::{End, Outcome};
pub use shard::Shard;
pub use side::GameResult;
pub(crate) use side::{MAX_VERSUS_BOTS, Side, on_or_off, seatings};
pub use timing::TimePerMove;
pub use warning::Warning;
