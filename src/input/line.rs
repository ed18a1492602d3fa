//! Splitting a stream at LF, CRLF or CR.

use std::io::{self, BufRead};

pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Replaces `line` with the next one and its LF or CR, or with enough to show that it has over `limit` bytes.
/// It is left empty at the end of the stream.
///
/// `after_cr` says that the line before ended in CR. The LF of a CRLF is dropped only now, since to wait for
/// one then could have been to wait for ever.
#[inline]
pub(crate) fn read_line(
    source: &mut impl BufRead,
    line: &mut Vec<u8>,
    mut after_cr: bool,
    limit: usize,
) -> io::Result<()> {
    line.clear();
    while line.len() <= limit && !line.last().copied().is_some_and(is_line_end) {
        let at_hand = match source.fill_buf() {
            Ok([]) => break,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => read?,
        };
        let length = memchr::memchr2(b'\n', b'\r', at_hand).map_or(at_hand.len(), |end| end + 1);
        if !(std::mem::take(&mut after_cr) && at_hand[0] == b'\n') {
            line.extend(&at_hand[..length]);
        }
        source.consume(length);
    }
    Ok(())
}
