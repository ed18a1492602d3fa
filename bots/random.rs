//! `random`: the floor that every other bot is above.

use crate::{Bot, BotError, Factory, Move, Random, View};

struct RandomBot(Random);

impl Bot for RandomBot {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        Ok(Move::from(*self.0.choose(&view.placements()).ok_or("no legal placement")?))
    }
}

pub(super) fn factory() -> Factory {
    Factory::new(|game| RandomBot(game.random()))
}
