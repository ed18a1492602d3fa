//! How a replayed game ended, and how that differs from its file.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use crate::error::Error;
use crate::input::ErrorKind;
use crate::results::Outcome;

/// The result of playing a saved game to its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How each board ended in the replay, by seat.
    pub outcomes: Vec<Outcome>,
    /// The columns in which the replay differs from the file. It is empty if they match.
    pub differences: Vec<Difference>,
    #[serde(skip)]
    pub(super) file: PathBuf,
}

/// A column whose value in the replay is not the value in the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The board's seat. It is 0 except in a versus game.
    pub seat: usize,
    /// The line of the file, counted from 1.
    pub line: u64,
    /// The column's name in the CSV, such as `lines` or `end`.
    pub column: &'static str,
    /// The value in the file.
    pub saved: String,
    /// The value in the replay.
    pub replayed: String,
}

impl Summary {
    /// Whether the replay matches the file.
    pub fn matches(&self) -> bool {
        self.differences.is_empty()
    }

    /// Fails with a message that lists the differences, if there are any.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.matches() {
            return Ok(());
        }
        let describe_row = |differences: &[Difference]| {
            let columns: Vec<_> = differences.iter().map(Difference::to_string).collect();
            let (file, line) = (self.file.display(), differences[0].line);
            format!("the replay does not match {file}, line {line}: {}", columns.join("; "))
        };
        let rows: Vec<_> = self.differences.chunk_by(|a, b| a.seat == b.seat).map(describe_row).collect();
        Err(Error::new(ErrorKind::Mismatch, rows.join(". ")))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {} in the row, but {} now", self.column, self.saved, self.replayed)
    }
}
