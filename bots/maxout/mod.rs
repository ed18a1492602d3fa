//! `maxout`: plays NES Tetris for score, by a short search over a network that it learned in self-play.
//!
//! | File | Job |
//! | --- | --- |
//! | [`search`] | Averages over the pieces to come, and plans for a reaction time |
//! | [`network`] | Values a board, by the weights in `network.bin` |
//! | [`inputs`] | Lists the patterns that a board shows |
//! | [`stage`] | Says how far the game has come |
//! | [`stack`] | Plays a move on a small board |
//! | `train/` | The program that makes `network.bin` |

mod inputs;
#[expect(dead_code, reason = "only training reads the hidden layers")]
mod network;
mod search;
mod stack;
mod stage;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use self::network::Network;
use self::search::{Candidate, Search};
use self::stack::{HEIGHT, WIDTH};
use self::stage::Stage;
use super::cpu::simd_level;
use crate::{Bot, BotError, Factory, InputError, Move, Params, View};

const DEFAULT_DEPTH: u64 = 3;
const MAX_DEPTH: u64 = 4;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::from_bytes(include_bytes!("network.bin")));

struct Maxout {
    depth: u32,
}

impl Maxout {
    fn search(&self, view: &View<'_>) -> Result<(Search<'static>, Vec<Candidate>), BotError> {
        let rules = view.rules();
        if (rules.width(), rules.height()) != (WIDTH, HEIGHT) {
            return Err(format!("maxout plays only on a {WIDTH}x{HEIGHT} board").into());
        }
        let (search, next) =
            (Search::new(&NETWORK, simd_level(view.evaluator()), rules), view.preview().next());
        // Without the next piece, the same depth would take several times as long.
        let depth = if next.is_some() { self.depth } else { (self.depth - 1).max(1) };
        let stage = Stage::of(rules, view.totals().lines);
        let candidates = search.candidates(view.position(), stage, (view.piece(), next), depth);
        Ok((search, candidates))
    }
}

impl Bot for Maxout {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        let (search, candidates) = self.search(view)?;
        let chosen = match view.preview().next() {
            Some(next) => search::best(candidates.iter(), next).map(|best| best.placement),
            None => search.plan(view.position(), view.piece(), &candidates).map(|plan| plan.placement),
        };
        // Only a hold is legal if there is no placement.
        Ok(chosen.map(Move::from).or_else(|| view.moves().first().copied()).ok_or("no legal move")?)
    }

    fn adjust(&mut self, view: &View<'_>, _planned: Move) -> Result<Move, BotError> {
        self.choose(view)
    }

    fn value(&mut self, view: &View<'_>, candidate: Move) -> Option<f64> {
        let (search, candidates) = self.search(view).ok()?;
        let values = candidates.iter().find(|it| Move::from(it.placement) == candidate)?.values;
        let next = view.preview().next();
        Some(next.map_or_else(|| search.mean(view.piece(), values), |next| values[next as usize]).into())
    }
}

pub(super) fn factory(params: &mut Params) -> Result<Factory, InputError> {
    let depth = params.count("depth", DEFAULT_DEPTH, 1..=MAX_DEPTH)? as u32;
    Ok(Factory::new(move |_| Maxout { depth }).memoryless())
}
