//! A stream of bytes as numbered lines of text, whatever its encoding and line ends.

use std::io::{Cursor, Read};

use crate::input::encoding::TextReader;
use crate::input::file::unreadable;
use crate::input::line::{is_line_end, read_line};
use crate::input::{InputError, InputWarning};

/// The most bytes in one row.
pub(super) const ROW_LIMIT: usize = 1 << 20;

pub(in crate::results) struct Lines {
    source: TextReader<Box<dyn Read>>,
    /// The number of the line last read, from 1.
    pub number: u64,
    /// Whether that line had a line end. Only the last line of a file can lack one.
    pub terminated: bool,
}

impl Lines {
    pub fn new(mut source: impl Read + 'static) -> Result<Self, InputError> {
        let mut start = Vec::new();
        source.by_ref().take(4).read_to_end(&mut start).map_err(unreadable)?;
        match start[..] {
            [b'P', b'K', 3, 4] | [0xd0, 0xcf, 0x11, 0xe0] => {
                return Err(InputError::new("this is a workbook or an archive; save it as CSV"));
            }
            [0x1f, 0x8b, ..] => return Err(InputError::new("this is compressed; unpack it first")),
            _ => {}
        }
        let source = TextReader::new(Box::new(Cursor::new(start).chain(source)) as Box<dyn Read>);
        Ok(Self { source, number: 0, terminated: true })
    }

    /// The warning for the stream, if the lines so far had bytes that are not valid text.
    pub fn warning(&self) -> Option<InputWarning> {
        self.source.warning()
    }

    /// Replaces `line` with the next line, without its line end. False at the end of the stream.
    pub fn read(&mut self, line: &mut Vec<u8>) -> Result<bool, InputError> {
        read_line(&mut self.source, line, false, ROW_LIMIT).map_err(unreadable)?;
        let end = line.pop_if(|byte| is_line_end(*byte));
        self.terminated = end.is_some();
        if line.len() > ROW_LIMIT {
            let cause = "the line is longer than the limit of 1 MiB; is this the right file?";
            return Err(InputError::too_large(cause).at_line(self.number + 1));
        }
        let found = self.terminated || !line.is_empty();
        self.number += u64::from(found);
        Ok(found)
    }
}
