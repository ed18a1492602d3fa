use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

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

    /// Fills `chosen` with what [`choose`](Self::choose) would give for each entry in turn, but faster.
    /// There are from 1 to 8 items.
    #[inline]
    pub(super) fn choose_many<T: Copy>(&mut self, items: &[T], chosen: &mut [T]) {
        let bound = items.len() as u32;
        let table: [T; 8] = std::array::from_fn(|i| items[i.min(items.len() - 1)]);
        for chosen in chosen.chunks_mut(64) {
            let mut words = [[0; 4]; 64];
            let words = &mut words[..chosen.len()];
            self.0.fill_bytes(words.as_flattened_mut());
            let (mut indices, mut least_low_half) = ([0u8; 64], u32::MAX);
            for (index, &word) in indices.iter_mut().zip(&*words) {
                let product = u64::from(u32::from_le_bytes(word)) * u64::from(bound);
                *index = (product >> 32) as u8;
                least_low_half = least_low_half.min(product as u32);
            }
            for (item, &index) in chosen.iter_mut().zip(&indices) {
                *item = table[usize::from(index % 8)];
            }
            if least_low_half < bound {
                self.choose_without_bias(items, words, chosen);
            }
        }
    }

    /// Chooses again from `words`, skipping those that [`below`](Self::below) rejects.
    #[cold]
    fn choose_without_bias<T: Copy>(&mut self, items: &[T], words: &[[u8; 4]], chosen: &mut [T]) {
        let bound = items.len() as u32;
        let products = words.iter().map(|&word| u64::from(u32::from_le_bytes(word)) * u64::from(bound));
        let mut accepted = products.filter(|&product| product as u32 >= bound.wrapping_neg() % bound);
        for item in chosen {
            let index = accepted.next().map_or_else(|| self.below(bound), |product| (product >> 32) as u32);
            *item = items[index as usize];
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
    fn choosing_many_at_once_gives_the_same_items_and_leaves_the_same_stream() {
        for (bound, count) in [(7, 64), (7, 150), (2, 5), (1, 64), (6, 0)] {
            let (items, mut singly) = (Vec::from_iter(0..bound), Random::new(count as u64));
            let (mut at_once, mut chosen) = (singly.clone(), vec![9; count]);
            at_once.choose_many(&items, &mut chosen);
            assert_eq!(chosen, Vec::from_iter((0..count).map(|_| *singly.choose(&items).unwrap())));
            assert_eq!(at_once.next_u32(), singly.next_u32());
        }
    }

    #[test]
    fn a_rejected_word_is_skipped_and_one_more_is_drawn() {
        // Seven times each word has the low half 0, 4 and 2^32 - 7. Only halves below 4 are rejected.
        let words = [0u32, 0xdb6d_b6dc, u32::MAX].map(u32::to_le_bytes);
        let mut chosen = [9; 3];
        Random::new(0).choose_without_bias(&[0, 1, 2, 3, 4, 5, 6], &words, &mut chosen);
        assert_eq!(chosen, [6, 6, Random::new(0).below(7)]);
    }
}
