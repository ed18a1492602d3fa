//! Move records: every move of a run's games, and the settings needed to replay them without the bots.
//! `docs/reference/replay.md` describes the format.

mod entries;
mod heading;
mod moves;
mod notation;
mod read;
mod spool;
mod write;

pub(crate) use moves::Moves;
pub(crate) use read::{Record, RecordedGame};
pub(crate) use spool::Spool;
pub(crate) use write::RecordFile;

/// The start of the first line. The version of the format follows it.
pub(super) const TITLE: &str = "tetris-sim record";
const FORMAT: u32 = 1;
