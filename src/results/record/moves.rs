//! Reading the moves of a recorded game, a line at a time.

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
    ahead: VecDeque<Move>,
}

impl Moves {
    /// Those of the game that opens on `line`.
    pub(crate) fn open(path: &Path, line: u64) -> Result<Self, InputError> {
        let mut entries = Entries::open(path).map_err(|error| error.in_file(path))?;
        while entries.lines.number < line
            && entries.lines.read(&mut entries.bytes).map_err(|error| error.in_file(path))?
        {}
        Ok(Self { path: path.to_owned(), entries, ahead: VecDeque::new() })
    }

    pub(crate) fn next(&mut self) -> Result<Option<Move>, InputError> {
        let is_over = |entries: &Entries| ["end", "game"].contains(&entries.word.as_str());
        while self.ahead.is_empty() && !is_over(&self.entries) {
            if !self.entries.advance().map_err(|error| error.in_file(&self.path))? {
                break;
            }
            if self.entries.word != "bot" && !is_over(&self.entries) {
                let line = String::from_utf8_lossy(&self.entries.bytes);
                let moves: Result<_, _> = line.split_whitespace().map(notation::read).collect();
                self.ahead = moves.map_err(|error| self.here(error))?;
            }
        }
        Ok(self.ahead.pop_front())
    }

    /// Places an error on the line of the latest move.
    pub(crate) fn here(&self, error: InputError) -> InputError {
        error.at_line(self.entries.lines.number).in_file(&self.path)
    }
}
