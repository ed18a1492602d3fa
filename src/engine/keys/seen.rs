use crate::engine::rotation::Falling;

/// The places that a search has visited, for one piece: a bit for each row, indexed by state, spin and
/// column. The columns start at -4, because a pivot can be in the left wall.
#[derive(Default)]
pub(in crate::engine) struct Seen([[[u64; 24]; 3]; 4]);

impl Seen {
    /// Whether the place is new.
    #[inline]
    pub(in crate::engine) fn insert(&mut self, falling: Falling) -> bool {
        let rows = &mut self.0[usize::from(falling.state)][falling.spin as usize][(falling.x + 4) as usize];
        let bit = 1 << falling.y;
        std::mem::replace(rows, *rows | bit) & bit == 0
    }
}
