//! How each randomizer draws the next piece. `docs/reference/seeds.md` states the same in words.

use super::Piece::{self, I, J, L, O, S, T, Z};
use super::Random;
use super::rules::{Randomizer, Rules, Settings};

/// The chance of each next piece in 64ths, by the previous one. Both run T, J, Z, O, S, L, I.
const NES_ORDER: [Piece; 7] = [T, J, Z, O, S, L, I];
const NES_CHANCES: [[u32; 7]; 7] = [
    [2, 10, 12, 10, 10, 10, 10],
    [12, 2, 10, 10, 10, 10, 10],
    [10, 12, 2, 10, 10, 10, 10],
    [10, 10, 10, 4, 10, 10, 10],
    [10, 10, 10, 10, 4, 10, 10],
    [12, 10, 10, 10, 10, 2, 10],
    [10, 10, 10, 10, 12, 10, 2],
];

impl Rules {
    /// The chance that the piece after `previous` is `next`.
    ///
    /// It is exact for the `uniform` and `nes` randomizers. The others remember more than one piece, and for them
    /// this is the share of `next` among all pieces.
    ///
    /// ```
    /// # use tetris_sim::{Piece, Rules};
    /// assert_eq!(Rules::preset("nes")?.chance_after(Piece::I, Piece::I), 2.0 / 64.0);
    /// assert_eq!(Rules::preset("sz")?.chance_after(Piece::S, Piece::I), 0.0);
    /// # Ok::<(), tetris_sim::InputError>(())
    /// ```
    pub fn chance_after(&self, previous: Piece, next: Piece) -> f64 {
        if self.settings().randomizer == Randomizer::Nes {
            let index =
                |piece| NES_ORDER.iter().position(|&other| other == piece).expect("it has every piece");
            return f64::from(NES_CHANCES[index(previous)][index(next)]) / 64.0;
        }
        if self.pieces().contains(&next) { 1.0 / self.pieces().len() as f64 } else { 0.0 }
    }
}

const HISTORY_ROLLS: usize = 4;

/// The state of a randomizer. It follows from the pieces dealt so far, which the player has
/// seen, so a fork keeps it and reveals nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Memory {
    /// A bit for each piece already taken from the current bag.
    pub(super) taken: u8,
    /// The last four pieces, the latest first, or `None` before the first.
    pub(super) recent: Option<[Piece; 4]>,
}

impl Memory {
    /// The memory of a bag in which these pieces are `left`.
    pub(super) fn with_bag(left: &[Piece]) -> Self {
        Self { taken: left.iter().fold(u8::MAX, |taken, &piece| taken & !(1 << piece as u8)), recent: None }
    }

    /// The next piece. The caller then [`note`](Self::note)s it.
    pub(crate) fn draw(self, settings: &Settings, random: &mut Random) -> Option<Piece> {
        let pieces = settings.pieces.iter().copied();
        match (settings.randomizer, self.recent) {
            (Randomizer::Uniform, _) | (Randomizer::Nes, None) => one_of(pieces, random),
            (Randomizer::Bag, _) => one_of(self.bag(settings), random),
            (Randomizer::Nes, Some([previous, ..])) => {
                let chances = NES_CHANCES[NES_ORDER.iter().position(|&piece| piece == previous)?];
                let (roll, mut sum) = (random.below(64), 0);
                NES_ORDER.into_iter().zip(chances).find_map(|(piece, chance)| {
                    sum += chance;
                    (roll < sum).then_some(piece)
                })
            }
            (Randomizer::History, None) => {
                let is_good_first_piece = |piece: &Piece| !matches!(piece, S | Z | O);
                let has_good_piece = pieces.clone().any(|piece| is_good_first_piece(&piece));
                one_of(pieces.filter(|piece| is_good_first_piece(piece) || !has_good_piece), random)
            }
            (Randomizer::History, Some(recent)) => {
                let mut rolls = std::iter::from_fn(|| one_of(pieces.clone(), random));
                let fresh = rolls.by_ref().take(HISTORY_ROLLS - 1).find(|piece| !recent.contains(piece));
                fresh.or_else(|| rolls.next())
            }
        }
    }

    /// Remembers a piece that was dealt, by this randomizer or by a fixed sequence.
    pub(crate) fn note(&mut self, settings: &Settings, piece: Piece) {
        let [first, second, third, _] = self.recent.unwrap_or([Z; 4]);
        self.recent = Some([piece, first, second, third]);

        // Only a fixed sequence can repeat a piece too soon, and then a new bag has begun.
        let bit = 1 << piece as u8;
        self.taken = if self.taken & bit == 0 { self.taken | bit } else { bit };
        if self.bag(settings).next().is_none() {
            self.taken = 0;
        }
    }

    /// The pieces left in the bag, which is refilled as soon as it is empty.
    pub(super) fn bag(self, settings: &Settings) -> impl Iterator<Item = Piece> + Clone {
        settings.pieces.iter().copied().filter(move |&piece| self.taken >> piece as u8 & 1 == 0)
    }
}

fn one_of(mut pieces: impl Iterator<Item = Piece> + Clone, random: &mut Random) -> Option<Piece> {
    let count = pieces.clone().count();
    pieces.nth(random.below(count as u32) as usize)
}
