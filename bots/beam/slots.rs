//! Finding T-spin slots. A column has a bit for each row, so each test covers all rows at once.

use fearless_simd::prelude::*;

use super::features::{Columns, Lanes, any, fill_down};

/// The T-spin features of sixteen boards. Each field has one count per lane.
pub(super) struct Slots<S: Simd> {
    pub(super) notch: Lanes<S>,
    pub(super) slot: Lanes<S>,
    pub(super) slot_rows: Lanes<S>,
    pub(super) tall_slot: Lanes<S>,
    pub(super) tall_slot_rows: Lanes<S>,
}

impl<S: Simd> Slots<S> {
    #[inline(always)]
    pub(super) fn none(cpu: S) -> Self {
        let zero = Lanes::splat(cpu, 0);
        Self { notch: zero, slot: zero, slot_rows: zero, tall_slot: zero, tall_slot_rows: zero }
    }

    /// Finds a slot and plays a T into it. Otherwise the slot's roof would count as a flaw, although the
    /// spin will remove it. `columns` has a wall at each end.
    #[inline(always)]
    pub(super) fn find_and_fill(cpu: S, columns: &mut [Lanes<S>]) -> Self {
        let (zero, last) = (Lanes::splat(cpu, 0), columns.len() - 2);
        let mut sky: Columns<S> = [zero; _];
        let (mut gap, mut two_gaps) = (zero, zero);
        for x in 1..=last {
            sky[x] = !fill_down(columns[x]);
            two_gaps |= gap & !columns[x];
            gap |= !columns[x];
        }

        // The cells that a T would take, and the row of its centre, for the first slot from the left.
        let mut t: Columns<S> = [zero; _];
        let (mut notches, mut centre, mut tall_centre) = (zero, zero, zero);
        for x in 2..last {
            //   r . .      r: a roof on one side, with the other side open to the sky
            //   T T T
            //   # T #
            let (left, right) = (columns[x - 1], columns[x + 1]);
            let notch = sky[x] << 1 & (left & right) << 1 & !(left | right);
            let slot = notch & (left >> 1 & sky[x + 1] | right >> 1 & sky[x - 1]);
            let slot = centre.simd_eq(zero).select(slot, zero);
            notches |= notch & sky[x - 1] & sky[x + 1];
            centre |= slot;
            t[x - 1] |= slot;
            t[x] |= slot | slot >> 1;
            t[x + 1] |= slot;
        }
        for x in 1..last - 1 {
            for [back, stem, nub, entry] in [[x - 1, x, x + 1, x + 2], [x + 3, x + 2, x + 1, x]] {
                //   . # . .      The T slides in flat under the roof, and turns into its last kick.
                //   # . . .
                //   # T # .
                //   # T T .
                //   # T # .
                let (shaft, side) = (!columns[stem], columns[nub]);
                let walls = columns[back] << 1 & columns[back] >> 1 & columns[back] >> 2;
                let slot = (shaft << 1 & shaft & shaft >> 1 & shaft >> 2 & columns[stem] >> 3)
                    & (side << 1 & !side & side >> 1 & sky[nub] >> 2 & sky[entry] >> 2)
                    & walls;
                let slot = (centre | tall_centre).simd_eq(zero).select(slot, zero);
                tall_centre |= slot;
                t[stem] |= slot << 1 | slot | slot >> 1;
                t[nub] |= slot;
            }
        }

        let mut full = !zero;
        for x in 1..=last {
            columns[x] |= t[x];
            full &= columns[x];
        }
        let rows = full.count_ones();
        remove_rows(&mut columns[1..=last], full);
        Self {
            notch: any(notches >> 1 & !two_gaps),
            slot: any(centre),
            slot_rows: any(centre) * rows,
            tall_slot: any(tall_centre),
            tall_slot_rows: any(tall_centre) * rows,
        }
    }
}

#[inline(always)]
fn remove_rows<S: Simd>(columns: &mut [Lanes<S>], mut rows: Lanes<S>) {
    while rows.simd_ne(0).any_true() {
        // In a lane that has no row to remove, this mask covers every row.
        let below = (rows - 1) & !rows;
        for column in columns.iter_mut() {
            *column = *column & below | *column >> 1 & !below;
        }
        rows = (rows & (rows - 1)) >> 1;
    }
}
