//! A game under a steady rain of garbage, which stands in for an opponent at no cost in search.

use std::ops::ControlFlow;

use crate::bot::Factory;
use crate::engine::{Game, Garbage, Random};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::run::play::{Ending, GuardedBot, play_game};

/// An attack is 1 to this many lines, each equally likely.
const LONGEST_ATTACK: u32 = 7;
/// The lines a piece that come if every turn has an attack.
pub(crate) const MAX_GARBAGE: f64 = (LONGEST_ATTACK + 1) as f64 / 2.0;

/// Plays `game` to its end while it is sent `rate` lines a piece on average. `None` if `should_continue` gives it up.
///
/// The attacks depend on `seed` alone, so every candidate faces the same ones.
pub(super) fn play_under_garbage(
    game: &mut Game<'_>,
    factory: &Factory,
    seed: u64,
    rate: f64,
    max_pieces: u64,
    should_continue: impl Fn() -> bool,
) -> Result<Option<Ending>, Error> {
    let (mut attacks, mut garbage) = (Random::new(!seed), Garbage::new(seed));
    let mut bot = GuardedBot::new(factory, game.position().rules(), seed, Evaluator::default());
    play_game(&mut bot, game, max_pieces, |game, _, clear| {
        game.settle(clear, &mut garbage);
        if attacks.fraction() * MAX_GARBAGE < rate {
            game.receive(1 + attacks.below(LONGEST_ATTACK));
        }
        if should_continue() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}
