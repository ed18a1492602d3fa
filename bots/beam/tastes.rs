//! What `beam` likes, in lines of attack. Each is a parameter, and `scripts/make_beam` tuned them.

use crate::{InputError, Params};

/// Values are whole numbers, so that every machine finds the same move. This many make a line of attack.
pub(super) const ONE_LINE: f64 = 4096.0;
/// Keeps any sum within 32 bits.
const LARGEST: f64 = 20.0;

/// Declares a set of terms, and a table of the parameter and the default weight for each.
macro_rules! terms {
    ($(#[$about:meta])* $set:ident { $($(#[$doc:meta])* $term:ident $name:literal = $default:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug)]
        pub(super) enum $set {
            $($(#[$doc])* $term,)*
        }

        impl $set {
            pub(super) const COUNT: usize = [$($name),*].len();
            const PARAMETERS: [(&str, f64); Self::COUNT] = [$(($name, $default)),*];
        }
    };
}

terms! {
    /// What is counted on the board at the end of a line. If it has a slot, a T is first played into that.
    OfBoard {
        /// Empty cells under a filled one.
        Holes "holes" = -0.3103,
        /// Holes beside a cell that is open to the sky.
        Overhangs "overhangs" = -0.3059,
        /// Rows with a hole.
        HoleRows "hole_rows" = -0.1337,
        /// Runs of holes up a column.
        HoleRuns "hole_runs" = -0.9775,
        /// Rows without a hole that must clear before every hole is open.
        CoverRows "cover_rows" = -0.1147,
        /// Cells over the holes of the highest row that has any.
        TopCover "top_cover" = -0.1811,
        /// Runs of empty cells along a row, beyond one a row.
        RowRuns "row_runs" = -0.4677,
        /// The steps between neighbouring columns, with the lowest column filled in.
        Bumpiness "bumpiness" = -0.0428,
        /// What those steps have beyond two rows.
        Cliffs "cliffs" = -0.0121,
        /// Those that are flat, up to two.
        Flats "flats" = 0.0316,
        /// Columns besides the lowest that are two or more below both neighbours.
        Wells "wells" = -0.4246,
        /// Rows that lack only one cell, which is open to the sky, up to four.
        ReadyRows "ready_rows" = 0.2437,
        /// 1 if there are four of those.
        TetrisReady "tetris_ready" = 0.2842,
        /// 1 if the lowest column is at a wall.
        WellAtWall "well_at_wall" = -0.3728,
        /// 1 if it is one column from a wall.
        WellNearWall "well_near_wall" = -0.5328,
        /// The sum of the column heights.
        Bulk "bulk" = -0.0028,
        /// The height of the tallest column.
        Height "height" = -0.0448,
        /// The square of the rows by which it comes within 12 of the top, once pending garbage is in.
        Danger "danger" = -0.0236,
        /// The same for the columns under the spawn, within 6 of the top.
        SpawnDanger "spawn_danger" = -0.2247,
        /// 1 if a T could point down into a row that it would clear, with no roof yet.
        Notch "notch" = 0.4313,
        /// 1 if there is such a place with a roof, cleared row or not.
        Slot "slot" = 0.6249,
        /// The rows that a T would clear there.
        SlotRows "slot_rows" = 0.0966,
        /// 1 if that is two.
        DoubleReady "double_ready" = 1.1960,
        /// 1 if a T could kick two rows down into a slot three rows tall.
        TallSlot "tall_slot" = 0.4105,
        /// The rows that it would clear there.
        TallSlotRows "tall_slot_rows" = 0.9667,
        /// The rows ready in either kind of slot, if a T is in hold or comes next.
        SlotWithT "slot_with_t" = 0.1329,
    }
}

terms! {
    /// What is counted over the moves of a line, and in its hand at the end. Attack itself weighs 1.
    OfPlay {
        /// Attack, times the turns of the line that come after it.
        Haste "haste" = 0.0179,
        /// Lines cleared by neither a tetris nor a T-spin.
        Burn "burn" = -0.2204,
        /// Tetrises.
        Tetris "tetris" = -0.0717,
        /// T-spins that clear one line, and minis.
        SmallSpin "small_spin" = -0.6035,
        /// Perfect clears.
        PerfectClear "perfect_clear" = -0.7950,
        /// Each T that clears nothing by a spin.
        WastedT "wasted_t" = -0.8679,
        /// Each I that makes no tetris.
        WastedI "wasted_i" = -0.0807,
        /// Rows of garbage that enter, which attack would have cancelled.
        Garbage "garbage" = -0.0719,
        /// For each turn on the way, what `danger` counts.
        Exposure "exposure" = -0.0017,
        /// 1 if the next tetris or T-spin would be back-to-back.
        BackToBack "back_to_back" = 0.3012,
        /// Pieces in a row that have just cleared lines, up to five.
        Combo "combo" = 0.3572,
        /// 1 if a T is in hold.
        HeldT "held_t" = 0.5774,
        /// 1 if an I is in hold.
        HeldI "held_i" = 0.1343,
    }
}

/// A whole-number weight for each term.
#[derive(Clone)]
pub(super) struct Tastes {
    pub(super) board: [i32; OfBoard::COUNT],
    play: [i32; OfPlay::COUNT],
}

impl Tastes {
    pub(super) fn read(params: &mut Params) -> Result<Self, InputError> {
        Ok(Self { board: weights(params, OfBoard::PARAMETERS)?, play: weights(params, OfPlay::PARAMETERS)? })
    }

    /// What `amount` of a term is worth.
    #[inline(always)]
    pub(super) fn of(&self, term: OfPlay, amount: impl Into<i32>) -> i32 {
        self.play[term as usize] * amount.into()
    }
}

fn weights<const N: usize>(params: &mut Params, table: [(&str, f64); N]) -> Result<[i32; N], InputError> {
    let mut weights = [0; N];
    for (weight, (name, default)) in weights.iter_mut().zip(table) {
        let lines = params.number(name, default)?;
        if lines.abs() > LARGEST {
            return Err(InputError::new(format!(
                "the parameter {name} must be from -{LARGEST} to {LARGEST} lines of attack, not {lines}"
            )));
        }
        *weight = (lines * ONE_LINE).round() as i32;
    }
    Ok(weights)
}
