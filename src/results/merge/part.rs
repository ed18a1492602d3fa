//! One of the files to merge, read one seed at a time.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::input::{InputError, InputWarning};
use crate::output::is_stream;
use crate::results::read::{Labels, Row, RowReader};

/// More rows for one seed than any run has.
const MAX_ROWS_PER_SEED: usize = 1024;
/// A file up to this size is read at once, since its rows take less memory than a reader's buffers.
const SMALL_FILE_BYTES: u64 = 32 << 10;

pub(super) struct Part<'a> {
    pub path: &'a Path,
    /// The rows of the current seed. Empty at the end of the file.
    pub rows: Vec<Row>,
    /// The columns that this release does not know.
    pub unknown_columns: Vec<String>,
    /// Whether it has the columns of games with a clock.
    pub is_timed: bool,
    pub has_nes_levels: bool,
    /// Known once the whole file has been read.
    pub warnings: Vec<InputWarning>,
    labels: Vec<Labels>,
    /// Rows that have been read, and that come after the current seed.
    read_ahead: VecDeque<Row>,
    /// Dropped at the end of the file, since thousands of parts may be open at once.
    reader: Option<Box<RowReader>>,
}

impl<'a> Part<'a> {
    pub fn open(path: &'a Path) -> Result<Self, InputError> {
        if is_stream(path) {
            let cause = "each part is read more than once, so it must be a file, not a folder or a pipe";
            return Err(InputError::new(cause).in_file(path));
        }
        let reader = RowReader::new(ReopenedFile { path: path.to_owned(), offset: 0 }, path)?;
        let mut part = Self {
            path,
            rows: Vec::new(),
            unknown_columns: reader.unknown_columns().to_vec(),
            is_timed: reader.has_column("frames"),
            has_nes_levels: reader.has_column("score_at_level_19"),
            warnings: Vec::new(),
            labels: Vec::new(),
            read_ahead: VecDeque::new(),
            reader: Some(Box::new(reader)),
        };
        if fs::metadata(path).is_ok_and(|found| found.len() <= SMALL_FILE_BYTES) {
            while part.reader.is_some() {
                part.read_row()?;
            }
            part.read_ahead.shrink_to_fit();
        }
        part.advance()?;
        Ok(part)
    }

    /// The current seed, or `None` at the end of the file.
    pub fn seed(&self) -> Option<u64> {
        self.rows.first().map(|row| row.outcome.seed)
    }

    pub fn is_at_last_seed(&self) -> bool {
        self.read_ahead.is_empty()
    }

    pub fn labels(&self, row: &Row) -> &Labels {
        &self.labels[row.outcome.bot]
    }

    pub fn error(&self, line: u64, cause: impl Into<String>) -> InputError {
        InputError::new(cause).at_line(line).in_file(self.path)
    }

    /// Moves to the next seed.
    pub fn advance(&mut self) -> Result<(), InputError> {
        self.rows.clear();
        loop {
            if self.read_ahead.is_empty() {
                self.read_row()?;
            }
            let Some(next) = self.read_ahead.front() else { return Ok(()) };
            let seed = next.outcome.seed;
            let current = self.seed().unwrap_or(seed);
            if seed > current {
                return Ok(());
            }
            if seed < current {
                let cause =
                    format!("seed {seed} comes after seed {current}; the rows must be sorted by seed");
                return Err(self.error(next.line, cause));
            }
            if self.rows.len() == MAX_ROWS_PER_SEED {
                return Err(
                    self.error(next.line, format!("seed {seed} has more than {MAX_ROWS_PER_SEED} rows"))
                );
            }
            self.rows.extend(self.read_ahead.pop_front());
        }
    }

    /// Adds a row to `read_ahead`, or drops the reader if there are no more.
    fn read_row(&mut self) -> Result<(), InputError> {
        let Some(reader) = &mut self.reader else { return Ok(()) };
        if let Some(row) = reader.next_exact_row()? {
            self.labels.reserve_exact(reader.labels().len() - self.labels.len());
            self.labels.extend_from_slice(&reader.labels()[self.labels.len()..]);
            self.read_ahead.push_back(row);
            return Ok(());
        }
        if let Some(line) = reader.cut_line() {
            return Err(
                self.error(line, "the last row is incomplete, so the run is unfinished; resume it first")
            );
        }
        self.warnings = reader.warnings();
        self.reader = None;
        Ok(())
    }
}

/// A file that is open only during each read, since there may be more parts than a process can have open.
struct ReopenedFile {
    path: PathBuf,
    offset: u64,
}

impl Read for ReopenedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let count = file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
