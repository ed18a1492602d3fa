//! The two bots of a duel.

use super::{Duel, Played};
use crate::bot::{Bot, Factory, View};
use crate::engine::{Move, Rules};
use crate::eval::Evaluator;
use crate::results::End;
use crate::run::play::{Ending, ask, carry_out, failure, guarded, next_piece};

/// By seat. A bot's panic, error or illegal move stops its board, and never the caller.
pub(crate) struct Duelists {
    /// Each bot, or how it failed.
    bots: Vec<Result<Box<dyn Bot>, Ending>>,
    evaluator: Evaluator,
}

impl Duelists {
    /// `factories` has one for each board.
    pub(crate) fn new<'f>(
        factories: impl IntoIterator<Item = &'f Factory>,
        rules: &Rules,
        seed: u64,
        evaluator: Evaluator,
    ) -> Self {
        let bots = factories.into_iter().map(|factory| guarded(|| Ok(factory.make(rules, seed))));
        Self { bots: bots.collect(), evaluator }
    }

    /// Has the bot whose turn it is move. `None` if it failed instead, or the game is over.
    pub(crate) fn take_turn(&mut self, duel: &mut Duel<'_>) -> Option<(Move, Played)> {
        let (seat, evaluator) = (duel.to_move()?, self.evaluator);
        let turn = self.with_bot(seat, |bot| {
            let game = duel.game(seat);
            let chosen = ask(bot, game, next_piece(game, u64::MAX)?, evaluator)?;
            Ok((chosen, duel.play(chosen).map_err(|illegal| failure(End::IllegalMove, &illegal))?))
        });
        let turn = turn.map_err(|end| duel.fail(end)).ok();
        // In a race the other board plays on, and an outside bot would go on thinking beside it.
        if duel.end(seat).is_some() && self.bots[seat].is_ok() {
            self.retire(seat, (End::OpponentOut, String::new()));
        }
        let is_waiting = duel.end(seat).is_none() && duel.to_move() != Some(seat);
        if let Some(view) = View::new(duel.game(seat), evaluator).filter(|_| is_waiting) {
            // A panic here counts when its turn comes.
            let _ = self.with_bot(seat, |bot| {
                bot.prepare(&view);
                Ok(())
            });
        }
        turn
    }

    /// Takes up to `count` turns on a board that is alone and in play, at the speed of a run.
    pub(crate) fn sprint(&mut self, duel: &mut Duel<'_>, count: u64, mut each: impl FnMut(Move)) {
        let evaluator = self.evaluator;
        duel.lend(|game, max_pieces| {
            self.with_bot(0, |bot| {
                evaluator.compiled_for(
                    #[inline(always)]
                    || {
                        for _ in 0..count {
                            let Ok(piece) = next_piece(game, max_pieces) else { break };
                            let chosen = ask(bot, game, piece, evaluator)?;
                            carry_out(game, chosen)?;
                            each(chosen);
                        }
                        Ok(())
                    },
                )
            })
        });
    }

    /// Why a seat's bot failed. Empty unless that ended its board.
    pub(crate) fn detail(&self, duel: &Duel<'_>, seat: usize) -> String {
        let failure = self.bots[seat].as_ref().err().filter(|(end, _)| Some(*end) == duel.end(seat));
        failure.map(|(_, detail)| detail.clone()).unwrap_or_default()
    }

    /// Runs a bot's code, unless it has failed already.
    fn with_bot<T>(
        &mut self,
        seat: usize,
        code: impl FnOnce(&mut dyn Bot) -> Result<T, Ending>,
    ) -> Result<T, End> {
        let bot = self.bots[seat].as_deref_mut().map_err(|(end, _)| *end)?;
        guarded(|| code(bot)).map_err(|ending| {
            let end = ending.0;
            self.retire(seat, ending);
            end
        })
    }

    fn retire(&mut self, seat: usize, ending: Ending) {
        let bot = std::mem::replace(&mut self.bots[seat], Err(ending));
        // Dropping a bot runs its code too.
        let _ = guarded(move || Ok(bot.map(drop)));
    }
}

impl Drop for Duelists {
    fn drop(&mut self) {
        (0..self.bots.len()).for_each(|seat| self.retire(seat, (End::OpponentOut, String::new())));
    }
}
