//! Measuring bots by whole games: which games each bot plays, and what their results add up to.

use std::iter;

use super::executor::Executor;
use super::goal::Finishes;
use super::objective::{Measurement, Objective};
use super::play::{GameResult, Games, Request};
use super::result::Assessment;
use crate::bot::Player;
use crate::error::Error;
use crate::stats::{Counter, Estimate, Lifetime, Moments};

/// This limits the memory that the results of one round need.
const MAX_GAMES_PER_ROUND: u64 = 1 << 16;
const MIN_PIECES_PER_FINAL_GAME: u64 = 1000;
/// Before any game is played ahead, each bot plays this many to show how long its games are.
const GAMES_BEFORE_LOOKAHEAD: u64 = 4;
/// A round plays ahead at most this multiple of the games so far, each for at most this multiple of their
/// mean length. That limits the waste if the later games are much longer.
const LOOKAHEAD_FACTOR: u64 = 8;

/// The games that one bot has played so far.
#[derive(Clone, Default)]
struct Sums {
    value: f64,
    games: u64,
    pieces: u64,
    /// Whether the last game was censored.
    censored: bool,
    finishes: Finishes,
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
                self.finishes.add(&game);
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

    /// The bot's next uncapped games that will probably fit in its `pieces`, but no more than `max_games`.
    fn lookahead(&self, bot: usize, pieces: u64, max_games: u64) -> impl Iterator<Item = Request> + use<> {
        let (left, mean) = (pieces.saturating_sub(self.pieces), self.pieces.div_ceil(self.games).max(1));
        // The standard deviation of a game's length is about its mean.
        let cautious_mean = mean as f64 * (1.0 + 1.5 / (self.games as f64).sqrt());
        let count = ((left as f64 / cautious_mean) as u64).min(LOOKAHEAD_FACTOR * self.games).min(max_games);
        let max_pieces = left.min(LOOKAHEAD_FACTOR * mean);
        (self.games..self.games + count).map(move |game| Request { bot, game, max_pieces })
    }

    /// A censored game counts as half a game.
    fn into_measurement(self, objective: Objective) -> Measurement {
        let games = self.games as f64 - if self.censored { 0.5 } else { 0.0 };
        let measured = match objective {
            Objective::Pieces => self.finishes.into_measurement(self.pieces),
            _ => Measurement::new(self.value / games, self.pieces),
        };
        let fitness = self.failure.map_or(measured.fitness, Err);
        Measurement { fitness, never_died: self.censored && self.games == 1, ..measured }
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
        Ok(sums.into_iter().map(|sums| sums.into_measurement(self.objective)).collect())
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
            let games = played..played + wanted.min(max_games_per_round(bots));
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
    ///
    /// The batch kernel needs many games at once, but which games fit is only known afterwards. So the games
    /// that will probably fit are played ahead in rounds, and then counted in order.
    fn play_uncapped(
        &self,
        bots: &[Player],
        pieces: u64,
        executor: &mut Executor<'_>,
    ) -> Result<Vec<Sums>, Error> {
        let mut sums = vec![Sums::default(); bots.len()];
        let has_batch_bots = self.has_batch_bots(bots);
        if has_batch_bots || self.can_batch(bots) {
            let first_games = vec![vec![None; GAMES_BEFORE_LOOKAHEAD as usize]; bots.len()];
            self.count_in_order(bots, pieces, &mut sums, first_games, executor)?;
            loop {
                let mut requests = Vec::new();
                for (bot, sums) in sums.iter().enumerate().filter(|(_, sums)| !sums.is_finished()) {
                    requests.extend(sums.lookahead(bot, pieces, max_games_per_round(bots)));
                }
                let is_worth_it = if has_batch_bots {
                    requests.len() > bots.len()
                } else {
                    self.is_worth_batching(requests.len(), executor)
                };
                if !is_worth_it {
                    break;
                }
                let mut ahead = vec![Vec::new(); bots.len()];
                for (request, result) in requests.iter().zip(self.play_all(bots, &requests, executor)?) {
                    ahead[request.bot].push(result.ok());
                }
                self.count_in_order(bots, pieces, &mut sums, ahead, executor)?;
            }
        }
        self.count_in_order(bots, pieces, &mut sums, vec![iter::repeat(None); bots.len()], executor)?;
        Ok(sums)
    }

    /// Adds each bot's next uncapped games to its sums, until it has played `pieces` pieces. `next_games` has
    /// their results where they are known. A game is played now if its result is unknown or does not apply.
    fn count_in_order(
        &self,
        bots: &[Player],
        pieces: u64,
        sums: &mut [Sums],
        next_games: Vec<impl IntoIterator<Item = Option<GameResult>> + Send>,
        executor: &mut Executor<'_>,
    ) -> Result<(), Error> {
        executor.map(sums.iter_mut().zip(next_games).enumerate(), |(bot, (sums, games)), worker| {
            for known in games {
                if sums.is_finished() {
                    break;
                }
                let max_pieces = pieces.saturating_sub(sums.pieces);
                sums.add(match known {
                    Some(game) if !game.censored && game.pieces < max_pieces => Ok(game),
                    _ => self.play(bots, Request { bot, game: sums.games, max_pieces }, worker)?,
                });
            }
            Ok(())
        })?;
        Ok(())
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
        let (mut pieces, mut censored, mut finishes) = (0, 0, Finishes::default());
        for result in self.play_all(&[bot], &requests, executor)? {
            let game = result.map_err(|reason| Error::bot(&reason))?;
            values.add(game.value as f64);
            counter.add(game.value, game.censored);
            finishes.add(&game);
            pieces += game.pieces;
            censored += u64::from(game.censored);
        }
        if self.objective == Objective::Pieces {
            return Ok(finishes.into_assessment(pieces));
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
}

fn max_games_per_round(bots: &[Player]) -> u64 {
    MAX_GAMES_PER_ROUND.div_ceil(bots.len().max(1) as u64)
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
