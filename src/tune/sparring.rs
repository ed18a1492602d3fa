//! A game under a steady rain of garbage, which stands in for an opponent at no cost in search.

use crate::bot::Factory;
use crate::engine::{Game, Garbage, Random};
use crate::eval::Evaluator;
use crate::results::End;
use crate::run::play::{Ending, ask, failure, guarded, next_piece};

/// An attack is 1 to this many lines, each equally likely.
const LONGEST_ATTACK: u32 = 7;
/// The lines a piece that come if every turn has an attack.
pub(crate) const MOST_GARBAGE: f64 = (LONGEST_ATTACK + 1) as f64 / 2.0;

/// Plays `game` to its end while it is sent `rate` lines a piece on average. `None` if `go_on` gives it up.
///
/// The attacks depend on `seed` alone, so every candidate faces the same ones.
pub(super) fn spar(
    game: &mut Game<'_>,
    factory: &Factory,
    seed: u64,
    rate: f64,
    max_pieces: u64,
    go_on: impl Fn() -> bool,
) -> Option<Ending> {
    let (mut attacks, mut garbage) = (Random::new(!seed), Garbage::new(seed));
    let play = || {
        let bot = &mut *factory.make(game.position().rules(), seed);
        while go_on() {
            let chosen = ask(bot, game, next_piece(game, max_pieces)?, Evaluator::default())?;
            let clear = game.play(chosen).map_err(|illegal| failure(End::IllegalMove, &illegal))?;
            game.settle(clear, &mut garbage);
            if attacks.fraction() * MOST_GARBAGE < rate {
                game.receive(1 + attacks.below(LONGEST_ATTACK));
            }
        }
        Ok(())
    };
    guarded(play).err()
}
