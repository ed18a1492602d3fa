use std::fmt;
use std::ops::Deref;

use super::Placement;

/// Enough for every drop on the widest board, and for the reachable placements on most boards.
const INLINE: usize = 128;

/// A list of placements in the order that breaks ties. It derefs to a slice, and needs no
/// allocation on any ordinary board.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Placements(smallvec::SmallVec<[Placement; INLINE]>);

impl Placements {
    #[inline]
    pub(crate) fn push(&mut self, placement: Placement) {
        self.0.push(placement);
    }
}

impl Deref for Placements {
    type Target = [Placement];

    #[inline]
    fn deref(&self) -> &[Placement] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Placements {
    type Item = Placement;
    type IntoIter = std::iter::Copied<std::slice::Iter<'a, Placement>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().copied()
    }
}

impl fmt::Debug for Placements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
