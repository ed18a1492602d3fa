//! What a move costs on the virtual clock, which counts frames at 60 per second.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Clear;
use super::levels::FRAMES_PER_SECOND;
use super::rules::Settings;
use crate::input::InputError;

/// The frames that each part of a move takes. See [`Game::timing`](super::Game::timing).
///
/// A piece locks after `pace_frames` plus its [route](super::Position::route_frames). Garbage enters after the
/// [clear delay](Self::clear_delay), and the next piece comes `spawn_delay` later. With a pace, all the
/// other fields are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The frames per piece at the game's pace, to the nearest frame, or 0 if it has no pace.
    pub pace_frames: u32,
    /// For each shift or turn.
    pub key_delay: u32,
    /// For each row of soft drop. A hard drop takes no time.
    pub soft_drop_delay: u32,
    /// Before each piece except the first.
    pub spawn_delay: u32,
    clear_delays: [u32; 4],
    perfect_clear_delay: Option<u32>,
}

impl Timing {
    pub(super) fn of_delays(settings: &Settings) -> Self {
        let Settings { key_delay, soft_drop_delay, spawn_delay, clear_delays, perfect_clear_delay, .. } =
            *settings;
        Self { pace_frames: 0, key_delay, soft_drop_delay, spawn_delay, clear_delays, perfect_clear_delay }
    }

    pub(super) fn of_pace(pace: Pace) -> Self {
        Self { pace_frames: pace.frames_for(2).div_ceil(2) as u32, ..Self::default() }
    }

    /// The frames for which a clear stops the game.
    #[inline]
    pub fn clear_delay(&self, clear: &Clear) -> u32 {
        match (clear.lines, self.perfect_clear_delay) {
            (0, _) => 0,
            (_, Some(delay)) if clear.perfect => delay,
            (lines, _) => self.clear_delays[usize::from(lines - 1)],
        }
    }
}

/// Pieces per second, held exactly in millionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub(crate) struct Pace(u32);

impl Pace {
    const SCALE: u32 = 1_000_000;

    /// The frames that the first `pieces` pieces take together, so that fractions of a frame add up.
    pub(super) fn frames_for(self, pieces: u64) -> u64 {
        (u128::from(pieces) * u128::from(FRAMES_PER_SECOND * Self::SCALE) / u128::from(self.0)) as u64
    }

    /// Reads a pace from a file. A spreadsheet may have given it a decimal comma.
    pub(crate) fn parse(text: &str) -> Result<Self, InputError> {
        Self::try_from(text.trim().replace(',', ".").parse().unwrap_or(f64::NAN))
    }
}

impl TryFrom<f64> for Pace {
    type Error = InputError;

    fn try_from(pieces_per_second: f64) -> Result<Self, InputError> {
        if !(0.1..=f64::from(FRAMES_PER_SECOND)).contains(&pieces_per_second) {
            return Err(InputError::new("a pace must be a number of pieces per second, from 0.1 to 60"));
        }
        Ok(Self((pieces_per_second * f64::from(Self::SCALE)).round() as u32))
    }
}

impl From<Pace> for f64 {
    fn from(pace: Pace) -> f64 {
        f64::from(pace.0) / f64::from(Pace::SCALE)
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

/// What advances a game's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Clock {
    /// Nothing: moves take no time.
    None,
    /// The delays of the rules.
    Delays,
    Pace(Pace),
    /// A front end, which sets it to the real time.
    RealTime,
}

impl Clock {
    pub(super) fn of(settings: &Settings) -> Self {
        match settings.pace {
            Some(pace) => Self::Pace(pace.to_f64().try_into().expect("the key has the same limits")),
            None if Timing::of_delays(settings) != Timing::default() => Self::Delays,
            None => Self::None,
        }
    }
}

/// How many times something happened per second, in a game of this many frames.
pub(crate) fn per_second(count: f64, frames: f64) -> Option<f64> {
    (frames > 0.0).then(|| count * f64::from(FRAMES_PER_SECOND) / frames)
}
