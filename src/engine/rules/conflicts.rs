//! Settings that are each valid, but cannot be played together.

use super::keys;
use super::settings::{Hold, Levels, Movement, Multiplier, Randomizer, Settings};
use super::values::Decimal;
use crate::engine::Piece;
use crate::engine::rotation::System;

/// Two keys whose values cannot be used together.
pub(super) struct Conflict {
    pub(super) keys: [&'static str; 2],
    pub(super) cause: String,
}

/// The first conflict in `settings`, if there is one.
pub(super) fn check(settings: &Settings) -> Result<(), Conflict> {
    let (s, is_timed) = (settings, settings.movement == Movement::Timed);
    let (has_last_input, reacts) = (is_timed && s.last_input, s.reaction_time > 0);
    let conflicts = [
        (
            s.randomizer == Randomizer::Nes && s.pieces.len() < Piece::ALL.len(),
            ["randomizer", "pieces"],
            "that randomizer deals all seven pieces",
        ),
        (
            s.hold != Hold::None && s.preview == 0,
            ["hold", "preview"],
            "a bot must see the piece that its first hold brings; set preview to 1 or more",
        ),
        (
            s.movement == Movement::Timed && s.lock_delay != Decimal::ZERO,
            ["movement", "lock_delay"],
            "a timed piece locks when a fall fails; set lock_delay to 0",
        ),
        (
            s.levels != Levels::Fixed && s.max_level.is_some_and(|most| most < s.start_level),
            ["start_level", "max_level"],
            "the game would start above its last level",
        ),
        (
            s.score_multiplier == Multiplier::Level && s.start_level == 0,
            ["score_multiplier", "start_level"],
            "every score would be multiplied by 0",
        ),
        (
            s.goal_lines.is_some() && s.goal_garbage.is_some(),
            ["goal_lines", "goal_garbage"],
            "a game has one goal; set the other to none",
        ),
        (
            s.goal_lines.zip(s.line_limit).is_some_and(|(goal, limit)| limit < goal),
            ["goal_lines", "line_limit"],
            "the game would stop before its goal",
        ),
        (
            s.goal_garbage.zip(s.line_limit).is_some_and(|(goal, limit)| limit < goal),
            ["goal_garbage", "line_limit"],
            "the game would stop before its goal",
        ),
        (
            s.goal_garbage.is_some() && s.cheese_rows >= s.height,
            ["cheese_rows", "height"],
            "the garbage would fill the board; set fewer cheese_rows",
        ),
        (
            s.half_turns && !matches!(s.rotation, System::Srs | System::SrsPlus),
            ["half_turns", "rotation"],
            "only srs and srs-plus have kicks for a half turn",
        ),
        (s.half_turns && !s.turns_both_ways(), ["half_turns", "turns"], "pieces must also turn both ways"),
        (s.all_spins && !s.t_spins, ["all_spins", "t_spins"], "set t_spins to true as well"),
        (is_timed && s.half_turns, ["movement", "half_turns"], "a timed piece has no half turn"),
        (is_timed && s.all_spins, ["movement", "all_spins"], "a timed piece has only T-spins"),
        (is_timed && s.key_delay > 0, ["movement", "key_delay"], "timed keys follow tap_rate"),
        (
            is_timed && s.soft_drop_delay > 0,
            ["movement", "soft_drop_delay"],
            "a timed piece has no soft drop",
        ),
        (has_last_input && s.t_spins, ["last_input", "t_spins"], "it needs rules without spins"),
        (has_last_input && !s.has_simple_turns(), ["last_input", "rotation"], "it needs turns without kicks"),
        (reacts && !is_timed, ["reaction_time", "movement"], "it needs timed movement, as in nes-tournament"),
        (reacts && s.t_spins, ["reaction_time", "t_spins"], "it needs rules without spins"),
        (reacts && !s.has_simple_turns(), ["reaction_time", "rotation"], "it needs turns without kicks"),
        (reacts && s.preview == 0, ["reaction_time", "preview"], "there is no next piece to react to"),
        (reacts && s.hold != Hold::None, ["reaction_time", "hold"], "a hold would show the next piece early"),
    ];
    let Some((_, names, why)) = conflicts.into_iter().find(|conflict| conflict.0) else { return Ok(()) };
    let [first, second] = names.map(|name| {
        let value = keys::all().find(|key| key.name == name).map(|key| (key.write)(settings));
        format!("{name} = {}", value.unwrap_or_default())
    });
    Err(Conflict { keys: names, cause: format!("{first} cannot go with {second}: {why}") })
}
