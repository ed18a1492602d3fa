//! The keys of a rules file: what each one means, which values it accepts, and when it affects a bot's game.

use super::settings::{Levels, Movement, Multiplier, Settings, TopOut};
use super::values::Setting;
use crate::engine::Board;
use crate::engine::queue::Queue;
use crate::input::InputError;
use crate::input::toml_file::Entry;

pub(super) struct Key {
    pub(super) name: &'static str,
    /// The comment above it in a printed file.
    pub(super) help: &'static str,
    pub(super) read: fn(&mut Settings, &Entry<'_>) -> Result<(), InputError>,
    pub(super) write: fn(&Settings) -> String,
    /// Whether it has any effect on a bot's game, given the other settings.
    pub(super) matters: fn(&Settings) -> bool,
}

macro_rules! key {
    ($field:ident, $matters:expr, $help:literal) => {
        key!($field in 0..=MAX_POINTS, $matters, $help)
    };
    ($field:ident in $limits:expr, $matters:expr, $help:literal) => {
        Key {
            name: stringify!($field),
            help: $help,
            read: |settings, entry| Setting::read(entry, $limits).map(|value| settings.$field = value),
            write: |settings| settings.$field.write(),
            matters: $matters,
        }
    };
}

const MAX_POINTS: u64 = 1_000_000;
const MAX_ATTACK: u64 = 100;
const MAX_LEVEL: u64 = 999;
const MAX_LINES: u64 = 1_000_000_000_000_000;

const MAX_FRAMES: u64 = 600;

/// Whether the first release knows the keys under this heading.
pub(super) fn is_in_first_release(heading: &str) -> bool {
    !["Goal", "Modern movement", "Time", "Modern attack", "Garbage", "Tournament play"].contains(&heading)
}

fn always(_: &Settings) -> bool {
    true
}

fn only_for_humans(_: &Settings) -> bool {
    false
}

fn pieces_move(settings: &Settings) -> bool {
    settings.movement != Movement::Drop
}

fn timed(settings: &Settings) -> bool {
    settings.movement == Movement::Timed
}

fn is_cheese_race(settings: &Settings) -> bool {
    settings.goal_garbage.is_some()
}

fn level_counts(settings: &Settings) -> bool {
    timed(settings) || settings.score_multiplier != Multiplier::None
}

fn level_rises(settings: &Settings) -> bool {
    level_counts(settings) && settings.levels != Levels::Fixed
}

fn blocks_spawn(settings: &Settings) -> bool {
    settings.top_out_in_effect() == TopOut::BlockedSpawn
}

fn has_no_pace(settings: &Settings) -> bool {
    settings.pace.is_none()
}

fn has_margin_time(settings: &Settings) -> bool {
    settings.attack && settings.margin_time.is_some()
}

fn attacks(settings: &Settings) -> bool {
    settings.attack
}

fn spins_attack(settings: &Settings) -> bool {
    settings.attack && settings.has_spins()
}

/// Every key, under its heading in a printed file.
#[rustfmt::skip]
pub(super) const GROUPS: [(&str, &[Key]); 13] = [
    ("Board and pieces", &[
        key!(width in *Board::WIDTHS.start() as u64..=*Board::WIDTHS.end() as u64, always,
            "Columns, from 4 to 16."),
        key!(height in *Board::HEIGHTS.start() as u64..=*Board::HEIGHTS.end() as u64, always,
            "Visible rows, from 4 to 40."),
        key!(pieces, always, "The pieces that are dealt."),
        key!(randomizer, always, "uniform, bag, nes or history."),
        key!(preview in 0..=Queue::CAPACITY as u64 - 1, always,
            "Pieces shown after the current one, up to 14."),
        key!(hold, always, "none, once (per piece), or swap (in place, any number of times)."),
    ]),
    ("Movement", &[
        key!(movement, always,
            "The moves that a bot can make: drop (straight down), reachable (by any keys) or timed (under gravity)."),
        key!(rotation, pieces_move, "The rotation system (spawns, rotations and kicks): pivot, six-piece, box, push, srs, srs-plus or nes."),
        key!(turns, pieces_move, "The directions of rotation: clockwise, both, or usual (both under box, srs, srs-plus and nes)."),
        key!(tap_rate in 1..=60, timed, "A bot's key presses per second under timed movement, up to 60."),
    ]),
    ("The end of a game", &[
        key!(top_out, always,
            "What loses the game: a cell above the board (after_clear, before_clear), a cell in the top row\n\
             (top_row_after_clear, top_row_before_clear), only a blocked_spawn, or only a lock in overlap."),
        key!(line_limit in 1..=MAX_LINES, always, "The game stops at this many lines, or none."),
    ]),
    ("Goal", &[
        key!(goal_lines in 1..=MAX_LINES, always, "The goal is to clear this many lines in the fewest pieces, or none."),
        key!(goal_garbage in 1..=MAX_LINES, always,
            "The goal is to clear this many garbage rows in the fewest pieces (a cheese race), or none."),
        key!(cheese_rows in 1..=Settings::MAX_CHEESE_ROWS as u64, is_cheese_race,
            "The garbage rows that a cheese race keeps on the board, up to 20."),
    ]),
    ("Levels", &[
        key!(levels, level_counts, "fixed, rising, or nes (rising, after a longer first level)."),
        key!(start_level in 0..=MAX_LEVEL, level_counts, "The first level."),
        key!(lines_per_level in 1..=1_000_000, level_rises, "Lines from one level to the next."),
        key!(max_level in 0..=MAX_LEVEL, level_rises, "The last level, or none."),
    ]),
    ("Gravity and keys", &[
        key!(gravity in 1..=60_000, timed, "Seconds per row, or guideline or nes for a speed that depends on the level."),
        key!(gravity_factor in 1..=1000, timed, "Each level above 1 multiplies the time per row by this."),
        key!(lock_delay in 0..=60_000, only_for_humans,
            "Seconds that a piece may rest before it locks. With 0 it locks when a fall fails."),
        key!(lock_resets in 0..=1000, only_for_humans, "How many moves may reset the lock delay."),
        key!(hard_drop, only_for_humans, "Whether there is a hard drop key."),
        key!(soft_drop_restarts_gravity, only_for_humans, "Whether a soft drop resets the gravity timer."),
        key!(key_repeat in 1..=600, only_for_humans,
            "Frames until a held left or right key repeats, and frames between repeats."),
    ]),
    ("Score", &[
        key!(line_scores, always, "Points for 1 to 4 lines."),
        key!(score_multiplier, always,
            "none, level (before the clear), or nes (one more than the level after the clear)."),
        key!(t_spins, pieces_move, "Whether T-spins are recognised."),
        key!(t_spin_scores, Settings::has_spins, "Points for a T-spin with 0 to 3 lines."),
        key!(mini_t_spin_scores, Settings::has_spins, "Points for a mini T-spin with 0 to 2 lines."),
        key!(back_to_back_factor in 1000..=10_000, always,
            "Multiplies the points of a tetris or line-clearing T-spin that follows another."),
        key!(combo_score, always, "Points added for each earlier clear in the current combo."),
        key!(perfect_clear_scores, always,
            "Points added for an empty board after 1 to 4 lines, and after a back-to-back tetris."),
    ]),
    ("Attack", &[
        key!(attack, always, "Whether clears earn lines of garbage."),
        key!(line_attack in 0..=MAX_ATTACK, attacks, "Garbage for clearing 1 to 4 lines."),
        key!(t_spin_attack in 0..=MAX_ATTACK, spins_attack, "Garbage for a T-spin with 1 to 3 lines."),
        key!(mini_t_spin_attack in 0..=MAX_ATTACK, spins_attack, "Garbage for a mini spin with 1, 2, ... lines. The last value repeats."),
        key!(back_to_back_attack in 0..=MAX_ATTACK, attacks, "Garbage added for a back-to-back clear."),
        key!(combo_attack in 0..=MAX_ATTACK, attacks,
            "Garbage added for 0, 1, 2, ... earlier clears in the current combo. The last value repeats."),
        key!(perfect_clear_attack in 0..=MAX_ATTACK, attacks,
            "Garbage for a perfect clear. Unless it is 0, it replaces the garbage of the clear itself."),
    ]),
    ("Modern movement", &[
        key!(half_turns, pieces_move, "Whether there is a key for a half turn, with the kicks of TETR.IO."),
        key!(all_spins, Settings::has_spins,
            "Whether any piece that cannot move in any direction after a turn is at least a mini spin."),
        key!(spawn_offset in 0..=4, pieces_move, "How many rows higher than usual pieces spawn, up to 4."),
        key!(clutch, pieces_move,
            "Whether a blocked spawn moves up until it fits if the last piece cleared lines, and otherwise loses."),
        key!(lock_out, blocks_spawn, "Whether a piece that locks wholly above the visible rows loses the game."),
    ]),
    ("Time", &[
        key!(pace in 100..=60_000, always, "Pieces per second, or none. A pace replaces the five delays below."),
        key!(spawn_delay in 0..=MAX_FRAMES, has_no_pace, "Frames before each piece, at 60 per second."),
        key!(key_delay in 0..=MAX_FRAMES, has_no_pace, "Frames for each shift or turn."),
        key!(soft_drop_delay in 0..=MAX_FRAMES, has_no_pace, "Frames for each row of soft drop."),
        key!(clear_delays in 0..=MAX_FRAMES, has_no_pace, "Frames for clearing 1 to 4 lines."),
        key!(perfect_clear_delay in 0..=MAX_FRAMES, has_no_pace,
            "Frames for a perfect clear, or none if it takes as long as any other."),
    ]),
    ("Modern attack", &[
        key!(combo_multiplier in 0..=10_000, attacks,
            "Unless it is 0, garbage is multiplied by 1 + this times the earlier clears in the current combo."),
        key!(surge in 1..=1000, attacks,
            "Breaking a chain of at least this many back-to-back clears sends a line for each, or none."),
        key!(perfect_clear_adds, attacks,
            "Whether a perfect clear adds its garbage to that of the clear itself, and counts for back-to-back."),
        key!(garbage_clear_attack in 0..=MAX_ATTACK, attacks, "Garbage added if a tetris or a spin clears a garbage row."),
        key!(margin_time in 0..=86_400, attacks, "Seconds on the game's clock after which attack grows, or none."),
        key!(margin_rate in 0..=1000, has_margin_time, "How much the factor on attack then grows per second."),
    ]),
    ("Garbage", &[
        key!(garbage_delay in 0..=3600, always, "Frames from an attack until it may enter, in a game that has a clock."),
        key!(garbage_cap in 1..=Board::ROWS as u64, always, "The most rows that enter after one lock, or none."),
        key!(garbage_blocking, always, "Whether no garbage enters after a lock that clears lines."),
        key!(garbage_holes, always,
            "When the hole is drawn: per_lock, per_attack, or changing (per attack, and never the same column)."),
        key!(garbage_messiness in 0..=1000, always, "The chance that the hole is also drawn for each row, from 0 to 1."),
        key!(opener_pieces in 0..=1000, attacks,
            "For this many pieces, a player with at least as much pending as it has sent cancels double."),
    ]),
    ("Tournament play", &[
        key!(last_input, timed, "Whether a bot's last input may come on any frame once its next tap is due."),
        key!(double_speed_level in 0..=MAX_LEVEL, timed, "From this level pieces fall twice as fast, or none."),
        key!(reaction_time in 0..=MAX_FRAMES, timed,
            "Frames from a spawn until a bot sees the newest piece of the preview, and may adjust its move."),
    ]),
];

pub(super) fn all() -> impl Iterator<Item = &'static Key> {
    GROUPS.iter().flat_map(|(_, keys)| *keys)
}
