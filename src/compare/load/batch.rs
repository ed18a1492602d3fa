//! One bot's games from one file, and the rule for when two rows are the same game.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::mixed_kinds;
use super::sidecar::Sidecar;
use crate::compare::game::Game;
use crate::compare::identity::Identity;
use crate::compare::{Metric, Options, Warning};
use crate::error::Error;
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::results::read::{Row, RowReader};
use crate::results::{COLUMNS, End, LEVEL_COLUMNS};

/// The most unknown values of `end` in one file. A column with more holds something else.
const UNKNOWN_END_LIMIT: usize = 100;

/// The most rows in one comparison. Each takes 80 bytes.
const ROW_LIMIT: u64 = 100_000_000;

/// A game, and the line that it came from.
pub(super) type Entry = (Game, u64);

/// The rows of one file, or of one part of joined files, that have the same labels.
pub(super) struct Batch {
    pub identity: Identity,
    pub path: PathBuf,
    pub first_line: u64,
    pub entries: Vec<Entry>,
}

/// Reads a file's batches, each sorted by seed and with no seed twice. `rows` counts the rows of all files.
pub(super) fn read(
    mut reader: RowReader,
    rows: &mut u64,
    warnings: &mut Vec<Warning>,
    options: &Options,
) -> Result<Vec<Batch>, Error> {
    let path = reader.path().to_owned();
    let sidecar = Sidecar::of(&path);
    let (mut batches, mut indices) = (Vec::<Batch>::new(), HashMap::new());
    let mut unknown_ends = HashSet::new();
    let (mut section, mut absent, mut has_levels) = (0, absent_metrics(&reader), has_level_scores(&reader));
    while let Some(row) = reader.next_row()? {
        options.check_cancel()?;
        *rows += 1;
        check_row(&row, *rows, unknown_ends.len()).map_err(|error| error.at_line(row.line).in_file(&path))?;
        if let Some(value) = row.unknown_end
            && unknown_ends.insert(value.clone())
        {
            let is_capped = row.outcome.end.is_capped();
            warnings.push(Warning::UnknownEnd { file: path.clone(), line: row.line, value, is_capped });
        }
        let index = *indices.entry((row.section, row.outcome.bot)).or_insert_with(|| {
            let identity = sidecar.identity(&reader.labels()[row.outcome.bot]);
            batches.push(Batch { identity, path: path.clone(), first_line: row.line, entries: Vec::new() });
            batches.len() - 1
        });
        if row.section != section {
            section = row.section;
            (absent, has_levels) = (absent_metrics(&reader), has_level_scores(&reader));
        }
        let mut game = Game::from(&row.outcome);
        absent.iter().for_each(|&metric| game.extras.set(metric, None));
        if !has_levels {
            game.extras.forget_level_scores();
        }
        batches[index].identity.rules.has_nes_levels |= has_levels;
        batches[index].identity.rules.has_goal |= game.end == End::Goal;
        batches[index].entries.push((game, row.line));
    }
    if batches.is_empty() {
        return Err(InputError::new("the file has a header but no games").in_file(&path).into());
    }
    warnings.extend(reader.warnings().into_iter().map(Warning::Input));
    warnings.extend(reader.cut_line().map(|line| Warning::IncompleteRow { file: path.clone(), line }));
    warnings.extend(sidecar.warnings().iter().cloned().map(Warning::Input));
    if sidecar.is_unfinished() {
        warnings.push(Warning::UnfinishedRun(path.clone()));
    }
    for batch in &mut batches {
        deduplicate(&mut batch.entries)
            .map_err(|rows| conflict(&batch.identity.name, rows).in_file(&path))?;
    }
    Ok(batches)
}

/// The metrics whose columns the current header lacks. The reader gives zero for some of them.
fn absent_metrics(reader: &RowReader) -> Vec<Metric> {
    Metric::ALL
        .into_iter()
        .filter(|metric| !metric.is_basic() && !reader.has_column(metric.column()))
        .collect()
}

fn has_level_scores(reader: &RowReader) -> bool {
    COLUMNS[LEVEL_COLUMNS].iter().all(|column| reader.has_column(column))
}

fn check_row(row: &Row, rows: u64, unknown_ends: usize) -> Result<(), InputError> {
    if rows > ROW_LIMIT {
        Err(InputError::too_large("more rows than the limit of 100 million"))
    } else if unknown_ends > UNKNOWN_END_LIMIT {
        Err(InputError::too_large(format!(
            "the column \"end\" has more than {UNKNOWN_END_LIMIT} unknown values"
        )))
    } else if row.outcome.result.is_some() {
        Err(mixed_kinds())
    } else if row.outcome.end == End::OpponentOut {
        Err(InputError::new(
            "this row is of a versus game, and needs its columns opponent, result, garbage and seat",
        ))
    } else {
        Ok(())
    }
}

/// Two rows that give one bot different results on one seed.
pub(super) struct Conflict {
    seed: u64,
    lines: [u64; 2],
}

fn conflict(name: &str, Conflict { seed, lines: [first, second] }: Conflict) -> InputError {
    let hint = if seed >= 1_000_000_000_000_000 {
        "a spreadsheet may have rounded the seeds"
    } else {
        "if these are two bots, rename one or put them in separate files"
    };
    let name = quoted(name);
    InputError::new(format!(
        "{name} has another result for seed {seed} on line {}; {hint}",
        first.min(second)
    ))
    .at_line(first.max(second))
}

/// Sorts games by seed and keeps the longest game of each seed. Fails with two rows that cannot be one game.
pub(super) fn deduplicate(entries: &mut Vec<Entry>) -> Result<(), Conflict> {
    entries.sort_unstable_by_key(|(game, line)| {
        (game.seed, u64::MAX - game.pieces, game.end.is_capped(), game.extras.unknown(), *line)
    });
    let mut conflict = None;
    entries.dedup_by(|next, kept| {
        let same_seed = next.0.seed == kept.0.seed;
        if same_seed && !is_start_of(&next.0, &kept.0) {
            conflict.get_or_insert(Conflict { seed: kept.0.seed, lines: [kept.1, next.1] });
        }
        same_seed
    });
    conflict.map_or(Ok(()), Err)
}

/// Whether `part` is `whole`, or could be `whole` stopped by a lower cap.
fn is_start_of(part: &Game, whole: &Game) -> bool {
    if part.pieces == whole.pieces {
        (part.lines, part.score) == (whole.lines, whole.score)
            && (part.end == whole.end || part.end.is_capped())
    } else {
        part.end.is_capped() && part.lines <= whole.lines && part.score <= whole.score
    }
}
