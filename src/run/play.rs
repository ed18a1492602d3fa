//! The general game loop, and the steps of one turn. `interleave` has the fast loop.

use std::any::Any;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::bot::{Bot, BotError, Cause, Factory, View};
use crate::engine::{Clear, Game, IllegalMove, Move, Piece, Rules, Turn};
use crate::error::{Error, panic_message};
use crate::eval::{Evaluator, FeatureFailure};
use crate::input::ErrorKind;
use crate::results::End;

/// How a game ended.
#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub(crate) end: End,
    /// The reason, if the bot failed. Otherwise empty.
    pub(crate) detail: String,
}

/// Why a game cannot continue.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// It has a result, which may be a failure of the bot.
    Ended(Ending),
    /// The harness failed or the job was cancelled, so it has no result.
    Aborted(Error),
}

impl Stop {
    #[cold]
    fn failure(end: End, reason: &str) -> Self {
        Self::Ended(Ending { end, detail: reason.chars().take(BotError::MAX_MESSAGE_CHARS).collect() })
    }

    pub(crate) fn into_ending(self) -> Result<Ending, Error> {
        match self {
            Self::Ended(ending) => Ok(ending),
            Self::Aborted(error) => Err(error),
        }
    }

    /// For a job that has no row in which to record a failure of the bot.
    pub(crate) fn into_error(self) -> Error {
        self.into_ending().map_or_else(|error| error, |ending| Error::bot(&ending.detail))
    }
}

impl From<End> for Stop {
    fn from(end: End) -> Self {
        Self::Ended(Ending { end, detail: String::new() })
    }
}

impl From<IllegalMove> for Stop {
    #[cold]
    fn from(illegal: IllegalMove) -> Self {
        Self::failure(End::IllegalMove, &illegal.to_string())
    }
}

impl From<BotError> for Stop {
    #[cold]
    fn from(error: BotError) -> Self {
        match error.into_cause() {
            Cause::Bot(end, reason) => Self::failure(end, &reason),
            Cause::Harness(error) => Self::Aborted(error),
        }
    }
}

/// A bot whose panics become a `crash`. A panic of the engine is never recorded as the bot's result,
/// whether it happens between the bot's turns or in a method of [`View`] that the bot calls.
pub(crate) struct GuardedBot {
    /// The bot, or why it is gone.
    bot: Result<Box<dyn Bot>, Stop>,
    evaluator: Evaluator,
}

impl GuardedBot {
    /// If the factory panics, the bot crashes on its first turn.
    pub(crate) fn new(factory: &Factory, rules: &Rules, seed: u64, evaluator: Evaluator) -> Self {
        Self { bot: catch_crash(|| factory.make_for_job(rules, seed)), evaluator }
    }

    pub(crate) fn evaluator(&self) -> Evaluator {
        self.evaluator
    }

    /// The bot itself, for a loop that catches its panics once and not on every move.
    #[inline(always)]
    pub(super) fn unguarded(&mut self) -> Result<&mut (dyn Bot + 'static), Stop> {
        self.bot.as_deref_mut().map_err(|stop| stop.clone())
    }

    /// Runs code of the bot. After a panic the bot is gone, and every later call fails the same way.
    #[inline(always)]
    pub(crate) fn call<T>(&mut self, code: impl FnOnce(&mut dyn Bot) -> T) -> Result<T, Stop> {
        let bot = self.unguarded()?;
        catch_crash(|| code(bot)).map_err(|crash| self.release(crash))
    }

    /// Asks for a move, which is not checked yet.
    #[inline(always)]
    pub(crate) fn choose(&mut self, game: &Game<'_>, piece: Piece) -> Result<Move, Stop> {
        let view = View::of_turn(game, piece, self.evaluator);
        Ok(self.call(|bot| bot.choose(&view))??)
    }

    /// Drops the bot because of `stop`, and returns that. Dropping a bot runs its code, so if that
    /// panics, the crash is returned instead.
    #[cold]
    pub(crate) fn release(&mut self, stop: Stop) -> Stop {
        let bot = std::mem::replace(&mut self.bot, Err(stop.clone()));
        match catch_crash(|| drop(bot)) {
            Err(crash) if matches!(stop, Stop::Ended(_)) => crash,
            _ => stop,
        }
    }
}

impl Drop for GuardedBot {
    fn drop(&mut self) {
        if self.bot.is_ok() {
            self.release(End::OpponentOut.into());
        }
    }
}

/// The piece to play, or how the game has ended.
#[inline(always)]
pub(crate) fn next_piece(game: &Game<'_>, max_pieces: u64) -> Result<Piece, End> {
    if game.totals().pieces >= max_pieces {
        return Err(end_at_cap(game));
    }
    match game.turn() {
        Turn::Play(piece) => Ok(piece),
        Turn::ToppedOut => Err(End::TopOut),
        Turn::OutOfPieces => Err(End::SequenceEnd),
        Turn::LineLimit => Err(End::LineLimit),
        Turn::Goal => Err(End::Goal),
    }
}

/// The last piece that the cap allows may also have won or lost the game.
#[cold]
fn end_at_cap(game: &Game<'_>) -> End {
    if game.reached_goal() {
        End::Goal
    } else if game.position().is_topped_out() {
        End::TopOut
    } else {
        End::PieceLimit
    }
}

/// Asks the bot for one move, and plays it.
#[inline(always)]
pub(crate) fn play_turn(
    bot: &mut GuardedBot,
    game: &mut Game<'_>,
    max_pieces: u64,
) -> Result<(Move, Clear), Stop> {
    let chosen = bot.choose(game, next_piece(game, max_pieces)?)?;
    Ok((chosen, game.play(chosen)?))
}

/// Plays until the game ends, and calls `after_move` after each move. If that breaks, the result is
/// `None`, and the game can be continued.
pub(crate) fn play_game(
    bot: &mut GuardedBot,
    game: &mut Game<'_>,
    max_pieces: u64,
    mut after_move: impl FnMut(&mut Game<'_>, Move, Clear) -> ControlFlow<()>,
) -> Result<Option<Ending>, Error> {
    let played: Result<(), Stop> = bot.evaluator.compiled_for(
        #[inline(always)]
        || loop {
            let (chosen, clear) = play_turn(bot, game, max_pieces)?;
            if after_move(game, chosen, clear).is_break() {
                return Ok(());
            }
        },
    );
    played.err().map(|stop| bot.release(stop).into_ending()).transpose()
}

#[inline(always)]
fn catch_crash<T>(bot_code: impl FnOnce() -> T) -> Result<T, Stop> {
    catch_unwind(AssertUnwindSafe(bot_code)).map_err(crash)
}

#[cold]
fn crash(panic: Box<dyn Any + Send>) -> Stop {
    error_from_panic(&*panic).into()
}

/// A panic that came out of a bot is its crash, unless it began in a method of [`View`]. A custom feature
/// that such a method calls counts as part of the bot.
#[cold]
pub(crate) fn error_from_panic(panic: &(dyn Any + Send)) -> BotError {
    let began_in_view = View::take_engine_panic();
    if let Some(failure) = panic.downcast_ref::<FeatureFailure>() {
        BotError::of_feature(failure.clone())
    } else if began_in_view {
        BotError::harness(bug(panic))
    } else {
        BotError::ending(End::Crash, panic_message(panic))
    }
}

/// Turns a panic of our own code into an error. A bot's panics are caught before they get here.
pub(crate) fn catch_bug(work: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(bug(&*panic)))
}

fn bug(panic: &(dyn Any + Send)) -> Error {
    Error::new(
        ErrorKind::Harness,
        format!("a bug in tetris-sim stopped the job: it {}", panic_message(panic)),
    )
}
