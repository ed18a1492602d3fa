//! Finding the rows of one seed in a results file or a move record.

use std::path::Path;

use crate::engine::Totals;
use crate::input::InputError;
use crate::results::read::{Labels, RowReader};
use crate::results::record::{Record, RecordedGame};
use crate::results::{GameResult, Outcome, Side};

/// More than any run has for one seed.
const MAX_ROWS: usize = 1024;
const COUNTS: [&str; 8] = ["pieces", "lines", "score", "singles", "doubles", "triples", "tetrises", "attack"];

/// A board of a game, as a file has it.
#[derive(Clone)]
pub(crate) struct SavedRow {
    pub(crate) line: u64,
    pub(crate) labels: Labels,
    pub(crate) outcome: Outcome,
    /// The file's own word, which a later version may have written.
    end: String,
    /// Which of [`COUNTS`] the file has.
    has_count: [bool; 8],
}

impl SavedRow {
    /// The games of this seed in a CSV, at least one, each with its rows by seat.
    pub(super) fn games(path: &Path, seed: u64) -> Result<Vec<Vec<Self>>, InputError> {
        let rows = Self::find(path, seed)?;
        let in_seat = |row: &Self, seat| row.labels.side.as_ref().map_or(0, |side| side.seat) == seat;
        let faces = |row: &Self, other: &Self| {
            row.labels.side.as_ref().is_some_and(|side| side.opponent == other.labels.bot)
        };
        let game = |(i, row): (usize, &Self)| match row.labels.side {
            None => Some(vec![row.clone()]),
            Some(_) => {
                let mut others = rows[i..].iter().chain(&rows[..i]);
                let other =
                    others.find(|other| in_seat(other, 1) && faces(row, other) && faces(other, row))?;
                Some(vec![row.clone(), other.clone()])
            }
        };
        let games: Vec<_> =
            rows.iter().enumerate().filter(|(_, row)| in_seat(row, 0)).filter_map(game).collect();
        if games.is_empty() {
            let cause = "a versus game has two rows, and the opponent's is missing";
            return Err(InputError::new(cause).at_line(rows[0].line).in_file(path));
        }
        Ok(games)
    }

    /// The rows that a recorded game has.
    pub(super) fn of_record(record: &Record, game: &RecordedGame) -> Vec<Self> {
        let row = |seat: usize| {
            let (bot, outcome) = (&game.bots[seat], game.ends[seat].clone());
            let side = record.garbage.map(|garbage| Side {
                opponent: game.bots[1 - seat].name.clone(),
                seat,
                garbage,
            });
            let (bot, bot_id, max_pieces) = (bot.name.clone(), bot.id.clone(), Some(record.max_pieces));
            let labels = Labels { bot, bot_id, max_pieces, side, ..Labels::default() };
            let has_count = COUNTS.map(|count| ["pieces", "lines", "score", "attack"].contains(&count));
            Self { line: game.line, labels, end: outcome.end.to_string(), outcome, has_count }
        };
        (0..game.bots.len()).map(row).collect()
    }

    /// Every row with this seed, at least one. A row that is repeated counts once.
    fn find(path: &Path, seed: u64) -> Result<Vec<Self>, InputError> {
        let mut reader = RowReader::open(path)?;
        let (mut found, mut lowest, mut highest) = (Vec::<Self>::new(), u64::MAX, 0);
        while let Some(row) = reader.next_row()? {
            (lowest, highest) = (lowest.min(row.outcome.seed), highest.max(row.outcome.seed));
            if row.outcome.seed != seed || found.iter().any(|earlier| earlier.outcome == row.outcome) {
                continue;
            }
            if found.len() == MAX_ROWS {
                return Err(
                    InputError::new(format!("seed {seed} has more than {MAX_ROWS} rows")).in_file(path)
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
    pub(crate) fn differences(&self, played: &Outcome) -> Vec<String> {
        let values = |totals: &Totals| {
            let [singles, doubles, triples, tetrises] = totals.clears;
            [totals.pieces, totals.lines, totals.score, singles, doubles, triples, tetrises, totals.attack]
        };
        let (saved, now) = (values(&self.outcome.totals), values(&played.totals));
        let word = |result: GameResult| result.name().to_owned();
        let counts = (0..COUNTS.len())
            .filter(|&i| self.has_count[i])
            .map(|i| (COUNTS[i], saved[i].to_string(), now[i].to_string()));
        counts
            .chain([("end", self.end.clone(), played.end.to_string())])
            .chain(
                self.outcome.result.zip(played.result).map(|(saved, now)| ("result", word(saved), word(now))),
            )
            .filter(|(_, saved, now)| saved != now)
            .map(|(column, saved, now)| format!("{column} is {saved} in the row, but {now} now"))
            .collect()
    }
}
