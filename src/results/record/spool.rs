//! The moves of a game, kept until the games before it have been written.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::notation;
use crate::engine::Move;

const MOVES_PER_LINE: u64 = 16;
/// About 50,000 moves. More go to an unnamed temporary file, which even a killed run does not leave behind.
const MAX_BYTES_IN_MEMORY: usize = 256 << 10;

pub(crate) struct Spool {
    folder: PathBuf,
    /// The earlier moves of a long game.
    file: Option<File>,
    /// The moves after those in the file.
    buffer: Vec<u8>,
    moves: u64,
    error: Option<io::Error>,
}

impl Spool {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), file: None, buffer: Vec::new(), moves: 0, error: None }
    }

    pub(crate) fn push(&mut self, chosen: Move) {
        if self.moves > 0 {
            self.buffer.push(if self.moves.is_multiple_of(MOVES_PER_LINE) { b'\n' } else { b' ' });
        }
        notation::write(chosen, &mut self.buffer);
        self.moves += 1;
        if self.buffer.len() >= MAX_BYTES_IN_MEMORY {
            if self.error.is_none() {
                self.error = self.write_to_file().err();
            }
            self.buffer.clear();
        }
    }

    fn write_to_file(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile_in(&self.folder)?),
        };
        file.write_all(&self.buffer)
    }

    /// Whether moves were lost, for example to a full disk. [`into_reader`](Self::into_reader) gives the error.
    pub(crate) fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// All the moves, as whole lines.
    pub(super) fn into_reader(mut self) -> io::Result<Box<dyn Read>> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.moves > 0 {
            self.buffer.push(b'\n');
        }
        let in_memory = Cursor::new(self.buffer);
        let Some(mut file) = self.file else { return Ok(Box::new(in_memory)) };
        file.rewind()?;
        Ok(Box::new(file.chain(in_memory)))
    }
}
