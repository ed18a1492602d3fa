//! From CSV files to a comparison: which rows are one bot, and which may be compared.

mod batch;
mod versus;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::path::{Path, PathBuf};

use batch::{Batch, settle};

use super::comparison::Comparison;
use super::game::Metric;
use super::setting::Setting;
use super::tally::Tally;
use crate::cli::versus::Report;
use crate::input::InputError;
use crate::input::printable::{printable, quoted};
use crate::results::read::RowReader;
use crate::text::grouped;

/// The most bots in one comparison. The work grows with the square of their number.
const BOT_LIMIT: usize = 100;

/// What the files hold. The first row decides.
pub(super) enum Loaded {
    Runs(Comparison),
    /// With the rules that were played.
    Versus(Report, String),
}

pub(super) fn load(paths: &[PathBuf], metric: Metric, allow_mixed: bool) -> Result<Loaded, InputError> {
    let open = |path: &PathBuf| {
        if path == "-" { RowReader::new(std::io::stdin(), path) } else { RowReader::open(path) }
    };
    let mut first = open(&paths[0])?;
    let is_versus = first.is_versus()?;
    let readers = [Ok(first)].into_iter().chain(paths[1..].iter().map(open));
    match is_versus {
        true if metric != Metric::default() => {
            Err(InputError::new("versus games are judged by who won, so --metric does not apply"))
        }
        true => versus::load(readers, allow_mixed),
        false => compare_runs(readers, metric, allow_mixed).map(Loaded::Runs),
    }
}

fn mixed_kinds(path: &Path, line: u64) -> InputError {
    let cause = "games of `versus` and of `run` cannot be compared with each other; give only one kind";
    InputError::new(cause).at_line(line).in_file(path)
}

/// Refuses games that were played under other conditions, or only warns of them.
fn unfair(difference: &str, allow_mixed: bool) -> Result<String, InputError> {
    match allow_mixed {
        true => Ok(format!("This is no fair contest: {difference}.")),
        false => Err(InputError::new(format!("{difference}; pass --allow-mixed to compare them anyway"))),
    }
}

fn compare_runs(
    readers: impl Iterator<Item = Result<RowReader, InputError>>,
    metric: Metric,
    allow_mixed: bool,
) -> Result<Comparison, InputError> {
    let (mut batches, mut rows, mut warnings) = (Vec::new(), 0, Vec::new());
    for reader in readers {
        batches.extend(batch::read(reader?, &mut rows, &mut warnings)?);
    }
    if let Some(difference) = unify_settings(&mut batches) {
        warnings.push(unfair(&difference, allow_mixed)?);
    }
    let mut bots: Vec<_> = group(batches)?.into_iter().flat_map(join).collect();
    check_count(bots.len())?;
    tell_apart(&mut bots, &mut warnings);

    let repeats = rows - bots.iter().map(|bot| bot.entries.len() as u64).sum::<u64>();
    if repeats > 0 {
        warnings
            .push(format!("Duplicate rows were left out ({}), so each game counts once.", grouped(repeats)));
    }
    let mut comparison = tally(&bots, metric).finish().expect("a batch is never empty");
    comparison.warnings.splice(0..0, warnings);
    Ok(comparison)
}

/// Makes the settings that agree equal, and describes the first difference between the others.
fn unify_settings(batches: &mut [Batch]) -> Option<String> {
    let (mut settings, mut members, mut difference) = (Vec::<Setting>::new(), Vec::new(), None);
    for batch in batches.iter() {
        let own = &batch.entrant.setting;
        let index =
            settings.iter().position(|known| known.difference(own).is_none()).unwrap_or(settings.len());
        if index == settings.len() {
            let place =
                |batch: &Batch| printable(&format!("{} (line {})", batch.path.display(), batch.first_line));
            difference = difference.or_else(|| {
                let what = settings.first()?.difference(own)?;
                Some(format!("between {} and {}, {what}", place(&batches[0]), place(batch)))
            });
            settings.push(own.clone());
        }
        settings[index].complete(own);
        members.push(index);
    }
    for (batch, index) in batches.iter_mut().zip(members) {
        batch.entrant.setting = settings[index].clone();
    }
    difference
}

/// Gathers the batches whose labels say that they are one bot.
fn group(batches: Vec<Batch>) -> Result<Vec<Vec<Batch>>, InputError> {
    let mut groups: Vec<Vec<Batch>> = Vec::new();
    for batch in batches {
        let new = &batch.entrant;
        let fits = |known: &Batch| {
            let known = &known.entrant;
            let same_id = known.id == new.id || known.id.is_empty() || new.id.is_empty();
            known.name == new.name && known.setting == new.setting && same_id
        };
        match groups.iter_mut().find(|group| fits(&group[0])) {
            Some(group) => {
                if group[0].entrant.id.is_empty() {
                    group[0].entrant.id.clone_from(&batch.entrant.id);
                }
                group.push(batch);
            }
            None => groups.push(vec![batch]),
        }
        check_count(groups.len())?;
    }
    Ok(groups)
}

fn check_count(bots: usize) -> Result<(), InputError> {
    match bots {
        ..=BOT_LIMIT => Ok(()),
        _ => Err(InputError::new(format!("the files hold more than the limit of {BOT_LIMIT} bots"))),
    }
}

/// Joins a group into one bot, unless its batches disagree on a game.
///
/// Then the labels are wrong, as they are when a bot's code changed under the same name, and each
/// batch is a bot of its own.
fn join(mut group: Vec<Batch>) -> Vec<Batch> {
    if group.len() == 1 {
        return group;
    }
    let mut entries = group.iter().map(|batch| &batch.entries[..]).collect::<Vec<_>>().concat();
    if settle(&mut entries).is_ok() {
        group.truncate(1);
        group[0].entries = entries;
        return group;
    }
    let mut distinct: Vec<Batch> = Vec::new();
    for batch in group {
        let games = |batch: &Batch| batch.entries.iter().map(|entry| entry.0).collect::<Vec<_>>();
        let repeats = |kept: &Batch| {
            kept.entries.first().map(|e| e.0) == batch.entries.first().map(|e| e.0)
                && games(kept) == games(&batch)
        };
        if !distinct.iter().any(repeats) {
            distinct.push(batch);
        }
    }
    distinct
}

/// Adds to each shared name the first thing that tells its bearers apart.
fn tell_apart(bots: &mut [Batch], warnings: &mut Vec<String>) {
    let marks: [fn(&Batch) -> String; 5] = [
        |bot| bot.entrant.setting.describe(),
        |bot| bot.path.file_name().unwrap_or_default().display().to_string(),
        |bot| bot.path.display().to_string(),
        |bot| bot.entrant.id.clone(),
        |bot| format!("{}, line {}", bot.path.display(), bot.first_line),
    ];
    for first in 0..bots.len() {
        let name = bots[first].entrant.name.clone();
        let mut namesakes: Vec<_> = bots.iter_mut().filter(|bot| bot.entrant.name == name).collect();
        if namesakes.len() == 1 {
            continue;
        }
        let distinct = |mark: &fn(&Batch) -> String| {
            namesakes
                .iter()
                .map(|bot| mark(bot))
                .filter(|mark| !mark.is_empty())
                .collect::<HashSet<_>>()
                .len()
                == namesakes.len()
        };
        let mark = marks.into_iter().find(distinct).unwrap_or(marks[4]);
        for bot in &mut namesakes {
            bot.entrant.name = format!("{name} ({})", printable(&mark(bot)));
        }
        warnings.push(format!(
            "{} different bots or settings are called {}. They are kept apart.",
            namesakes.len(),
            quoted(&name)
        ));
    }
}

/// Feeds the games to a tally in the order in which a run would have.
fn tally(bots: &[Batch], metric: Metric) -> Tally {
    let mut tally = Tally::new(bots.iter().map(|bot| bot.entrant.clone()).collect(), metric);
    let turn = |bot: usize, index: usize| {
        bots[bot].entries.get(index).map(|(game, _)| Reverse((game.seed, bot, index)))
    };
    let mut turns: BinaryHeap<_> = (0..bots.len()).filter_map(|bot| turn(bot, 0)).collect();
    while let Some(Reverse((_, bot, index))) = turns.pop() {
        tally.add_game(bot, bots[bot].entries[index].0);
        turns.extend(turn(bot, index + 1));
    }
    tally
}
