//! Splitting lines into fields with the `csv` crate.

use std::borrow::Cow;
use std::io::{self, Read};

use csv::{ByteRecord, ReaderBuilder};

use super::lines::{Lines, ROW_LIMIT};
use crate::input::file::unreadable;
use crate::input::{InputError, is_invisible};

/// The fields of one record.
#[derive(Default)]
pub(super) struct Fields(ByteRecord);

impl Fields {
    /// The fields of a single line, such as one that may be a header.
    pub fn of_line(line: &[u8], separator: u8) -> Self {
        let line = without_spaces_before_quotes(line, separator, false);
        let mut record = ByteRecord::new();
        let result = csv_reader(&line[..], separator).read_byte_record(&mut record);
        result.expect("a flexible reader accepts any bytes");
        Self(record)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A field without the spaces around it. A field that the record lacks is empty.
    pub fn bytes(&self, index: usize) -> &[u8] {
        self.0.get(index).unwrap_or_default().trim_ascii()
    }

    /// Every field, without the spaces around it.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        // Most records have no spaces, and one vectorized scan is faster than trimming each field.
        let has_spaces = self.0.as_slice().iter().fold(u8::MAX, |lowest, &byte| lowest.min(byte)) <= b' ';
        self.0.iter().map(move |field| if has_spaces { field.trim_ascii() } else { field })
    }

    pub fn text(&self, index: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(index))
    }

    /// Whether every field from `index` on is empty.
    pub fn is_blank_from(&self, index: usize) -> bool {
        (index..self.count()).all(|index| self.bytes(index).is_empty())
    }
}

/// The records below a header, with their line numbers. Blank rows are skipped.
pub(super) struct Records(csv::Reader<LineFeeder>);

impl Records {
    pub fn new(lines: Lines, separator: u8) -> Self {
        let feeder =
            LineFeeder { lines, separator, line: Vec::new(), sent: 0, record: RecordState::default() };
        Self(csv_reader(feeder, separator))
    }

    /// Reads the next record into `fields`. Returns its first line, or `None` at the end of the file.
    pub fn read(&mut self, fields: &mut Fields) -> Result<Option<u64>, InputError> {
        self.0.get_mut().record = RecordState::default();
        self.0.read_byte_record(&mut fields.0).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => unreadable(error),
            other => unreachable!("a flexible reader accepts any bytes: {other:?}"),
        })?;
        Ok(self.0.get_ref().record.first_line)
    }

    /// Uses another separator from the next line on.
    pub fn set_separator(&mut self, separator: u8) {
        if separator != self.0.get_ref().separator {
            let lines = std::mem::replace(&mut self.0.get_mut().lines, Lines::empty());
            *self = Self::new(lines, separator);
        }
    }

    /// Whether the latest record stopped inside quotes, at the end of the file or at the size limit.
    pub fn has_unclosed_quote(&self) -> bool {
        self.0.get_ref().record.is_unclosed
    }

    /// Whether the latest record is a single line with no line end.
    pub fn lacks_line_end(&self) -> bool {
        self.0.get_ref().record.lacks_line_end
    }

    /// The last line of the latest record.
    pub fn last_line(&self) -> &[u8] {
        self.0.get_ref().line.trim_ascii_end()
    }

    pub fn lines(&self) -> &Lines {
        &self.0.get_ref().lines
    }
}

fn csv_reader<R: Read>(source: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(source)
}

/// Gives the CSV reader one line at a time, so that it never reads past the end of a record. That keeps
/// line numbers exact, limits the size of a record, and lets the separator change where files were joined.
struct LineFeeder {
    lines: Lines,
    separator: u8,
    /// The latest line with its line end, and how many of its bytes the CSV reader has.
    line: Vec<u8>,
    sent: usize,
    record: RecordState,
}

/// How much of the current record has been read.
#[derive(Default)]
struct RecordState {
    first_line: Option<u64>,
    /// Whether the first line is the last of the file, and has no line end.
    lacks_line_end: bool,
    length: usize,
    is_unclosed: bool,
}

impl LineFeeder {
    /// Loads the next line. `line` is left empty if there is none.
    fn advance(&mut self) -> Result<(), InputError> {
        // A record continues past a line end only inside quotes.
        let in_quotes = self.record.first_line.is_some();
        self.sent = 0;
        loop {
            if self.record.length > ROW_LIMIT || !self.lines.read(&mut self.line)? {
                self.line.clear();
                self.record.is_unclosed = in_quotes;
                return Ok(());
            }
            trim_invisible_start(&mut self.line);
            if in_quotes || !self.is_blank() {
                break;
            }
        }
        if memchr::memchr_iter(b'"', &self.line).any(|quote| self.line[..quote].ends_with(b" ")) {
            self.line = without_spaces_before_quotes(&self.line, self.separator, in_quotes);
        }
        self.line.push(b'\n');
        if !in_quotes {
            self.record.first_line = Some(self.lines.number);
            self.record.lacks_line_end = !self.lines.terminated;
        }
        self.record.length += self.line.len();
        Ok(())
    }

    fn is_blank(&self) -> bool {
        self.line.iter().all(|&byte| byte == self.separator || byte == b'"' || byte.is_ascii_whitespace())
    }
}

impl Read for LineFeeder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.sent == self.line.len() {
            self.advance().map_err(io::Error::other)?;
        }
        let length = (&self.line[self.sent..]).read(buffer)?;
        self.sent += length;
        Ok(length)
    }
}

/// Joining files leaves invisible characters at the start of a line, where they would change a bot's name.
/// A zero-width space is kept, because a pasted label may really start with one.
fn trim_invisible_start(line: &mut Vec<u8>) {
    if line.first().is_some_and(|byte| !byte.is_ascii_graphic()) {
        let visible =
            String::from_utf8_lossy(line).trim_start_matches(|c| is_invisible(c) && c != '\u{200b}').len();
        line.drain(..line.len() - visible);
    }
}

/// Turns `a, "b"` into `a,"b"`, because the `csv` crate recognises a quote only as a field's first byte.
fn without_spaces_before_quotes(line: &[u8], separator: u8, mut in_quotes: bool) -> Vec<u8> {
    let mut result = Vec::with_capacity(line.len() + 1);
    let mut after_closing_quote = false;
    for part in line.split_inclusive(|&byte| byte == b'"') {
        let Some(before_quote) = part.strip_suffix(b"\"") else {
            result.extend(part);
            break;
        };
        let unpadded = before_quote.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
        let starts_field = match before_quote[..unpadded].last() {
            Some(&last) => last == separator,
            None => result.is_empty(),
        };
        let is_escaped_quote = after_closing_quote && before_quote.is_empty();
        let opens = !in_quotes && (starts_field || is_escaped_quote);
        result.extend(if opens { &before_quote[..unpadded] } else { before_quote });
        result.push(b'"');
        (after_closing_quote, in_quotes) = (in_quotes, opens);
    }
    result
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn first_record(text: &str) -> Vec<String> {
        let lines = Lines::new(io::Cursor::new(text.to_owned())).unwrap();
        let mut fields = Fields::default();
        Records::new(lines, b',').read(&mut fields).unwrap();
        (0..fields.count()).map(|index| fields.text(index).into_owned()).collect()
    }

    #[test]
    fn a_quote_opens_a_field_after_spaces_but_not_after_text() {
        assert_eq!(
            first_record(r#" "a", "b,""c""" ,5" wide,"d, ""e""","#),
            ["a", r#"b,"c""#, r#"5" wide"#, r#"d, "e""#, ""]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn spaces_before_quoted_fields_change_nothing(
            row in prop::collection::vec(("[aé,\" \n]{0,6}", " {0,2}"), 1..6),
        ) {
            let quoted = row.iter().map(|(field, spaces)| format!(",{spaces}\"{}\"", field.replace('"', "\"\"")));
            let fields = first_record(&format!("first{}", quoted.collect::<String>()));
            prop_assert_eq!(&fields[1..], row.iter().map(|(field, _)| field.trim()).collect::<Vec<_>>());
        }
    }
}
