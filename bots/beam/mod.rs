//! `beam`: a beam search over the preview and hold, for play against an opponent.
//!
//! | File | Job |
//! | --- | --- |
//! | [`search`] | Grows the lines of play a piece at a time, within the node budget |
//! | [`brood`] | Judges every move that can follow one line |
//! | [`shortlist`] | Keeps the best distinct lines of each turn |
//! | [`line`] | One line of play: its position, its hand, and what its moves earned |
//! | [`shape`] | Measures sixteen boards at once |
//! | [`slots`] | Finds the places for a T-spin in them |
//! | [`tastes`] | What each of those things is worth |

mod brood;
mod line;
mod search;
mod shape;
mod shortlist;
mod slots;
mod tastes;
#[cfg(test)]
mod tests;

use self::search::Search;
use self::tastes::Tastes;
use crate::{Bot, BotError, Factory, InputError, Move, Params, View};

const DEFAULT_NODES: u64 = 75_000;
/// The search then holds about 360 MB.
const MAX_NODES: u64 = 20_000_000;

struct Beam(Search);

impl Bot for Beam {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        // When every move loses, any will do.
        Ok(self.0.best_move(view).or_else(|| view.moves().first().copied()).ok_or("no legal move")?)
    }

    fn value(&mut self, view: &View<'_>, candidate: Move) -> Option<f64> {
        Some(f64::from(self.0.value_of(view, candidate)) / tastes::ONE_LINE)
    }
}

pub(super) fn factory(params: &mut Params) -> Result<Factory, InputError> {
    let nodes = params.count("nodes", DEFAULT_NODES, 1..=MAX_NODES)? as usize;
    let tastes = Tastes::read(params)?;
    Ok(Factory::new(move |_| Beam(Search::new(tastes.clone(), nodes))).memoryless())
}
