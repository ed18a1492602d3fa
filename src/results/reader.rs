//! The public reader of results. `read` does the parsing.

use std::fmt;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use super::read::{self, Labels, RowReader};
use super::{End, GameResult, Outcome};
use crate::engine::{GarbageRate, Totals};
use crate::error::Error;
use crate::input::InputWarning;

/// Reads a results CSV one row at a time, in memory that does not grow with the number of rows.
///
/// It accepts every file that `tetris-sim compare` accepts, including one that a spreadsheet has saved.
/// The iteration ends after the first error.
///
/// ```
/// use tetris_sim::results::Reader;
/// use tetris_sim::run::Existing;
/// use tetris_sim::{Registry, Rules, Run};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("random.csv");
/// let rules = Rules::default();
/// let run = Run::new(&rules).player(Registry::builtin().find("random")?).games(3);
/// run.write_csv(&path, Existing::Refuse, &mut ())?;
///
/// for row in Reader::open(&path)? {
///     let row = row?;
///     println!("{} cleared {} lines on seed {}", row.bot, row.totals.lines, row.seed);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader {
    rows: RowReader,
    failed: bool,
}

/// One row of a results CSV. Its fields are named after the columns.
///
/// If the file lacks a column, its text is empty and its setting is `None`. Its count is zero if that is a
/// field of [`Totals`], and `None` if it is a method.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The line of the file on which the row starts, counted from 1.
    pub line: u64,
    /// The bot's spec or label.
    pub bot: String,
    /// The name of the rule set.
    pub rules: String,
    /// The game's seed.
    pub seed: u64,
    /// Its pieces, lines and score.
    pub totals: Totals,
    /// Why it ended. This is only a guess if [`unknown_end`](Self::unknown_end) has a value.
    pub end: End,
    /// The text of the `end` column, if this release does not know that value.
    pub unknown_end: Option<String>,
    /// What went wrong, if the bot failed. Otherwise empty.
    pub detail: String,
    /// The width of the board.
    pub width: Option<u64>,
    /// The height of the board.
    pub height: Option<u64>,
    /// The cap on pieces. It is also `None` if there was no cap.
    pub max_pieces: Option<u64>,
    /// A fingerprint of the bot and its parameters.
    pub bot_id: String,
    /// A fingerprint of the rules.
    pub rules_id: String,
    /// A fingerprint of the fixed sequence of pieces, or empty if there was none.
    pub sequence_id: String,
    /// A fingerprint of the starting board, or empty if the game started on an empty one.
    pub board_id: String,
    garbage_rate: GarbageRate,
    /// The other columns, if the row is one board of a versus game.
    pub versus: Option<VersusColumns>,
}

/// The columns that only the rows of versus games have.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VersusColumns {
    /// The bot on the other board.
    pub opponent: String,
    /// The result for this board.
    pub result: GameResult,
    /// Whether the boards sent garbage to each other.
    pub garbage: bool,
    /// 0 for the board that moved first, and 1 for the other.
    pub seat: usize,
    /// The pieces per second that the match set for this bot, if it set any.
    pub pace: Option<f64>,
}

impl Reader {
    /// Opens a file and reads its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { rows: RowReader::open(path.as_ref())?, failed: false })
    }

    /// Reads from any stream. `name` is what errors and warnings call it.
    pub fn new(name: &str, source: impl Read + 'static) -> Result<Self, Error> {
        Ok(Self { rows: RowReader::new(source, Path::new(name))?, failed: false })
    }

    /// The warnings about the rows that have been read so far.
    pub fn warnings(&self) -> Vec<InputWarning> {
        self.rows.warnings()
    }

    /// The number of the last line, if it was skipped because it ends in the middle of a row. A run that is
    /// killed can leave such a line. This is known once all rows have been read.
    pub fn truncated_line(&self) -> Option<u64> {
        self.rows.cut_line()
    }
}

impl Iterator for Reader {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        match self.rows.next_row() {
            Ok(row) => row.map(|row| Ok(Row::new(row, self.rows.labels()))),
            Err(error) => {
                self.failed = true;
                Some(Err(error.into()))
            }
        }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("path", &self.rows.path()).finish_non_exhaustive()
    }
}

impl Row {
    /// The mean lines of garbage per piece that random attacks sent, or 0 if there were none.
    pub fn garbage_rate(&self) -> f64 {
        self.garbage_rate.get()
    }

    fn new(row: read::Row, labels: &[Labels]) -> Self {
        let Outcome { bot, seed, totals, end, detail, result } = row.outcome;
        let labels = labels[bot].clone();
        let versus = labels.side.zip(result).map(|(side, result)| VersusColumns {
            opponent: side.opponent,
            result,
            garbage: side.garbage,
            seat: side.seat,
            pace: side.pace.map(f64::from),
        });
        Self {
            line: row.line,
            bot: labels.bot,
            rules: labels.rules,
            seed,
            totals,
            end,
            unknown_end: row.unknown_end,
            detail,
            width: labels.width,
            height: labels.height,
            max_pieces: labels.max_pieces.flatten(),
            bot_id: labels.bot_id,
            rules_id: labels.rules_id,
            sequence_id: labels.sequence_id,
            board_id: labels.board_id,
            garbage_rate: labels.garbage_rate,
            versus,
        }
    }
}
