//! `beam`: a beam search over the preview and hold, for play against an opponent. `beam2` is the same
//! search with a clock, and with weights of its own.
//!
//! | File | Job |
//! | --- | --- |
//! | [`search`] | Searches one piece deeper per turn, within the node budget |
//! | [`expand`] | Generates and evaluates every move that can follow one node |
//! | [`candidates`] | Keeps the best distinct candidates of each turn |
//! | [`node`] | A position, its hold, and the reward for the moves that led to it |
//! | [`clock`] | Estimates the frames of a move, and says when garbage enters |
//! | [`features`] | Computes the features of sixteen boards at once |
//! | [`slots`] | Finds the T-spin slots in those boards |
//! | [`weights`] | Lists the features and their weights |
//! | [`timed_weights`] | Has the weights of `beam2` |

mod candidates;
mod clock;
mod expand;
mod features;
mod node;
mod search;
mod slots;
#[cfg(test)]
mod tests;
mod timed_weights;
mod weights;

use self::search::Search;
use self::weights::BeamWeights;
use crate::{Bot, BotError, Factory, InputError, Move, Params, View};

const DEFAULT_NODES: u64 = 75_000;
const DEFAULT_TIMED_NODES: u64 = 150_000;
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
    Ok(Factory::new(move |game| Beam(Search::new(weights.clone(), nodes, game.rules()))).memoryless())
}

pub(super) fn timed_factory(params: &mut Params) -> Result<Factory, InputError> {
    let nodes = params.count("nodes", DEFAULT_TIMED_NODES, 1..=MAX_NODES)? as usize;
    let usual = BeamWeights::read_timed(params, "", timed_weights::USUAL)?;
    let with_surge = BeamWeights::read_timed(params, "surge_", timed_weights::WITH_SURGE)?;
    let factory = Factory::new(move |game| {
        let weights = if game.rules().surge().is_some() { &with_surge } else { &usual };
        Beam(Search::new(weights.clone(), nodes, game.rules()))
    });
    Ok(factory.memoryless())
}
