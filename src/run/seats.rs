//! Two games played in step on one thread.
//!
//! Each move of a game waits for the one before it, which leaves much of a CPU core idle. Asking
//! both bots and then playing both moves gives it other work during each wait.

use super::play::{Ending, ask, carry_out, guarded, next_piece};
use crate::bot::{Bot, Factory};
use crate::engine::{Game, Move, Totals};
use crate::eval::Evaluator;

/// A game with its bot, which can be left between moves and taken up again.
pub(super) struct Seat<'r> {
    game: Game<'r>,
    /// The bot, until the game has ended.
    state: Result<Box<dyn Bot>, Ending>,
}

impl<'r> Seat<'r> {
    pub(super) fn new(game: Game<'r>, factory: &Factory, seed: u64) -> Self {
        Self { state: guarded(|| Ok(factory.make(game.position().rules(), seed))), game }
    }

    pub(super) fn totals(&self) -> &Totals {
        self.game.totals()
    }

    pub(super) fn ending(&self) -> Option<&Ending> {
        self.state.as_ref().err()
    }

    #[inline(always)]
    fn choose(&mut self, evaluator: Evaluator, max_pieces: u64) -> Option<Move> {
        let (game, bot) = (&self.game, self.state.as_deref_mut().ok()?);
        let chosen =
            next_piece(game, max_pieces).and_then(|piece| guarded(|| ask(bot, game, piece, evaluator)));
        chosen.map_err(|ending| self.end(ending)).ok()
    }

    /// Returns whether the game goes on.
    #[inline(always)]
    fn play(&mut self, chosen: Option<Move>) -> bool {
        let Some(chosen) = chosen else { return false };
        carry_out(&mut self.game, chosen).map_err(|ending| self.end(ending)).is_ok()
    }

    #[cold]
    fn end(&mut self, ending: Ending) {
        let bot = std::mem::replace(&mut self.state, Err(ending));
        if let Err(crash) = guarded(|| {
            drop(bot);
            Ok(())
        }) {
            self.state = Err(crash);
        }
    }
}

/// Plays until one of the games ends, or `go_on` returns false. That is told the pieces played in them all.
pub(super) fn play_in_step<const SEATS: usize>(
    mut seats: [&mut Seat<'_>; SEATS],
    evaluator: Evaluator,
    max_pieces: Option<u64>,
    mut go_on: impl FnMut(u64) -> bool,
) {
    let max_pieces = max_pieces.unwrap_or(u64::MAX);
    evaluator.compiled_for(
        #[inline(always)]
        || {
            let mut all_go_on = true;
            while all_go_on && go_on(seats.iter().map(|seat| seat.totals().pieces).sum()) {
                let mut moves = [None; SEATS];
                for (seat, chosen) in seats.iter_mut().zip(&mut moves) {
                    *chosen = seat.choose(evaluator, max_pieces);
                }
                for (seat, chosen) in seats.iter_mut().zip(moves) {
                    all_go_on &= seat.play(chosen);
                }
            }
        },
    );
}
