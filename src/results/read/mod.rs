//! Reading a results CSV one row at a time, also after a spreadsheet has saved it.

mod cells;
mod header;
mod label_table;
pub(super) mod lines;
mod notation;
mod records;

#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::{Path, PathBuf};

use cells::Cells;
pub(crate) use cells::Labels;
use header::{Column, Header};
use label_table::LabelTable;
use lines::Lines;
use notation::Notation;
use records::{Fields, Records};

use super::{COLUMNS, Outcome};
use crate::input::{ErrorKind, InputError, InputWarning, file};

/// One game from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// The line on which the row starts, counted from 1.
    pub line: u64,
    /// How many times the header was repeated above it, which happens where files were joined.
    pub section: usize,
    /// Its `bot` is an index into [`RowReader::labels`]. Counts that the file lacks are zero or unknown.
    pub outcome: Outcome,
    /// The word in the `end` column, if this version does not know it. `outcome.end` is then a guess.
    pub unknown_end: Option<String>,
}

/// Reads the rows of one file. Its memory does not grow with the number of rows.
pub(crate) struct RowReader {
    path: PathBuf,
    records: Records,
    header: Header,
    notation: Notation,
    section: usize,
    label_table: LabelTable,
    header_warnings: Vec<InputWarning>,
    cut_line: Option<u64>,
    peeked: Option<Row>,
    /// A buffer that every row reuses.
    fields: Fields,
}

impl RowReader {
    /// Opens a file and reads up to its header.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::new(file::open(path).map_err(|error| error.in_file(path))?, path)
    }

    /// Reads from any stream. Errors and warnings call it `path`.
    pub fn new(source: impl Read + 'static, path: &Path) -> Result<Self, InputError> {
        let mut lines = Lines::new(source).map_err(|error| error.in_file(path))?;
        let mut header_warnings = Vec::new();
        let header = Header::find(&mut lines, &mut header_warnings).map_err(|error| error.in_file(path))?;
        Ok(Self {
            path: path.to_owned(),
            records: Records::new(lines, header.separator),
            notation: Notation::for_separator(header.separator),
            header,
            section: 0,
            label_table: LabelTable::default(),
            header_warnings,
            cut_line: None,
            peeked: None,
            fields: Fields::default(),
        })
    }

    /// The distinct labels of the rows so far, in the order in which they first appeared.
    pub fn labels(&self) -> &[Labels] {
        &self.label_table.labels
    }

    /// The number of the last line, if it was ignored because it stops in the middle of a row. That can
    /// happen when a run is killed. It is known once all the rows have been read.
    pub fn cut_line(&self) -> Option<u64> {
        self.cut_line
    }

    /// Whether the next row is from a versus game.
    pub fn is_versus(&mut self) -> Result<bool, InputError> {
        self.peeked = self.next_row()?;
        Ok(self.peeked.as_ref().is_some_and(|row| row.outcome.result.is_some()))
    }

    /// The warnings about the file. The list is complete once all the rows have been read.
    pub fn warnings(&self) -> Vec<InputWarning> {
        let warnings = self.records.lines().warning().into_iter().chain(self.header_warnings.clone());
        warnings.map(|warning| warning.in_file(&self.path)).collect()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The next game, or `None` at the end of the file.
    pub fn next_row(&mut self) -> Result<Option<Row>, InputError> {
        if self.peeked.is_some() {
            return Ok(self.peeked.take());
        }
        while let Some(line) =
            self.records.read(&mut self.fields).map_err(|error| error.in_file(&self.path))?
        {
            let row = self.interpret(line).map_err(|error| error.at_line(line).in_file(&self.path))?;
            if row.is_some() {
                return Ok(row);
            }
        }
        Ok(None)
    }

    /// The next game, for a caller that writes it again. A row that would lose a value is an error.
    pub fn next_exact_row(&mut self) -> Result<Option<Row>, InputError> {
        let Some(row) = self.next_row()? else { return Ok(None) };
        let error = match (self.header.first_absent(), &row.unknown_end) {
            (Some(column), _) => {
                InputError::new(format!("the row cannot be written again without its column \"{column}\""))
            }
            (_, Some(end)) => {
                let cause = format!("this release does not know the end \"{end}\"; upgrade tetris-sim");
                InputError::new(cause).with_kind(ErrorKind::NewerFormat)
            }
            (None, None) => return Ok(Some(row)),
        };
        Err(error.at_line(row.line).in_file(&self.path))
    }

    /// The columns of the latest header that this release does not know.
    pub fn unknown_columns(&self) -> &[String] {
        &self.header.unknown
    }

    /// Whether the latest header has this one of [`COLUMNS`].
    pub fn has_column(&self, name: &str) -> bool {
        COLUMNS.contains(&name) && self.header.position(Column::named(name)).is_some()
    }

    /// The game in the record that starts on `line`, or `None` if the record is something else.
    fn interpret(&mut self, line: u64) -> Result<Option<Row>, InputError> {
        if self.is_cut_off() {
            self.cut_line = Some(line);
            return Ok(None);
        }
        if self.records.has_unclosed_quote() {
            return Err(InputError::new("a quotation mark is never closed"));
        }
        let error = match self.parse_row(line) {
            Ok(row) => return Ok(Some(row)),
            Err(error) => error,
        };
        if let Some(header) = Header::repeated(self.records.last_line())? {
            self.records.set_separator(header.separator);
            self.notation = Notation::for_separator(header.separator);
            self.header = header;
            self.section += 1;
        } else if !self.is_comment() {
            return Err(error);
        }
        Ok(None)
    }

    /// Whether the record is a last line that has no line end and lacks some of its fields.
    fn is_cut_off(&self) -> bool {
        if !self.records.lacks_line_end() {
            return false;
        }
        let is_empty = |name| {
            let position = self.header.position(Column::named(name))?;
            Some(self.fields.bytes(position).is_empty())
        };
        let lacks_seat = is_empty("opponent") == Some(false) && is_empty("seat") == Some(true);
        self.fields.count() < self.header.known_width || lacks_seat || self.has_cut_rate()
    }

    /// Whether the last field is a garbage rate that is only the start of that of the rows above.
    fn has_cut_rate(&self) -> bool {
        let last = self.header.width - 1;
        if self.header.position(Column::named("garbage_rate")) != Some(last) {
            return false;
        }
        let found = self.fields.bytes(last);
        let earlier = self.labels().last().map(|labels| labels.garbage_rate.to_string()).unwrap_or_default();
        found.is_empty() || found.len() < earlier.len() && earlier.as_bytes().starts_with(found)
    }

    /// Whether the record is a `#` comment, or the fence of a Markdown code block.
    fn is_comment(&self) -> bool {
        let line = self.records.last_line();
        self.fields.is_blank_from(1) && (line.starts_with(b"#") || line.starts_with(b"```"))
    }

    fn parse_row(&mut self, line: u64) -> Result<Row, InputError> {
        let (count, width) = (self.fields.count(), self.header.width);
        if count < self.header.known_width || !self.fields.is_blank_from(width) {
            let hint = if count > width { "; a value that contains the separator needs quotes" } else { "" };
            return Err(InputError::new(format!(
                "the header has {width} fields, but this row has {count}{hint}"
            )));
        }
        let mut cells = Cells::new(&self.header, &self.fields, &mut self.notation);
        let values = (|| Ok((cells.seed()?, cells.totals()?, cells.end()?)))();
        let (seed, totals, (end, unknown_end)) = values.map_err(|error| match cells.check_format() {
            // A newer format may write its values differently. Below the first row, a format that is too
            // high more likely comes from a row of totals that a user added.
            Err(newer) if newer.kind() == ErrorKind::NewerFormat && self.label_table.labels.is_empty() => {
                newer
            }
            _ => error,
        })?;
        let bot = self.label_table.index_of(&mut cells)?;
        let result = if self.label_table.labels[bot].side.is_some() { Some(cells.result()?) } else { None };
        let outcome = Outcome { bot, seed, totals, end, detail: cells.detail(end), result };
        Ok(Row { line, section: self.section, outcome, unknown_end })
    }
}
