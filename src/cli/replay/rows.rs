//! Finding the rows of one seed in a results file.

use std::path::Path;

use crate::engine::Totals;
use crate::input::InputError;
use crate::results::Outcome;
use crate::results::read::{Labels, RowReader};

/// More than any run has for one seed.
const MOST_ROWS: usize = 1024;
const COUNTS: [&str; 8] = ["pieces", "lines", "score", "singles", "doubles", "triples", "tetrises", "attack"];

/// A game as a file has it.
pub(in crate::cli) struct SavedRow {
    pub(in crate::cli) line: u64,
    pub(in crate::cli) labels: Labels,
    pub(in crate::cli) outcome: Outcome,
    /// The file's own word, which a later version may have written.
    end: String,
    /// Which of [`COUNTS`] the file has.
    has_count: [bool; 8],
}

impl SavedRow {
    /// Every row with this seed, at least one. A row that is repeated counts once.
    pub(in crate::cli) fn find(path: &Path, seed: u64) -> Result<Vec<Self>, InputError> {
        let mut reader = RowReader::open(path)?;
        let (mut found, mut lowest, mut highest) = (Vec::<Self>::new(), u64::MAX, 0);
        while let Some(row) = reader.next_row()? {
            (lowest, highest) = (lowest.min(row.outcome.seed), highest.max(row.outcome.seed));
            if row.outcome.seed != seed || found.iter().any(|earlier| earlier.outcome == row.outcome) {
                continue;
            }
            if found.len() == MOST_ROWS {
                return Err(
                    InputError::new(format!("seed {seed} has more than {MOST_ROWS} rows")).in_file(path)
                );
            }
            found.push(Self {
                line: row.line,
                labels: reader.labels()[row.outcome.bot].clone(),
                end: row.unknown_end.unwrap_or_else(|| row.outcome.end.to_string()),
                outcome: row.outcome,
                has_count: COUNTS.map(|column| reader.has_column(column)),
            });
        }
        let cause = match (found.is_empty(), lowest <= highest) {
            (false, _) => return Ok(found),
            (_, true) => format!("no row has seed {seed}; the lowest is {lowest} and the highest {highest}"),
            (_, false) => "there is a header, but no games".to_owned(),
        };
        Err(InputError::new(cause).in_file(path))
    }

    /// Each column in which a game differs from this row, with both values.
    pub(in crate::cli) fn differences(&self, played: &Outcome) -> Vec<String> {
        let values = |totals: &Totals| {
            let [singles, doubles, triples, tetrises] = totals.clears;
            [totals.pieces, totals.lines, totals.score, singles, doubles, triples, tetrises, totals.attack]
        };
        let (saved, now) = (values(&self.outcome.totals), values(&played.totals));
        let counts = (0..COUNTS.len())
            .filter(|&i| self.has_count[i])
            .map(|i| (COUNTS[i], saved[i].to_string(), now[i].to_string()));
        counts
            .chain([("end", self.end.clone(), played.end.to_string())])
            .filter(|(_, saved, now)| saved != now)
            .map(|(column, saved, now)| format!("{column} is {saved} in the row, but {now} now"))
            .collect()
    }
}
