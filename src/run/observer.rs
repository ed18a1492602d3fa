//! How a caller follows a run.

use std::path::PathBuf;

use serde::Serialize;

use super::progress::Progress;
use super::summary::Summary;
use crate::results::{Outcome, Warning};

/// Receives the rows, progress and warnings of a run, and can end it early.
///
/// Every method is called on the thread that started the run, and does nothing by default. Use `&mut ()` to
/// observe nothing. A closure that takes an `&Outcome` is an observer of the rows.
///
/// ```
/// use tetris_sim::run::{Observer, Output};
/// use tetris_sim::{Outcome, Registry, Rules, Run};
///
/// /// Stops the run once it has seen 1,000 pieces.
/// struct Budget(u64);
///
/// impl Observer for Budget {
///     fn row(&mut self, outcome: &Outcome) {
///         self.0 += outcome.totals.pieces;
///     }
///
///     fn should_stop(&self) -> bool {
///         self.0 >= 1000
///     }
/// }
///
/// let rules = Rules::default();
/// let run = Run::new(&rules).player(Registry::builtin().find("dt20")?).max_pieces(Some(100));
/// assert_eq!(run.write(Output::discard(), &mut Budget(0))?.rows, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Observer {
    /// The next row, in the order of the CSV. A resumed run first passes the rows that it keeps, before
    /// [`start`](Self::start), so an observer sees the same rows with or without an interruption.
    fn row(&mut self, _outcome: &Outcome) {}

    /// Whether the games so far are enough. It is asked before the first new game, and after each game.
    /// A run that is ended in this way is complete.
    fn should_stop(&self) -> bool {
        false
    }

    /// The files are open, and the games are about to be played.
    fn start(&mut self, _start: &Start) {}

    /// Called about every 10 ms while games are played.
    fn progress(&mut self, _progress: &Progress) {}

    /// A problem that does not stop the run.
    fn warning(&mut self, _warning: &Warning) {}

    /// The run has ended, and its files are written. This always follows [`start`](Self::start), even if the
    /// run was cancelled or has failed. [`Summary::status`] says which.
    fn finish(&mut self, _summary: &Summary) {}
}

impl Observer for () {}

impl<F: FnMut(&Outcome)> Observer for F {
    fn row(&mut self, outcome: &Outcome) {
        self(outcome);
    }
}

/// The state of a run before its first new game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Start {
    /// The CSV, if it is a file on disk.
    pub path: Option<PathBuf>,
    /// Whether the CSV existed and is being resumed.
    pub resumed: bool,
    /// The rows that were kept from it.
    pub rows_kept: u64,
    /// The games that remain to be played, by all bots together.
    pub games: u64,
}
