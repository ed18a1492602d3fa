//! The steps of one turn, each of which may end the game.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::bot::{Bot, BotError, View};
use crate::engine::{Game, Move, Piece, Turn};
use crate::eval::Evaluator;
use crate::results::End;

/// How a game ended, and the reason if the bot failed.
pub(crate) type Ending = (End, String);

/// Turns a bot's panic into an ending.
#[inline(always)]
pub(crate) fn guarded<T>(bot_code: impl FnOnce() -> Result<T, Ending>) -> Result<T, Ending> {
    catch_unwind(AssertUnwindSafe(bot_code))
        .unwrap_or_else(|panic| Err(failure(End::Crash, &panic_message(&*panic))))
}

#[inline(always)]
pub(crate) fn next_piece(game: &Game<'_>, max_pieces: u64) -> Result<Piece, Ending> {
    let end = if game.totals().pieces >= max_pieces {
        if game.position().is_topped_out() { End::TopOut } else { End::PieceLimit }
    } else {
        match game.turn() {
            Turn::Play(piece) => return Ok(piece),
            Turn::ToppedOut => End::TopOut,
            Turn::OutOfPieces => End::SequenceEnd,
            Turn::LineLimit => End::LineLimit,
        }
    };
    Err((end, String::new()))
}

#[inline(always)]
pub(crate) fn ask(
    bot: &mut dyn Bot,
    game: &Game<'_>,
    piece: Piece,
    evaluator: Evaluator,
) -> Result<Move, Ending> {
    bot.choose(&View::of_turn(game, piece, evaluator)).map_err(|error| failure(error.end(), &error))
}

#[inline(always)]
pub(crate) fn carry_out(game: &mut Game<'_>, chosen: Move) -> Result<(), Ending> {
    game.play(chosen).map(drop).map_err(|illegal| failure(End::IllegalMove, &illegal))
}

#[cold]
pub(crate) fn failure(end: End, reason: &dyn ToString) -> Ending {
    (end, reason.to_string().chars().take(BotError::LONGEST).collect())
}

pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text =
        panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    format!("panicked: {}", text.unwrap_or("no message"))
}
