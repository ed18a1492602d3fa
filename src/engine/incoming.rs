//! Garbage that a game gets without an opponent: the rows of a cheese race, and random attacks.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::random::Stream;
use super::{Board, Exchange, Garbage, Random};
use crate::input::InputError;

/// An attack has from 1 to this many lines, each with the same probability.
const MAX_ATTACK: u32 = 7;

/// The mean lines of garbage that a game receives per piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct GarbageRate(f64);

impl GarbageRate {
    /// The rate if there is an attack on every turn.
    const MAX: f64 = (MAX_ATTACK + 1) as f64 / 2.0;
    pub(crate) const RANGE: RangeInclusive<f64> = 0.0..=Self::MAX;

    pub(crate) fn is_zero(&self) -> bool {
        self.0 == 0.0
    }

    pub(crate) fn get(self) -> f64 {
        self.0
    }

    /// Reads a rate from a file. A spreadsheet may have given it a decimal comma.
    pub(crate) fn parse(text: &str) -> Result<Self, InputError> {
        Self::try_from(text.replace(',', ".").parse().unwrap_or(f64::NAN))
    }
}

impl TryFrom<f64> for GarbageRate {
    type Error = InputError;

    fn try_from(rate: f64) -> Result<Self, InputError> {
        if !Self::RANGE.contains(&rate) {
            let cause = format!("the garbage rate must be a number from 0 to {}", Self::MAX);
            return Err(InputError::new(cause));
        }
        // The range includes -0, which must not be written with its sign.
        Ok(Self(rate.abs()))
    }
}

/// It is never NaN.
impl Eq for GarbageRate {}

impl Hash for GarbageRate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

impl fmt::Display for GarbageRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The sources of one game's garbage. They depend only on a seed, so every bot faces the same garbage.
#[derive(Clone, Debug, Default)]
pub(super) struct Incoming {
    pub(super) cheese: Option<Cheese>,
    pub(super) attacker: Option<Attacker>,
    /// The rows that entered after the latest lock.
    pub(super) entered: Exchange,
}

impl Incoming {
    /// A copy whose future garbage comes from `seed`.
    pub(super) fn reseeded(&self, seed: u64) -> Self {
        Self {
            cheese: self.cheese.as_ref().map(|old| Cheese { last_hole: old.last_hole, ..Cheese::new(seed) }),
            attacker: self.attacker.as_ref().map(|old| Attacker::new(old.rate, seed)),
            entered: self.entered,
        }
    }
}

/// The holes of a cheese race.
#[derive(Clone, Debug)]
pub(super) struct Cheese {
    pub(super) random: Random,
    pub(super) last_hole: Option<u32>,
}

impl Cheese {
    pub(super) fn new(seed: u64) -> Self {
        Self { random: Random::stream(seed, Stream::Cheese), last_hole: None }
    }

    /// The hole of the next row to enter `board`, which has `garbage_rows` at its bottom.
    pub(super) fn next_hole(&mut self, board: &Board, garbage_rows: u8) -> usize {
        let width = board.width() as u32;
        // The bottom row may be from an attack or a starting board. If all the garbage has been cleared,
        // the last hole still counts, so that the holes do not depend on the moves.
        let above = if garbage_rows > 0 { Some(board.row(0).trailing_ones()) } else { self.last_hole };
        let hole = match above {
            Some(above) => (above + 1 + self.random.below(width - 1)) % width,
            None => self.random.below(width),
        };
        self.last_hole = Some(hole);
        hole as usize
    }
}

/// Random attacks, which stand in for an opponent and cost no search.
#[derive(Clone, Debug)]
pub(super) struct Attacker {
    pub(super) rate: GarbageRate,
    pub(super) random: Random,
    pub(super) garbage: Garbage,
}

impl Attacker {
    pub(super) fn new(rate: GarbageRate, seed: u64) -> Self {
        Self { rate, random: Random::new(!seed), garbage: Garbage::new(seed) }
    }

    /// The lines that it sends after one piece.
    pub(super) fn next_attack(&mut self) -> u32 {
        let attacks = self.random.fraction() * GarbageRate::MAX < self.rate.0;
        if attacks { 1 + self.random.below(MAX_ATTACK) } else { 0 }
    }
}
