//! The features of `beam` and their weights, in lines of attack. Each weight is a parameter of the bot.
//! `scripts/make_beam` tuned the defaults. `timed_weights.rs` has those of `beam2`.

use crate::{InputError, Params};

/// One line of attack, as a value. Values are integers, so that every machine finds the same move.
pub(super) const ONE_LINE: f64 = 4096.0;
/// The largest weight, in lines of attack. It keeps every sum within 32 bits.
const MAX_WEIGHT: f64 = 20.0;
/// The frames of one move are capped at this, for the same reason.
const MAX_FRAMES: u32 = 3600;

/// Declares an enum of features, and a table of their parameter names and default weights.
macro_rules! features {
    ($(#[$about:meta])* $set:ident { $($(#[$doc:meta])* $feature:ident $name:literal = $default:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug)]
        pub(super) enum $set {
            $($(#[$doc])* $feature,)*
        }

        impl $set {
            pub(super) const COUNT: usize = [$($name),*].len();
            const PARAMETERS: [(&str, f64); Self::COUNT] = [$(($name, $default)),*];
        }
    };
}

features! {
    /// The features of the board at the end of a sequence. If the board has a T-spin slot, a T is played
    /// into it first.
    BoardFeature {
        /// Empty cells under a filled one.
        Holes "holes" = -0.3103,
        /// Holes beside a cell that is open to the sky.
        Overhangs "overhangs" = -0.3059,
        /// Rows with a hole.
        HoleRows "hole_rows" = -0.1337,
        /// Vertical runs of holes.
        HoleRuns "hole_runs" = -0.9775,
        /// Rows without a hole that must clear before every hole is open.
        CoverRows "cover_rows" = -0.1147,
        /// Cells over the holes of the highest row that has any.
        TopCover "top_cover" = -0.1811,
        /// Horizontal runs of empty cells, not counting the first one in each row.
        RowRuns "row_runs" = -0.4677,
        /// The height differences of neighbouring columns, with the lowest column filled in.
        Bumpiness "bumpiness" = -0.0428,
        /// The sum of the amounts by which those differences exceed 2.
        Cliffs "cliffs" = -0.0121,
        /// How many of those differences are 0, up to two.
        Flats "flats" = 0.0316,
        /// Columns other than the lowest that are two or more rows below both neighbours.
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
        AggregateHeight "bulk" = -0.0028,
        /// The height of the tallest column.
        Height "height" = -0.0448,
        /// The square of how far the stack reaches into the top 12 rows, including garbage that has
        /// entered.
        Danger "danger" = -0.0236,
        /// The same for the columns under the spawn and the top 6 rows.
        SpawnDanger "spawn_danger" = -0.2247,
        /// 1 if a T could point down into a row that it would clear, with no roof yet.
        Notch "notch" = 0.4313,
        /// 1 if there is such a place with a roof, whether or not the row would clear.
        Slot "slot" = 0.6249,
        /// The rows that a T would clear there.
        SlotRows "slot_rows" = 0.0966,
        /// 1 if that is two.
        DoubleReady "double_ready" = 1.1960,
        /// 1 if a T could kick two rows down into a slot three rows tall.
        TallSlot "tall_slot" = 0.4105,
        /// The rows that it would clear there.
        TallSlotRows "tall_slot_rows" = 0.9667,
        /// The rows that either kind of slot would clear, if a T is in hold or comes next.
        SlotWithT "slot_with_t" = 0.1329,
    }
}

features! {
    /// The features of the moves in a sequence, and of the hold at its end. Attack itself has weight 1.
    PlayFeature {
        /// Attack, multiplied by the number of turns that come after it. It rewards attacking early.
        EarlyAttack "haste" = 0.0179,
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
        /// The sum of `danger` over the turns of the sequence.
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

features! {
    /// The features that only `beam2` has. Their defaults here are `beam`'s weights.
    TimedFeature {
        /// The seconds that the keys and the clears of the sequence take.
        Time "time" = 0.0,
        /// The lines of garbage that are still pending at the end.
        Pending "pending" = 0.0,
        /// The back-to-back clears in the chain at the end. Only rules with surge count them.
        Charge "charge" = 0.0,
    }
}

/// An integer weight for each feature.
#[derive(Clone)]
pub(super) struct BeamWeights {
    pub(super) board: [i32; BoardFeature::COUNT],
    play: [i32; PlayFeature::COUNT],
    timed: [i32; TimedFeature::COUNT],
    /// Whether the search has a clock, as that of `beam2` does.
    pub(super) is_timed: bool,
}

impl BeamWeights {
    pub(super) fn read(params: &mut Params) -> Result<Self, InputError> {
        Ok(Self {
            board: read_table(params, "", BoardFeature::PARAMETERS, &[])?,
            play: read_table(params, "", PlayFeature::PARAMETERS, &[])?,
            timed: [0; _],
            is_timed: false,
        })
    }

    /// One of `beam2`'s sets, whose parameters start with `prefix`. `tuned` replaces some of the defaults.
    pub(super) fn read_timed(
        params: &mut Params,
        prefix: &str,
        tuned: &[(&str, f64)],
    ) -> Result<Self, InputError> {
        Ok(Self {
            board: read_table(params, prefix, BoardFeature::PARAMETERS, tuned)?,
            play: read_table(params, prefix, PlayFeature::PARAMETERS, tuned)?,
            timed: read_table(params, prefix, TimedFeature::PARAMETERS, tuned)?,
            is_timed: true,
        })
    }

    /// The value of `amount` of a feature that only `beam2` has.
    #[inline(always)]
    pub(super) fn timed(&self, feature: TimedFeature, amount: impl Into<i32>) -> i32 {
        self.timed[feature as usize] * amount.into()
    }

    /// The value of taking this many frames.
    #[inline(always)]
    pub(super) fn frames(&self, frames: u32) -> i32 {
        self.timed(TimedFeature::Time, frames.min(MAX_FRAMES) as i32) / 60
    }

    /// The value of `amount` of a feature.
    #[inline(always)]
    pub(super) fn times(&self, feature: PlayFeature, amount: impl Into<i32>) -> i32 {
        self.play[feature as usize] * amount.into()
    }
}

fn read_table<const N: usize>(
    params: &mut Params,
    prefix: &str,
    table: [(&str, f64); N],
    other_defaults: &[(&str, f64)],
) -> Result<[i32; N], InputError> {
    let mut weights = [0; N];
    for (weight, (name, default)) in weights.iter_mut().zip(table) {
        let default = other_defaults.iter().find(|other| other.0 == name).map_or(default, |other| other.1);
        let name = format!("{prefix}{name}");
        let lines = params.number(&name, default)?;
        if lines.abs() > MAX_WEIGHT {
            return Err(InputError::new(format!(
                "the parameter {name} must be from -{MAX_WEIGHT} to {MAX_WEIGHT} lines of attack, not {lines}"
            )));
        }
        *weight = (lines * ONE_LINE).round() as i32;
    }
    Ok(weights)
}
