//! The value of every key of a rules file, and the defaults.

use super::values::Decimal;
use crate::engine::rotation::{Kicks, System};
use crate::engine::{Clock, Piece};

/// One field for each key. `keys.rs` says what they mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// In the order of [`Piece::ALL`].
    pub(crate) pieces: Vec<Piece>,
    pub(crate) randomizer: Randomizer,
    pub(crate) preview: usize,
    pub(crate) hold: Hold,

    pub(crate) movement: Movement,
    pub(crate) rotation: System,
    pub(crate) turns: Turns,
    pub(crate) tap_rate: u32,

    pub(crate) top_out: TopOut,
    pub(crate) line_limit: Option<u64>,

    pub(crate) goal_lines: Option<u64>,
    pub(crate) goal_garbage: Option<u64>,
    pub(crate) cheese_rows: usize,

    pub(crate) levels: Levels,
    pub(crate) start_level: u32,
    pub(crate) lines_per_level: u32,
    pub(crate) max_level: Option<u32>,

    pub(crate) gravity: Gravity,
    pub(crate) gravity_factor: Decimal,
    pub(crate) lock_delay: Decimal,
    pub(crate) lock_resets: u32,
    pub(crate) hard_drop: bool,
    pub(crate) soft_drop_restarts_gravity: bool,
    pub(crate) key_repeat: [u32; 2],

    pub(crate) line_scores: [u32; 4],
    pub(crate) score_multiplier: Multiplier,
    pub(crate) t_spins: bool,
    pub(crate) t_spin_scores: [u32; 4],
    pub(crate) mini_t_spin_scores: [u32; 3],
    pub(crate) back_to_back_factor: Decimal,
    pub(crate) combo_score: u32,
    pub(crate) perfect_clear_scores: [u32; 5],

    pub(crate) attack: bool,
    pub(crate) line_attack: [u32; 4],
    pub(crate) t_spin_attack: [u32; 3],
    pub(crate) mini_t_spin_attack: Vec<u32>,
    pub(crate) back_to_back_attack: u32,
    pub(crate) combo_attack: Vec<u32>,
    pub(crate) perfect_clear_attack: u32,
    pub(crate) half_turns: bool,
    pub(crate) all_spins: bool,
    pub(crate) spawn_offset: u32,
    pub(crate) clutch: bool,
    pub(crate) lock_out: bool,
    pub(crate) pace: Option<Decimal>,
    pub(crate) spawn_delay: u32,
    pub(crate) key_delay: u32,
    pub(crate) soft_drop_delay: u32,
    pub(crate) clear_delays: [u32; 4],
    pub(crate) perfect_clear_delay: Option<u32>,
    pub(crate) combo_multiplier: Decimal,
    pub(crate) surge: Option<u32>,
    pub(crate) perfect_clear_adds: bool,
    pub(crate) garbage_clear_attack: u32,
    pub(crate) margin_time: Option<u32>,
    pub(crate) margin_rate: Decimal,
    pub(crate) garbage_delay: u32,
    pub(crate) garbage_cap: Option<u32>,
    pub(crate) garbage_blocking: bool,
    pub(crate) garbage_holes: Holes,
    pub(crate) garbage_messiness: Decimal,
    pub(crate) opener_pieces: u32,
    pub(crate) last_input: bool,
    pub(crate) double_speed_level: Option<u32>,
    pub(crate) reaction_time: u32,
}

/// The values of the keys that a file leaves out. They are the `classic` preset. A `rules_id` is computed
/// from the differences from these, so they must never change, and the default of a new key must leave play
/// as it was.
impl Default for Settings {
    fn default() -> Self {
        Self {
            width: 10,
            height: 20,
            pieces: Piece::ALL.into(),
            randomizer: Randomizer::Uniform,
            preview: 1,
            hold: Hold::None,

            movement: Movement::Drop,
            rotation: System::Pivot,
            turns: Turns::Usual,
            tap_rate: 12,

            top_out: TopOut::AfterClear,
            line_limit: None,

            goal_lines: None,
            goal_garbage: None,
            cheese_rows: 9,

            levels: Levels::Fixed,
            start_level: 1,
            lines_per_level: 10,
            max_level: None,

            gravity: Gravity::Seconds(Decimal::thousandths(800)),
            gravity_factor: Decimal::ONE,
            lock_delay: Decimal::ZERO,
            lock_resets: 15,
            hard_drop: true,
            soft_drop_restarts_gravity: false,
            key_repeat: [16, 6],

            line_scores: [100, 400, 800, 1600],
            score_multiplier: Multiplier::None,
            t_spins: false,
            t_spin_scores: [400, 800, 1200, 1600],
            mini_t_spin_scores: [100, 200, 400],
            back_to_back_factor: Decimal::ONE,
            combo_score: 0,
            perfect_clear_scores: [0; 5],

            attack: false,
            line_attack: [0, 1, 2, 4],
            t_spin_attack: [2, 4, 6],
            mini_t_spin_attack: vec![0, 1],
            back_to_back_attack: 1,
            combo_attack: vec![0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5],
            perfect_clear_attack: 10,
            half_turns: false,
            all_spins: false,
            spawn_offset: 0,
            clutch: false,
            lock_out: false,
            pace: None,
            spawn_delay: 0,
            key_delay: 0,
            soft_drop_delay: 0,
            clear_delays: [0; 4],
            perfect_clear_delay: None,
            combo_multiplier: Decimal::ZERO,
            surge: None,
            perfect_clear_adds: false,
            garbage_clear_attack: 0,
            margin_time: None,
            margin_rate: Decimal::thousandths(8),
            garbage_delay: 0,
            garbage_cap: Some(10),
            garbage_blocking: false,
            garbage_holes: Holes::PerLock,
            garbage_messiness: Decimal::thousandths(300),
            opener_pieces: 0,
            last_input: false,
            double_speed_level: None,
            reaction_time: 0,
        }
    }
}

impl Settings {
    pub(crate) const MAX_CHEESE_ROWS: usize = 20;

    /// Whether pieces also turn anticlockwise.
    pub(crate) fn turns_both_ways(&self) -> bool {
        use System::{Box, Nes, Srs, SrsPlus};
        self.turns == Turns::Both
            || self.turns == Turns::Usual && matches!(self.rotation, Box | Srs | SrsPlus | Nes)
    }

    /// The `top_out` rule that applies. A drop has no spawn to block, and only under timed movement can a
    /// piece be too slow to leave an overlap.
    pub(crate) fn top_out_in_effect(&self) -> TopOut {
        match (self.movement, self.top_out) {
            (Movement::Drop, TopOut::BlockedSpawn | TopOut::Overlap) => TopOut::AfterClear,
            (Movement::Reachable, TopOut::Overlap) => TopOut::BlockedSpawn,
            (_, top_out) => top_out,
        }
    }

    /// Whether the movement is `drop`, and every drop that stays inside the visible rows is legal.
    pub(crate) fn drops_to_the_top(&self) -> bool {
        self.movement == Movement::Drop
            && matches!(self.top_out_in_effect(), TopOut::AfterClear | TopOut::BeforeClear)
    }

    /// Whether the fast path plays these rules. It drops a piece, clears lines and looks up their score,
    /// and does nothing else.
    ///
    /// The pattern lists every field and has no `..`, so a new setting does not compile until it is put
    /// in one of the groups. A new value of a setting in the first group turns the fast path off.
    pub(crate) fn is_plain(&self) -> bool {
        let Self {
            // The fast path supports only the values that are tested below.
            hold,
            line_limit,
            goal_lines,
            goal_garbage,
            levels,
            score_multiplier,
            back_to_back_factor,
            combo_score,
            perfect_clear_scores,
            attack,
            // `drops_to_the_top` tests these.
            movement: _,
            top_out: _,
            // `Clock::of` tests these.
            pace: _,
            spawn_delay: _,
            key_delay: _,
            soft_drop_delay: _,
            clear_delays: _,
            perfect_clear_delay: _,
            // The fast path supports every value.
            width: _,
            height: _,
            pieces: _,
            randomizer: _,
            preview: _,
            line_scores: _,
            // These have no effect on a straight drop.
            rotation: _,
            turns: _,
            tap_rate: _,
            gravity: _,
            gravity_factor: _,
            lock_delay: _,
            lock_resets: _,
            hard_drop: _,
            soft_drop_restarts_gravity: _,
            key_repeat: _,
            t_spins: _,
            t_spin_scores: _,
            mini_t_spin_scores: _,
            half_turns: _,
            all_spins: _,
            spawn_offset: _,
            clutch: _,
            lock_out: _,
            last_input: _,
            double_speed_level: _,
            reaction_time: _,
            // These have no effect with a fixed level and no multiplier.
            start_level: _,
            lines_per_level: _,
            max_level: _,
            // This has no effect without a goal.
            cheese_rows: _,
            // These have no effect without attack.
            line_attack: _,
            t_spin_attack: _,
            mini_t_spin_attack: _,
            back_to_back_attack: _,
            combo_attack: _,
            perfect_clear_attack: _,
            combo_multiplier: _,
            surge: _,
            perfect_clear_adds: _,
            garbage_clear_attack: _,
            margin_time: _,
            margin_rate: _,
            // These apply only to garbage, which a game adds outside the fast path.
            garbage_delay: _,
            garbage_cap: _,
            garbage_blocking: _,
            garbage_holes: _,
            garbage_messiness: _,
            opener_pieces: _,
        } = *self;
        self.drops_to_the_top()
            && hold == Hold::None
            && line_limit.is_none()
            && goal_lines.is_none()
            && goal_garbage.is_none()
            && levels == Levels::Fixed
            && score_multiplier == Multiplier::None
            && back_to_back_factor == Decimal::ONE
            && combo_score == 0
            && perfect_clear_scores == [0; 5]
            && !attack
            && Clock::of(self) == Clock::None
    }

    /// Whether placements carry spins. A drop never does.
    pub(crate) fn has_spins(&self) -> bool {
        self.t_spins && self.movement != Movement::Drop
    }

    /// Whether only gravity changes the row of a piece, and its last step does not matter.
    pub(crate) fn has_simple_turns(&self) -> bool {
        matches!(self.rotation.table().kicks, Kicks::None) && !self.t_spins
    }

    /// Whether anything depends on the clears just before a move.
    pub(crate) fn rewards_chains(&self) -> bool {
        self.attack || self.clutch || self.combo_score > 0 || self.back_to_back_factor != Decimal::ONE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Randomizer {
    Uniform,
    Bag,
    Nes,
    History,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    None,
    /// Once per piece. The piece that comes out starts at the spawn.
    Once,
    /// Any number of times, in place.
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Movement {
    Drop,
    Reachable,
    Timed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turns {
    /// As in the game that the rotation system comes from.
    Usual,
    Clockwise,
    Both,
}

/// What loses the game, besides a blocked spawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TopOut {
    /// A cell above the visible rows, once lines have cleared.
    AfterClear,
    /// A cell above the visible rows. Nothing clears.
    BeforeClear,
    /// A cell in the top row or above, once lines have cleared.
    TopRowAfterClear,
    /// A cell in the top row or above. Nothing clears.
    TopRowBeforeClear,
    /// Nothing else.
    BlockedSpawn,
    /// A piece may spawn overlapping the stack, and loses only if it locks there.
    Overlap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Levels {
    Fixed,
    Rising,
    /// Rising, with a first level whose length depends on the start level.
    Nes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gravity {
    Seconds(Decimal),
    Guideline,
    Nes,
}

/// What points are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Multiplier {
    None,
    /// The level before the clear.
    Level,
    /// One more than the level after the clear.
    Nes,
}

/// When the hole of the garbage moves, apart from `garbage_messiness`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holes {
    /// It is drawn for all the rows that enter after one lock.
    PerLock,
    /// It is drawn for each attack, and may repeat.
    PerAttack,
    /// It moves to another column for each attack.
    Changing,
}
