//! Finding the bot, the rules and the pieces that a row was played with.
//!
//! Each may come from the command line, the manifest or the row's own words. The row's fingerprints
//! say which of those is the right one.

use std::path::{Path, PathBuf};

use super::pick::Word;
use super::rows::SavedRow;
use super::setup::Given;
use crate::bot::spec::outside_command;
use crate::bot::{Player, Registry};
use crate::cli::options::{ExternalArgs, load_sequence};
use crate::cli::terminal;
use crate::engine::{Rules, Sequence};
use crate::eval::Feature;
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::output::is_stream;
use crate::results::manifest::{BotSettings, Settings};
use crate::tbp::PieceSource;

pub(super) struct Sources<'a> {
    pub file: &'a Path,
    pub given: &'a Given,
    pub outside: &'a ExternalArgs,
    pub registry: &'a Registry,
    pub settings: Option<Settings>,
}

impl Sources<'_> {
    pub fn is_outside(&self, row: &SavedRow) -> bool {
        outside_command(spec_of(row, self.settings.as_ref())).is_some()
    }

    /// Where a file that the manifest names may be: where it was, or beside the CSV.
    pub fn places_of(&self, path: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let beside = self.file.with_file_name(Path::new(path).file_name().unwrap_or_default());
        [path.into(), beside].into_iter().filter(|path| path.is_file())
    }

    /// `word` is the `--bot` that was given for this row.
    pub fn player(
        &self,
        row: &SavedRow,
        word: Option<&Word<'_>>,
        rules: &Rules,
    ) -> Result<Player, InputError> {
        let fits = |player: &Player| row.labels.bot_id.is_empty() || player.id() == row.labels.bot_id;
        if let Some(word) = word.filter(|word| outside_command(word.text).is_some()) {
            let command = if word.text == row.labels.bot { spec_in_name(row) } else { word.text };
            let dealing =
                if row.labels.sequence_id.is_empty() { PieceSource::Seeded } else { PieceSource::Fixed };
            let player = self.outside.players_dealt(self.registry, &[command], rules, dealing)?.remove(0);
            if !fits(&player) {
                warn_of_other("--bot, --move-time or --timeout", "bot_id");
            }
            return Ok(player);
        }
        let typed = word.and_then(|word| word.player.as_ref());
        if let Some(typed) = typed.cloned().filter(fits) {
            return Ok(typed);
        }
        let (saved, spec) = (saved_bot(row, self.settings.as_ref()), spec_of(row, self.settings.as_ref()));
        let found = self.find_saved(spec).and_then(|player| {
            let cause = "it has changed, or the name is only a label (the bot_id differs)";
            Some(player).filter(fits).ok_or_else(|| InputError::new(cause))
        });
        let restored = || self.find_saved(&spec_with_weights(saved?)?).ok().filter(fits);
        match (found.or_else(|error| restored().ok_or(error)), typed) {
            (Ok(player), _) => Ok(player),
            (Err(_), Some(typed)) => {
                warn_of_other("--bot", "bot_id");
                Ok(typed.clone())
            }
            (Err(error), None) => Err(InputError::new(format!(
                "cannot play {} again: {error}; give it with --bot, or the run's moves with --record{}",
                quoted(spec),
                if self.is_outside(row) { ". A run saves them only if it is given --record too" } else { "" }
            ))),
        }
    }

    /// The bot that a file names. A file may come from anyone, so it gets to start no program.
    fn find_saved(&self, spec: &str) -> Result<Player, InputError> {
        if outside_command(spec).is_some() {
            return Err(InputError::new("a command found in a file is never run"));
        }
        only_plain_files(spec)?;
        self.registry.find(spec)
    }

    pub fn rules(&self, row: &SavedRow) -> Result<Rules, InputError> {
        let (labels, given) = (&row.labels, self.given);
        let sized = |rules: Rules| {
            let width = given.width.or(labels.width.map(|width| width as usize)).unwrap_or(rules.width());
            let height =
                given.height.or(labels.height.map(|height| height as usize)).unwrap_or(rules.height());
            rules.with_size(width, height)
        };
        let fits = |rules: &Rules| labels.rules_id.is_empty() || rules.id() == labels.rules_id;
        let is_the_rows = |settings: &&Settings| labels.rules.is_empty() || settings.rules == labels.rules;
        let saved = self.settings.as_ref().filter(is_the_rows).and_then(|settings| settings.rules().ok());
        let unknown = |why: &dyn std::fmt::Display| {
            InputError::new(format!(
                "cannot find the rules {}: {why}; give them with --rules",
                quoted(&labels.rules)
            ))
        };
        let rules = sized(match (&given.rules, saved.filter(fits)) {
            (Some(spec), _) => Rules::find(spec)?,
            (None, Some(saved)) => saved,
            (None, None) if labels.rules.is_empty() => Rules::default(),
            (None, None) => only_plain_files(&labels.rules)
                .and_then(|()| Rules::find(&labels.rules))
                .map_err(|error| unknown(&error))?,
        })?;
        if !fits(&rules) {
            if given.rules.is_none() && given.width.or(given.height).is_none() {
                return Err(unknown(&"they have changed (the rules_id differs)"));
            }
            warn_of_other("--rules, --width or --height", "rules_id");
        }
        Ok(rules)
    }

    pub fn sequence(&self, row: &SavedRow, rules: &Rules) -> Result<Option<Sequence>, InputError> {
        let id = &row.labels.sequence_id;
        if let Some(path) = &self.given.sequence {
            let sequence = load_sequence(rules, path)?;
            if sequence.id() != *id {
                warn_of_other("--sequence", "sequence_id");
            }
            return Ok(Some(sequence));
        }
        if id.is_empty() {
            return Ok(None);
        }
        let saved = self.settings.iter().filter_map(|settings| settings.sequence.as_deref());
        let mut sequences =
            saved.flat_map(|path| self.places_of(path)).filter_map(|path| load_sequence(rules, &path).ok());
        let cause =
            "its sequence file has moved or changed, or the manifest is missing; give it with --sequence";
        sequences.find(|sequence| sequence.id() == *id).map(Some).ok_or_else(|| InputError::new(cause))
    }
}

fn saved_bot<'a>(row: &SavedRow, settings: Option<&'a Settings>) -> Option<&'a BotSettings> {
    let (name, id) = (&row.labels.bot, &row.labels.bot_id);
    settings?.bots.iter().find(|bot| if id.is_empty() { bot.bot == *name } else { bot.bot_id == *id })
}

/// The spec that the manifest has for a row's bot, or else the one that its name is.
pub(super) fn spec_of<'a>(row: &'a SavedRow, settings: Option<&'a Settings>) -> &'a str {
    saved_bot(row, settings).map_or(spec_in_name(row), |bot| &bot.spec)
}

/// Without the number that `versus` gives a spec that plays twice.
fn spec_in_name(row: &SavedRow) -> &str {
    let is_copy = |(_, number): &(&str, &str)| row.labels.side.is_some() && number.parse::<u8>().is_ok();
    row.labels.bot.rsplit_once('#').filter(is_copy).map_or(&row.labels.bot, |(spec, _)| spec)
}

fn warn_of_other(option: &str, column: &str) {
    terminal::warn(&format!("{option} is not what the row was played with (the {column} differs)"));
}

/// Refuses a spec whose file is a device or a pipe, which could be read for ever.
fn only_plain_files(spec: &str) -> Result<(), InputError> {
    let paths =
        [Some(spec), spec.rsplit_once(':').map(|(path, _)| path)].into_iter().flatten().map(Path::new);
    let is_endless = paths.into_iter().any(|path| is_stream(path) && !path.is_dir());
    if is_endless { Err(InputError::new("it is not a plain file")) } else { Ok(()) }
}

/// A spec for the weights in a manifest, for when their file has changed or is gone.
fn spec_with_weights(bot: &BotSettings) -> Option<String> {
    let integers = Some(bot.integer_weights()).filter(|weights| !weights.is_empty())?;
    let weight = |feature: &Feature| {
        let integer: f64 = integers.get(feature.name()).map_or(Some(0.0), |text| text.parse().ok())?;
        Some(format!("{feature}={}", integer * feature.steps_per_unit()))
    };
    let others = bot.parameters.iter().filter(|(key, _)| *key != "weights");
    let pairs =
        Feature::ALL.iter().map(weight).chain(others.map(|(key, value)| Some(format!("{key}={value}"))));
    Some(format!("dellacherie:{}", pairs.collect::<Option<Vec<_>>>()?.join(",")))
}
