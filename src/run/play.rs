//! One bot playing one game to its end.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::bot::{Bot, Factory, View};
use crate::engine::{Game, Turn};
use crate::eval::Evaluator;
use crate::results::End;

/// A failure's reason is cut to this many characters, which bounds the memory of waiting rows.
const LONGEST_DETAIL: usize = 200;

/// How a game ended, and the reason if the bot failed.
pub(crate) type Ending = (End, String);

/// Plays `game` with a new bot until it ends or has `max_pieces`. A bot's panic is an ending too.
///
/// `go_on` sees the game before each move, and gives it up by returning false.
#[inline]
pub(crate) fn play_out(
    game: &mut Game<'_>,
    factory: &Factory,
    seed: u64,
    evaluator: Evaluator,
    max_pieces: Option<u64>,
    go_on: impl FnMut(&Game<'_>) -> bool,
) -> Option<Ending> {
    let play = || {
        let mut bot = factory.make(game.position().rules(), seed);
        evaluator.compiled_for(
            #[inline(always)]
            || play_with(game, &mut *bot, evaluator, max_pieces.unwrap_or(u64::MAX), go_on),
        )
    };
    catch_unwind(AssertUnwindSafe(play))
        .unwrap_or_else(|panic| Some(failure(End::Crash, &panic_message(&*panic))))
}

#[inline(always)]
fn play_with(
    game: &mut Game<'_>,
    bot: &mut dyn Bot,
    evaluator: Evaluator,
    max_pieces: u64,
    mut go_on: impl FnMut(&Game<'_>) -> bool,
) -> Option<Ending> {
    let end = loop {
        if game.totals().pieces >= max_pieces {
            break if game.position().is_topped_out() { End::TopOut } else { End::PieceLimit };
        }
        let piece = match game.turn() {
            Turn::Play(piece) => piece,
            Turn::ToppedOut => break End::TopOut,
            Turn::OutOfPieces => break End::SequenceEnd,
            Turn::LineLimit => break End::LineLimit,
        };
        if !go_on(game) {
            return None;
        }
        let chosen = match bot.choose(&View::of_turn(game, piece, evaluator)) {
            Ok(chosen) => chosen,
            Err(error) => return Some(failure(End::Crash, &error)),
        };
        if let Err(illegal) = game.play(chosen) {
            return Some(failure(End::IllegalMove, &illegal));
        }
    };
    Some((end, String::new()))
}

#[cold]
fn failure(end: End, reason: &dyn ToString) -> Ending {
    (end, reason.to_string().chars().take(LONGEST_DETAIL).collect())
}

pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text =
        panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    format!("panicked: {}", text.unwrap_or("no message"))
}
