//! Measuring a bot by plain games.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::garbage_game::play_under_garbage;
use super::objective::Reading;
use super::{Assessment, Halt, Total};
use crate::bot::Player;
use crate::engine::{Game, Rules};
use crate::eval::Evaluator;
use crate::results::End;
use crate::run::interleave::{OpenGame, play_interleaved};
use crate::run::play::{Ending, Stop};
use crate::stats::{Counter, Estimate, Lifetime, Moments};

/// So many uncapped games measure a candidate to 2%, and more would not change its rank.
const ENOUGH_GAMES: u64 = 2500;

pub(super) struct Games<'r> {
    pub rules: &'r Rules,
    pub total: Total,
    pub cap: Option<u64>,
    /// The lines a piece that each game is sent.
    pub garbage: f64,
    /// The first game's.
    pub seed: u64,
    pub pieces: u64,
}

struct Played {
    total: u64,
    pieces: u64,
    /// Whether the objective wanted more of it than the budget allowed.
    cut_short: bool,
}

impl Games<'_> {
    /// With a cap, the mean of as many games as would fill the budget. Without one, games follow each
    /// other until it is spent, and the one that is cut short counts as half a game.
    pub fn measure(&self, player: &Player, stop: &AtomicBool) -> Result<Reading, Halt> {
        let most = self.cap.map_or(ENOUGH_GAMES, |cap| (self.pieces / cap).max(1));
        let (mut sum, mut games, mut pieces) = (0.0, 0.0, 0);
        for game in 0..most {
            let played = match self.play(player, game, self.pieces.saturating_sub(pieces), stop) {
                Err(Halt::Failed(reason)) => return Ok(Reading { pieces, ..Reading::failed(reason) }),
                played => played?,
            };
            sum += played.total as f64;
            games += if played.cut_short { 0.5 } else { 1.0 };
            pieces += played.pieces;
            if played.cut_short {
                break;
            }
        }
        Ok(Reading { figure: Some(sum / games), pieces, deathless: games < 1.0, failure: None })
    }

    pub fn assess(&self, player: &Player, games: u64, stop: &AtomicBool) -> Result<Assessment, Halt> {
        let share = (self.pieces / games).max(1000);
        let played: Vec<_> =
            (0..games).into_par_iter().map(|game| self.play(player, game, share, stop)).collect();
        let played = played.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut totals = Moments::default();
        played.iter().for_each(|game| totals.add(game.total as f64));
        let stopped = played.iter().filter(|game| game.cut_short).count() as u64;
        let pieces: u64 = played.iter().map(|game| game.pieces).sum();
        let figure = if stopped == 0 {
            totals.estimate()
        } else {
            let mut counter = Counter::default();
            played.iter().for_each(|game| counter.add(game.total, game.cut_short));
            // What a game earns while it is dealt enough to fill the board four times.
            let opening = (self.rules.width() * self.rules.height()) as f64 * totals.sum() / pieces as f64;
            Lifetime::fit(&counter.finish(), opening as u64)
                .map_or(Estimate::at_least(totals.mean()), |life| life.mean)
        };
        Ok(Assessment { figure, pieces, stopped: (stopped > 0).then_some((stopped, share)) })
    }

    /// `allowance` only limits a game that has no cap.
    fn play(&self, player: &Player, game: u64, allowance: u64, stop: &AtomicBool) -> Result<Played, Halt> {
        let (seed, limit) = (self.seed + game, self.cap.unwrap_or(allowance));
        let mut game = Game::new(self.rules, seed);
        let (factory, go_on) = (player.factory(), || !stop.load(Relaxed));
        let (ending, totals) = if self.garbage > 0.0 {
            (play_under_garbage(&mut game, factory, seed, self.garbage, limit, go_on), *game.totals())
        } else {
            let mut seat = OpenGame::new(game, factory, seed, Evaluator::default());
            play_interleaved([&mut seat], Some(limit), |_| go_on());
            (seat.take_stop().map(Stop::into_ending).transpose(), *seat.totals())
        };
        let Ending { end, detail } =
            ending.map_err(|error| Halt::Failed(error.to_string()))?.ok_or(Halt::Stopped)?;
        if end.is_failure() {
            return Err(Halt::Failed(detail));
        }
        let cut_short = end == End::PieceLimit && self.cap.is_none();
        Ok(Played { total: self.total.of(&totals), pieces: totals.pieces, cut_short })
    }
}
