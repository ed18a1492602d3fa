//! Playing a saved game again: to verify it, to step through its moves, or to export it.
//!
//! A [`Replay`] is one game from the CSV of a run or a tournament, or from a move record.
//!
//! ```
//! use tetris_sim::Registry;
//! use tetris_sim::replay::Replay;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("games.csv");
//! # std::fs::write(&path, include_str!("../../tests/data/formats/results-1.csv"))?;
//! let replay = Replay::options().bot("dt20").open(&path, 3, &Registry::builtin())?;
//! let summary = replay.verify()?;
//!
//! let mut playback = replay.playback()?;
//! let mut lines = 0;
//! while let Some(step) = playback.step()? {
//!     lines += u64::from(step.clear.lines);
//! }
//! assert_eq!(lines, summary.outcomes[0].totals.lines);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod describe;
mod fumen;
mod open;
mod options;
mod playback;
mod problem;
mod resolver;
mod rows;
mod selector;
mod summary;

use std::path::{Path, PathBuf};

pub(crate) use self::describe::{describe_clear, describe_ending};
pub use self::fumen::Fumen;
pub(crate) use self::fumen::MAX_FUMEN_MOVES;
pub use self::options::ReplayOptions;
pub use self::playback::{Playback, Step};
pub(crate) use self::problem::{OpenError, Remedy};
pub use self::problem::{Setting, Warning};
use self::rows::SavedRow;
pub use self::summary::{Difference, Summary};
use crate::bot::{Player, Registry};
use crate::cancel::Cancel;
use crate::engine::{Rules, Scenario};
use crate::error::Error;
use crate::results::End;
use crate::versus::Duel;

/// One saved game, with everything that is needed to play it again.
///
/// The [module's documentation](self) has an example.
#[derive(Clone, Debug)]
pub struct Replay {
    file: PathBuf,
    /// By seat: two for a versus game, and otherwise one.
    rows: Vec<SavedRow>,
    rules: Rules,
    scenario: Scenario,
    moves: MoveSource,
    warnings: Vec<Warning>,
    cancel: Cancel,
}

#[derive(Clone, Debug)]
enum MoveSource {
    /// The bots choose their moves again.
    Bots(Vec<Player>),
    /// The moves are read from the game that starts on this line of a move record.
    Record { path: PathBuf, line: u64 },
}

impl Replay {
    /// Opens the game that was played on `seed`, from a CSV or a move record.
    ///
    /// It is an error if the seed has several games. Use [`options`](Self::options) to choose one of them,
    /// or to open them all.
    pub fn open(path: impl AsRef<Path>, seed: u64, registry: &Registry) -> Result<Self, Error> {
        Self::options().open(path, seed, registry)
    }

    /// Options for choosing a game, and for supplying a bot, rules or files that cannot be found.
    pub fn options() -> ReplayOptions {
        ReplayOptions::default()
    }

    /// Plays the whole game and compares it with the file.
    ///
    /// If they differ, the error's kind is [`Mismatch`](crate::ErrorKind::Mismatch). To get the
    /// differences as values instead, use [`Playback::finish`].
    pub fn verify(&self) -> Result<Summary, Error> {
        let summary = self.playback()?.finish()?;
        summary.check()?;
        Ok(summary)
    }

    /// Starts the game, to be played one move at a time.
    pub fn playback(&self) -> Result<Playback<'_>, Error> {
        Playback::new(self)
    }

    /// The game's seed.
    pub fn seed(&self) -> u64 {
        self.rows[0].outcome.seed
    }

    /// The rules that the game is played under.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The bots' names in the file, by seat: two for a versus game, and otherwise one.
    pub fn bots(&self) -> Vec<&str> {
        self.rows.iter().map(|row| row.labels.bot.as_str()).collect()
    }

    /// The move record that the moves are read from, or `None` if the bots choose them again.
    pub fn record(&self) -> Option<&Path> {
        match &self.moves {
            MoveSource::Record { path, .. } => Some(path),
            MoveSource::Bots(_) => None,
        }
    }

    /// The problems that were found when the file was opened.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub(crate) fn file(&self) -> &Path {
        &self.file
    }

    /// The line of the file on which the game starts.
    pub(crate) fn line(&self) -> u64 {
        self.rows[0].line
    }

    /// Whether garbage is sent, or `None` if this is not a versus game.
    pub(crate) fn garbage(&self) -> Option<bool> {
        self.rows[0].labels.side.as_ref().map(|side| side.garbage)
    }

    /// The pieces that the longest-lived board placed, according to the file.
    pub(crate) fn saved_pieces(&self) -> u64 {
        self.rows.iter().map(|row| row.outcome.totals.pieces).max().unwrap_or(0)
    }

    /// The bot in a seat. For a move record, it is the registered bot with that name and id, if any.
    pub(crate) fn player(&self, seat: usize, registry: &Registry) -> Option<Player> {
        if let MoveSource::Bots(players) = &self.moves {
            return players.get(seat).cloned();
        }
        // Only a registered name is looked up, so that a record cannot open a file or start a program.
        let labels = &self.rows[seat].labels;
        registry.listing().find(|entry| entry.0 == labels.bot)?;
        registry.find(&labels.bot).ok().filter(|player| player.id() == labels.bot_id)
    }

    /// The boards before the first move.
    pub(crate) fn start(&self) -> Duel<'_> {
        let (seed, cap) = (self.seed(), self.max_pieces());
        let game = self.scenario.game(&self.rules, seed);
        match self.garbage() {
            Some(garbage) => Duel::new(
                game,
                [0, 1].map(|seat| self.rows[seat].labels.side.as_ref()?.pace),
                seed,
                garbage,
                cap,
            ),
            None => Duel::alone(game, seed, cap),
        }
    }

    /// A cap that stops the game at most one piece after the saved game ended, even if a bot now survives.
    fn max_pieces(&self) -> Option<u64> {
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
