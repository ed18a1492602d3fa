//! `random`: plays any legal move with equal probability. It is the baseline for every other bot.

use crate::{Bot, BotError, Factory, Move, Random, View};

struct RandomBot(Random);

impl Bot for RandomBot {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        let chosen = match view.piece_after_hold() {
            Some(_) => self.0.choose(&view.moves()).copied(),
            // The same choice, without the allocation.
            None => self.0.choose(&view.placements()).map(|&placement| placement.into()),
        };
        Ok(chosen.ok_or("no legal move")?)
    }
}

pub(super) fn factory() -> Factory {
    Factory::new(|game| RandomBot(game.random())).memoryless()
}
