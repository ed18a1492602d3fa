use std::fmt;

use smallvec::SmallVec;

use crate::engine::{Placement, Position};

/// As many as any piece has drops on the widest board, rounded up to whole vectors.
pub(super) const SLOTS: usize = 64;

/// A placement and its value. Higher is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scored {
    /// Where the piece goes.
    pub placement: Placement,
    /// The weighted sum of its features, times [`Weights::scale`](crate::Weights::scale).
    pub value: i32,
}

impl Scored {
    /// A placement with this value.
    #[inline]
    pub fn new(placement: Placement, value: i32) -> Self {
        Self { placement, value }
    }
}

/// Every legal placement of a piece with its value, in the order that breaks ties.
///
/// [`Evaluator::score_all`](crate::Evaluator::score_all) fills it. Keep one and reuse it. It holds up
/// to 64 placements without allocating, and after that it allocates only for a longer list than before.
///
/// ```
/// use tetris_sim::{Evaluator, Piece, Position, Rules, Scores, Weights};
///
/// let (rules, weights, mut scores) = (Rules::default(), Weights::builtin("dt20")?, Scores::new());
/// Evaluator::default().score_all(&Position::new(&rules), Piece::O, &weights, &mut scores);
/// assert_eq!(scores.placements().len(), 9);
/// scores.adjust(|placement| if placement.x() == 4 { 1_000_000 } else { 0 });
/// assert_eq!(scores.best().map(|best| best.placement.x()), Some(4));
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone)]
pub struct Scores {
    /// Both are at least [`SLOTS`] long, so that a kernel can store whole vectors.
    placements: SmallVec<[Placement; SLOTS]>,
    values: SmallVec<[i32; SLOTS]>,
    len: usize,
    best: Option<Scored>,
}

impl Scores {
    /// An empty list.
    pub fn new() -> Self {
        Self {
            placements: [Placement::new(0, 0, 0); SLOTS].into(),
            values: [0; SLOTS].into(),
            len: 0,
            best: None,
        }
    }

    /// The placements.
    #[inline]
    pub fn placements(&self) -> &[Placement] {
        &self.placements[..self.len]
    }

    /// Their values.
    #[inline]
    pub fn values(&self) -> &[i32] {
        &self.values[..self.len]
    }

    /// Each placement with its value.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Scored> + DoubleEndedIterator + Clone {
        self.placements().iter().zip(self.values()).map(|(&placement, &value)| Scored { placement, value })
    }

    /// Adds `bonus(placement)` to each value, saturating.
    #[inline]
    pub fn adjust(&mut self, mut bonus: impl FnMut(Placement) -> i32) {
        let mut best = i64::MIN;
        for (slot, (value, &placement)) in
            self.values[..self.len].iter_mut().zip(&self.placements).enumerate()
        {
            *value = value.saturating_add(bonus(placement));
            // The earlier slot wins a tie, with no branch to mispredict.
            best = best.max(i64::from(*value) << 32 | i64::from(!(slot as u32)));
        }
        let placement = self.placements().get(!(best as u32) as usize);
        self.best = placement.map(|&placement| Scored { placement, value: (best >> 32) as i32 });
    }

    /// The first of the placements with the highest value. It is already known, so this costs nothing.
    #[inline]
    pub fn best(&self) -> Option<Scored> {
        self.best
    }

    /// The best placement that does not top out on `position`, or the best of all if they all do.
    #[inline]
    pub(crate) fn best_surviving(&self, position: &Position<'_>) -> Option<Scored> {
        self.best.filter(|best| position.survives(best.placement)).or_else(|| {
            self.iter().rev().max_by_key(|scored| (position.survives(scored.placement), scored.value))
        })
    }

    /// The storage, for a kernel to fill before it calls [`Scores::keep`].
    #[inline(always)]
    pub(super) fn slots(&mut self) -> (&mut [Placement; SLOTS], &mut [i32; SLOTS]) {
        let slots = self.placements.first_chunk_mut().zip(self.values.first_chunk_mut());
        slots.expect("the storage never shrinks")
    }

    /// Keeps the first `count` slots, except those whose bits are set in `dropped`.
    #[inline(always)]
    pub(super) fn keep(&mut self, count: usize, dropped: u64, best: Option<Scored>) {
        (self.len, self.best) = (count, best);
        if dropped != 0 {
            let (placements, values) = self.slots();
            let mut kept = 0;
            for slot in 0..count.min(SLOTS) {
                (placements[kept % SLOTS], values[kept % SLOTS]) = (placements[slot], values[slot]);
                kept += usize::from(dropped >> slot & 1 == 0);
            }
            self.len = kept;
        }
    }

    /// Lets `change` change the values, and then finds the best placement again.
    pub(super) fn change_values<T>(&mut self, change: impl FnOnce(&mut [i32]) -> T) -> T {
        let result = change(&mut self.values[..self.len]);
        self.adjust(|_| 0);
        result
    }

    /// Takes these placements, and the values that `score` writes for them.
    pub(super) fn fill(&mut self, placements: &[Placement], score: impl FnOnce(&mut [i32])) {
        self.len = placements.len();
        if self.len > self.values.len() {
            self.placements.resize(self.len, placements[0]);
            self.values.resize(self.len, 0);
        }
        self.placements[..self.len].copy_from_slice(placements);
        score(&mut self.values[..self.len]);
        self.adjust(|_| 0);
    }
}

impl Default for Scores {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
