//! The positions of a run's games, with the moves that were chosen in them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::driver::{self, Worker};
use super::play::{GuardedBot, play_turn};
use super::{Observer, Progress, Run};
use crate::engine::{Move, OwnedGame};
use crate::error::Error;
use crate::input::InputError;
use crate::text::grouped;

/// About 5 GB.
const MAX_SAMPLES: u64 = 5_000_000;

/// One turn of a game, from [`Run::sample`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The index of the player.
    pub bot: usize,
    /// The seed of the game.
    pub seed: u64,
    /// The game before the move.
    pub game: OwnedGame,
    /// The player's move.
    pub chosen: Move,
}

impl Run<'_> {
    /// Plays the games, and returns one turn in `every`, for example to train a model to imitate a bot. The
    /// turns are ordered by seed, then by player, and then by time.
    ///
    /// It fails if a bot fails, or past 5 million samples. The observer only receives progress.
    ///
    /// ```
    /// use tetris_sim::{Registry, Rules, Run};
    ///
    /// let rules = Rules::default();
    /// let run = Run::new(&rules).player(Registry::builtin().find("dt20")?).games(3).max_pieces(Some(100));
    /// let samples = run.sample(10, &mut ())?;
    /// assert_eq!(samples.len(), 30);
    /// assert!(samples[7].game.game().moves().contains(&samples[7].chosen));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sample(&self, every: u64, observer: &mut dyn Observer) -> Result<Vec<Sample>, Error> {
        let rows = self.rows()?;
        if every == 0 {
            return Err(InputError::new("the interval between samples must be at least 1").into());
        }
        if rows > MAX_SAMPLES {
            return Err(too_many());
        }
        let (cancel, count) = (self.cancel_flag(), AtomicU64::new(0));
        let started = Instant::now();
        let report = &mut |driver::Progress { games_finished, pieces, pieces_in_open_games }| {
            let (games, elapsed, max_pieces) = (rows, started.elapsed(), self.max_pieces);
            observer.progress(&Progress {
                games,
                games_finished,
                pieces,
                elapsed,
                pieces_in_open_games,
                max_pieces,
            });
        };
        let games = self
            .driver(&cancel)
            .map(0..rows, report, |row, worker| self.sample_game(row, every, &count, worker))?;
        Ok(games.into_iter().flatten().collect())
    }

    fn sample_game(
        &self,
        row: u64,
        every: u64,
        count: &AtomicU64,
        worker: &Worker,
    ) -> Result<Vec<Sample>, Error> {
        let ((player, seed), max_pieces) = (self.job(row), self.max_pieces.unwrap_or(u64::MAX));
        let mut bot = GuardedBot::new(self.players[player].factory(), self.rules, seed, self.evaluator);
        let (mut game, mut games, mut moves) = (self.new_game(seed), Vec::new(), Vec::new());
        let ending = loop {
            if !worker.should_continue(game.totals().pieces) {
                return Err(Error::cancelled());
            }
            // The first sample of each game is on another turn, so that no stage of the game is favoured.
            let before = (game.totals().pieces % every == seed % every).then(|| game.clone());
            match (play_turn(&mut bot, &mut game, max_pieces), before) {
                (Err(stop), _) => break bot.release(stop).into_ending()?,
                (Ok(_), Some(_)) if count.fetch_add(1, Relaxed) >= MAX_SAMPLES => return Err(too_many()),
                (Ok((chosen, _)), Some(before)) => {
                    games.push(before);
                    moves.push(chosen);
                }
                (Ok(_), None) => {}
            }
        };
        if ending.end.is_failure() {
            return Err(Error::bot(&format!("seed {seed}: {}", ending.detail)));
        }
        worker.add_finished(game.totals().pieces);
        let sample = |(game, chosen)| Sample { bot: player, seed, game, chosen };
        Ok(OwnedGame::from_games(games).into_iter().zip(moves).map(sample).collect())
    }
}

fn too_many() -> Error {
    let limit = grouped(MAX_SAMPLES);
    InputError::too_large(format!(
        "there are more than {limit} positions; play fewer games, cap them, or keep fewer turns"
    ))
    .into()
}
