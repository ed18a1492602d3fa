//! Random attacks, which stand in for an opponent and cost no search.

use crate::engine::{Clear, Game, Garbage, Random};

/// An attack has from 1 to this many lines, each with the same probability.
const MAX_ATTACK: u32 = 7;
/// The mean lines per piece if there is an attack on every turn.
pub(super) const MAX_GARBAGE_RATE: f64 = (MAX_ATTACK + 1) as f64 / 2.0;

/// The attacks on one game. They depend only on its seed, so every candidate faces the same ones.
pub(super) struct Attacker {
    /// The mean lines per piece.
    rate: f64,
    random: Random,
    garbage: Garbage,
}

impl Attacker {
    pub fn new(seed: u64, rate: f64) -> Self {
        Self { rate, random: Random::new(!seed), garbage: Garbage::new(seed) }
    }

    /// Settles the pending garbage, and may send a new attack.
    #[inline(never)]
    pub fn after_move(&mut self, game: &mut Game<'_>, clear: Clear) {
        game.settle(clear, &mut self.garbage);
        if self.random.fraction() * MAX_GARBAGE_RATE < self.rate {
            game.receive(1 + self.random.below(MAX_ATTACK));
        }
    }
}
