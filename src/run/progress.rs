//! How far a run is, and how long it will take.

use std::time::Duration;

use serde::{Serialize, Serializer};

/// The lengths of games vary about as much as their mean. With this many finished games, the standard error
/// of an estimate of the remaining time is about a third.
const MIN_GAMES_FOR_ESTIMATE: u64 = 10;

/// How far a run is. It counts only what has been played since the run was started or resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// The games to play, by all bots together.
    pub games: u64,
    /// The games that have ended. Some of their rows may still be waiting for an earlier game.
    pub games_finished: u64,
    /// The pieces placed in all games, finished or not.
    pub pieces: u64,
    /// The time since play began. It is serialized as `seconds`.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub elapsed: Duration,
    #[serde(skip)]
    pub(super) pieces_in_open_games: u64,
    /// The most pieces that a game can have, on all its boards.
    #[serde(skip)]
    pub(super) max_pieces: Option<u64>,
}

impl Progress {
    /// The share of the work that is done, from 0 to 1. An unfinished game counts by how near it is to the
    /// cap on pieces. Without a cap its length is unknown, so it does not count.
    pub fn fraction_done(&self) -> f64 {
        let open = self.max_pieces.map_or(0.0, |cap| self.pieces_in_open_games as f64 / cap as f64);
        ((self.games_finished as f64 + open) / self.games.max(1) as f64).min(1.0)
    }

    /// An estimate of the remaining time. There is none until 10 games have ended, or half of the games of a
    /// smaller run: the first game to end may be far shorter than the others.
    pub fn time_left(&self) -> Option<Duration> {
        if self.games_finished < MIN_GAMES_FOR_ESTIMATE.min(self.games.div_ceil(2)) {
            return None;
        }
        // The elapsed time includes the work on unfinished games, so it does not matter how many games are in
        // progress at once: the time per finished game is the usual estimate of a mean from censored data.
        let done = self.fraction_done();
        self.scaled_elapsed((1.0 - done) / done)
    }

    /// The remaining time at the current speed if every remaining game reaches the cap on pieces. It is
    /// `None` if there is no cap, or if no piece has been placed yet.
    pub fn max_time_left(&self) -> Option<Duration> {
        let unfinished = self.games.saturating_sub(self.games_finished);
        let pieces_left = unfinished as f64 * self.max_pieces? as f64 - self.pieces_in_open_games as f64;
        self.scaled_elapsed(pieces_left.max(0.0) / self.pieces as f64)
    }

    fn scaled_elapsed(&self, factor: f64) -> Option<Duration> {
        Duration::try_from_secs_f64(self.elapsed.as_secs_f64() * factor).ok()
    }
}

pub(super) fn as_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    fn after_a_minute(games: u64, games_finished: u64, max_pieces: Option<u64>) -> Progress {
        Progress {
            games,
            games_finished,
            pieces: 250,
            elapsed: MINUTE,
            pieces_in_open_games: 250,
            max_pieces,
        }
    }

    #[test]
    fn one_long_game_with_a_cap_has_a_fraction_and_an_upper_bound() {
        let progress = after_a_minute(1, 0, Some(1000));
        assert_eq!(progress.fraction_done(), 0.25);
        assert_eq!((progress.time_left(), progress.max_time_left()), (None, Some(3 * MINUTE)));
    }

    #[test]
    fn there_is_no_estimate_until_enough_games_have_ended() {
        for finished in 0..10 {
            let progress = after_a_minute(1000, finished, None);
            assert_eq!((progress.time_left(), progress.max_time_left()), (None, None));
        }
        assert_eq!(after_a_minute(40, 10, None).time_left(), Some(3 * MINUTE));
        assert_eq!(after_a_minute(4, 2, None).time_left(), Some(MINUTE));
    }

    #[test]
    fn the_estimate_holds_when_all_games_are_in_progress_at_once() {
        // The quantiles of an exponential distribution, in seconds of work. The games share one core equally.
        let lengths: Vec<f64> = (0..1000).map(|i| -(1.0 - (f64::from(i) + 0.5) / 1000.0).ln()).collect();
        let work_until = |length: f64| lengths.iter().map(|other| other.min(length)).sum::<f64>();
        for finished in [10, 100, 500, 900] {
            let elapsed = work_until(lengths[finished - 1]);
            let progress = Progress {
                elapsed: Duration::from_secs_f64(elapsed),
                ..after_a_minute(1000, finished as u64, None)
            };
            let ratio = progress.time_left().unwrap().as_secs_f64() / (work_until(f64::MAX) - elapsed);
            assert!((0.9..1.1).contains(&ratio), "{ratio} after {finished} games");
        }
    }
}
