//! How an external bot is run.

use std::io;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use super::log::Log;
use super::process::ProcessTree;

type Spawn = fn(Command) -> io::Result<Arc<ProcessTree>>;

/// Where the pieces of a game come from. It decides which randomizer the bot is told about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceSource {
    /// The randomizer of the rules.
    #[default]
    Seeded,
    /// A fixed [`Sequence`](crate::Sequence), which the randomizer of the rules might never deal.
    Fixed,
}

/// The time limits and the log of an [`ExternalBot`](super::ExternalBot). All times are wall-clock times.
///
/// ```
/// use std::time::Duration;
/// use tetris_sim::tbp::{Log, Options};
///
/// let options = Options::new().move_time(Duration::from_millis(10)).log(Log::to_writer(std::io::sink())?);
/// # Ok::<(), tetris_sim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) move_time: Duration,
    pub(super) timeout: Duration,
    pub(super) startup_timeout: Duration,
    pub(super) piece_source: PieceSource,
    pub(super) log: Option<Log>,
    pub(super) spawn: Spawn,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            move_time: Duration::ZERO,
            timeout: Duration::from_secs(5),
            startup_timeout: Duration::from_secs(20),
            piece_source: PieceSource::Seeded,
            log: None,
            spawn: ProcessTree::spawn,
        }
    }
}

impl Options {
    /// The default options, with no log.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long the bot may think between receiving a position and being asked for its move. The default is 0.
    pub fn move_time(self, move_time: Duration) -> Self {
        Self { move_time, ..self }
    }

    /// How long the bot may take to answer once it is asked. The default is 5 s, and the minimum is 1 ms.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How long a process may take to start and send `ready`. The default is 20 s, and the minimum is 1 ms.
    pub fn startup_timeout(self, startup_timeout: Duration) -> Self {
        Self { startup_timeout, ..self }
    }

    /// Where the pieces come from. Set [`PieceSource::Fixed`] for games that play a fixed sequence.
    pub fn piece_source(self, piece_source: PieceSource) -> Self {
        Self { piece_source, ..self }
    }

    /// Writes every message, and the bot's standard error, to `log`.
    pub fn log(self, log: Log) -> Self {
        Self { log: Some(log), ..self }
    }

    /// Replaces [`ProcessTree::spawn`], so that the command line can keep a list of all bot processes.
    pub(crate) fn spawn_with(self, spawn: Spawn) -> Self {
        Self { spawn, ..self }
    }
}
