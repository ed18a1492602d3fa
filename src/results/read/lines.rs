//! A stream of bytes as numbered lines of text, whatever its encoding and line ends.

use std::io::{BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::input::file::unreadable;
use crate::input::line::{is_line_end, read_line};
use crate::input::{InputError, encoding};

/// The most bytes in one row.
pub(super) const ROW_LIMIT: usize = 1 << 20;

pub(in crate::results) struct Lines {
    source: BufReader<Box<dyn Read>>,
    /// The number of the line last read, from 1.
    pub number: u64,
    /// Whether that line had a line end. Only the last line of a file can lack one.
    pub terminated: bool,
    after_carriage_return: bool,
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
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding::utf16(&start))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(start).chain(source));
        let source = BufReader::with_capacity(1 << 16, Box::new(decoded) as Box<dyn Read>);
        Ok(Self { source, number: 0, terminated: true, after_carriage_return: false })
    }

    /// Replaces `line` with the next line, without its line end. False at the end of the stream.
    pub fn read(&mut self, line: &mut Vec<u8>) -> Result<bool, InputError> {
        read_line(&mut self.source, line, self.after_carriage_return, ROW_LIMIT).map_err(unreadable)?;
        let end = line.pop_if(|byte| is_line_end(*byte));
        (self.terminated, self.after_carriage_return) = (end.is_some(), end == Some(b'\r'));
        if line.len() > ROW_LIMIT {
            let cause = "the line is longer than the limit of 1 MiB; is this the right file?";
            return Err(InputError::new(cause).at_line(self.number + 1));
        }
        // Joining files leaves the marks of all but the first in the middle.
        if line.starts_with("\u{feff}".as_bytes()) {
            line.drain(..3);
        }
        let found = self.terminated || !line.is_empty();
        self.number += u64::from(found);
        Ok(found)
    }
}
