//! Asking a bot twice per piece, under rules that have a reaction time.

use super::view::in_engine;
use super::{Bot, BotError, Factory, View};
use crate::engine::{IllegalMove, Move, Rules};
use crate::eval::Weights;
use crate::results::End;

impl Factory {
    /// The bot as a job uses it: its [`choose`](Bot::choose) gives the move that is played, after any adjustment.
    /// So no game loop needs to know about reaction time.
    pub(crate) fn make_for_job(&self, rules: &Rules, seed: u64) -> Box<dyn Bot> {
        let bot = self.make(rules, seed);
        if rules.reaction_time() > 0 { Box::new(Reacting(bot)) } else { bot }
    }
}

struct Reacting(Box<dyn Bot>);

impl Bot for Reacting {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        if !view.position().awaits_reaction() {
            return self.0.choose(view);
        }
        let (planned, mut game) = (self.0.choose(view)?, view.game().clone());
        in_engine(|| game.plan(planned)).map_err(illegal)?;
        let later = View::of_turn(&game, view.piece(), view.evaluator());
        if later.placements().len() == 1 {
            return Ok(planned);
        }
        let adjusted = self.0.adjust(&later, planned)?;
        if adjusted != planned {
            in_engine(|| game.play(adjusted)).map_err(illegal)?;
        }
        Ok(adjusted)
    }

    fn prepare(&mut self, view: &View<'_>) {
        self.0.prepare(view);
    }

    fn weights(&self) -> Option<&Weights> {
        self.0.weights()
    }

    fn value(&mut self, view: &View<'_>, candidate: Move) -> Option<f64> {
        self.0.value(view, candidate)
    }
}

fn illegal(reason: IllegalMove) -> BotError {
    BotError::ending(End::IllegalMove, reason.to_string())
}
