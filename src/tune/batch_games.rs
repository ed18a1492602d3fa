//! Playing whole games with a bot that chooses the moves of many games in one call.

use super::play::{Games, Played, Request};
use crate::bot::{Player, View};
use crate::engine::Game;
use crate::error::Error;
use crate::run::driver::Worker;
use crate::run::play::{Stop, next_piece};

impl Games<'_> {
    pub fn has_batch_bots(&self, bots: &[Player]) -> bool {
        bots.iter().all(|bot| self.setup.batch_bot(bot.factory()).is_some())
    }

    /// Plays games of one batch bot in step. `requests` must not be empty.
    pub fn play_in_step(
        &self,
        bots: &[Player],
        requests: &[Request],
        worker: &Worker,
    ) -> Result<Vec<Played>, Error> {
        let mut bot = self.setup.batch_bot(bots[requests[0].bot].factory()).expect("it is a batch bot");
        let mut results = vec![Ok(Default::default()); requests.len()];
        let (mut waiting, mut open) = (0..requests.len(), Vec::<(usize, Game<'_>)>::new());
        while !(waiting.is_empty() && open.is_empty()) {
            if !worker.should_continue(open.iter().map(|(_, game)| game.totals().pieces).sum()) {
                return Err(Error::cancelled());
            }
            for index in waiting.by_ref().take(bot.batch_size() - open.len()) {
                open.push((index, self.new_game(requests[index])));
            }
            let turns: Vec<_> =
                open.iter().map(|(index, game)| next_piece(game, requests[*index].max_pieces)).collect();
            let views = open.iter().zip(&turns);
            let views = views
                .filter_map(|((_, game), turn)| Some(View::of_turn(game, turn.ok()?, self.setup.evaluator)));
            let mut moves = bot.choose(&views.collect::<Vec<_>>())?.into_iter();
            let mut ended = Vec::new();
            for (slot, ((index, game), turn)) in open.iter_mut().zip(turns).enumerate() {
                let chosen = turn.map_err(Stop::from).and_then(|_| moves.next().expect("an answer per view"));
                if let Err(stop) = chosen.and_then(|chosen| Ok(game.play(chosen)?)) {
                    results[*index] = self.played(game, stop.into_ending()?, worker);
                    ended.push(slot);
                }
            }
            for slot in ended.into_iter().rev() {
                open.swap_remove(slot);
            }
        }
        Ok(results)
    }
}
