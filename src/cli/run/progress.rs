//! What the status line says during a run.

use std::time::Duration;

use super::plan::Plan;
use crate::cli::status::StatusLine;
use crate::cli::status::eta;
use crate::run::driver::Progress;
use crate::text::{compact, grouped};

pub(super) struct ProgressDisplay {
    pub(super) line: StatusLine,
    games: u64,
    max_pieces: Option<u64>,
    /// Whether it may stop long before its last game.
    until_decided: bool,
}

impl ProgressDisplay {
    pub(super) fn new(games: u64, max_pieces: Option<u64>, plan: &Plan<'_>) -> Self {
        Self { line: StatusLine::new(plan.quiet), games, max_pieces, until_decided: plan.until_decided }
    }

    /// `standing` says how the games have gone so far.
    pub(super) fn show(&mut self, progress: Progress, standing: impl FnOnce() -> String) {
        self.line.show(|elapsed| {
            let done = fraction_done(progress, self.games, self.max_pieces);
            let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - done) / done);
            let words = format!(
                "{}/{} games, {} pieces, {}/s, {} {}{}",
                grouped(progress.games_finished),
                grouped(self.games),
                compact(progress.pieces as f64),
                compact(progress.pieces as f64 / elapsed.as_secs_f64()),
                if self.until_decided { "undecided, ETA at most" } else { "ETA" },
                eta(left.ok()),
                standing(),
            );
            (done, words)
        });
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
