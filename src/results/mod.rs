//! The files that a run writes.

pub(crate) mod escape;
mod row;
pub(crate) mod write;

pub(crate) use row::{BotLabels, COLUMNS, FORMAT, RunLabels};
pub use row::{End, Outcome};
