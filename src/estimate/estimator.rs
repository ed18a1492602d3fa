//! The settings of an estimate, and the rule for when to stop.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::ranking::Ranking;
use super::requirements::{check_bot, check_rules, check_threads};
use super::result::{Method, StopReason, SurvivalEstimate, relative_margin};
use super::sampler::Sampler;
use super::simulator::{Setup, separate_failure};
use crate::bot::Player;
use crate::cancel::Cancel;
use crate::engine::Rules;
use crate::error::Error;
use crate::eval::Evaluator;
use crate::input::printable::quoted;
use crate::input::{ErrorKind, InputError};
use crate::run::MAX_PLAYERS;
use crate::run::driver::Driver;
use crate::run::play::Stop;
use crate::stats::Estimate;

pub(crate) const PRECISIONS: RangeInclusive<f64> = 1e-4..=0.5;
const DEFAULT_PRECISION: f64 = 0.05;

/// Estimates a bot's mean lines per game, even if one game would take hours to play.
///
/// The work stops at the first of [`precision`](Self::precision), [`budget`](Self::budget) and
/// [`time`](Self::time) that is reached. If none is set, the precision is 5%. The bot must be declared
/// [`memoryless`](crate::Factory::memoryless).
///
/// ```
/// use tetris_sim::estimate::Estimator;
/// use tetris_sim::{Cancel, Registry, Rules};
///
/// let rules = Rules::preset("research")?.with_size(10, 6)?;
/// let player = Registry::builtin().find("dellacherie")?;
/// let estimate = Estimator::new(&rules, &player).precision(0.1).run(&Cancel::new())?;
/// assert!(estimate.lines.is_some_and(|lines| (60.0..90.0).contains(&lines)));
/// # Ok::<(), tetris_sim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Estimator<'a> {
    setup: Setup<'a>,
    player: &'a Player,
    precision: Option<f64>,
    budget: Option<u64>,
    time: Option<Duration>,
    seed: u64,
    threads: Option<usize>,
    always_split: bool,
    gives_up_within_budget: bool,
}

/// The state of an estimate that is in progress.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The name of the bot that is being measured.
    pub bot: &'a str,
    /// It is `None` during the pilot run.
    pub method: Option<Method>,
    /// The mean lines per game, once there have been enough deaths.
    pub lines: Option<f64>,
    /// The precision of `lines`, as a fraction of it.
    pub precision: Option<f64>,
    /// The moves that `lines` is based on.
    pub pieces_simulated: u64,
    /// The time spent on this bot so far.
    pub elapsed: Duration,
    /// The total time that this bot will probably take.
    pub expected: Option<Duration>,
}

/// What is known about a bot after the latest round.
#[derive(Clone, Copy, Default)]
struct Interim {
    lines: Estimate,
    pieces: u64,
    method: Option<Method>,
    /// When the round finished, counted from the start of the bot's work.
    elapsed: Duration,
}

impl<'a> Estimator<'a> {
    /// An estimator with seed 0 that uses every core.
    pub fn new(rules: &'a Rules, player: &'a Player) -> Self {
        Self::with_setup(Setup::new(rules), player, None)
    }

    pub(crate) fn with_setup(setup: Setup<'a>, player: &'a Player, threads: Option<usize>) -> Self {
        Self {
            setup,
            player,
            precision: None,
            budget: None,
            time: None,
            seed: 0,
            threads,
            always_split: false,
            gives_up_within_budget: false,
        }
    }

    /// Stops when both ends of the 95% interval are within this fraction of the mean, from 0.0001 to 0.5.
    pub fn precision(self, precision: f64) -> Self {
        Self { precision: Some(precision), ..self }
    }

    /// Stops after about this many pieces per bot. The pilot run and the current round are finished first.
    pub fn budget(self, pieces: u64) -> Self {
        Self { budget: Some(pieces), ..self }
    }

    /// Stops after this time, which all bots share. The result then depends on the speed of the machine.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Sets the seed of the simulation.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of threads. At most 32 are used, and the number never changes the result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets the back end that the bot uses to score placements. It never changes the result.
    pub fn evaluator(self, evaluator: Evaluator) -> Self {
        Self { setup: Setup { evaluator, ..self.setup }, ..self }
    }

    /// Sets whether a [`greedy`](crate::Factory::greedy) bot plays many games at once, which is the default.
    /// It never changes the result.
    pub fn batching(self, batching: bool) -> Self {
        Self { setup: Setup { batching, ..self.setup }, ..self }
    }

    /// Sets whether to use splitting even for a bot that dies so often that whole games are cheaper.
    pub fn always_split(self, always_split: bool) -> Self {
        Self { always_split, ..self }
    }

    /// Gives up on a bot that has only a lower bound as early as it would without a budget.
    pub(crate) fn give_up_within_budget(self) -> Self {
        Self { gives_up_within_budget: true, ..self }
    }

    /// Estimates the bot. If the bot fails, the error is of kind [`Bot`](ErrorKind::Bot).
    pub fn run(&self, cancel: &Cancel) -> Result<SurvivalEstimate, Error> {
        self.run_with_progress(cancel, &mut |_| {})
    }

    /// The same as [`run`](Self::run), but calls `progress` on this thread about every 10 ms.
    pub fn run_with_progress(
        &self,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Progress<'_>),
    ) -> Result<SurvivalEstimate, Error> {
        let estimate = self.rank(&[], cancel, progress)?.bots.remove(0);
        match estimate.end {
            StopReason::Interrupted => Err(Error::cancelled()),
            StopReason::BotFailed => Err(Error::bot(&estimate.detail.unwrap_or_default())),
            _ => Ok(estimate),
        }
    }

    /// Estimates the bot and then each of `others`, and ranks them. Each gets the result that it would get alone.
    ///
    /// Cancellation and a bot's failure are not errors here, so that the other results are not lost. They
    /// are recorded in the [`end`](SurvivalEstimate::end) of each bot that they affect.
    pub fn rank(
        &self,
        others: &[Player],
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Progress<'_>),
    ) -> Result<Ranking, Error> {
        let players: Vec<&Player> = [self.player].into_iter().chain(others).collect();
        self.check(&players)?;
        let (started, mut estimates) = (Instant::now(), Vec::new());
        for (index, player) in players.iter().enumerate() {
            let bots_left = (players.len() - index) as u32;
            let time = self.time.map(|time| time.saturating_sub(started.elapsed()) / bots_left);
            estimates.push(Estimator { player, time, ..self.clone() }.measure(cancel, progress)?);
        }
        Ok(Ranking::new(self.setup.rules, self.seed, self.target_precision(), estimates, started.elapsed()))
    }

    fn check(&self, players: &[&Player]) -> Result<(), InputError> {
        if self.precision.is_some_and(|precision| !PRECISIONS.contains(&precision)) {
            let (min, max) = PRECISIONS.into_inner();
            return Err(InputError::new(format!("the precision must be from {min} to {max}")));
        }
        if self.budget == Some(0) {
            return Err(InputError::new("the budget must be at least 1 piece"));
        }
        if players.len() > MAX_PLAYERS {
            return Err(InputError::new(format!("at most {MAX_PLAYERS} bots can be ranked at once")));
        }
        check_threads(self.threads)?;
        check_rules(self.setup.rules)?;
        for (index, player) in players.iter().enumerate() {
            check_bot(player)?;
            if players[..index].iter().any(|other| other.name() == player.name()) {
                return Err(InputError::new(format!("two bots are called {}", quoted(player.name()))));
            }
        }
        Ok(())
    }

    fn measure(
        &self,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Progress<'_>),
    ) -> Result<SurvivalEstimate, Error> {
        // The time limit must stop this bot's work without cancelling the caller's flag.
        let (started, stop) = (Instant::now(), Cancel::new());
        let mut tick = |interim: &Interim| {
            progress(&self.progress(interim, started.elapsed()));
            if cancel.is_cancelled() || self.time.is_some_and(|time| started.elapsed() >= time) {
                stop.cancel();
            }
        };
        let mut interim = Interim::default();
        tick(&interim);
        let (end, detail) = match separate_failure(self.sample(&mut interim, &stop, &mut tick)) {
            Ok(Ok(end)) => (end, None),
            Ok(Err(reason)) => {
                // The games in which the bot did not fail are a biased sample of its games.
                interim.lines = Estimate::default();
                (StopReason::BotFailed, Some(reason))
            }
            Err(error) if error.kind() != ErrorKind::Cancelled => return Err(error),
            Err(_) if cancel.is_cancelled() => (StopReason::Interrupted, None),
            Err(_) => (StopReason::Time, None),
        };
        Ok(SurvivalEstimate {
            bot: self.player.name().to_owned(),
            bot_id: self.player.id(),
            lines: interim.lines.value,
            low: interim.lines.low,
            high: interim.lines.high,
            precision: relative_margin(interim.lines),
            pieces_simulated: interim.pieces,
            method: interim.method,
            end,
            detail,
        })
    }

    /// Plays rounds until there is a reason to stop, and updates `interim` after each one.
    fn sample(
        &self,
        interim: &mut Interim,
        stop: &Cancel,
        tick: &mut dyn FnMut(&Interim),
    ) -> Result<StopReason, Stop> {
        let (started, driver) = (Instant::now(), Driver::new(self.threads, stop));
        let factory = self.player.factory();
        let mut sampler =
            Sampler::new(self.setup, factory, self.seed, self.always_split, driver, &mut || tick(interim))?;
        loop {
            sampler.play_round(&mut || tick(interim))?;
            *interim = Interim {
                lines: sampler.history.lines(),
                pieces: sampler.pieces(),
                method: Some(sampler.method),
                elapsed: started.elapsed(),
            };
            if let Some(reason) = self.stop_reason(&sampler, interim.lines) {
                return Ok(reason);
            }
        }
    }

    fn stop_reason(&self, sampler: &Sampler<'_>, lines: Estimate) -> Option<StopReason> {
        // Steps count too, in case games are lost before their first move.
        let work = sampler.pieces().max(sampler.history.steps());
        let may_give_up = self.gives_up_within_budget || !self.has_limit();
        let give_up_after = match sampler.method {
            Method::Plain => 10_000_000,
            Method::Splitting => 200_000_000,
        };
        if self.target_precision().is_some_and(|precision| sampler.history.is_precise(precision)) {
            Some(StopReason::Precision)
        } else if self.budget.is_some_and(|budget| work >= budget) {
            Some(StopReason::Budget)
        } else if may_give_up && lines.value.is_none() && work >= give_up_after {
            Some(StopReason::NoEstimate)
        } else {
            None
        }
    }

    fn has_limit(&self) -> bool {
        self.time.is_some() || self.budget.is_some()
    }

    fn target_precision(&self) -> Option<f64> {
        if self.has_limit() { self.precision } else { self.precision.or(Some(DEFAULT_PRECISION)) }
    }

    fn progress(&self, interim: &Interim, elapsed: Duration) -> Progress<'a> {
        let precision = relative_margin(interim.lines);
        let scaled = |factor: f64| Duration::try_from_secs_f64(interim.elapsed.as_secs_f64() * factor).ok();
        let until_precise =
            precision.zip(self.target_precision()).and_then(|(now, target)| scaled((now / target).powi(2)));
        let until_spent = self.budget.and_then(|budget| scaled(budget as f64 / interim.pieces as f64));
        Progress {
            bot: self.player.name(),
            method: interim.method,
            lines: interim.lines.value,
            precision,
            pieces_simulated: interim.pieces,
            elapsed,
            expected: [until_precise, until_spent, self.time].into_iter().flatten().min(),
        }
    }
}
