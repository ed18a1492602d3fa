//! Where the pieces come from.

use super::random::Stream;
use super::randomizer::Memory;
use super::rules::Randomizer;
use super::{Piece, Random, Rules, Sequence};

/// The pieces that nobody has seen yet.
#[derive(Clone, Debug)]
pub(crate) struct Dealer {
    pub(super) source: Source,
    pub(super) memory: Memory,
    /// The memory before the last piece was dealt.
    pub(super) earlier: Memory,
}

#[derive(Clone, Debug)]
#[allow(
    clippy::large_enum_variant,
    reason = "the large variant is the usual one, and a box would cost every game an allocation"
)]
pub(super) enum Source {
    Seeded(Random),
    Fixed { sequence: Sequence, next: usize },
}

impl Dealer {
    pub(crate) fn seeded(seed: u64) -> Self {
        Self::drawing_from(Source::Seeded(Random::stream(seed, Stream::Pieces)))
    }

    pub(super) fn fixed(sequence: Sequence) -> Self {
        Self::drawing_from(Source::Fixed { sequence, next: 0 })
    }

    /// A dealer that is known only by what is `left` in its bag.
    pub(super) fn with_bag(left: &[Piece]) -> Self {
        Self { memory: Memory::with_bag(left), ..Self::seeded(0) }
    }

    fn drawing_from(source: Source) -> Self {
        Self { source, memory: Memory::default(), earlier: Memory::default() }
    }

    /// A dealer that remembers the same pieces, but draws the next ones from another seed.
    pub(super) fn reseeded(&self, seed: u64) -> Self {
        Self { memory: self.memory, earlier: self.earlier, ..Self::seeded(seed) }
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

    /// The next 64 pieces of a seeded game. That is as many words as ChaCha makes at once.
    #[inline(always)]
    pub(crate) fn deal_many(&mut self, rules: &Rules) -> [Piece; 64] {
        let (mut pieces, mut indices) = ([Piece::I; 64], [0; 64]);
        match &mut self.source {
            Source::Seeded(random) if rules.settings().randomizer == Randomizer::Uniform => {
                random.fill_below(rules.pieces().len() as u8, &mut indices);
                // One pass per kind of piece turns into vector instructions. A lookup would not.
                for (kind, &piece) in rules.pieces().iter().enumerate() {
                    for (i, dealt) in pieces.iter_mut().enumerate() {
                        *dealt = if indices[i] == kind as u8 { piece } else { *dealt };
                    }
                }
            }
            _ => pieces.fill_with(|| self.deal_and_remember(rules).expect("a seeded game never runs out")),
        }
        pieces
    }

    /// Takes the last piece back, and draws another from `random` as if it had never been dealt.
    #[inline]
    pub(super) fn redeal(&mut self, rules: &Rules, random: &mut Random) -> Option<Piece> {
        if rules.settings().randomizer == Randomizer::Uniform {
            return random.choose(rules.pieces()).copied();
        }
        let piece = self.earlier.draw(rules.settings(), random)?;
        self.memory = self.earlier;
        self.memory.note(rules.settings(), piece);
        Some(piece)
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
        self.earlier = self.memory;
        self.memory.note(rules.settings(), piece);
        Some(piece)
    }
}
