//! Which seeds a run plays, and how they are dealt out among shards.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::quoted;

/// One part of a run, written `2/8`. Seeds are dealt out in turn, like cards.
///
/// So a shard keeps its seeds when the run is extended, and any shard that is lost leaves a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    /// From 1.
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };
    pub(crate) const MOST: u64 = 10_000;

    /// Its part of `games` games from `seed`.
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
    /// The bot and the seed of a row, counted from 0. Rows go by seed and then by bot.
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
        let (index, count) = (parse_count(index)?, parse_count(count)?);
        if !(1..=Self::MOST).contains(&count) {
            return Err(InputError::new(format!("a run has from 1 to {} shards", Self::MOST)));
        }
        if !(1..=count).contains(&index) {
            return Err(InputError::new(format!("shards count from 1/{count} to {count}/{count}")));
        }
        Ok(Self { index, count })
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
