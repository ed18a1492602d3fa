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

    /// One of `items`, each equally likely, or `None` if there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }
}
