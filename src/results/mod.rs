//! The files that a run writes.

pub(crate) mod escape;
pub(crate) mod file;
pub(crate) mod manifest;
pub(crate) mod read;
mod row;
pub(crate) mod write;

pub(crate) use row::{BotLabels, COLUMNS, FORMAT, RunLabels};
pub use row::{End, Outcome};
