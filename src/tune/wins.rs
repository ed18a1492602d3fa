//! Measuring a bot by versus games against a fixed opponent.

use super::play::{GameResult, Games, Played, Request};
use crate::bot::Player;
use crate::error::Error;
use crate::results::GameResult::{Draw, Forfeit, Win, WinByForfeit};
use crate::run::driver::Worker;
use crate::versus::{Duel, Duelists};

impl Games<'_> {
    /// Plays one game, whose value is 100 for a win and 50 for a draw. The bot takes each seat in turn.
    ///
    /// Each game has its own seed, so that the results are independent.
    pub(super) fn play_duel(
        &self,
        bot: &Player,
        opponent: &Player,
        request: Request,
        worker: &Worker,
    ) -> Result<Played, Error> {
        let (seed, seat) = (self.first_seed + request.game, (request.game % 2) as usize);
        let mut factories = [bot.factory(), opponent.factory()];
        factories.rotate_left(seat);
        let mut duel = Duel::new(self.new_game(request), [None; 2], seed, true, Some(request.max_pieces));
        let mut bots = Duelists::new(factories, self.setup.rules, seed, self.setup.evaluator);
        let (result, pieces) = loop {
            let pieces = duel.game(seat).totals().pieces;
            if let Some(results) = duel.results() {
                break (results[seat], pieces);
            }
            if !worker.should_continue(pieces) {
                return Err(Error::cancelled());
            }
            bots.take_turn(&mut duel)?;
        };
        worker.add_finished(pieces);
        let value = match result {
            Forfeit => return Ok(Err(bots.detail(seat))),
            // Counting these as wins would tune the bot to make its opponent fail.
            WinByForfeit => {
                return Err(Error::bot(&format!("the opponent failed: {}", bots.detail(1 - seat))));
            }
            Win => 100,
            Draw => 50,
            _ => 0,
        };
        Ok(Ok(GameResult { value, pieces, ..GameResult::default() }))
    }
}
