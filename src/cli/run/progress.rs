//! Progress on standard error: a bar in a terminal, and otherwise a plain line now and then.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::cli::figures::{compact, grouped};
use crate::cli::terminal;
use crate::run::Progress;

const BAR_STEPS: u64 = 1_000_000;
const BAR_INTERVAL: Duration = Duration::from_millis(100);
/// Plain lines start this far apart, and spread out so that a long run's log stays short.
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const LONGEST_LINE_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct ProgressDisplay {
    bar: ProgressBar,
    games: u64,
    max_pieces: Option<u64>,
    started: Instant,
    /// When to show it next, counted from the start.
    due: Duration,
}

impl ProgressDisplay {
    pub(super) fn new(games: u64, max_pieces: Option<u64>, quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is valid");
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(BAR_STEPS).with_style(style) };
        let due = match (quiet, bar.is_hidden()) {
            (true, _) => Duration::MAX,
            (_, true) => FIRST_LINE_AFTER,
            (_, false) => Duration::ZERO,
        };
        Self { bar, games, max_pieces, started: Instant::now(), due }
    }

    pub(super) fn show(&mut self, progress: Progress) {
        let elapsed = self.started.elapsed();
        if elapsed < self.due {
            return;
        }
        let done = fraction_done(progress, self.games, self.max_pieces);
        let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - done) / done);
        let line = format!(
            "{}/{} games, {} pieces, {}/s, ETA {}",
            grouped(progress.games_finished),
            grouped(self.games),
            compact(progress.pieces as f64),
            compact(progress.pieces as f64 / elapsed.as_secs_f64()),
            left.map_or("unknown".to_owned(), |left| format!("{:#}", HumanDuration(left))),
        );
        if self.bar.is_hidden() {
            terminal::note(&line);
            self.due = elapsed + elapsed.min(LONGEST_LINE_INTERVAL);
        } else {
            self.bar.set_position((done * BAR_STEPS as f64) as u64);
            self.bar.set_message(line);
            self.due = elapsed + BAR_INTERVAL;
        }
    }

    /// Runs `write`, with the bar off the screen meanwhile if `needed`.
    pub(super) fn out_of_the_way<T>(&self, needed: bool, write: impl FnOnce() -> T) -> T {
        if needed { self.bar.suspend(write) } else { write() }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// An open game counts by how near it is to the cap. Without a cap its length is unknown, and it counts as nothing.
fn fraction_done(progress: Progress, games: u64, max_pieces: Option<u64>) -> f64 {
    let open = max_pieces.map_or(0.0, |cap| progress.pieces_in_open_games as f64 / cap as f64);
    ((progress.games_finished as f64 + open) / games as f64).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_long_game_moves_the_bar() {
        let progress = Progress { games_finished: 0, pieces: 250_000_000, pieces_in_open_games: 250_000_000 };
        assert_eq!(fraction_done(progress, 1, Some(1_000_000_000)), 0.25);
    }
}
