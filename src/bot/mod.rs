//! What a bot is, what it sees, and how it is found by name.

mod batch;
mod choice;
mod custom;
mod factory;
mod params;
mod reaction;
mod registry;
pub(crate) mod setup_time;
pub(crate) mod spec;
mod view;

use std::fmt;

pub use batch::BatchBot;
pub(crate) use batch::{BatchFactory, choose_checked};
pub use factory::{Factory, NewGame};
pub use params::Params;
pub use registry::{Player, Registry};
pub use view::View;

use crate::engine::Move;
use crate::error::Error;
use crate::eval::Weights;
use crate::results::End;

/// A player. Each game gets a new one from a [`Factory`], so it may keep any state it likes.
///
/// ```
/// use tetris_sim::{Bot, BotError, Move, View};
///
/// struct Lowest;
///
/// impl Bot for Lowest {
///     fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
///         let lowest = view.placements().into_iter().min_by_key(|placement| placement.y());
///         Ok(lowest.ok_or("no legal placement")?.into())
///     }
/// }
/// ```
pub trait Bot {
    /// Picks a move. It is only asked while there is a legal one.
    ///
    /// An error, a panic or an illegal move ends this game with a recorded reason.
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError>;

    /// Picks the move again when the [reaction time](crate::Rules::reaction_time) is up. By default it keeps
    /// the `planned` move, which [`choose`](Bot::choose) returned without seeing the newest piece.
    ///
    /// The view now shows that piece, and its moves are those that the falling piece can still make. This is not
    /// called if the rules have no reaction time, or if only the planned move is left.
    fn adjust(&mut self, _view: &View<'_>, planned: Move) -> Result<Move, BotError> {
        Ok(planned)
    }

    /// Called when the bot's next turn is known, but the opponent moves first. A bot that searches on its own
    /// threads can start now.
    ///
    /// By the time of [`choose`](Bot::choose), only the pending garbage can have changed. It is not called
    /// before every turn, and never in a single-player game.
    fn prepare(&mut self, _view: &View<'_>) {}

    /// The weights that it scores by, if any, so that `analyze` can show each feature's share.
    fn weights(&self) -> Option<&Weights> {
        None
    }

    /// Its value for a legal move, so that `analyze` can rank them. Higher is better.
    ///
    /// By default this is the sum by its [`weights`](Bot::weights), in their units.
    fn value(&mut self, view: &View<'_>, candidate: Move) -> Option<f64> {
        view.value(self.weights()?, candidate.placement())
    }
}

/// Why a bot could not move. Make one from any error or text with `?` or `.into()`.
#[derive(Debug)]
pub struct BotError(Box<Cause>);

/// Boxed, to keep a bot's answer small enough for registers.
#[derive(Debug)]
pub(crate) enum Cause {
    /// The bot is at fault, and its game ends this way.
    Bot(End, String),
    /// The harness is at fault, or the job was cancelled. The job stops, and the game has no result.
    Harness(Error),
}

impl BotError {
    /// A row keeps this many characters of a failure's reason, which bounds the memory of waiting rows.
    pub(crate) const MAX_MESSAGE_CHARS: usize = 500;

    /// An error that stops the whole job, and is not recorded as the game's result. The job keeps what it
    /// has written, and fails with an error of kind [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn stop_job() -> Self {
        Self::harness(Error::cancelled())
    }

    /// An error that ends its game as something other than a crash.
    pub(crate) fn ending(end: End, message: String) -> Self {
        Self(Box::new(Cause::Bot(end, message)))
    }

    /// An error that is not the bot's fault. It stops the whole job.
    pub(crate) fn harness(error: Error) -> Self {
        Self(Box::new(Cause::Harness(error)))
    }

    pub(crate) fn into_cause(self) -> Cause {
        *self.0
    }
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for BotError {
    #[cold]
    fn from(error: E) -> Self {
        Self::ending(End::Crash, error.into().to_string())
    }
}

impl fmt::Display for BotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Bot(_, message) => f.write_str(message),
            Cause::Harness(error) => error.fmt(f),
        }
    }
}
