//! A job in progress: the generation loop and the final assessment.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use super::executor::Executor;
use super::gaussian::weighted_sum;
use super::generation::Generation;
use super::objective::{Measurement, Objective};
use super::optimizer::{Method, Optimizer};
use super::play::Games;
use super::result::{Assessment, TuningResult};
use super::settings::Settings;
use super::space::{Parameter, Space, rounded};
use super::{FIRST_TUNING_SEED, survival};
use crate::bot::Player;
use crate::cancel::Cancel;
use crate::engine::{Rules, Scenario};
use crate::error::{Error, panic_message};
use crate::estimate::Setup;
use crate::input::ErrorKind;

/// A tuning job, which a [`Tuner`](super::Tuner) builds.
///
/// [`run`](Self::run) finishes the job, and [`step`](Self::step) plays one generation. After an error or a
/// cancellation, the job is as it was after its last complete generation, and can be continued.
#[derive(Debug)]
pub struct Tuning<'a> {
    setup: Setup<'a>,
    threads: Option<usize>,
    pub(super) space: Space<'a>,
    /// The `bot_id` of the starting bot.
    pub(super) start_id: String,
    pub(crate) settings: Settings,
    pub(crate) opponent: Option<Player>,
    pub(super) state: SearchState,
}

/// Everything that a job has learned, which is what a checkpoint stores.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct SearchState {
    #[serde(rename = "search")]
    pub optimizer: Optimizer,
    pub generations: Vec<Generation>,
}

/// What a running job reports.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The job is starting. If it was resumed, [`Tuning::generations`] has the earlier generations.
    Started,
    /// A generation is being played, and this fraction of the whole budget is spent. It comes about every 10 ms.
    Searching(f64),
    /// A generation has finished. It is the last one in [`Tuning::generations`].
    GenerationFinished,
    /// The final assessment is being played. It comes about every 10 ms.
    Assessing,
}

impl<'a> Tuning<'a> {
    pub(super) fn new(
        setup: Setup<'a>,
        space: Space<'a>,
        start_id: String,
        settings: Settings,
        opponent: Option<Player>,
        threads: Option<usize>,
    ) -> Result<Self, Error> {
        let mean = space.parameters().iter().map(|parameter| parameter.start / parameter.unit).collect();
        let mut optimizer = Optimizer::new(settings.method, mean, settings.spread, space.is_scale_free());
        if settings.method == Method::CmaEs
            && let Some(covariance) = space.covariance(setup.rules)?
        {
            optimizer.set_covariance(covariance);
        }
        Ok(Self {
            setup,
            threads,
            space,
            start_id,
            settings,
            opponent,
            state: SearchState { optimizer, generations: Vec::new() },
        })
    }

    /// The weights and parameters that are tuned.
    pub fn parameters(&self) -> &[Parameter] {
        self.space.parameters()
    }

    /// The generations that have been played.
    pub fn generations(&self) -> &[Generation] {
        &self.state.generations
    }

    /// Whether all generations have been played.
    pub fn is_finished(&self) -> bool {
        self.generations().len() >= self.settings.generations
    }

    /// The result so far, with a value for each of the [`parameters`](Self::parameters).
    ///
    /// It is the mean of the centres of the last third of the generations, which averages out their noise.
    pub fn values(&self) -> Vec<f64> {
        let latest = self.space.values(self.state.optimizer.mean());
        let late = self.generations().iter().rev().take(self.generations().len() / 3);
        let centres: Vec<&Vec<f64>> = late.map(|generation| &generation.values).chain([&latest]).collect();
        let weight = 1.0 / centres.len() as f64;
        let mean = weighted_sum(latest.len(), centres.iter().map(|&centre| (weight, centre)));
        mean.into_iter().map(rounded).collect()
    }

    /// The bot with the current [`values`](Self::values). An external bot is started here.
    pub fn player(&self) -> Result<Player, Error> {
        self.bot_with(&self.values(), &Cancel::new())
    }

    /// The spec of the bot with the current [`values`](Self::values), as `--bot` takes it.
    pub fn spec(&self) -> Result<String, Error> {
        Ok(self.space.spec(&self.values())?)
    }

    /// The text of a weights file or a bot file for the current [`values`](Self::values).
    pub fn bot_file(&self) -> Result<String, Error> {
        Ok(self.space.file(&self.values())?)
    }

    /// Plays the next generation and returns it, or returns `None` if all have been played.
    ///
    /// A candidate with which the bot fails is ranked last. If all candidates fail, the error is of kind
    /// [`Bot`](ErrorKind::Bot).
    pub fn step(&mut self, cancel: &Cancel) -> Result<Option<&Generation>, Error> {
        if self.is_finished() {
            return Ok(None);
        }
        self.state = self.next_state(cancel, &mut |_| {})?;
        Ok(self.generations().last())
    }

    /// Plays the remaining generations, and then measures the tuned bot and the starting bot on new seeds.
    pub fn run(&mut self, cancel: &Cancel) -> Result<TuningResult, Error> {
        self.run_with_progress(cancel, &mut |_, _| {})
    }

    /// The same as [`run`](Self::run), but reports each event to `progress` on this thread.
    pub fn run_with_progress(
        &mut self,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Self, Event),
    ) -> Result<TuningResult, Error> {
        self.run_and_call(cancel, progress, &mut |_| Ok(()))
    }

    /// Runs the job, and calls `save` at the start and after each generation.
    pub(crate) fn run_and_call(
        &mut self,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Self, Event),
        save: &mut dyn FnMut(&Self) -> Result<(), Error>,
    ) -> Result<TuningResult, Error> {
        save(self)?;
        progress(self, Event::Started);
        while !self.is_finished() {
            self.state = self.next_state(cancel, &mut |done| progress(self, Event::Searching(done)))?;
            save(self)?;
            progress(self, Event::GenerationFinished);
        }
        let tick = &mut || progress(self, Event::Assessing);
        let tuned = self.assess(&self.values(), cancel, tick)?;
        let start = if self.space.starts_from_zero() {
            None
        } else {
            Some(self.assess(&self.space.start(), cancel, tick)?)
        };
        TuningResult::new(self, tuned, start)
    }

    pub(crate) fn rules(&self) -> &'a Rules {
        self.setup.rules
    }

    /// The pieces that all generations so far have played.
    pub(crate) fn pieces_simulated(&self) -> u64 {
        self.generations().iter().fold(0, |sum, generation| sum.saturating_add(generation.pieces))
    }

    /// Plays one generation. `tick` is given the fraction of the whole budget that is spent.
    fn next_state(&self, cancel: &Cancel, tick: &mut dyn FnMut(f64)) -> Result<SearchState, Error> {
        let (settings, optimizer, index) = (&self.settings, &self.state.optimizer, self.generations().len());
        let mut random = settings.random(index);
        // The second highest bit is clear, so that counting up from the seed cannot overflow.
        let seed = FIRST_TUNING_SEED | random.next_u64() >> 2;
        let samples = optimizer.sample(settings.population, &mut random);
        let centre = self.space.values(optimizer.mean());
        let mut points: Vec<_> =
            samples.iter().map(|sample| self.space.values(&optimizer.point(sample))).collect();
        points.push(centre.clone());

        let pieces = settings.pieces_per_candidate(index, self.pieces_simulated());
        let rules = match settings.objective {
            Objective::Survival => survival::affordable_rules(self.rules(), pieces),
            _ => self.rules().clone(),
        };
        let [before, after, total] =
            [index, index + 1, settings.generations].map(|count| settings.planned_pieces(count) as f64);
        let mut report = |played: u64| {
            let done = (played as f64 / (pieces * settings.bots_per_generation()) as f64).min(1.0);
            tick((before + done * (after - before)) / total);
        };
        let mut executor = Executor::new(self.threads, cancel, &mut report);
        let measurements = self.measure(&points, &rules, seed, pieces, &mut executor)?;

        let mut state = self.state.clone();
        state.generations.push(Generation::new(
            settings.objective,
            centre,
            optimizer.step_size(),
            rules.height(),
            &measurements,
        )?);
        let fitness = |measurement: &Measurement| *measurement.fitness.as_ref().unwrap_or(&f64::MIN);
        let fitness: Vec<f64> = measurements[..samples.len()].iter().map(fitness).collect();
        state.optimizer.update(&samples, &fitness, settings.noise_after(index));
        Ok(state)
    }

    /// Measures the bot at each point, on the same seeds and with the same effort. The last point is the centre.
    fn measure(
        &self,
        points: &[Vec<f64>],
        rules: &Rules,
        seed: u64,
        pieces: u64,
        executor: &mut Executor<'_>,
    ) -> Result<Vec<Measurement>, Error> {
        let cancel = executor.cancel();
        let built = match self.space.external_players(points, executor.threads_for(usize::MAX), cancel) {
            Some(players) => players.into_iter().map(Ok).collect(),
            None => executor.map(points, |values, _| self.candidate(values, cancel))?,
        };
        let bots: Vec<Player> = built.iter().flatten().cloned().collect();
        let setup = Setup { rules, ..self.setup };
        let measured = if self.settings.objective == Objective::Survival {
            let pilot_bot = match built.last() {
                Some(Ok(centre)) => centre.clone(),
                _ => self.bot_with(&self.space.start(), cancel)?,
            };
            survival::measure(setup, &pilot_bot, &bots, seed, pieces, executor)?
        } else {
            self.games(setup, seed).measure(&bots, pieces, executor)?
        };
        let mut measured = measured.into_iter();
        let measurement = |built: Result<Player, String>| match built {
            Ok(_) => measured.next().expect("each bot was measured"),
            Err(reason) => Measurement::failed(reason),
        };
        Ok(built.into_iter().map(measurement).collect())
    }

    /// The bot with these values, or why it rejects them. A failure of the system is not a rejection.
    fn candidate(&self, values: &[f64], cancel: &Cancel) -> Result<Result<Player, String>, Error> {
        let player = match catch_unwind(AssertUnwindSafe(|| self.space.player(values, self.rules(), cancel)))
        {
            Ok(Ok(player)) => player,
            Ok(Err(error))
                if matches!(error.kind(), ErrorKind::Io | ErrorKind::Harness | ErrorKind::Cancelled) =>
            {
                return Err(error);
            }
            Ok(Err(error)) => return Ok(Err(error.to_string())),
            Err(panic) => return Ok(Err(panic_message(&*panic))),
        };
        let usable = self.settings.objective.check(self.rules(), &player);
        Ok(usable.map(|()| player).map_err(|error| error.to_string()))
    }

    fn bot_with(&self, values: &[f64], cancel: &Cancel) -> Result<Player, Error> {
        self.candidate(values, cancel)?.map_err(|reason| Error::bot(&reason))
    }

    /// Measures the bot with these values, on seeds that the search never plays.
    fn assess(&self, values: &[f64], cancel: &Cancel, tick: &mut dyn FnMut()) -> Result<Assessment, Error> {
        let (bot, budget) = (self.bot_with(values, cancel)?, self.settings.assessment_budget());
        if self.settings.objective == Objective::Survival {
            return survival::assess(self.setup, &bot, budget, self.threads, cancel, tick);
        }
        let mut tick = |_| tick();
        let mut executor = Executor::new(self.threads, cancel, &mut tick);
        self.games(self.setup, 0).assess(bot, self.settings.final_games, budget, &mut executor)
    }

    fn games<'r>(&self, setup: Setup<'r>, first_seed: u64) -> Games<'r> {
        let Settings { objective, max_pieces, garbage_rate, board, .. } = self.settings;
        let scenario = Scenario { board, garbage_rate, sequence: None };
        Games { setup, objective, max_pieces, scenario, first_seed, opponent: self.opponent.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tune::Tuner;
    use crate::{Bot, BotError, Factory, Move, Registry, View};

    /// The harness fails in its games if this is true.
    struct HarnessFails(bool);

    impl Bot for HarnessFails {
        fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
            if self.0 {
                return Err(BotError::harness(Error::new(ErrorKind::Harness, "out of file handles")));
            }
            Ok(view.placements()[0].into())
        }
    }

    #[test]
    fn a_harness_error_stops_the_job_and_is_no_failure_of_a_candidate() {
        let (rules, mut registry) = (Rules::find("research:height=4").unwrap(), Registry::builtin());
        registry.register("mine", "", |params| {
            let fails = params.number("x", 1.0)? > 1.0;
            Ok(Factory::new(move |_| HarnessFails(fails)).memoryless())
        });
        for objective in [Objective::Survival, Objective::Lines, Objective::Score] {
            let tuner = Tuner::new(&rules, "mine").registry(&registry).objective(objective);
            let mut tuning = tuner.budget(20_000).generations(1).population(4).build().unwrap();
            assert_eq!(tuning.step(&Cancel::new()).unwrap_err().kind(), ErrorKind::Harness);
            assert!(tuning.generations().is_empty());
        }
    }
}
