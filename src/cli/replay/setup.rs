//! A saved game, and all that it takes to play it again.

use std::path::{Path, PathBuf};

use super::pick::{Word, pick};
use super::rows::SavedRow;
use super::sources::Sources;
use crate::bot::{Player, Registry};
use crate::cli::options::{ExternalArgs, parse_size};
use crate::cli::terminal;
use crate::engine::{Game, Position, Rules, Sequence};
use crate::input::InputError;
use crate::results::End;
use crate::results::manifest::Manifest;
use crate::results::record::{Record, RecordedGame};
use crate::versus::Duel;

/// What the user says about a game, where the files do not say enough.
#[derive(clap::Args)]
pub(crate) struct Given {
    /// Only this bot's games: its name in the file, or a spec to play it with. Two pick a versus game, seat 0 first
    #[arg(long = "bot", value_name = "NAME|SPEC", allow_hyphen_values = true)]
    pub bots: Vec<String>,
    /// Take a row's moves from this record, instead of from its bot
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The run's sequence file, if it has moved
    #[arg(long, value_name = "FILE")]
    pub sequence: Option<PathBuf>,
    /// The run's rules, if neither the manifest nor the row leads to them
    #[arg(long, value_name = "NAME|FILE")]
    pub rules: Option<String>,
    /// Columns, if the row does not say
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub width: Option<usize>,
    /// Visible rows, if the row does not say
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub height: Option<usize>,
}

/// [`Playback`](super::Playback) plays it.
pub(crate) struct Setup {
    /// By seat: two for a versus game, and otherwise one.
    pub rows: Vec<SavedRow>,
    pub rules: Rules,
    sequence: Option<Sequence>,
    pub(super) movers: Movers,
}

/// Where the moves come from.
pub(super) enum Movers {
    Bots(Vec<Player>),
    /// The game that opens on this line.
    Record {
        path: PathBuf,
        line: u64,
    },
}

impl Setup {
    /// One for each game of `seed` that `given` picks, from the CSV of a run or of `versus`, or a move record.
    pub fn find(
        file: &Path,
        seed: u64,
        given: &Given,
        outside: &ExternalArgs,
        registry: &Registry,
    ) -> Result<Vec<Self>, InputError> {
        if Record::is_at(file) {
            return Self::in_record(file, seed, given, registry);
        }
        let games = SavedRow::games(file, seed)?;
        let manifest = Manifest::beside(file).unwrap_or_else(|error| {
            terminal::warn(&error.to_string());
            None
        });
        let (settings, noted) = manifest.map(|found| (found.settings, found.record)).unzip();
        let sources = Sources { file, given, outside, registry, settings };
        let (games, words) = pick(games, &given.bots, registry, sources.settings.as_ref())?;
        let asked_for = given
            .record
            .as_deref()
            .map(|path| Record::find(path, seed).map(|record| (path, record)))
            .transpose()?;
        let mut nearby = None;
        let mut setup = |rows: Vec<SavedRow>| {
            if let Some((path, record)) = &asked_for {
                let absent = || InputError::new(format!("{} has no moves of this game", path.display()));
                return Self::recorded(rows, path, record).ok_or_else(absent);
            }
            // An outside bot need not play the same way twice, so its record comes before it.
            let is_outside = rows.iter().any(|row| sources.is_outside(row));
            let played = (!is_outside).then(|| Self::played(rows.clone(), &words, &sources));
            if let Some(Ok(setup)) = played {
                return Ok(setup);
            }
            let record = nearby.get_or_insert_with(|| {
                let mut places = sources.places_of(noted.as_ref()?.as_deref()?);
                places.find_map(|path| Record::find(&path, seed).ok().map(|record| (path, record)))
            });
            let recorded =
                record.as_ref().and_then(|(path, record)| Self::recorded(rows.clone(), path, record));
            recorded.map(Ok).or(played).unwrap_or_else(|| Self::played(rows, &words, &sources))
        };
        let placed = |rows: Vec<SavedRow>| {
            let line = rows[0].line;
            setup(rows).map_err(|error| {
                if error.file().is_some() { error } else { error.at_line(line).in_file(file) }
            })
        };
        games.into_iter().map(placed).collect()
    }

    fn in_record(
        file: &Path,
        seed: u64,
        given: &Given,
        registry: &Registry,
    ) -> Result<Vec<Self>, InputError> {
        if given.rules.is_some()
            || given.width.or(given.height).is_some()
            || given.sequence.is_some()
            || given.record.is_some()
        {
            let cause = "a move record has its own rules, pieces and moves, so only --bot picks among them";
            return Err(InputError::new(cause).in_file(file));
        }
        let record = Record::find(file, seed)?;
        let games = record.games.iter().map(|game| SavedRow::of_record(&record, game)).collect();
        let (games, _) = pick(games, &given.bots, registry, None)?;
        let setup = |rows: Vec<SavedRow>| Self::with_moves(rows[0].line, rows, file, &record);
        Ok(games.into_iter().map(setup).collect())
    }

    fn played(rows: Vec<SavedRow>, words: &[Word<'_>], sources: &Sources<'_>) -> Result<Self, InputError> {
        let rules = sources.rules(&rows[0])?;
        let sequence = sources.sequence(&rows[0], &rules)?;
        let player = |(seat, row)| sources.player(row, Word::for_row(words, seat, row), &rules);
        let movers = Movers::Bots(rows.iter().enumerate().map(player).collect::<Result<_, _>>()?);
        Ok(Self { rows, rules, sequence, movers })
    }

    /// Rows of a CSV, with their moves from a record that has their game.
    fn recorded(rows: Vec<SavedRow>, path: &Path, record: &Record) -> Option<Self> {
        let agrees = |own: &str, other: &str| own.is_empty() || own == other;
        let is_theirs = |game: &&RecordedGame| {
            let mut bots = rows.iter().map(|row| &row.labels).zip(&game.bots);
            game.bots.len() == rows.len()
                && bots.all(|(row, bot)| row.bot == bot.name && agrees(&row.bot_id, &bot.id))
        };
        let line = record.games.iter().find(is_theirs)?.line;
        agrees(&rows[0].labels.rules_id, &record.rules.id())
            .then(|| Self::with_moves(line, rows, path, record))
    }

    fn with_moves(line: u64, rows: Vec<SavedRow>, path: &Path, record: &Record) -> Self {
        let movers = Movers::Record { path: path.to_owned(), line };
        Self { rows, rules: record.rules.clone(), sequence: record.sequence.clone(), movers }
    }

    /// In a versus game, whether garbage is sent.
    pub fn garbage(&self) -> Option<bool> {
        self.rows[0].labels.side.as_ref().map(|side| side.garbage)
    }

    /// The boards before the first move.
    pub fn opening(&self) -> Duel<'_> {
        let (rules, seed, cap) = (&self.rules, self.rows[0].outcome.seed, self.cap());
        match (self.garbage(), &self.sequence) {
            (Some(garbage), _) => Duel::new(rules, seed, garbage, cap),
            (None, None) => Duel::alone(Game::new(rules, seed), seed, cap),
            (None, Some(pieces)) => {
                Duel::alone(Game::from_sequence(Position::new(rules), pieces.clone()), seed, cap)
            }
        }
    }

    /// The bot in a seat, unless the moves come from a record.
    pub fn player(&self, seat: usize) -> Option<&Player> {
        if let Movers::Bots(players) = &self.movers { players.get(seat) } else { None }
    }

    /// The record that the moves come from, if they do.
    pub fn record(&self) -> Option<&Path> {
        match &self.movers {
            Movers::Record { path, .. } => Some(path),
            Movers::Bots(_) => None,
        }
    }

    /// The game ends soon after its rows say, even if a bot now lives on.
    fn cap(&self) -> Option<u64> {
        let longest = self
            .rows
            .iter()
            .max_by_key(|row| (row.outcome.totals.pieces, row.outcome.end == End::PieceLimit))?;
        let pieces = longest.outcome.totals.pieces;
        Some(match (longest.outcome.end, longest.labels.max_pieces) {
            (End::PieceLimit, None) => pieces,
            (_, cap) => cap.flatten().unwrap_or(u64::MAX).min(pieces.saturating_add(1)),
        })
    }
}
