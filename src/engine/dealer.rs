//! Where the pieces come from.

use super::random::Stream;
use super::{Piece, Random, Rules, Sequence};

/// The pieces that nobody has seen yet.
#[derive(Clone, Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "the large variant is the usual one, and a box would cost every game an allocation"
)]
pub(super) enum Dealer {
    Uniform(Random),
    Fixed { sequence: Sequence, next: usize },
}

impl Dealer {
    pub(super) fn seeded(seed: u64) -> Self {
        Dealer::Uniform(Random::stream(seed, Stream::Pieces))
    }

    /// The next piece, or `None` past the end of a fixed sequence.
    #[inline]
    pub(super) fn deal(&mut self, rules: &Rules) -> Option<Piece> {
        match self {
            Dealer::Uniform(random) => random.choose(rules.pieces()).copied(),
            Dealer::Fixed { sequence, next } => {
                let piece = *sequence.pieces().get(*next)?;
                *next += 1;
                Some(piece)
            }
        }
    }
}
