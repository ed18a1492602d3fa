//! Reading a results CSV a row at a time, also after a spreadsheet has saved it.

mod cells;
mod fields;
mod header;
pub(super) mod lines;
mod notation;

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use cells::Cells;
pub(crate) use cells::Labels;
use fields::Fields;
use header::{Column, Header, REQUIRED};
use lines::{Lines, ROW_LIMIT};
use notation::Notation;

use super::{COLUMNS, Outcome, record};
use crate::input::encoding::check_is_text;
use crate::input::{ErrorKind, InputError, InputWarning, file};

/// The most lines of titles and notes above the header.
const TITLE_LIMIT: u64 = 100;

/// The most combinations of bot and settings in one file.
const LABELS_LIMIT: usize = 10_000;

/// One game from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// The line on which the row starts, from 1.
    pub line: u64,
    /// How many times the header was repeated above it, as it is where files were joined.
    pub section: usize,
    /// Its `bot` is an index into [`RowReader::labels`]. Counts that the file lacks are zero.
    pub outcome: Outcome,
    /// The word in the `end` column, if this version does not know it. `outcome.end` is then a guess.
    pub unknown_end: Option<String>,
}

/// The rows of one file, in memory that does not grow with their number.
pub(crate) struct RowReader {
    path: PathBuf,
    lines: Lines,
    header: Header,
    notation: Notation,
    section: usize,
    labels: Vec<Labels>,
    /// The index in `labels` for each spelling seen, so that each is parsed once.
    spellings: HashMap<Vec<u8>, usize>,
    cut_line: Option<u64>,
    peeked: Option<Row>,
    // Buffers that every row reuses.
    line: Vec<u8>,
    fields: Fields,
    key: Vec<u8>,
}

impl RowReader {
    /// Opens a file, and reads as far as its header.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::new(file::open(path).map_err(|error| error.in_file(path))?, path)
    }

    /// Reads from any stream, which errors call `path`.
    pub fn new(source: impl Read + 'static, path: &Path) -> Result<Self, InputError> {
        let mut lines = Lines::new(source).map_err(|error| error.in_file(path))?;
        let header = find_header(&mut lines).map_err(|error| error.in_file(path))?;
        Ok(Self {
            path: path.to_owned(),
            lines,
            notation: Notation::for_separator(header.separator),
            header,
            section: 0,
            labels: Vec::new(),
            spellings: HashMap::new(),
            cut_line: None,
            peeked: None,
            line: Vec::new(),
            fields: Fields::default(),
            key: Vec::new(),
        })
    }

    /// The distinct labels of the rows so far, in the order in which they first appeared.
    pub fn labels(&self) -> &[Labels] {
        &self.labels
    }

    /// The last line, if it was left out because it stops in the middle of a row, as it may after a
    /// run was killed. Known once the rows have run out.
    pub fn cut_line(&self) -> Option<u64> {
        self.cut_line
    }

    /// Whether the next row is a board of a versus game.
    pub fn is_versus(&mut self) -> Result<bool, InputError> {
        self.peeked = self.next_row()?;
        Ok(self.peeked.as_ref().is_some_and(|row| row.outcome.result.is_some()))
    }

    /// The warnings about the file. The list is complete once all the rows have been read.
    pub fn warnings(&self) -> Vec<InputWarning> {
        self.lines.warning().into_iter().map(|warning| warning.in_file(&self.path)).collect()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The next game, or `None` at the end of the file.
    pub fn next_row(&mut self) -> Result<Option<Row>, InputError> {
        if self.peeked.is_some() {
            return Ok(self.peeked.take());
        }
        while self.lines.read(&mut self.line).map_err(|error| error.in_file(&self.path))? {
            let line = self.lines.number;
            if let Some(row) =
                self.interpret(line).map_err(|error| error.at_line(line).in_file(&self.path))?
            {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// The next game, for a caller that writes it again. A row that would lose a value is refused.
    pub fn next_exact_row(&mut self) -> Result<Option<Row>, InputError> {
        let Some(row) = self.next_row()? else { return Ok(None) };
        let cause = match (self.header.first_absent(), &row.unknown_end) {
            (Some(column), _) => format!("the row cannot be written again without its column \"{column}\""),
            (_, Some(end)) => format!("this release does not know the end \"{end}\"; upgrade tetris-sim"),
            (None, None) => return Ok(Some(row)),
        };
        Err(InputError::new(cause).at_line(row.line).in_file(&self.path))
    }

    /// The columns of the latest header that this release does not know.
    pub fn unknown_columns(&self) -> &[String] {
        &self.header.unknown
    }

    /// Whether the latest header has this one of [`COLUMNS`].
    pub fn has_column(&self, name: &str) -> bool {
        COLUMNS.contains(&name) && self.header.place(Column::named(name)).is_some()
    }

    /// The row that starts on the line just read, unless that line holds something else.
    fn interpret(&mut self, line: u64) -> Result<Option<Row>, InputError> {
        self.fields.split(&self.line, self.header.separator);
        if self.fields.is_blank_from(0) {
            return Ok(None);
        }
        let lacks_seat = || {
            let (opponent, seat) = (Column::named("opponent"), Column::named("seat"));
            let is_empty =
                |column| self.header.place(column).map(|place| self.fields.bytes(place).is_empty());
            (is_empty(opponent), is_empty(seat)) == (Some(false), Some(true))
        };
        if !self.lines.terminated && (self.fields.count() < self.header.known_width() || lacks_seat()) {
            self.cut_line = Some(line);
            return Ok(None);
        }
        while self.fields.is_open() {
            if self.fields.byte_count() > ROW_LIMIT || !self.lines.read(&mut self.line)? {
                return Err(InputError::new("a quotation mark is never closed"));
            }
            self.fields.extend(&self.line, self.header.separator);
        }
        self.row(line).map(Some).or_else(|error| {
            let header = Header::best_reading(&self.line);
            if header.missing().is_empty() {
                self.notation = Notation::for_separator(header.separator);
                self.header = header.unambiguous()?;
                self.section += 1;
            } else if !self.is_remark() {
                return Err(error);
            }
            Ok(None)
        })
    }

    /// Whether the line is a comment, or the fence of a Markdown code block.
    fn is_remark(&self) -> bool {
        self.fields.is_blank_from(1) && (self.line.starts_with(b"#") || self.line.starts_with(b"```"))
    }

    fn row(&mut self, line: u64) -> Result<Row, InputError> {
        let (count, width) = (self.fields.count(), self.header.width);
        if count < self.header.known_width() || !self.fields.is_blank_from(width) {
            let hint = if count > width { "; a value that holds the separator needs quotes" } else { "" };
            return Err(InputError::new(format!(
                "the header has {width} fields, but this row has {count}{hint}"
            )));
        }
        let mut cells = Cells { header: &self.header, fields: &self.fields, notation: &mut self.notation };
        let figures = (|| Ok((cells.seed()?, cells.totals()?, cells.end()?)))();
        // A later format may write its values in another way. Further down, this is more likely a row of sums.
        let (seed, totals, (end, unknown_end)) = figures.map_err(|error| {
            cells
                .check_format()
                .err()
                .filter(|other| self.labels.is_empty() && other.kind() == ErrorKind::NewerFormat)
                .unwrap_or(error)
        })?;
        cells.label_key(&mut self.key);
        let bot = match self.spellings.get(&self.key) {
            Some(&bot) => bot,
            None if self.spellings.len() == LABELS_LIMIT => {
                return Err(InputError::too_large(format!(
                    "more than {LABELS_LIMIT} different bots and settings"
                )));
            }
            None => {
                let labels = cells.labels()?;
                let bot = self.labels.iter().position(|known| *known == labels).unwrap_or(self.labels.len());
                if bot == self.labels.len() {
                    self.labels.push(labels);
                }
                self.spellings.insert(self.key.clone(), bot);
                bot
            }
        };
        let result = self.labels[bot].side.is_some().then(|| cells.result()).transpose()?;
        let outcome = Outcome { bot, seed, totals, end, detail: cells.detail(end), result };
        Ok(Row { line, section: self.section, outcome, unknown_end })
    }
}

/// Skips titles up to the header. Failing that, it names what the likeliest line lacks.
fn find_header(lines: &mut Lines) -> Result<Header, InputError> {
    let mut line = Vec::new();
    let mut error = InputError::new("the file is empty");
    let mut fewest_missing = usize::MAX;
    while lines.number <= TITLE_LIMIT && lines.read(&mut line)? {
        check_is_text(&line)?;
        if line.starts_with(record::TITLE.as_bytes()) {
            return Err(InputError::new("this is a move record, which `replay` plays; give the run's CSV"));
        }
        let header = Header::best_reading(&line);
        let missing = header.missing();
        if missing.is_empty() {
            return header.unambiguous().map_err(|error| error.at_line(lines.number));
        }
        if missing.len() < fewest_missing && !line.trim_ascii().is_empty() {
            fewest_missing = missing.len();
            error = if missing.len() == REQUIRED.len() {
                InputError::new(format!("found no header with the columns {}", REQUIRED.join(", ")))
            } else {
                InputError::new(format!("the header has no column \"{}\"", missing.join("\" or \"")))
                    .at_line(lines.number)
            };
        }
    }
    Err(error)
}
