//! `heuristic`, the other published bots, and every weights file: play the placement whose
//! features have the highest weighted sum, of the current piece or the one that a hold brings.

use crate::{Bot, BotError, Factory, InputError, Move, Params, View, Weights};

struct Weighted(Weights);

impl Bot for Weighted {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        view.try_best_move(&self.0)
    }

    fn weights(&self) -> Option<&Weights> {
        Some(&self.0)
    }
}

pub(super) fn factory(base: &Weights, params: &mut Params) -> Result<Factory, InputError> {
    let weights = params.weights(base)?;
    let warnings = weights.warnings();
    let declared = weights.clone();
    let factory = Factory::new(move |_| Weighted(weights.clone())).identity("weighted").greedy(declared);
    Ok(warnings.into_iter().fold(factory, Factory::warning))
}
