//! Two games played in step on one thread.
//!
//! Each move of a game waits for the one before it, which leaves much of a CPU core idle. Asking
//! both bots and then playing both moves gives it other work during each wait.

use super::play::{Ending, ask, carry_out, guarded, next_piece};
use crate::bot::{Bot, Factory};
use crate::engine::{Game, Move, Totals};
use crate::eval::Evaluator;

/// A game with its bot, which can be left between moves and taken up again.
pub(crate) struct Seat<'r> {
    game: Game<'r>,
    /// The bot, until the game has ended.
    state: Result<Box<dyn Bot>, Ending>,
    /// A move that the bot has chosen and that is still to be played.
    chosen: Option<Move>,
}

impl<'r> Seat<'r> {
    pub(crate) fn new(game: Game<'r>, factory: &Factory, seed: u64) -> Self {
        Self { state: guarded(|| Ok(factory.make(game.position().rules(), seed))), game, chosen: None }
    }

    pub(crate) fn totals(&self) -> &Totals {
        self.game.totals()
    }

    pub(crate) fn ending(&self) -> Option<&Ending> {
        self.state.as_ref().err()
    }

    /// This and [`Seat::play`] give `None` once the game has ended.
    #[inline(always)]
    fn choose(&mut self, evaluator: Evaluator, max_pieces: u64) -> Option<()> {
        let bot = self.state.as_deref_mut().ok()?;
        let piece = match next_piece(&self.game, max_pieces) {
            Ok(piece) => piece,
            Err(ending) => return self.end(ending),
        };
        match ask(bot, &self.game, piece, evaluator) {
            Ok(chosen) => self.chosen = Some(chosen),
            Err(ending) => return self.end(ending),
        }
        Some(())
    }

    #[inline(always)]
    fn play(&mut self) -> Option<()> {
        match carry_out(&mut self.game, self.chosen.take()?) {
            Ok(()) => Some(()),
            Err(ending) => self.end(ending),
        }
    }

    #[cold]
    fn end(&mut self, ending: Ending) -> Option<()> {
        let mut bot = Some(std::mem::replace(&mut self.state, Err(ending)));
        // Dropping a bot runs its code too.
        if let Err(crash) = guarded(|| Ok(bot.take().is_some())) {
            self.state = Err(crash);
        }
        None
    }
}

/// Plays until one of the games ends, or `go_on` returns false. That is told the pieces played in them all.
pub(crate) fn play_in_step<const SEATS: usize>(
    mut seats: [&mut Seat<'_>; SEATS],
    evaluator: Evaluator,
    max_pieces: Option<u64>,
    mut go_on: impl FnMut(u64) -> bool,
) {
    let max_pieces = max_pieces.unwrap_or(u64::MAX);
    let played = guarded(|| {
        let mut seats = seats.each_mut().map(|seat| &mut **seat);
        Ok(evaluator.compiled_for(
            #[inline(always)]
            move || {
                while go_on(seats.iter().map(|seat| seat.totals().pieces).sum()) {
                    for seat in &mut seats {
                        seat.choose(evaluator, max_pieces)?;
                    }
                    for seat in &mut seats {
                        seat.play()?;
                    }
                }
                Some(())
            },
        ))
    });
    // The bots are asked in order, so the first without a move is the one that panicked.
    if let (Err(crash), Some(seat)) = (played, seats.iter_mut().find(|seat| seat.chosen.is_none())) {
        seat.end(crash);
    }
    for seat in seats {
        seat.play();
    }
}
