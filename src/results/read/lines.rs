//! A results file or a move record as numbered lines of text.

use std::io::{self, Cursor, Read};

use crate::input::encoding::TextReader;
use crate::input::file::unreadable;
use crate::input::line::read_line;
use crate::input::{InputError, InputWarning};

/// The maximum number of bytes in one line or row.
pub(super) const ROW_LIMIT: usize = 1 << 20;

pub(in crate::results) struct Lines {
    source: TextReader<Box<dyn Read>>,
    /// The number of the line that was read last, counted from 1.
    pub number: u64,
    /// Whether that line had a line end. Only the last line of a file can lack one.
    pub terminated: bool,
}

impl Lines {
    /// Rejects a workbook or a compressed file with advice on what to do.
    pub fn new(mut source: impl Read + 'static) -> Result<Self, InputError> {
        let mut magic = Vec::new();
        source.by_ref().take(4).read_to_end(&mut magic).map_err(unreadable)?;
        match magic[..] {
            [b'P', b'K', 3, 4] | [0xd0, 0xcf, 0x11, 0xe0] => {
                Err(InputError::new("this is a workbook or an archive; save it as CSV"))
            }
            [0x1f, 0x8b, ..] => Err(InputError::new("this file is compressed; unpack it first")),
            _ => Ok(Self::from_text(Box::new(Cursor::new(magic).chain(source)))),
        }
    }

    pub(super) fn empty() -> Self {
        Self::from_text(Box::new(io::empty()))
    }

    fn from_text(source: Box<dyn Read>) -> Self {
        Self { source: TextReader::new(source), number: 0, terminated: true }
    }

    /// The warning for the stream, if the lines so far had bytes that are not valid text.
    pub fn warning(&self) -> Option<InputWarning> {
        self.source.warning()
    }

    /// Replaces `line` with the next line as UTF-8, without its line end. Returns false at the end.
    pub fn read(&mut self, line: &mut Vec<u8>) -> Result<bool, InputError> {
        read_line(&mut self.source, line, false, ROW_LIMIT).map_err(unreadable)?;
        if line.is_empty() {
            self.terminated = false;
            return Ok(false);
        }
        self.number += 1;
        self.terminated = line.pop_if(|byte| *byte == b'\n').is_some();
        if line.len() > ROW_LIMIT {
            let cause = "the line is longer than the limit of 1 MiB; is this the right file?";
            return Err(InputError::too_large(cause).at_line(self.number));
        }
        Ok(true)
    }
}
