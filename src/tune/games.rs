//! Measuring bots by playing whole games.

use std::ops::ControlFlow;

use super::executor::Executor;
use super::garbage::Attacker;
use super::objective::{Measurement, Objective};
use super::result::Assessment;
use crate::bot::Player;
use crate::engine::Game;
use crate::error::Error;
use crate::estimate::Setup;
use crate::results::End;
use crate::run::driver::Worker;
use crate::run::play::{GuardedBot, play_game};
use crate::stats::{Counter, Estimate, Lifetime, Moments};

/// This limits the memory that the results of one round need.
const MAX_GAMES_PER_ROUND: u64 = 1 << 16;
/// With several jobs per thread, the threads finish at about the same time.
const JOBS_PER_THREAD: usize = 32;
const MIN_PIECES_PER_FINAL_GAME: u64 = 1000;

/// How games are played and scored.
pub(super) struct Games<'r> {
    pub setup: Setup<'r>,
    pub objective: Objective,
    pub max_pieces: Option<u64>,
    pub garbage_rate: f64,
    pub first_seed: u64,
}

/// One game to play.
#[derive(Clone, Copy)]
struct Request {
    /// An index into the list of bots.
    bot: usize,
    /// It is added to the first seed.
    game: u64,
    max_pieces: u64,
}

#[derive(Clone, Copy)]
struct GameResult {
    /// The value of the objective.
    value: u64,
    pieces: u64,
    /// Whether the game was meant to be uncapped, but was stopped because it ran out of pieces.
    censored: bool,
}

/// The games that one bot has played so far.
#[derive(Clone, Default)]
struct Sums {
    value: f64,
    games: u64,
    pieces: u64,
    /// Whether the last game was censored.
    censored: bool,
    failure: Option<String>,
}

impl Sums {
    /// Games after a failure are ignored.
    fn add(&mut self, result: Result<GameResult, String>) {
        match result {
            _ if self.failure.is_some() => {}
            Ok(game) => {
                self.value += game.value as f64;
                self.games += 1;
                // A game that ends before its first move must still use up some of the budget.
                self.pieces += game.pieces.max(u64::from(!game.censored));
                self.censored = game.censored;
            }
            Err(reason) => self.failure = Some(reason),
        }
    }

    fn is_finished(&self) -> bool {
        self.censored || self.failure.is_some()
    }

    /// A censored game counts as half a game.
    fn into_measurement(self) -> Measurement {
        let games = self.games as f64 - if self.censored { 0.5 } else { 0.0 };
        let fitness = self.failure.map_or(Ok(self.value / games), Err);
        Measurement { fitness, pieces: self.pieces, never_died: self.censored && self.games == 1 }
    }
}

impl Games<'_> {
    /// Measures each bot, with about `pieces` pieces per bot.
    pub fn measure(
        &self,
        bots: &[Player],
        pieces: u64,
        executor: &mut Executor<'_>,
    ) -> Result<Vec<Measurement>, Error> {
        let sums = match self.max_pieces {
            Some(max_pieces) => self.play_capped(bots, max_pieces, pieces, executor)?,
            None => self.play_uncapped(bots, pieces, executor)?,
        };
        Ok(sums.into_iter().map(Sums::into_measurement).collect())
    }

    /// All bots play the same games. Games may end well before the cap, so more are added in rounds,
    /// until the bots have played `pieces` pieces on average.
    fn play_capped(
        &self,
        bots: &[Player],
        max_pieces: u64,
        pieces: u64,
        executor: &mut Executor<'_>,
    ) -> Result<Vec<Sums>, Error> {
        let mut sums = vec![Sums::default(); bots.len()];
        let (mut played, mut wanted) = (0, (pieces / max_pieces).max(1));
        while wanted > 0 {
            let games = played..played + wanted.min(MAX_GAMES_PER_ROUND.div_ceil(bots.len().max(1) as u64));
            played = games.end;
            let mut requests = Vec::new();
            for bot in (0..bots.len()).filter(|&bot| !sums[bot].is_finished()) {
                requests.extend(games.clone().map(|game| Request { bot, game, max_pieces }));
            }
            for (request, result) in requests.iter().zip(self.play_all(bots, &requests, executor)?) {
                sums[request.bot].add(result);
            }
            wanted = more_games(&sums, played, pieces);
        }
        Ok(sums)
    }

    /// Each bot plays one game after another, until it has played `pieces` pieces.
    fn play_uncapped(
        &self,
        bots: &[Player],
        pieces: u64,
        executor: &mut Executor<'_>,
    ) -> Result<Vec<Sums>, Error> {
        executor.map(0..bots.len(), |bot, worker| {
            let mut sums = Sums::default();
            while !sums.is_finished() {
                let request =
                    Request { bot, game: sums.games, max_pieces: pieces.saturating_sub(sums.pieces) };
                sums.add(self.play(bots, request, worker)?);
            }
            Ok(sums)
        })
    }

    /// The mean of `games` games. If they have no cap, each gets an equal part of `budget`.
    pub fn assess(
        &self,
        bot: Player,
        games: u64,
        budget: u64,
        executor: &mut Executor<'_>,
    ) -> Result<Assessment, Error> {
        let max_pieces = self.max_pieces.unwrap_or((budget / games).max(MIN_PIECES_PER_FINAL_GAME));
        let requests: Vec<_> = (0..games).map(|game| Request { bot: 0, game, max_pieces }).collect();
        let (mut values, mut counter) = (Moments::default(), Counter::default());
        let (mut pieces, mut censored) = (0, 0);
        for result in self.play_all(&[bot], &requests, executor)? {
            let game = result.map_err(|reason| Error::bot(&reason))?;
            values.add(game.value as f64);
            counter.add(game.value, game.censored);
            pieces += game.pieces;
            censored += u64::from(game.censored);
        }
        if censored == 0 {
            return Ok(Assessment::new(values.estimate(), pieces));
        }
        // The opening is what a game earns while it is dealt enough pieces to fill the board four times.
        let cells = self.setup.rules.width() * self.setup.rules.height();
        let opening = cells as f64 * values.sum() / pieces as f64;
        let lifetime = Lifetime::fit(&counter.finish(), opening as u64);
        let mean = lifetime.map_or(Estimate::at_least(values.mean()), |lifetime| lifetime.mean);
        Ok(Assessment { capped: censored, capped_at: Some(max_pieces), ..Assessment::new(mean, pieces) })
    }

    /// Plays games in parallel. An inner error is the reason why the bot failed in that game.
    fn play_all(
        &self,
        bots: &[Player],
        requests: &[Request],
        executor: &mut Executor<'_>,
    ) -> Result<impl Iterator<Item = Result<GameResult, String>> + use<>, Error> {
        let jobs = executor.threads_for(requests.len()) * JOBS_PER_THREAD;
        let results =
            executor.map(requests.chunks(requests.len().div_ceil(jobs).max(1)), |chunk, worker| {
                chunk.iter().map(|&request| self.play(bots, request, worker)).collect::<Result<Vec<_>, _>>()
            })?;
        Ok(results.into_iter().flatten())
    }

    fn play(
        &self,
        bots: &[Player],
        request: Request,
        worker: &Worker,
    ) -> Result<Result<GameResult, String>, Error> {
        let (Setup { rules, evaluator, .. }, seed) = (self.setup, self.first_seed + request.game);
        worker.stop().check()?;
        let mut game = Game::new(rules, seed);
        let mut bot = GuardedBot::new(bots[request.bot].factory(), rules, seed, evaluator);
        let mut attacker = (self.garbage_rate > 0.0).then(|| Attacker::new(seed, self.garbage_rate));
        let ending = play_game(&mut bot, &mut game, request.max_pieces, |game, _, clear| {
            if let Some(attacker) = &mut attacker {
                attacker.after_move(game, clear);
            }
            if worker.should_continue(game.totals().pieces) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        let (ending, totals) = (ending.ok_or_else(Error::cancelled)?, game.totals());
        worker.add_finished(totals.pieces);
        if ending.end.is_failure() {
            return Ok(Err(ending.detail));
        }
        let censored = ending.end == End::PieceLimit && self.max_pieces.is_none();
        Ok(Ok(GameResult { value: self.objective.of(totals), pieces: totals.pieces, censored }))
    }
}

/// How many more games bring the bots that have not failed closest to `pieces` pieces on average.
///
/// The number of games at most doubles, because the mean length of a few games is uncertain.
fn more_games(sums: &[Sums], played: u64, pieces: u64) -> u64 {
    let spent: Vec<u64> = sums.iter().filter(|sums| !sums.is_finished()).map(|sums| sums.pieces).collect();
    if spent.is_empty() {
        return 0;
    }
    let mean_spent = spent.iter().sum::<u64>() as f64 / spent.len() as f64;
    let affordable = (played as f64 * pieces as f64 / mean_spent).round() as u64;
    affordable.saturating_sub(played).min(played)
}
