//! Where the pieces come from.

use super::random::Stream;
use super::randomizer::Memory;
use super::rules::Randomizer;
use super::{Piece, Random, Rules, Sequence};

/// The pieces that nobody has seen yet.
#[derive(Clone, Debug)]
pub(super) struct Dealer {
    source: Source,
    memory: Memory,
}

#[derive(Clone, Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "the large variant is the usual one, and a box would cost every game an allocation"
)]
enum Source {
    Seeded(Random),
    Fixed { sequence: Sequence, next: usize },
}

impl Dealer {
    pub(super) fn seeded(seed: u64) -> Self {
        Self { source: Source::Seeded(Random::stream(seed, Stream::Pieces)), memory: Memory::default() }
    }

    pub(super) fn fixed(sequence: Sequence) -> Self {
        Self { source: Source::Fixed { sequence, next: 0 }, memory: Memory::default() }
    }

    /// A dealer that goes on from the same pieces with other luck.
    pub(super) fn reseeded(&self, seed: u64) -> Self {
        Self { memory: self.memory, ..Self::seeded(seed) }
    }

    pub(super) fn memory(&self) -> Memory {
        self.memory
    }

    /// The next piece, or `None` past the end of a fixed sequence.
    #[inline]
    pub(super) fn deal(&mut self, rules: &Rules) -> Option<Piece> {
        match &mut self.source {
            Source::Seeded(random) if rules.settings().randomizer == Randomizer::Uniform => {
                random.choose(rules.pieces()).copied()
            }
            _ => self.deal_and_remember(rules),
        }
    }

    #[inline(never)]
    fn deal_and_remember(&mut self, rules: &Rules) -> Option<Piece> {
        let piece = match &mut self.source {
            Source::Seeded(random) => self.memory.draw(rules.settings(), random)?,
            Source::Fixed { sequence, next } => {
                let piece = *sequence.pieces().get(*next)?;
                *next += 1;
                piece
            }
        };
        self.memory.note(rules.settings(), piece);
        Some(piece)
    }
}
