//! The queries that a flood can answer, and how the answer is read from its maps.

use super::lanes::Lanes;
use super::map::Map;
use crate::engine::{Placement, Placements, Spin};

const SPINS: [Spin; 3] = [Spin::None, Spin::Mini, Spin::Full];

/// Every query returns a number of placements.
pub(super) enum Query<'a> {
    /// Counts the placements.
    Count,
    /// Appends the placements to the list, in order.
    List(&'a mut Placements),
    /// Returns 1 if this placement is reachable, and 0 if not.
    Find(Placement),
}

impl Query<'_> {
    /// `places` has one map per shape, starting at `first_shape`. `N` is 1 without spins, and 3 with them.
    #[inline(always)]
    pub(super) fn answer<L: Lanes, const N: usize>(
        &mut self,
        first_shape: u8,
        places: [[Map<L>; 4]; N],
    ) -> usize {
        match self {
            Query::Count => {
                let mut count = 0;
                for maps in places {
                    count += Map::count(maps);
                }
                count
            }
            Query::List(list) => {
                for shape in 0..4 {
                    let mut words = [[0; 16]; N];
                    for spin in 0..N {
                        words[spin] = places[spin][shape].words();
                    }
                    append::<L, N>(list, first_shape + shape as u8, &words);
                }
                list.len()
            }
            Query::Find(placement) => places.get(placement.spin as usize).map_or(
                0,
                #[inline(always)]
                |maps| {
                    let map = maps[usize::from(placement.shape - first_shape)];
                    usize::from(!map.in_column(placement.x()).in_row(placement.y()).is_empty())
                },
            ),
        }
    }
}

#[inline(always)]
fn append<L: Lanes, const N: usize>(list: &mut Placements, shape: u8, words: &[[u64; 16]; N]) {
    for at in 0..L::BITS / 4 {
        let mut left = words.iter().fold(0, |any, words| any | words[at]);
        while left != 0 {
            let bit = left.trailing_zeros() as usize;
            let place = 64 * at + bit;
            let placement = Placement::new(shape, (place / L::BITS) as u8, (place % L::BITS) as u8);
            for (words, spin) in words.iter().zip(SPINS) {
                if N == 1 || words[at] >> bit & 1 == 1 {
                    list.push(placement.with_spin(spin));
                }
            }
            left &= left - 1;
        }
    }
}
