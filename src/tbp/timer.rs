//! Time limits that do not count a pause of the harness against the bot.

use std::time::{Duration, Instant};

/// The longest single wait. After each one we check whether the bot has exited or the job was cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The most that is counted between two readings of the clock. A longer gap means that the harness was
/// not running, as when a job scheduler suspends the job, and then the bot was probably not running either.
const LONGEST_GAP: Duration = POLL_INTERVAL.saturating_mul(2);

pub(super) struct Timer {
    limit: Duration,
    elapsed: Duration,
    last_reading: Instant,
}

impl Timer {
    pub(super) fn start(limit: Duration) -> Self {
        Self { limit, elapsed: Duration::ZERO, last_reading: Instant::now() }
    }

    pub(super) fn elapsed(&mut self) -> Duration {
        self.elapsed_at(Instant::now())
    }

    fn elapsed_at(&mut self, now: Instant) -> Duration {
        self.elapsed += now.duration_since(self.last_reading).min(LONGEST_GAP);
        self.last_reading = now;
        self.elapsed
    }

    pub(super) fn has_expired(&mut self) -> bool {
        self.elapsed() >= self.limit
    }

    /// How long the next wait may be. It is zero once the timer has expired.
    pub(super) fn next_wait(&mut self) -> Duration {
        self.limit.saturating_sub(self.elapsed()).min(POLL_INTERVAL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_count_in_full_and_a_suspension_hardly_counts() {
        let mut timer = Timer::start(Duration::from_secs(5));
        let start = timer.last_reading;
        for waits in 1..=10 {
            assert_eq!(timer.elapsed_at(start + waits * POLL_INTERVAL), waits * POLL_INTERVAL);
        }
        assert_eq!(timer.elapsed_at(start + Duration::from_secs(3600)), 10 * POLL_INTERVAL + LONGEST_GAP);
    }
}
