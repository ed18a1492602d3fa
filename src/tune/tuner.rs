//! The builder of a job, with the defaults of its settings.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::objective::Objective;
use super::optimizer::Method;
use super::settings::{Settings, limits};
use super::space::{Selection, Space};
use super::tuning::Tuning;
use crate::bot::{Player, Registry};
use crate::cancel::Cancel;
use crate::engine::{Board, Rules, Scenario};
use crate::error::Error;
use crate::estimate::{Setup, check_threads};
use crate::input::InputError;
use crate::tbp;

static BUILTIN_BOTS: LazyLock<Registry> = LazyLock::new(Registry::builtin);

/// The settings of a search for better weights or parameters. [`build`](Self::build) starts the job.
///
/// ```
/// use tetris_sim::tune::{Objective, Tuner};
/// use tetris_sim::{Cancel, Rules};
///
/// let rules = Rules::preset("research")?.with_size(10, 5)?;
/// let tuner = Tuner::new(&rules, "lee").objective(Objective::Lines).budget(50_000).generations(4);
/// let mut tuning = tuner.final_games(100).build()?;
/// while let Some(generation) = tuning.step(&Cancel::new())? {
///     println!("the median candidate cleared {} lines", generation.median);
/// }
/// let result = tuning.run(&Cancel::new())?;
/// assert!(result.tuned.mean.is_some_and(|lines| lines > 5.0));
/// # Ok::<(), tetris_sim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuner<'a> {
    setup: Setup<'a>,
    registry: &'a Registry,
    selection: Selection,
    threads: Option<usize>,
    method: Method,
    garbage_rate: f64,
    board: Option<Board>,
    opponent: Option<Player>,
    generations: usize,
    seed: u64,
    final_games: u64,
    // The defaults of the remaining settings depend on the bot and the rules.
    objective: Option<Objective>,
    max_pieces: Option<Option<u64>>,
    budget: Option<u64>,
    population: Option<usize>,
    spread: Option<f64>,
    noise: Option<f64>,
}

impl<'a> Tuner<'a> {
    pub(crate) const DEFAULT_GENERATIONS: usize = 60;
    pub(crate) const DEFAULT_FINAL_GAMES: u64 = 1000;

    /// Tunes the bot that `spec` names, as in [`Registry::find`]. By default, all its nonzero weights and
    /// all its real-valued parameters are tuned.
    ///
    /// `spec` may also be an [external bot](tbp::ExternalBot) whose command has a placeholder for each
    /// parameter, with its starting value. That command is run.
    ///
    /// ```
    /// use tetris_sim::tune::Tuner;
    /// use tetris_sim::{Cancel, Rules};
    ///
    /// # if cfg!(unix) {
    /// let rules = Rules::preset("research")?.with_size(10, 4)?;
    /// let tuner = Tuner::new(&rules, "tbp:python3 bots/python/greedy.py holes={holes=-1}");
    /// let mut tuning = tuner.budget(500).generations(1).population(4).final_games(2).build()?;
    /// let result = tuning.run(&Cancel::new())?;
    /// assert!(result.spec.contains(&format!("holes={}", result.values[0].1)));
    /// # }
    /// # Ok::<(), tetris_sim::Error>(())
    /// ```
    pub fn new(rules: &'a Rules, spec: &str) -> Self {
        let mut tuner = Self::without_bot(rules);
        tuner.selection.bot = Some(spec.to_owned());
        tuner
    }

    /// Tunes weights that all start at 0. By default, they are those of the nine features of `dt10`.
    pub fn without_bot(rules: &'a Rules) -> Self {
        Self {
            setup: Setup::new(rules),
            registry: &BUILTIN_BOTS,
            selection: Selection::default(),
            threads: None,
            method: Method::default(),
            garbage_rate: 0.0,
            board: None,
            opponent: None,
            generations: Self::DEFAULT_GENERATIONS,
            seed: 0,
            final_games: Self::DEFAULT_FINAL_GAMES,
            objective: None,
            max_pieces: None,
            budget: None,
            population: None,
            spread: None,
            noise: None,
        }
    }

    /// Sets the registry in which bots are found. The default has the built-in bots.
    pub fn registry(self, registry: &'a Registry) -> Self {
        Self { registry, ..self }
    }

    /// Sets the time limits and the log of an external bot.
    pub fn external_options(mut self, options: tbp::Options) -> Self {
        self.selection.external_options = options;
        self
    }

    /// Chooses the weights to tune. Each name is a feature, a bot that stands for its features, or `all`.
    /// That leaves out the features from [`Tetrises`](crate::Feature::Tetrises) on, which are much slower.
    pub fn features(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.selection.features = names.into_iter().map(Into::into).collect();
        self
    }

    /// Chooses the bot's parameters to tune. Each name is one that it reads with
    /// [`Params::number`](crate::Params::number), a placeholder of an external bot, or `all`.
    pub fn params(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.selection.parameters = names.into_iter().map(Into::into).collect();
        self
    }

    /// Sets whether the tuned values start at 0 instead of at the bot's values.
    pub fn start_from_zero(mut self, from_zero: bool) -> Self {
        self.selection.from_zero = from_zero;
        self
    }

    /// Replaces the automatic [`unit`](super::Parameter::unit) of one weight or parameter.
    pub fn unit(mut self, name: &str, unit: f64) -> Self {
        self.selection.units.push((name.to_owned(), unit));
        self
    }

    /// Sets what is optimized. The default is [`Pieces`](Objective::Pieces) under rules with a goal. Under
    /// other rules, it is [`Survival`](Objective::Survival) if that is possible, or else [`Lines`](Objective::Lines).
    pub fn objective(self, objective: Objective) -> Self {
        Self { objective: Some(objective), ..self }
    }

    /// Sets the pieces at which a game is stopped. The default is 1,000 for score, attack and wins, and no cap
    /// for lines. Survival cannot have a cap. Pieces must have one, and the default is 20 per line or row of
    /// the goal, but at least 200.
    pub fn max_pieces(self, max_pieces: Option<u64>) -> Self {
        Self { max_pieces: Some(max_pieces), ..self }
    }

    /// Sends each game this many lines of garbage per piece on average, from 0 to 4. The default is 0.
    pub fn garbage_rate(self, garbage_rate: f64) -> Self {
        Self { garbage_rate, ..self }
    }

    /// Starts every game on `board`, which must have the size that the rules give. The default is an empty board.
    pub fn board(self, board: Board) -> Self {
        Self { board: Some(board), ..self }
    }

    /// Sets the bot to play against, which makes the default objective [`Wins`](Objective::Wins). The budget
    /// counts only the pieces of the tuned bot.
    pub fn opponent(self, opponent: Player) -> Self {
        Self { opponent: Some(opponent), ..self }
    }

    /// Sets the algorithm. The default is CMA-ES.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the pieces for all generations together. The default is 250 million for a weights bot under
    /// `drop` movement, 50 million for one under other movement, 500,000 for an external bot, and
    /// 5 million for any other bot.
    pub fn budget(self, pieces: u64) -> Self {
        Self { budget: Some(pieces), ..self }
    }

    /// Sets the number of generations, from 1 to 2,000. The default is 60.
    pub fn generations(self, generations: usize) -> Self {
        Self { generations, ..self }
    }

    /// Sets the candidates per generation, from 4 to 10,000. The default is 4 per tuned value, but at least
    /// 32 for CMA-ES and at least 100 for the cross-entropy method.
    pub fn population(self, population: usize) -> Self {
        Self { population: Some(population), ..self }
    }

    /// Sets the initial step size, in units. The default is 1 when starting from zero, and otherwise 0.3.
    pub fn spread(self, spread: f64) -> Self {
        Self { spread: Some(spread), ..self }
    }

    /// Sets the minimum step size in the last generation, which prevents premature convergence. The default
    /// is 0.15, or half the initial step size if that is less.
    pub fn noise(self, noise: f64) -> Self {
        Self { noise: Some(noise), ..self }
    }

    /// Sets the seed of the candidates and their games. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the games in the final assessment, unless the objective is survival. The default is 1,000.
    pub fn final_games(self, final_games: u64) -> Self {
        Self { final_games, ..self }
    }

    /// Sets the number of threads. The default is one per core, and the number never changes the result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets whether a [`greedy`](crate::Factory::greedy) bot plays many games at once, which is the default.
    /// It never changes the result.
    pub fn batching(self, batching: bool) -> Self {
        Self { setup: Setup { batching, ..self.setup }, ..self }
    }

    /// Checks the settings, reads any files that they name, and returns the job before its first generation.
    ///
    /// An external bot is started once, to check that it runs and to read its name and version.
    pub fn build(&self) -> Result<Tuning<'a>, Error> {
        self.build_cancellable(&Cancel::new())
    }

    /// The same as [`build`](Self::build), but `cancel` ends the wait for an external bot to start.
    pub(crate) fn build_cancellable(&self, cancel: &Cancel) -> Result<Tuning<'a>, Error> {
        self.check_ranges()?;
        let scenario =
            Scenario { board: self.board, garbage_rate: self.garbage_rate.try_into()?, sequence: None };
        scenario.check(self.setup.rules)?;
        let space = Space::new(self.registry, self.setup.rules, &self.selection)?;
        let start = space.player(&space.start(), self.setup.rules, cancel)?;
        let objective = self.checked_objective(&start, space.is_external())?;
        let min_population = if self.method == Method::CmaEs { 32 } else { 100 };
        let spread = self.spread.unwrap_or(if space.starts_from_zero() { 1.0 } else { 0.3 });
        let default_budget = match (space.is_weights(), self.setup.rules.is_drop_movement()) {
            (true, true) => 250_000_000,
            (true, false) => 50_000_000,
            (false, _) if space.is_external() => 500_000,
            (false, _) => 5_000_000,
        };
        let settings = Settings {
            method: self.method,
            objective,
            max_pieces: self.max_pieces.unwrap_or(objective.default_max_pieces(self.setup.rules)),
            garbage_rate: scenario.garbage_rate,
            board: scenario.starting_board().copied(),
            generations: self.generations,
            population: self.population.unwrap_or((4 * space.parameters().len()).max(min_population)),
            budget: self.budget.unwrap_or(default_budget),
            spread,
            noise: self.noise.unwrap_or((spread / 2.0).min(0.15)),
            seed: self.seed,
            final_games: self.final_games,
        };
        Tuning::new(self.setup, space, start.id(), settings, self.opponent.clone(), self.threads)
    }

    fn checked_objective(&self, start: &Player, is_external: bool) -> Result<Objective, InputError> {
        let check = |objective: Objective| {
            if objective == Objective::Survival && is_external {
                return Err(InputError::new(
                    "the survival objective copies games, but an external bot only plays whole games; use the \
                     lines objective",
                ));
            }
            if objective == Objective::Survival && self.max_pieces.flatten().is_some() {
                return Err(survival_conflict("uncapped games", "the cap on pieces"));
            }
            if objective == Objective::Survival && self.garbage_rate > 0.0 {
                return Err(survival_conflict("games without garbage", "the garbage rate"));
            }
            if objective == Objective::Survival && self.board.is_some_and(|board| board.stack_height() > 0) {
                return Err(survival_conflict("games that start on an empty board", "the starting board"));
            }
            if objective == Objective::Pieces && self.max_pieces == Some(None) {
                return Err(InputError::new(
                    "the pieces objective needs a cap on pieces, because a bot may never reach the goal",
                ));
            }
            if (objective == Objective::Wins) != self.opponent.is_some() {
                return Err(InputError::new(
                    "the wins objective needs an opponent, and no other objective has one",
                ));
            }
            if objective == Objective::Wins && (self.max_pieces == Some(None) || self.garbage_rate > 0.0) {
                return Err(InputError::new(
                    "the wins objective needs a cap on pieces, and takes no garbage rate",
                ));
            }
            objective.check(self.setup.rules, start).map(|()| objective)
        };
        match self.objective {
            Some(objective) => check(objective),
            None if self.opponent.is_some() => check(Objective::Wins),
            None if self.setup.rules.goal().is_some() => check(Objective::Pieces),
            None => Ok(check(Objective::Survival).unwrap_or(Objective::Lines)),
        }
    }

    fn check_ranges(&self) -> Result<(), InputError> {
        if self.max_pieces == Some(Some(0)) {
            return Err(InputError::new("the cap on pieces must be at least 1, or none"));
        }
        check_threads(self.threads)?;
        check_range("the garbage rate", Some(self.garbage_rate), limits::GARBAGE_RATE)?;
        check_range("the budget", self.budget, limits::BUDGET)?;
        check_range("the number of generations", Some(self.generations as u64), limits::GENERATIONS)?;
        check_range("the population", self.population.map(|count| count as u64), limits::POPULATION)?;
        check_range("the number of final games", Some(self.final_games), limits::FINAL_GAMES)?;
        check_range("the spread", self.spread, limits::STEP_SIZE)?;
        check_range("the noise", self.noise, limits::STEP_SIZE)?;
        self.selection.units.iter().try_for_each(|&(_, unit)| check_range("a unit", Some(unit), limits::UNIT))
    }
}

fn survival_conflict(needed: &str, setting: &str) -> InputError {
    InputError::new(format!(
        "the survival objective needs {needed}; remove {setting}, or use the lines objective"
    ))
}

fn check_range<T: PartialOrd + Display>(
    setting: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), InputError> {
    match value {
        Some(value) if !range.contains(&value) => Err(InputError::new(format!(
            "{setting} must be from {} to {}, not {value}",
            range.start(),
            range.end()
        ))),
        _ => Ok(()),
    }
}
