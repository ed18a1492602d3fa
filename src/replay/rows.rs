//! Finding the rows of one seed in a results file or a move record.

use std::path::Path;

use super::{Difference, Warning};
use crate::bot::Player;
use crate::cancel::Cancel;
use crate::engine::{Rules, Totals};
use crate::error::Error;
use crate::input::InputError;
use crate::results::read::{Labels, RowReader};
use crate::results::record::{Record, RecordedGame};
use crate::results::{Outcome, Side};

/// No run has this many rows for one seed.
const MAX_ROWS: usize = 1024;
const COUNTS: [&str; 8] = ["pieces", "lines", "score", "singles", "doubles", "triples", "tetrises", "attack"];

type OptionalCount = fn(&Totals) -> Option<u64>;
/// The counts that a row may lack, even if its file has the column.
const OPTIONAL_COUNTS: [(&str, OptionalCount); 7] = [
    ("peak_height", Totals::peak_height),
    ("t_spins", Totals::t_spins),
    ("perfect_clears", Totals::perfect_clears),
    ("garbage_cleared", Totals::garbage_cleared),
    ("frames", |totals| Some(totals.frames()).filter(|&frames| frames > 0)),
    ("score_at_level_19", Totals::score_at_level_19),
    ("score_at_level_29", Totals::score_at_level_29),
];

/// One board of a game, as it was saved.
#[derive(Clone, Debug)]
pub(super) struct SavedRow {
    pub(super) line: u64,
    pub(super) labels: Labels,
    pub(super) outcome: Outcome,
    /// The text of the `end` column. A later release may have written a value that this one does not know.
    end: String,
    /// Which of [`COUNTS`] the file has.
    has_count: [bool; 8],
}

impl SavedRow {
    /// The games of this seed in a CSV, each with its rows by seat. There is at least one.
    pub(super) fn games_in_csv(
        path: &Path,
        seed: u64,
        cancel: &Cancel,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Vec<Self>>, Error> {
        let rows = Self::find(path, seed, cancel, warnings)?;
        let in_seat = |row: &Self, seat| row.labels.side.as_ref().map_or(0, |side| side.seat) == seat;
        let plays_against = |row: &Self, other: &Self| {
            row.labels.side.as_ref().is_some_and(|side| side.opponent == other.labels.bot)
        };
        let game = |(i, row): (usize, &Self)| match row.labels.side {
            None => Some(vec![row.clone()]),
            Some(_) => {
                let mut others = rows[i..].iter().chain(&rows[..i]);
                let other = others.find(|other| {
                    in_seat(other, 1) && plays_against(row, other) && plays_against(other, row)
                })?;
                Some(vec![row.clone(), other.clone()])
            }
        };
        let games: Vec<_> =
            rows.iter().enumerate().filter(|(_, row)| in_seat(row, 0)).filter_map(game).collect();
        if games.is_empty() {
            let cause = "a versus game has two rows, and the opponent's is missing";
            return Err(InputError::new(cause).at_line(rows[0].line).in_file(path).into());
        }
        Ok(games)
    }

    /// The rows of a recorded game.
    pub(super) fn from_record(record: &Record, game: &RecordedGame) -> Vec<Self> {
        let row = |seat: usize| {
            let (bot, outcome) = (&game.bots[seat], game.ends[seat].clone());
            let side = record.garbage.map(|garbage| Side {
                opponent: game.bots[1 - seat].name.clone(),
                seat,
                garbage,
                pace: game.paces.get(seat).copied(),
            });
            let (bot, bot_id, max_pieces) = (bot.name.clone(), bot.id.clone(), Some(record.max_pieces));
            let labels = Labels { bot, bot_id, max_pieces, side, ..Labels::default() };
            let has_count = COUNTS.map(|count| ["pieces", "lines", "score", "attack"].contains(&count));
            Self { line: game.line, labels, end: outcome.end.to_string(), outcome, has_count }
        };
        (0..game.bots.len()).map(row).collect()
    }

    /// Every row with this seed, without duplicates. There is at least one.
    fn find(
        path: &Path,
        seed: u64,
        cancel: &Cancel,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Self>, Error> {
        let mut reader = RowReader::open(path)?;
        let (mut found, mut lowest, mut highest) = (Vec::<Self>::new(), u64::MAX, 0);
        while let Some(row) = reader.next_row()? {
            cancel.check()?;
            (lowest, highest) = (lowest.min(row.outcome.seed), highest.max(row.outcome.seed));
            if row.outcome.seed != seed || found.iter().any(|earlier| earlier.outcome == row.outcome) {
                continue;
            }
            if found.len() == MAX_ROWS {
                return Err(InputError::too_large(format!("seed {seed} has more than {MAX_ROWS} rows"))
                    .in_file(path)
                    .into());
            }
            found.push(Self {
                line: row.line,
                labels: reader.labels()[row.outcome.bot].clone(),
                end: row.unknown_end.unwrap_or_else(|| row.outcome.end.to_string()),
                outcome: row.outcome,
                has_count: COUNTS.map(|column| reader.has_column(column)),
            });
        }
        Warning::add_all(warnings, reader.warnings());
        if !found.is_empty() {
            return Ok(found);
        }
        let cause = if lowest <= highest {
            format!("no row has seed {seed}; the lowest is {lowest} and the highest is {highest}")
        } else {
            "the file has a header but no games".to_owned()
        };
        Err(InputError::new(cause).in_file(path).into())
    }

    /// A row without a fingerprint accepts any bot.
    pub(super) fn was_played_by(&self, player: &Player) -> bool {
        self.labels.bot_id.is_empty() || self.labels.bot_id == player.id()
    }

    /// A row without a fingerprint accepts any rules.
    pub(super) fn was_played_under(&self, rules: &Rules) -> bool {
        self.labels.rules_id.is_empty() || self.labels.rules_id == rules.id()
    }

    /// The columns in which a replayed board differs from this row.
    pub(super) fn differences(&self, seat: usize, outcome: &Outcome) -> Vec<Difference> {
        let mut differences = Vec::new();
        let mut compare = |column, saved: String, replayed: String| {
            if saved != replayed {
                differences.push(Difference { seat, line: self.line, column, saved, replayed });
            }
        };
        let (saved, replayed) = (counts(&self.outcome.totals), counts(&outcome.totals));
        for i in (0..COUNTS.len()).filter(|&i| self.has_count[i]) {
            compare(COUNTS[i], saved[i].to_string(), replayed[i].to_string());
        }
        for (column, count) in OPTIONAL_COUNTS {
            if let (Some(saved), Some(replayed)) = (count(&self.outcome.totals), count(&outcome.totals)) {
                compare(column, saved.to_string(), replayed.to_string());
            }
        }
        compare("end", self.end.clone(), outcome.end.to_string());
        if let (Some(saved), Some(replayed)) = (self.outcome.result, outcome.result) {
            compare("result", saved.name().to_owned(), replayed.name().to_owned());
        }
        differences
    }
}

/// The values of the [`COUNTS`] columns.
fn counts(totals: &Totals) -> [u64; 8] {
    let [singles, doubles, triples, tetrises] = totals.clears;
    [totals.pieces, totals.lines, totals.score, singles, doubles, triples, tetrises, totals.attack]
}
