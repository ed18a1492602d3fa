//! From CSV files to a comparison: which rows are one bot, and which may be compared.

mod batch;
mod sidecar;
mod versus;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use batch::{Batch, deduplicate};
use unicode_normalization::UnicodeNormalization;

use super::identity::RuleFacts;
use super::setting::Setting;
use super::speed::Timing;
use super::{Advice, Comparison, Metric, Options, Tally, Warning};
use crate::error::Error;
use crate::input::InputError;
use crate::input::printable::{printable, quoted};
use crate::results::read::RowReader;
use crate::run::MAX_PLAYERS;
use crate::versus::Report;

/// The files, each opened when it is needed.
type Readers<'a> = &'a mut dyn Iterator<Item = Result<RowReader, InputError>>;

/// What the files hold. The first row decides.
pub(crate) enum Loaded {
    Runs(Comparison),
    Versus(Report),
}

pub(crate) fn load(readers: Readers<'_>, options: &Options) -> Result<Loaded, Error> {
    let mut first = readers.next().ok_or_else(|| InputError::new("there are no files to compare"))??;
    let is_versus = first.is_versus()?;
    let readers = &mut std::iter::once(Ok(first)).chain(readers);
    if !is_versus {
        compare_runs(readers, options).map(Loaded::Runs)
    } else if options.max_slowdown.is_some() {
        Err(InputError::new("cannot compare speed: versus games have no time per move").into())
    } else if options.metric == Metric::default() {
        versus::load(readers, options).map(Loaded::Versus)
    } else {
        let cause =
            format!("versus games are judged by who won, so they cannot be ranked by {}", options.metric);
        Err(InputError::new(cause).into())
    }
}

/// macOS stores the accents in a file's name, and so in a bot's, as separate characters.
fn normalized_name(bot: &str) -> String {
    printable(&bot.nfc().collect::<String>())
}

fn mixed_kinds() -> InputError {
    InputError::new("games of `versus` and of `run` cannot be compared with each other; give only one kind")
}

/// Rejects games that were played under different settings, or only warns about them if that is allowed.
fn mixed_settings(difference: String, options: &Options) -> Result<Warning, InputError> {
    if options.allow_mixed {
        Ok(Warning::MixedSettings(difference))
    } else {
        Err(InputError::new(format!("{difference}; {}", (options.adviser)(Advice::AllowMixed))))
    }
}

fn compare_runs(readers: Readers<'_>, options: &Options) -> Result<Comparison, Error> {
    let (mut batches, mut rows, mut warnings) = (Vec::new(), 0, Vec::new());
    for reader in readers {
        batches.extend(batch::read(reader?, &mut rows, &mut warnings, options)?);
    }
    if let Some(difference) = unify_settings(&mut batches)? {
        warnings.push(mixed_settings(difference, options)?);
    }
    let mut bots = Vec::new();
    for group in group(batches)? {
        let runs = if options.max_slowdown.is_some() { split_reruns(group)? } else { vec![group] };
        for run in runs {
            bots.extend(join(run)?);
            check_count(bots.len())?;
        }
    }
    check_measured(&bots, options.metric)?;
    disambiguate_names(&mut bots, &mut warnings);

    let duplicates = rows - bots.iter().map(|bot| bot.entries.len() as u64).sum::<u64>();
    if duplicates > 0 {
        warnings.push(Warning::DuplicateRows(duplicates));
    }
    let mut comparison = tally(&bots, options)?.finish().expect("a batch is never empty");
    comparison.warnings.splice(0..0, warnings);
    Ok(comparison.with_speed_check(options)?)
}

/// Rejects a bot that has no game in which the metric is known.
fn check_measured(bots: &[Batch], metric: Metric) -> Result<(), InputError> {
    match bots.iter().find(|bot| bot.entries.iter().all(|(game, _)| game.count(metric).is_none())) {
        None => Ok(()),
        Some(bot) => Err(InputError::new(format!(
            "cannot rank by {metric}: the games of {} have no value in a column {}. Play them again to get one",
            quoted(&bot.identity.name),
            quoted(metric.column())
        ))
        .in_file(&bot.path)),
    }
}

/// Makes the settings that agree equal, and describes the first difference between the others.
fn unify_settings(batches: &mut [Batch]) -> Result<Option<String>, InputError> {
    let (mut settings, mut members, mut difference) = (Vec::<Setting>::new(), Vec::new(), None);
    for batch in batches.iter() {
        let own = &batch.identity.setting;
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
            check_count(settings.len())?;
        }
        settings[index].complete(own);
        members.push(index);
    }
    let mut facts = vec![RuleFacts::default(); settings.len()];
    for (batch, &index) in batches.iter().zip(&members) {
        facts[index] = facts[index].join(batch.identity.rules);
    }
    for (batch, index) in batches.iter_mut().zip(members) {
        batch.identity.setting = settings[index].clone();
        batch.identity.rules = facts[index];
    }
    Ok(difference)
}

/// Gathers the batches whose labels say that they are one bot.
fn group(batches: Vec<Batch>) -> Result<Vec<Vec<Batch>>, InputError> {
    let mut groups: Vec<Vec<Batch>> = Vec::new();
    for batch in batches {
        let new = &batch.identity;
        let fits = |known: &Batch| {
            let known = &known.identity;
            let same_id = known.id == new.id || known.id.is_empty() || new.id.is_empty();
            known.name == new.name && known.setting == new.setting && same_id
        };
        match groups.iter_mut().find(|group| fits(&group[0])) {
            Some(group) => {
                if group[0].identity.id.is_empty() {
                    group[0].identity.id.clone_from(&batch.identity.id);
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
    if bots > MAX_PLAYERS {
        return Err(InputError::too_large(format!(
            "the files hold more than the limit of {MAX_PLAYERS} bots"
        )));
    }
    Ok(())
}

/// Splits a group into runs, in each of which no seed is played twice. So shards stay together.
fn split_reruns(group: Vec<Batch>) -> Result<Vec<Vec<Batch>>, InputError> {
    let mut runs: Vec<(HashSet<u64>, Vec<Batch>)> = Vec::new();
    for batch in group {
        let seeds = || batch.entries.iter().map(|(game, _)| game.seed);
        let fitting = runs.iter().position(|(played, _)| !seeds().any(|seed| played.contains(&seed)));
        let index = fitting.unwrap_or(runs.len());
        runs.resize_with(runs.len().max(index + 1), Default::default);
        runs[index].0.extend(seeds());
        runs[index].1.push(batch);
        check_count(runs.len())?;
    }
    Ok(runs.into_iter().map(|(_, run)| run).collect())
}

/// Joins a group into one bot, unless its batches disagree on a game.
///
/// Then the labels are wrong, as they are when a bot's code changed under the same name, and each
/// batch is a bot of its own.
fn join(mut group: Vec<Batch>) -> Result<Vec<Batch>, InputError> {
    if group.len() == 1 {
        return Ok(group);
    }
    let mut entries = group.iter().map(|batch| &batch.entries[..]).collect::<Vec<_>>().concat();
    if deduplicate(&mut entries).is_ok() {
        group[0].identity.timing = Timing::join(group.iter().flat_map(|batch| &batch.identity.timing));
        group.truncate(1);
        group[0].entries = entries;
        return Ok(group);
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
            check_count(distinct.len())?;
        }
    }
    Ok(distinct)
}

/// Extends each name that several bots share with the first property in which they all differ.
fn disambiguate_names(bots: &mut [Batch], warnings: &mut Vec<Warning>) {
    let suffixes: [fn(&Batch) -> String; 5] = [
        |bot| bot.identity.setting.describe(),
        |bot| bot.path.file_name().unwrap_or_default().display().to_string(),
        |bot| bot.path.display().to_string(),
        |bot| bot.identity.id.clone(),
        |bot| format!("{}, line {}", bot.path.display(), bot.first_line),
    ];
    for first in 0..bots.len() {
        let name = bots[first].identity.name.clone();
        let mut namesakes: Vec<_> = bots.iter_mut().filter(|bot| bot.identity.name == name).collect();
        if namesakes.len() == 1 {
            continue;
        }
        let distinct = |suffix: &fn(&Batch) -> String| {
            namesakes
                .iter()
                .map(|bot| suffix(bot))
                .filter(|suffix| !suffix.is_empty())
                .collect::<HashSet<_>>()
                .len()
                == namesakes.len()
        };
        let suffix = suffixes.into_iter().find(distinct).unwrap_or(suffixes[4]);
        for bot in &mut namesakes {
            bot.identity.name = format!("{name} ({})", printable(&suffix(bot)));
        }
        warnings.push(Warning::SharedName { name, count: namesakes.len() });
    }
}

/// Feeds the games to a tally in the order in which a run would have.
fn tally(bots: &[Batch], options: &Options) -> Result<Tally, Error> {
    let mut tally = Tally::of_bots(bots.iter().map(|bot| bot.identity.clone()).collect(), options.metric);
    if options.sequential {
        tally = tally.sequential();
    }
    let turn = |bot: usize, index: usize| {
        bots[bot].entries.get(index).map(|(game, _)| Reverse((game.seed, bot, index)))
    };
    let mut turns: BinaryHeap<_> = (0..bots.len()).filter_map(|bot| turn(bot, 0)).collect();
    while let Some(Reverse((_, bot, index))) = turns.pop() {
        options.check_cancel()?;
        tally.add_game(bot, bots[bot].entries[index].0);
        turns.extend(turn(bot, index + 1));
    }
    Ok(tally)
}
