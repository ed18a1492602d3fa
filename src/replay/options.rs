//! The options for opening a saved game.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::open::Opener;
use super::selector::BotChoice;
use super::{OpenError, Remedy, Replay, Warning};
use crate::bot::{Player, Registry};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::tbp;

/// Chooses among the games of a seed, and supplies what the files no longer lead to.
///
/// A CSV and its manifest are usually enough to find the bots, the rules and the pieces. Whatever is set
/// here is used instead. If it is not what the game was played with, the [`Replay`] has a [`Warning`].
///
/// ```
/// use tetris_sim::Registry;
/// use tetris_sim::replay::Replay;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.csv");
/// # std::fs::write(&path, include_str!("../../tests/data/formats/results-1.csv"))?;
/// for replay in Replay::options().open_all(&path, 3, &Registry::builtin())? {
///     let summary = replay.verify()?;
///     println!("{}: {} lines", replay.bots()[0], summary.outcomes[0].totals.lines);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReplayOptions {
    pub(super) bots: Vec<BotChoice>,
    pub(crate) record: Option<PathBuf>,
    pub(crate) sequence: Option<PathBuf>,
    /// With its page.
    pub(super) board: Option<(OsString, Option<usize>)>,
    pub(crate) rules: Option<String>,
    pub(crate) width: Option<usize>,
    pub(crate) height: Option<usize>,
    pub(super) external: tbp::Options,
    pub(super) cancel: Cancel,
}

impl ReplayOptions {
    /// Chooses the games of one bot, by its name in the file or by a spec with the same `bot_id`.
    ///
    /// Call it twice to choose a versus game, seat 0 first. If the seed has only one game, the spec of
    /// any other bot makes that bot play instead.
    pub fn bot(mut self, name_or_spec: impl Into<String>) -> Self {
        self.bots.push(BotChoice::Spec(name_or_spec.into()));
        self
    }

    /// Like [`bot`](Self::bot), for a bot that is not in the registry.
    pub fn player(mut self, player: Player) -> Self {
        self.bots.push(BotChoice::Player(Box::new(player)));
        self
    }

    /// Reads the moves of a CSV's game from this move record, instead of asking its bot.
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self { record: Some(path.into()), ..self }
    }

    /// Sets the run's sequence file, for when it has moved.
    pub fn sequence(self, path: impl Into<PathBuf>) -> Self {
        Self { sequence: Some(path.into()), ..self }
    }

    /// Sets the run's starting board, for when the manifest is missing. The arguments are those of
    /// [`Position::find`](crate::Position::find).
    pub fn board(self, spec: impl Into<OsString>, page: Option<usize>) -> Self {
        Self { board: Some((spec.into(), page)), ..self }
    }

    /// Sets the run's rules, as [`Rules::find`](crate::Rules::find) takes them. The board keeps the size that the row has.
    pub fn rules(self, spec: impl Into<String>) -> Self {
        Self { rules: Some(spec.into()), ..self }
    }

    /// Sets the number of columns.
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Sets the number of visible rows.
    pub fn height(self, height: usize) -> Self {
        Self { height: Some(height), ..self }
    }

    /// Sets the time limits and the log for a `tbp:COMMAND` spec that is given to [`bot`](Self::bot).
    ///
    /// A command that is only found in a file is never run.
    pub fn external(self, external: tbp::Options) -> Self {
        Self { external, ..self }
    }

    /// Sets a flag that stops the search of a CSV, and stops a replay after the current move.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Opens the chosen game of `seed`. It is an error if more than one game is chosen.
    pub fn open(&self, path: impl AsRef<Path>, seed: u64, registry: &Registry) -> Result<Replay, Error> {
        let mut replays = self.open_all(path, seed, registry)?;
        Replay::require_one(&replays)?;
        Ok(replays.remove(0))
    }

    /// Opens every chosen game of `seed`, in the order of the file. There is at least one.
    pub fn open_all(
        &self,
        path: impl AsRef<Path>,
        seed: u64,
        registry: &Registry,
    ) -> Result<Vec<Replay>, Error> {
        let mut warnings = Vec::new();
        let mut replays = self.open_with(path.as_ref(), seed, registry, &mut warnings)?;
        for replay in &mut replays {
            replay.warnings.clone_from(&warnings);
        }
        Ok(replays)
    }

    /// [`open_all`](Self::open_all) for the command line, which also shows the warnings after an error.
    pub(crate) fn open_with(
        &self,
        file: &Path,
        seed: u64,
        registry: &Registry,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Replay>, OpenError> {
        Opener { file, seed, options: self, registry, warnings }.open()
    }

    pub(super) fn overrides_rules(&self) -> bool {
        self.rules.is_some() || self.width.is_some() || self.height.is_some()
    }
}

impl Replay {
    /// Fails if there are several games, and lists the first few.
    pub(crate) fn require_one(replays: &[Self]) -> Result<(), OpenError> {
        let [first, _, ..] = replays else { return Ok(()) };
        let title =
            |replay: &Self| replay.bots().into_iter().map(quoted).collect::<Vec<_>>().join(" against ");
        let titles: Vec<_> = replays.iter().take(10).map(title).collect();
        let cause =
            format!("seed {} has {} games; choose one of {}", first.seed(), replays.len(), titles.join(", "));
        let remedy = if first.garbage().is_some() { Remedy::ChooseVersusGame } else { Remedy::ChooseGame };
        Err(OpenError::new(InputError::new(cause).in_file(&first.file), remedy))
    }
}
