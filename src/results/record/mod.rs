//! Move records: every move of a run's games, and all that it takes to play them again without the bots.
//! `docs/reference/replay.md` gives the format.

mod entries;
mod moves;
mod notation;
mod read;
mod spool;
mod write;

pub(crate) use moves::Moves;
pub(crate) use read::{Record, RecordedGame};
pub(crate) use spool::Spool;
pub(crate) use write::RecordFile;

/// The first line, before the version.
pub(super) const TITLE: &str = "tetris-sim record";
const FORMAT: u32 = 1;
