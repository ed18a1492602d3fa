//! Reads the moves of a recorded game, one line at a time.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::entries::Entries;
use super::notation;
use crate::engine::Move;
use crate::input::InputError;

/// The moves of one game, in the order in which they were played.
pub(crate) struct Moves {
    path: PathBuf,
    entries: Entries,
    /// The rest of the current line.
    pending: VecDeque<Move>,
}

impl Moves {
    /// The moves of the game that starts on `line`.
    pub(crate) fn open(path: &Path, line: u64) -> Result<Self, InputError> {
        let mut entries = Entries::open(path).map_err(|error| error.in_file(path))?;
        while entries.lines.number < line
            && entries.lines.read(&mut entries.bytes).map_err(|error| error.in_file(path))?
        {}
        Ok(Self { path: path.to_owned(), entries, pending: VecDeque::new() })
    }

    pub(crate) fn next(&mut self) -> Result<Option<Move>, InputError> {
        let is_over = |entries: &Entries| ["end", "game"].contains(&entries.word.as_str());
        while self.pending.is_empty() && !is_over(&self.entries) {
            if !self.entries.advance().map_err(|error| error.in_file(&self.path))? {
                break;
            }
            if !["bot", "pace"].contains(&self.entries.word.as_str()) && !is_over(&self.entries) {
                let line = String::from_utf8_lossy(&self.entries.bytes);
                let moves: Result<_, _> = line.split_whitespace().map(notation::read).collect();
                self.pending = moves.map_err(|error| self.here(error))?;
            }
        }
        Ok(self.pending.pop_front())
    }

    /// Adds the file, and the line of the latest move, to an error.
    pub(crate) fn here(&self, error: InputError) -> InputError {
        error.at_line(self.entries.lines.number).in_file(&self.path)
    }
}
