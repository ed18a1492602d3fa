//! Finding the bot, the rules and the pieces that a row was played with.
//!
//! Each may come from the command line, the manifest or the row's own words. The row's fingerprints
//! say which of those is the right one.

use std::path::{Path, PathBuf};

use super::rows::SavedRow;
use crate::bot::{Player, Registry};
use crate::cli::options::{load_sequence, parse_size};
use crate::cli::terminal;
use crate::engine::{Rules, Sequence};
use crate::eval::Feature;
use crate::input::printable::quoted;
use crate::input::{InputError, name};
use crate::results::End;
use crate::results::file::is_stream;
use crate::results::manifest::{BotSettings, Manifest, Settings};
use crate::run::Run;

/// What the user says about a row, where the files do not say enough.
#[derive(clap::Args)]
pub(in crate::cli) struct Given {
    /// Only this bot's row: its name in the file, or a spec to play it with
    #[arg(long, value_name = "NAME|SPEC", allow_hyphen_values = true)]
    bot: Option<String>,
    /// The run's sequence file, if it has moved
    #[arg(long, value_name = "FILE")]
    sequence: Option<PathBuf>,
    /// The run's rules, if neither the manifest nor the row leads to them
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// Columns, if the row does not say
    #[arg(long, value_name = "N", value_parser = parse_size)]
    width: Option<usize>,
    /// Visible rows, if the row does not say
    #[arg(long, value_name = "N", value_parser = parse_size)]
    height: Option<usize>,
}

/// A row, and all that it takes to play it again.
pub(in crate::cli) struct Setup {
    pub(in crate::cli) row: SavedRow,
    pub(in crate::cli) rules: Rules,
    player: Player,
    sequence: Option<Sequence>,
}

impl Setup {
    /// One for each row of `seed` that `given` picks.
    pub(in crate::cli) fn find(
        file: &Path,
        seed: u64,
        given: &Given,
        registry: &Registry,
    ) -> Result<Vec<Self>, InputError> {
        let mut rows = SavedRow::find(file, seed)?;
        let manifest = Manifest::beside(file).unwrap_or_else(|error| {
            terminal::note(&format!("warning: {error}"));
            None
        });
        let mut typed = None;
        if let Some(word) = &given.bot {
            let found = registry.find(word);
            rows = pick(rows, word, &found)?;
            typed = found.ok();
        }
        let sources =
            Sources { file, given, typed, registry, settings: manifest.map(|found| found.settings) };
        let setup = |row: SavedRow| {
            let line = row.line;
            sources.setup(row).map_err(|error| match error.file() {
                Some(_) => error,
                None => error.at_line(line).in_file(file),
            })
        };
        rows.into_iter().map(setup).collect()
    }

    /// A run whose first game is the row's. It ends soon after the row says, even if the bot now lives on.
    pub(in crate::cli) fn run(&self) -> Run<'_> {
        let SavedRow { labels, outcome, .. } = &self.row;
        let pieces = outcome.totals.pieces;
        let cap = match (outcome.end, labels.max_pieces) {
            (End::Timeout, _) | (End::PieceLimit, None) => pieces,
            (_, cap) => cap.flatten().unwrap_or(u64::MAX).min(pieces.saturating_add(1)),
        };
        let run = Run::new(&self.rules).player(self.player.clone()).seed(outcome.seed).max_pieces(Some(cap));
        self.sequence.iter().cloned().fold(run.games(1), Run::sequence)
    }
}

/// The rows that `word` names, or else those of the bot that it is a spec of, or else the only row.
fn pick(
    mut rows: Vec<SavedRow>,
    word: &str,
    as_spec: &Result<Player, InputError>,
) -> Result<Vec<SavedRow>, InputError> {
    let named = |row: &SavedRow| row.labels.bot == word.trim();
    let same = |row: &SavedRow| as_spec.as_ref().is_ok_and(|player| player.id() == row.labels.bot_id);
    if rows.iter().any(named) {
        rows.retain(named);
    } else if rows.iter().any(same) {
        rows.retain(same);
    } else if rows.len() > 1 || as_spec.is_err() {
        let names: Vec<_> = rows.iter().take(10).map(|row| quoted(&row.labels.bot)).collect();
        let why = as_spec.as_ref().err().map_or(String::new(), |error| format!(". As a spec: {error}"));
        let cause =
            format!("{} did not play this seed; its bots are {}{why}", quoted(word), names.join(", "));
        return Err(InputError::new(cause));
    }
    Ok(rows)
}

struct Sources<'a> {
    file: &'a Path,
    given: &'a Given,
    /// `--bot`, if it is a spec.
    typed: Option<Player>,
    registry: &'a Registry,
    settings: Option<Settings>,
}

impl Sources<'_> {
    fn setup(&self, row: SavedRow) -> Result<Setup, InputError> {
        Ok(Setup {
            rules: self.rules(&row)?,
            player: self.player(&row)?,
            sequence: self.sequence(&row)?,
            row,
        })
    }

    fn player(&self, row: &SavedRow) -> Result<Player, InputError> {
        let (name, id) = (&row.labels.bot, &row.labels.bot_id);
        let fits = |player: &Player| id.is_empty() || player.id() == *id;
        if let Some(typed) = self.typed.clone().filter(fits) {
            return Ok(typed);
        }
        let mut bots = self.settings.iter().flat_map(|settings| &settings.bots);
        let saved = bots.find(|bot| if id.is_empty() { bot.bot == *name } else { bot.bot_id == *id });
        let spec = saved.map_or(name, |bot| &bot.spec);
        let found = self.find_saved(spec).and_then(|player| {
            let cause = "it has changed, or the name is only a label (the bot_id differs)";
            Some(player).filter(fits).ok_or_else(|| InputError::new(cause))
        });
        let restored = || self.find_saved(&spec_with_weights(saved?)?).ok().filter(fits);
        match (found.or_else(|error| restored().ok_or(error)), &self.typed) {
            (Ok(player), _) => Ok(player),
            (Err(_), Some(typed)) => {
                warn_of_other("--bot", "bot_id");
                Ok(typed.clone())
            }
            (Err(error), None) => Err(InputError::new(format!(
                "cannot play {} again: {error}; give it with --bot",
                quoted(spec)
            ))),
        }
    }

    /// The bot that a file names. A file may come from anyone, so it gets to start no program.
    fn find_saved(&self, spec: &str) -> Result<Player, InputError> {
        let kind = spec.split_once(':').map_or(spec, |(kind, _)| kind);
        if name::same(kind.trim(), "tbp") {
            return Err(InputError::new("a command found in a file is never run"));
        }
        only_plain_files(spec)?;
        self.registry.find(spec)
    }

    fn rules(&self, row: &SavedRow) -> Result<Rules, InputError> {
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

    fn sequence(&self, row: &SavedRow) -> Result<Option<Sequence>, InputError> {
        let id = &row.labels.sequence_id;
        if let Some(path) = &self.given.sequence {
            let sequence = load_sequence(path)?;
            if sequence.id() != *id {
                warn_of_other("--sequence", "sequence_id");
            }
            return Ok(Some(sequence));
        }
        if id.is_empty() {
            return Ok(None);
        }
        let saved = self.settings.iter().filter_map(|settings| settings.sequence.as_deref()).map(Path::new);
        let places = saved.flat_map(|path| {
            [path.to_owned(), self.file.with_file_name(path.file_name().unwrap_or_default())]
        });
        let mut sequences = places.filter(|path| path.is_file()).filter_map(|path| load_sequence(&path).ok());
        let cause =
            "its sequence file has moved or changed, or the manifest is missing; give it with --sequence";
        sequences.find(|sequence| sequence.id() == *id).map(Some).ok_or_else(|| InputError::new(cause))
    }
}

fn warn_of_other(option: &str, column: &str) {
    terminal::note(&format!("warning: {option} is not what the row was played with (the {column} differs)"));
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
