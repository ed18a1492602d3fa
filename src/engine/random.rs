use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// A seeded stream of random numbers that is the same on every machine and in every release.
///
/// It is ChaCha8's raw output. `docs/reference/seeds.md` has enough to reproduce it in another language.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

/// The independent streams that one seed gives. The numbers are ChaCha's nonce.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Pieces = 0,
    Bot = 1,
    Garbage = 2,
    Cheese = 3,
}

/// How far a [`Random`] has got, for a saved game.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct RandomState {
    seed: u64,
    stream: u64,
    /// The 32-bit words that have been drawn.
    words: u64,
}

impl RandomState {
    pub(super) fn of(random: &Random) -> Self {
        let seed = random.0.get_seed()[..8].try_into().map_or(0, u64::from_le_bytes);
        Self { seed, stream: random.0.get_stream(), words: random.0.get_word_pos() as u64 }
    }

    pub(super) fn restore(self) -> Random {
        let mut random = Random::new(self.seed);
        random.0.set_stream(self.stream);
        random.0.set_word_pos(self.words.into());
        random
    }
}

impl Random {
    /// The stream that a bot gets in the game with this seed. It is independent of the pieces.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, Stream::Bot)
    }

    pub(crate) fn stream(seed: u64, stream: Stream) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut chacha = ChaCha8Rng::from_seed(key);
        chacha.set_stream(stream as u64);
        Self(chacha)
    }

    /// The next 32 bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// The next 64 bits: two words, the low one first.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32
    }

    /// A number from 0 up to but not including 1, from the top 53 of the next 64 bits.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number from 0 to `bound - 1`, each equally likely. A bound of 0 gives 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        let product = u64::from(self.next_u32()) * u64::from(bound);
        if product as u32 >= bound { (product >> 32) as u32 } else { self.unbiased(product, bound) }
    }

    /// Draws again while the low half is under 2^32 mod `bound`, which would favour some results.
    #[cold]
    fn unbiased(&mut self, mut product: u64, bound: u32) -> u32 {
        while (product as u32) < bound.wrapping_neg() % bound {
            product = u64::from(self.next_u32()) * u64::from(bound);
        }
        (product >> 32) as u32
    }

    /// Fills `numbers` with what [`below`](Self::below) would give for each entry in turn, but faster.
    #[inline(always)]
    pub(super) fn fill_below(&mut self, bound: u8, numbers: &mut [u8; 64]) {
        let mut words = [0; 64];
        for word in &mut words {
            *word = self.next_u32();
        }
        let mut least_low_half = u32::MAX;
        for (i, &word) in words.iter().enumerate() {
            let product = u64::from(word) * u64::from(bound);
            numbers[i] = (product >> 32) as u8;
            least_low_half = least_low_half.min(product as u32);
        }
        if least_low_half < bound.into() {
            self.fill_without_bias(bound.into(), &words, numbers);
        }
    }

    /// Fills `numbers` again from `words`, skipping those that [`below`](Self::below) rejects.
    #[cold]
    fn fill_without_bias(&mut self, bound: u32, words: &[u32], numbers: &mut [u8]) {
        let products = words.iter().map(|&word| u64::from(word) * u64::from(bound));
        let mut accepted = products.filter(|&product| product as u32 >= bound.wrapping_neg() % bound);
        for number in numbers {
            *number =
                accepted.next().map_or_else(|| self.below(bound) as u8, |product| (product >> 32) as u8);
        }
    }

    /// One of `items`, each equally likely, or `None` if there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filling_gives_the_same_numbers_as_single_draws_and_leaves_the_same_stream() {
        for (bound, drawn_before) in [(7, 0), (7, 5), (2, 64), (1, 0)] {
            let mut singly = Random::new(bound.into());
            (0..drawn_before).for_each(|_| _ = singly.next_u32());
            let (mut at_once, mut numbers) = (singly.clone(), [9; 64]);
            at_once.fill_below(bound, &mut numbers);
            assert_eq!(numbers, std::array::from_fn(|_| singly.below(bound.into()) as u8));
            assert_eq!(at_once.next_u32(), singly.next_u32());
        }
    }

    #[test]
    fn a_rejected_word_is_skipped_and_one_more_is_drawn() {
        // Seven times each word has the low half 0, 4 and 2^32 - 7. Only halves below 4 are rejected.
        let words = [0u32, 0xdb6d_b6dc, u32::MAX];
        let mut chosen = [9; 3];
        Random::new(0).fill_without_bias(7, &words, &mut chosen);
        assert_eq!(chosen, [6, 6, Random::new(0).below(7) as u8]);
    }
}
