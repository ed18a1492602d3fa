//! `beam`: a beam search over the preview and hold, for play against an opponent.
//!
//! | File | Job |
//! | --- | --- |
//! | [`search`] | Searches one piece deeper per turn, within the node budget |
//! | [`expand`] | Generates and evaluates every move that can follow one node |
//! | [`candidates`] | Keeps the best distinct candidates of each turn |
//! | [`node`] | A position, its hold, and the reward for the moves that led to it |
//! | [`features`] | Computes the features of sixteen boards at once |
//! | [`slots`] | Finds the T-spin slots in those boards |
//! | [`weights`] | Lists the features and their weights |

mod candidates;
mod expand;
mod features;
mod node;
mod search;
mod slots;
#[cfg(test)]
mod tests;
mod weights;

use self::search::Search;
use self::weights::BeamWeights;
use crate::{Bot, BotError, Factory, InputError, Move, Params, View};

const DEFAULT_NODES: u64 = 75_000;
/// A search of this size uses about 360 MB.
const MAX_NODES: u64 = 20_000_000;

struct Beam(Search);

impl Bot for Beam {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        // If every move loses, play the first one.
        Ok(self.0.best_move(view).or_else(|| view.moves().first().copied()).ok_or("no legal move")?)
    }

    fn value(&mut self, view: &View<'_>, candidate: Move) -> Option<f64> {
        Some(f64::from(self.0.value_of(view, candidate)) / weights::ONE_LINE)
    }
}

pub(super) fn factory(params: &mut Params) -> Result<Factory, InputError> {
    let nodes = params.count("nodes", DEFAULT_NODES, 1..=MAX_NODES)? as usize;
    let weights = BeamWeights::read(params)?;
    Ok(Factory::new(move |_| Beam(Search::new(weights.clone(), nodes))).memoryless())
}
