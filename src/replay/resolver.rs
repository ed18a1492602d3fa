//! Finding the bot, the rules and the pieces that a row was played with.
//!
//! Each can come from the options, the manifest or the row itself. The row's fingerprints show which of
//! these is the right one.

use std::path::{Path, PathBuf};

use super::rows::SavedRow;
use super::selector::BotSelector;
use super::{OpenError, Remedy, ReplayOptions, Setting, Warning};
use crate::bot::{Player, Registry, spec};
use crate::engine::{Board, Position, Rules, Scenario, Sequence};
use crate::eval::Feature;
use crate::input::printable::quoted;
use crate::input::{InputError, InputWarning};
use crate::output::is_stream;
use crate::results::manifest::{BotSettings, Settings};
use crate::tbp::{ExternalBot, PieceSource};

pub(super) struct Resolver<'a> {
    pub(super) file: &'a Path,
    pub(super) options: &'a ReplayOptions,
    pub(super) registry: &'a Registry,
    /// From the manifest, if there is one.
    pub(super) settings: Option<&'a Settings>,
    pub(super) warnings: &'a mut Vec<Warning>,
}

impl Resolver<'_> {
    /// `selector` is the bot that the caller gave for this row.
    pub(super) fn player(
        &mut self,
        row: &SavedRow,
        selector: Option<&BotSelector<'_>>,
        rules: &Rules,
    ) -> Result<Player, OpenError> {
        if let Some(selector) = selector.filter(|selector| selector.is_command) {
            let spec = if selector.text == row.labels.bot { spec_in_name(row) } else { selector.text };
            let pieces =
                if row.labels.sequence_id.is_empty() { PieceSource::Seeded } else { PieceSource::Fixed };
            let options = self.options.external.clone().piece_source(pieces);
            let player = ExternalBot::parse(spec)?.start(rules, &options, &self.options.cancel)?;
            if !row.was_played_by(&player) {
                self.warnings.push(Warning::DifferentSetting(Setting::ExternalBot));
            }
            return Ok(player);
        }
        let given = selector.and_then(|selector| selector.player.as_ref().ok());
        if let Some(player) = given.filter(|player| row.was_played_by(player)) {
            return Ok(player.clone());
        }
        match (self.saved_player(row), given) {
            (Ok(player), _) => Ok(player),
            (Err(_), Some(player)) => {
                self.warnings.push(Warning::DifferentSetting(Setting::Bot));
                Ok(player.clone())
            }
            (Err(error), None) => {
                let cause = format!("cannot play {} again: {error}", quoted(saved_spec(row, self.settings)));
                let remedy =
                    if is_external(row, self.settings) { Remedy::GiveExternalBot } else { Remedy::GiveBot };
                Err(OpenError::new(InputError::new(cause), remedy))
            }
        }
    }

    /// The row's bot, from its spec or else from the weights in the manifest.
    fn saved_player(&self, row: &SavedRow) -> Result<Player, InputError> {
        let find = |spec: &str| {
            // A file may come from anyone, so it is not allowed to start a program.
            if spec::runs_code(spec) {
                return Err(InputError::new("a command found in a file is never run"));
            }
            reject_streams(spec)?;
            let player = self.registry.find(spec)?;
            if !row.was_played_by(&player) {
                return Err(InputError::new(
                    "it has changed, or the name is only a label (the bot_id differs)",
                ));
            }
            Ok(player)
        };
        find(saved_spec(row, self.settings)).or_else(|error| {
            let restored = saved_bot(row, self.settings).and_then(spec_with_weights);
            restored.and_then(|spec| find(&spec).ok()).ok_or(error)
        })
    }

    pub(super) fn rules(&mut self, row: &SavedRow) -> Result<Rules, OpenError> {
        let (labels, options) = (&row.labels, self.options);
        let not_found = |reason: &dyn std::fmt::Display| {
            let cause = format!("cannot find the rules {}: {reason}", quoted(&labels.rules));
            OpenError::new(InputError::new(cause), Remedy::GiveRules)
        };
        let rules = if let Some(spec) = &options.rules {
            self.read(|warnings| Rules::find_with_warnings(spec, warnings))?
        } else if let Some(rules) = self.rules_in_manifest(row) {
            rules
        } else if labels.rules.is_empty() {
            Rules::default()
        } else {
            let found = reject_streams(&labels.rules)
                .and_then(|()| self.read(|warnings| Rules::find_with_warnings(&labels.rules, warnings)));
            found.map_err(|error| not_found(&error))?
        };
        let width = options.width.or(labels.width.map(|width| width as usize)).unwrap_or(rules.width());
        let height = options.height.or(labels.height.map(|height| height as usize)).unwrap_or(rules.height());
        let rules = rules.with_size(width, height)?;
        if !row.was_played_under(&rules) {
            if !options.overrides_rules() {
                return Err(not_found(&"they have changed (the rules_id differs)"));
            }
            self.warnings.push(Warning::DifferentSetting(Setting::Rules));
        }
        Ok(rules)
    }

    fn rules_in_manifest(&self, row: &SavedRow) -> Option<Rules> {
        let settings = self.settings?;
        if !row.labels.rules.is_empty() && row.labels.rules != settings.rules {
            return None;
        }
        settings.rules().ok().filter(|rules| row.was_played_under(rules))
    }

    pub(super) fn scenario(&mut self, row: &SavedRow, rules: &Rules) -> Result<Scenario, OpenError> {
        let garbage_rate = row.labels.garbage_rate;
        if row.labels.side.is_some() && !garbage_rate.is_zero() {
            return Err(InputError::new("a versus game cannot have a garbage rate").into());
        }
        Ok(Scenario { board: self.board(row, rules)?, sequence: self.sequence(row, rules)?, garbage_rate })
    }

    fn board(&mut self, row: &SavedRow, rules: &Rules) -> Result<Option<Board>, OpenError> {
        let (id, options) = (&row.labels.board_id, self.options);
        if let Some((spec, page)) = &options.board {
            let board = *self.read(|warnings| Position::find(rules, spec, *page, warnings))?.board();
            if board.id() != *id {
                self.warnings.push(Warning::DifferentSetting(Setting::Board));
            }
            return Ok(Some(board));
        }
        if id.is_empty() {
            return Ok(None);
        }
        if let Some(saved) = self.settings.and_then(|settings| settings.board.as_ref())
            && let Ok(position) = Position::parse(rules, &saved.rows.join("\n"))
            && position.board().id() == *id
        {
            return Ok(Some(*position.board()));
        }
        let cause = "the game's starting board is not in the manifest, or the manifest is missing";
        Err(OpenError::new(InputError::new(cause), Remedy::GiveBoard))
    }

    fn sequence(&mut self, row: &SavedRow, rules: &Rules) -> Result<Option<Sequence>, OpenError> {
        let id = &row.labels.sequence_id;
        if let Some(path) = &self.options.sequence {
            let sequence = self.read(|warnings| Sequence::load(rules, path, warnings))?;
            if sequence.id() != *id {
                self.warnings.push(Warning::DifferentSetting(Setting::Sequence));
            }
            return Ok(Some(sequence));
        }
        if id.is_empty() {
            return Ok(None);
        }
        let saved_path = self.settings.and_then(|settings| settings.sequence.as_deref());
        for path in saved_path.into_iter().flat_map(|path| locate(path, self.file)) {
            if let Ok(sequence) = self.read(|warnings| Sequence::load(rules, &path, warnings))
                && sequence.id() == *id
            {
                return Ok(Some(sequence));
            }
        }
        let cause = "the game's sequence file has moved or changed, or the manifest is missing";
        Err(OpenError::new(InputError::new(cause), Remedy::GiveSequence))
    }

    /// Calls a function that reads a file, and keeps its warnings.
    fn read<T>(&mut self, read: impl FnOnce(&mut Vec<InputWarning>) -> T) -> T {
        let mut warnings = Vec::new();
        let result = read(&mut warnings);
        Warning::add_all(self.warnings, warnings);
        result
    }
}

/// Looks for a file that the manifest names: at its original path, and then beside the CSV.
pub(super) fn locate(path: &str, csv: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let beside_csv = csv.with_file_name(Path::new(path).file_name().unwrap_or_default());
    [path.into(), beside_csv].into_iter().filter(|path| path.is_file())
}

pub(super) fn is_external(row: &SavedRow, settings: Option<&Settings>) -> bool {
    ExternalBot::is_spec(saved_spec(row, settings))
}

/// The spec of a row's bot in the manifest. Without one, the bot's name is taken as its spec.
pub(super) fn saved_spec<'a>(row: &'a SavedRow, settings: Option<&'a Settings>) -> &'a str {
    saved_bot(row, settings).map_or(spec_in_name(row), |bot| &bot.spec)
}

fn saved_bot<'a>(row: &SavedRow, settings: Option<&'a Settings>) -> Option<&'a BotSettings> {
    let (name, id) = (&row.labels.bot, &row.labels.bot_id);
    settings?.bots.iter().find(|bot| if id.is_empty() { bot.bot == *name } else { bot.bot_id == *id })
}

/// The bot's name, without the `#2` that a tournament adds when the same spec is entered twice.
fn spec_in_name(row: &SavedRow) -> &str {
    match row.labels.bot.rsplit_once('#') {
        Some((spec, number)) if row.labels.side.is_some() && number.parse::<u8>().is_ok() => spec,
        _ => &row.labels.bot,
    }
}

/// Rejects a spec that names a device or a pipe, because reading it might never end.
fn reject_streams(spec: &str) -> Result<(), InputError> {
    let without_parameters = spec.rsplit_once(':').map_or(spec, |(path, _)| path);
    if [spec, without_parameters].map(Path::new).iter().any(|path| is_stream(path) && !path.is_dir()) {
        return Err(InputError::new("it is not a regular file"));
    }
    Ok(())
}

/// A spec with the weights that the manifest holds, for when the weights file has changed or is missing.
fn spec_with_weights(bot: &BotSettings) -> Option<String> {
    let integers = bot.integer_weights();
    if integers.is_empty() {
        return None;
    }
    let mut parameters = Vec::new();
    for feature in Feature::ALL {
        let integer: f64 = integers.get(feature.name()).map_or(Some(0.0), |text| text.parse().ok())?;
        parameters.push(format!("{feature}={}", integer * feature.steps_per_unit()));
    }
    let custom = integers.iter().filter(|(name, _)| name.parse::<Feature>().is_err());
    parameters.extend(custom.map(|(name, weight)| format!("{name}={weight}")));
    let others = bot.parameters.iter().filter(|(key, _)| *key != "weights");
    parameters.extend(others.map(|(key, value)| format!("{key}={value}")));
    Some(format!("dellacherie:{}", parameters.join(",")))
}
