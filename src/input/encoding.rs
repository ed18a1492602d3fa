//! The one place where the bytes of a file become text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, UTF_8};

use super::file::unreadable;
use super::{InputError, InputWarning, WarningKind};

const BUFFER_SIZE: usize = 1 << 14;

/// Reads a stream as valid UTF-8 in which every line ends with `\n`.
///
/// The stream is UTF-8, unless it starts with a byte-order mark for UTF-16.
pub(crate) struct TextReader<R> {
    source: BufReader<R>,
    /// `None` after the end of the stream.
    decoder: Option<Decoder>,
    /// The latest chunk of text, and how many of its bytes have been consumed.
    chunk: String,
    consumed: usize,
    /// Whether the chunk ended in CR, so that an LF at the start of the next one is the same line end.
    after_cr: bool,
    lines_before_chunk: u64,
    first_invalid_line: Option<u64>,
}

impl<R: Read> TextReader<R> {
    pub(crate) fn new(source: R) -> Self {
        Self {
            source: BufReader::with_capacity(BUFFER_SIZE, source),
            decoder: Some(UTF_8.new_decoder()),
            chunk: String::new(),
            consumed: 0,
            after_cr: false,
            lines_before_chunk: 0,
            first_invalid_line: None,
        }
    }

    /// The warning for the stream, if the part that was read has bytes that are not valid text.
    pub(crate) fn warning(&self) -> Option<InputWarning> {
        let cause = "the file has bytes that are not valid text, which were read as \"\u{fffd}\"; \
                     save it as UTF-8";
        Some(InputWarning::new(WarningKind::InvalidText, cause).at_line(self.first_invalid_line?))
    }

    /// Consumes and returns the next piece of text, which is empty only at the end of the stream.
    /// Do not mix this with [`Read`], which may stop inside a character.
    pub(crate) fn next_chunk(&mut self) -> Result<&str, InputError> {
        self.fill_buf().map_err(unreadable)?;
        let start = std::mem::replace(&mut self.consumed, self.chunk.len());
        Ok(&self.chunk[start..])
    }

    /// Reads the whole stream, and adds its warning to `warnings`.
    pub(crate) fn read_all(mut self, warnings: &mut Vec<InputWarning>) -> Result<String, InputError> {
        let mut text = String::new();
        self.read_to_string(&mut text).map_err(unreadable)?;
        check_is_text(text.as_bytes())?;
        warnings.extend(self.warning());
        Ok(text)
    }

    fn decode_chunk(&mut self) -> io::Result<()> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let bytes = self.source.fill_buf()?;
        let is_last = bytes.is_empty();
        self.lines_before_chunk += count_lines(&self.chunk);
        self.chunk.clear();
        self.chunk.reserve(BUFFER_SIZE);
        self.consumed = 0;

        let (_, bytes_read, had_errors) = decoder.decode_to_string(bytes, &mut self.chunk, is_last);
        self.source.consume(bytes_read);
        if is_last {
            self.decoder = None;
        }
        self.normalize_line_ends();
        if had_errors && self.first_invalid_line.is_none() {
            let valid = self.chunk.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            self.first_invalid_line = Some(self.lines_before_chunk + count_lines(valid) + 1);
        }
        Ok(())
    }

    fn normalize_line_ends(&mut self) {
        if self.chunk.is_empty() {
            return;
        }
        if self.after_cr && self.chunk.starts_with('\n') {
            self.chunk.remove(0);
        }
        self.after_cr = self.chunk.ends_with('\r');
        if memchr::memchr(b'\r', self.chunk.as_bytes()).is_none() {
            return;
        }
        let mut normalized = String::with_capacity(BUFFER_SIZE);
        let mut start = 0;
        for cr in memchr::memchr_iter(b'\r', self.chunk.as_bytes()) {
            normalized.push_str(&self.chunk[start..cr]);
            start = cr + 1;
            if !self.chunk[start..].starts_with('\n') {
                normalized.push('\n');
            }
        }
        normalized.push_str(&self.chunk[start..]);
        self.chunk = normalized;
    }
}

impl<R: Read> BufRead for TextReader<R> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.chunk.len() && self.decoder.is_some() {
            match self.decode_chunk() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => result?,
            }
        }
        Ok(&self.chunk.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl<R: Read> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

/// Rejects decoded text that has a NUL character, which none of our formats allows.
pub(crate) fn check_is_text(text: &[u8]) -> Result<(), InputError> {
    if text.contains(&0) {
        return Err(InputError::new(
            "not a text file, or UTF-16 without a byte-order mark; if it is text, save it as UTF-8",
        ));
    }
    Ok(())
}

/// The text of a whole file that is already in memory, without its warning.
#[cfg(any(test, fuzzing))]
pub(crate) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    TextReader::new(bytes).read_all(&mut Vec::new())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns one byte per call, so that every character and line end is split between two reads.
    struct OneByteAtATime<'a>(&'a [u8]);

    impl Read for OneByteAtATime<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    /// The text, and the lines of the warnings.
    fn read(bytes: &[u8]) -> (String, Vec<u64>) {
        let (mut warnings, mut slow_warnings) = (Vec::new(), Vec::new());
        let text = TextReader::new(bytes).read_all(&mut warnings).unwrap();
        let slow_text = TextReader::new(OneByteAtATime(bytes)).read_all(&mut slow_warnings).unwrap();
        assert_eq!((&text, &warnings), (&slow_text, &slow_warnings));
        (text, warnings.iter().filter_map(InputWarning::line).collect())
    }

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn a_byte_order_mark_chooses_the_encoding_and_all_line_ends_become_lf() {
        let files: [Vec<u8>; 5] = [
            "é\n\nb".into(),
            "é\r\rb".into(),
            "\u{feff}é\r\n\r\nb".into(),
            utf16("\u{feff}é\r\n\nb", u16::to_le_bytes),
            utf16("\u{feff}é\n\rb", u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(read(&bytes), ("é\n\nb".to_owned(), vec![]));
        }
    }

    #[test]
    fn invalid_bytes_are_replaced_with_one_warning_at_their_first_line() {
        assert_eq!(read(b"a\r\n\xe9\n\xe8"), ("a\n\u{fffd}\n\u{fffd}".to_owned(), vec![2]));
        assert_eq!(read(b"\xff\xfea\0b"), ("a\u{fffd}".to_owned(), vec![1]));
        let long = [&b"line\n".repeat(50_000)[..], b"\xe9"].concat();
        assert_eq!(read(&long).1, [50_001]);
    }

    #[test]
    fn a_replacement_character_in_valid_text_gets_no_warning() {
        assert_eq!(read("\u{fffd}".as_bytes()), ("\u{fffd}".to_owned(), vec![]));
    }

    #[test]
    fn binary_files_and_unmarked_utf16_are_rejected_with_the_fix() {
        for bytes in [b"PK\x03\x04\0\0".to_vec(), utf16("ab", u16::to_le_bytes)] {
            assert!(decode(&bytes).unwrap_err().cause().contains("save it as UTF-8"));
        }
    }
}
