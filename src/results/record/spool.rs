//! The moves of a game, kept until its turn to be written comes.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::notation;
use crate::engine::Move;

const MOVES_A_LINE: u64 = 16;
/// About 50,000 moves. More go to a file without a name, which even a killed run does not leave behind.
const MAX_IN_MEMORY: usize = 256 << 10;

pub(crate) struct Spool {
    folder: PathBuf,
    earlier: io::Result<Option<File>>,
    latest: Vec<u8>,
    moves: u64,
}

impl Spool {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), earlier: Ok(None), latest: Vec::new(), moves: 0 }
    }

    pub(crate) fn push(&mut self, chosen: Move) {
        if self.moves > 0 {
            self.latest.push(if self.moves.is_multiple_of(MOVES_A_LINE) { b'\n' } else { b' ' });
        }
        notation::write(chosen, &mut self.latest);
        self.moves += 1;
        if self.latest.len() >= MAX_IN_MEMORY {
            self.earlier = std::mem::replace(&mut self.earlier, Ok(None)).and_then(|file| {
                let mut file = file.map_or_else(|| tempfile::tempfile_in(&self.folder), Ok)?;
                file.write_all(&self.latest).map(|()| Some(file))
            });
            self.latest.clear();
        }
    }

    /// Whether moves were lost, to a full disk say. [`into_lines`](Self::into_lines) gives the error.
    pub(crate) fn has_failed(&self) -> bool {
        self.earlier.is_err()
    }

    /// The moves as whole lines: those in a file, and those after them.
    pub(super) fn into_lines(mut self) -> io::Result<(Option<File>, Vec<u8>)> {
        let mut earlier = self.earlier?;
        earlier.iter_mut().try_for_each(Seek::rewind)?;
        self.latest.extend((self.moves > 0).then_some(b'\n'));
        Ok((earlier, self.latest))
    }
}
