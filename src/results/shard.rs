//! Which seeds a run plays, and how they are divided among shards.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::quoted;

/// One part of a run, written as `2/8`. Shard `I` of `N` plays every `N`th game, starting with game `I`.
///
/// So a shard keeps its seeds when more games are added to the run, and a lost shard always leaves a gap
/// that [`Merge`](super::Merge) reports.
///
/// ```
/// use tetris_sim::results::Shard;
///
/// assert_eq!("2/8".parse(), Shard::new(2, 8));
/// assert!(Shard::new(0, 8).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };
    pub(crate) const MAX_COUNT: u64 = 10_000;

    /// Part `index` of `count`, counted from 1. There may be up to 10,000 parts.
    pub fn new(index: u64, count: u64) -> Result<Self, InputError> {
        if !(1..=Self::MAX_COUNT).contains(&count) {
            return Err(InputError::new(format!(
                "the number of shards must be from 1 to {}",
                Self::MAX_COUNT
            )));
        }
        if !(1..=count).contains(&index) {
            return Err(InputError::new(format!("shards are numbered from 1/{count} to {count}/{count}")));
        }
        Ok(Self { index, count })
    }

    /// Which part it is, counted from 1.
    pub fn index(self) -> u64 {
        self.index
    }

    /// The number of parts.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Its part of the `games` games that start at `seed`.
    pub(crate) fn seeds(self, seed: u64, games: u64) -> Seeds {
        let count = games.saturating_sub(self.index - 1).div_ceil(self.count);
        Seeds { first: seed.saturating_add(self.index - 1), step: self.count, count }
    }
}

/// Evenly spaced seeds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seeds {
    first: u64,
    step: u64,
    pub(crate) count: u64,
}

impl Seeds {
    /// The bot and the seed of a row, counted from 0. Rows are ordered by seed and then by bot.
    pub(crate) fn of_row(self, row: u64, bots: usize) -> (usize, u64) {
        ((row % bots as u64) as usize, self.first + row / bots as u64 * self.step)
    }
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(typed: &str) -> Result<Self, InputError> {
        let (index, count) = typed.split_once('/').ok_or_else(|| {
            InputError::new(format!("cannot read the shard {}; write it like 2/8", quoted(typed)))
        })?;
        Self::new(parse_count(index)?, parse_count(count)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_of_a_run_hold_each_seed_once() {
        for (games, count) in (1..12).flat_map(|games| (1..15).map(move |count| (games, count))) {
            let first = u64::MAX - (games - 1);
            let of_shard = |index| {
                let seeds = Shard { index, count }.seeds(first, games);
                (0..seeds.count).map(move |row| seeds.of_row(row, 1).1)
            };
            let mut all: Vec<u64> = (1..=count).flat_map(of_shard).collect();
            all.sort_unstable();
            assert_eq!(all, (first..=u64::MAX).collect::<Vec<_>>());
        }
    }
}
