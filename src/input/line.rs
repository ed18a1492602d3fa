//! Splitting a stream at LF, CRLF or CR.

use std::io::{self, BufRead};

pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Replaces `line` with the next line, including its LF or CR. It stops early if the line has more than
/// `limit` bytes, and leaves `line` empty at the end of the stream.
///
/// `after_cr` says that the previous line ended in CR. The LF of a CRLF is dropped only in this call, because
/// waiting for it in the previous call could have blocked forever.
#[inline]
pub(crate) fn read_line(
    source: &mut impl BufRead,
    line: &mut Vec<u8>,
    mut after_cr: bool,
    limit: usize,
) -> io::Result<()> {
    line.clear();
    while line.len() <= limit && !line.last().copied().is_some_and(is_line_end) {
        let available = match source.fill_buf() {
            Ok([]) => break,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => read?,
        };
        let length = memchr::memchr2(b'\n', b'\r', available).map_or(available.len(), |end| end + 1);
        if !(std::mem::take(&mut after_cr) && available[0] == b'\n') {
            line.extend(&available[..length]);
        }
        source.consume(length);
    }
    Ok(())
}
