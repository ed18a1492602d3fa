//! One of the files to merge, read a seed at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::input::InputError;
use crate::output::is_stream;
use crate::results::read::{Labels, Row, RowReader};

/// More rows for one seed than any run has.
const MAX_ROWS_PER_SEED: usize = 1024;

pub(super) struct Part<'a> {
    pub path: &'a Path,
    reader: RowReader,
    /// The rows of the current seed. Empty at the end of the file.
    pub rows: Vec<Row>,
    /// The first row of the seed after it.
    ahead: Option<Row>,
}

impl<'a> Part<'a> {
    pub fn open(path: &'a Path) -> Result<Self, InputError> {
        if is_stream(path) {
            let cause = "merge reads each part twice, so it must be a file, not a folder or a pipe";
            return Err(InputError::new(cause).in_file(path));
        }
        let mut reader = RowReader::new(Reopened { path: path.to_owned(), offset: 0 }, path)?;
        if reader.is_versus()? {
            let cause = "versus games need no merging: give all their files to `tetris-sim compare`";
            return Err(InputError::new(cause).in_file(path));
        }
        let ahead = reader.next_exact_row()?;
        let mut part = Self { path, reader, rows: Vec::new(), ahead };
        part.advance()?;
        Ok(part)
    }

    pub fn seed(&self) -> Option<u64> {
        self.rows.first().map(|row| row.outcome.seed)
    }

    pub fn labels(&self, row: &Row) -> &Labels {
        &self.reader.labels()[row.outcome.bot]
    }

    pub fn unknown_columns(&self) -> &[String] {
        self.reader.unknown_columns()
    }

    pub fn refuse(&self, line: u64, cause: impl Into<String>) -> InputError {
        InputError::new(cause).at_line(line).in_file(self.path)
    }

    /// Moves on to the next seed.
    pub fn advance(&mut self) -> Result<(), InputError> {
        self.rows.clear();
        self.rows.extend(self.ahead.take());
        while let Some(row) = self.reader.next_exact_row()? {
            let (seed, before) = (row.outcome.seed, self.seed().unwrap_or(0));
            if seed < before {
                let cause =
                    format!("seed {seed} comes after seed {before}; the rows must be in the order of seeds");
                return Err(self.refuse(row.line, cause));
            } else if seed > before {
                self.ahead = Some(row);
                return Ok(());
            } else if self.rows.len() == MAX_ROWS_PER_SEED {
                return Err(
                    self.refuse(row.line, format!("seed {seed} has more than {MAX_ROWS_PER_SEED} rows"))
                );
            }
            self.rows.push(row);
        }
        let cause = "the last row is cut short, so the run is unfinished; finish it with --resume";
        self.reader.cut_line().map_or(Ok(()), |line| Err(self.refuse(line, cause)))
    }
}

/// A file that is open only during each read, since there may be more parts than a process can have open.
struct Reopened {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let count = file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
