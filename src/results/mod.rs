//! The files that a run writes.

pub(crate) mod difference;
pub(crate) mod escape;
pub(crate) mod file;
pub(crate) mod lock;
pub(crate) mod manifest;
pub(crate) mod merge;
pub(crate) mod read;
pub(crate) mod record;
pub(crate) mod resume;
mod row;
pub(crate) mod shard;
mod side;
pub(crate) mod write;

pub(crate) use row::{BotLabels, COLUMNS, FORMAT, RUN_COLUMNS, RunLabels};
pub use row::{End, Outcome};
pub(crate) use side::{GameResult, Side, on_or_off};
