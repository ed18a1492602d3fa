//! Measures the time per move.
//!
//! Reading the clock costs as much as a fast move, so it is read once per *lap*: a series of moves that takes
//! about 0.1 ms. A slow bot's lap is one move. Every move is in a lap, so the mean is exact, and no move is
//! slower than the longest lap.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::bot::setup_time;
use crate::results::TimePerMove;

/// The intended length of a lap.
const LAP_NANOSECONDS: u64 = 100_000;
const MAX_MOVES_PER_LAP: u64 = 1024;

/// The times of a run's players, which its threads add to.
pub(crate) struct PlayerTimes(Mutex<Vec<TimePerMove>>);

impl PlayerTimes {
    pub(super) fn new(players: usize) -> Self {
        Self(Mutex::new(vec![TimePerMove::default(); players]))
    }

    pub(super) fn add(&self, player: usize, laps: &Laps) {
        let mut times = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        times[player] = times[player].join(laps.time_per_move());
    }

    pub(super) fn into_vec(self) -> Vec<TimePerMove> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The time of one lap after another.
pub(super) struct Stopwatch(Instant);

impl Stopwatch {
    #[inline]
    pub(super) fn start() -> Self {
        setup_time::take();
        Self(Instant::now())
    }

    /// Ends a lap and starts the next one.
    #[inline]
    pub(super) fn lap(&mut self, moves: u64) -> Lap {
        let started = std::mem::replace(&mut self.0, Instant::now());
        let elapsed = (self.0 - started).saturating_sub(setup_time::take());
        Lap { nanoseconds: elapsed.as_nanos() as u64, moves }
    }
}

/// Laps are ordered by their time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lap {
    nanoseconds: u64,
    moves: u64,
}

/// The sums of some laps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Laps {
    nanoseconds: u64,
    moves: u64,
    batched_moves: u64,
    longest: Lap,
}

impl Laps {
    /// A lap with no move only found that a game was over, and is ignored.
    #[inline]
    pub(super) fn add(&mut self, lap: Lap) {
        if lap.moves > 0 {
            self.nanoseconds += lap.nanoseconds;
            self.moves += lap.moves;
            self.longest = self.longest.max(lap);
        }
    }

    /// Adds this player's share of the laps of a batch, in which it made `moves` of `all_moves`.
    pub(super) fn add_share(&mut self, batch: &Self, moves: u64, all_moves: u64) {
        if moves > 0 {
            self.nanoseconds += (batch.nanoseconds as f64 * moves as f64 / all_moves as f64) as u64;
            self.moves += moves;
            self.batched_moves += moves;
            self.longest = self.longest.max(batch.longest);
        }
    }

    /// How many moves the next lap should have. It follows the mean of all moves so far, so a bot that thinks
    /// for long on only some of its turns still has each move timed. It grows no faster than the evidence.
    #[inline]
    pub(super) fn moves_per_lap(&self) -> u64 {
        let fitting = LAP_NANOSECONDS.saturating_mul(self.moves) / self.nanoseconds.max(1);
        fitting.min(self.moves).clamp(1, MAX_MOVES_PER_LAP)
    }

    /// Whether the moves are known to be so slow that each is timed alone.
    #[inline]
    pub(super) fn is_slow(&self) -> bool {
        self.nanoseconds > LAP_NANOSECONDS.saturating_mul(self.moves)
    }

    fn time_per_move(&self) -> TimePerMove {
        let seconds = |nanoseconds| Duration::from_nanos(nanoseconds).as_secs_f64();
        TimePerMove {
            mean_seconds: seconds(self.nanoseconds) / self.moves.max(1) as f64,
            worst_seconds: seconds(self.longest.nanoseconds),
            worst_is_upper_bound: self.longest.moves > 1,
            moves: self.moves,
            batched_moves: self.batched_moves,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Times moves of these lengths in nanoseconds as a game loop does, and also counts the laps.
    fn time(mut moves: &[u64]) -> (TimePerMove, usize) {
        let (mut laps, mut count) = (Laps::default(), 0);
        while !moves.is_empty() {
            let (lap, rest) = moves.split_at(moves.len().min(laps.moves_per_lap() as usize));
            laps.add(Lap { nanoseconds: lap.iter().sum(), moves: lap.len() as u64 });
            (moves, count) = (rest, count + 1);
        }
        (laps.time_per_move(), count)
    }

    #[test]
    fn fast_moves_share_laps_and_one_slow_move_is_still_found() {
        let mut moves = vec![100; 1_000_000];
        moves[654_321] = 5_000_100;
        let (time, laps) = time(&moves);
        assert!(laps < 1100, "{laps}");
        assert!((time.mean_seconds / 105e-9 - 1.0).abs() < 1e-9);
        assert!(time.worst_is_upper_bound && (0.005..=0.0051).contains(&time.worst_seconds), "{time:?}");
    }

    #[test]
    fn a_bot_that_plans_on_every_tenth_turn_has_each_move_timed() {
        let moves: Vec<_> =
            (0..1000).map(|turn| if turn % 10 == 0 { 2_000_000 + turn } else { 50 }).collect();
        let (time, laps) = time(&moves);
        assert_eq!((laps, time.worst_seconds, time.worst_is_upper_bound), (1000, 0.002_000_99, false));
    }

    #[test]
    fn the_players_of_a_batch_share_its_time_by_their_moves() {
        let (mut batch, mut player) = (Laps::default(), Laps::default());
        batch.add(Lap { nanoseconds: 8000, moves: 400 });
        player.add_share(&batch, 100, 400);
        let time = player.time_per_move();
        assert_eq!((time.mean_seconds, time.worst_seconds, time.batched_moves), (20e-9, 8e-6, 100));
    }
}
