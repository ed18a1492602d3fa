//! One bot's games from one file, and the rule for when two rows are the same game.

use std::collections::HashMap;
use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

use super::mixed_kinds;
use crate::cli::compare::game::Game;
use crate::cli::compare::setting::Setting;
use crate::cli::compare::standing::Entrant;
use crate::input::InputError;
use crate::input::printable::{printable, quoted};
use crate::results::End;
use crate::results::read::RowReader;

/// The most rows in one comparison. Each takes 48 bytes.
const ROW_LIMIT: u64 = 100_000_000;

/// A game, and the line that it came from.
pub(super) type Entry = (Game, u64);

/// The rows of one file, or of one part of joined files, that have the same labels.
pub(super) struct Batch {
    pub entrant: Entrant,
    pub path: PathBuf,
    pub first_line: u64,
    pub entries: Vec<Entry>,
}

/// Reads a file's batches, each in the order of its seeds with no seed twice. `rows` counts on
/// from the files before.
pub(super) fn read(
    mut reader: RowReader,
    rows: &mut u64,
    warnings: &mut Vec<String>,
) -> Result<Vec<Batch>, InputError> {
    let path = &reader.path().to_owned();
    let place = |line| printable(&format!("{}, line {line}", path.display()));
    let (mut batches, mut indices) = (Vec::<Batch>::new(), HashMap::new());
    let mut guessed_caps = Vec::new();
    while let Some(row) = reader.next_row()? {
        *rows += 1;
        if *rows > ROW_LIMIT {
            return Err(InputError::new("more rows than the limit of 100 million")
                .at_line(row.line)
                .in_file(path));
        }
        if row.outcome.result.is_some() {
            return Err(mixed_kinds(path, row.line));
        }
        if row.outcome.end == End::OpponentOut {
            let cause =
                "this row is of a versus game, and needs its columns opponent, result, garbage and seat";
            return Err(InputError::new(cause).at_line(row.line).in_file(path));
        }
        let capped = row.outcome.end.is_capped();
        if let Some(word) = row.unknown_end.filter(|_| !guessed_caps.contains(&capped)) {
            guessed_caps.push(capped);
            let guess = if capped { "capped games" } else { "deaths" };
            warnings.push(format!(
                "{}: the end {} is unknown. Such rows count as {guess}.",
                place(row.line),
                quoted(&word)
            ));
        }
        let index = *indices.entry((row.section, row.outcome.bot)).or_insert_with(|| {
            let labels = &reader.labels()[row.outcome.bot];
            // macOS stores the accents in a file's name, and so in a bot's, as separate characters.
            let name = printable(&labels.bot.nfc().collect::<String>());
            let entrant = Entrant { name, id: printable(&labels.bot_id), setting: Setting::from(labels) };
            batches.push(Batch { entrant, path: path.to_owned(), first_line: row.line, entries: Vec::new() });
            batches.len() - 1
        });
        batches[index].entries.push(((&row.outcome).into(), row.line));
    }
    if batches.is_empty() {
        return Err(InputError::new("the file has a header but no games").in_file(path));
    }
    if let Some(line) = reader.cut_line() {
        warnings.push(format!("{}: the last row is cut short, and was left out.", place(line)));
    }
    for batch in &mut batches {
        settle(&mut batch.entries).map_err(|[(game, first), (_, second)]| {
            let hint = if game.seed >= 1_000_000_000_000_000 {
                "a spreadsheet may have rounded the seeds"
            } else {
                "if these are two bots, rename one or put them in separate files"
            };
            let (name, seed) = (quoted(&batch.entrant.name), game.seed);
            let cause =
                format!("{name} has another result for seed {seed} on line {}; {hint}", first.min(second));
            InputError::new(cause).at_line(first.max(second)).in_file(path)
        })?;
    }
    Ok(batches)
}

/// Sorts games by seed and keeps the longest of each seed's, or finds two that cannot be one game.
pub(super) fn settle(entries: &mut Vec<Entry>) -> Result<(), [Entry; 2]> {
    entries.sort_unstable_by_key(|(game, line)| {
        (game.seed, u64::MAX - game.pieces, game.end.is_capped(), *line)
    });
    let mut conflict = None;
    entries.dedup_by(|next, kept| {
        let same_seed = next.0.seed == kept.0.seed;
        if same_seed && !is_start_of(&next.0, &kept.0) {
            conflict.get_or_insert([*kept, *next]);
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
