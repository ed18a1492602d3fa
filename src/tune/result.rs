//! The result of a finished job.

use std::fmt;

use serde::{Serialize, Serializer};

use super::files::Files;
use super::objective::Objective;
use super::optimizer::Method;
use super::settings::Settings;
use super::tuning::Tuning;
use crate::error::Error;
use crate::input::InputWarning;
use crate::input::printable::printable;
use crate::stats::Estimate;
use crate::text::counted;

/// The result of a finished job. It serializes to the keys of `tune --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TuningResult {
    /// The name of the rule set.
    pub rules: String,
    /// The columns of the board.
    pub width: usize,
    /// The visible rows of the board.
    pub height: usize,
    /// The seed of the search.
    pub seed: u64,
    /// What was optimized.
    pub objective: Objective,
    /// The cap on the pieces of a game.
    pub max_pieces: Option<u64>,
    /// The mean lines of garbage per piece that each game was sent.
    pub garbage_rate: f64,
    /// The `board_id` of the board that each game started on, unless it was empty.
    pub board_id: Option<String>,
    /// The algorithm.
    pub method: Method,
    /// The number of generations.
    pub generations: usize,
    /// The pieces that the generations played.
    pub pieces_simulated: u64,
    /// The name and the tuned value of each parameter.
    #[serde(serialize_with = "as_map")]
    pub values: Vec<(String, f64)>,
    /// The spec of the tuned bot, as `--bot` takes it.
    pub spec: String,
    /// The assessment of the tuned bot.
    pub tuned: Assessment,
    /// The assessment of the starting bot, unless the search started from zero.
    pub start: Option<Assessment>,
    /// Reasons to doubt the result.
    pub warnings: Vec<Warning>,
    /// The files that were written, if any.
    pub files: Option<Files>,
    #[serde(skip)]
    pub(crate) start_values: Vec<f64>,
    #[serde(skip)]
    pub(crate) settings: Settings,
}

/// The objective of one bot, with a 95% confidence interval. It is measured on seeds that the search
/// never plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The mean per game, or the pieces per finish. It is `None` if only a lower bound is known, or if no game
    /// reached the goal.
    pub mean: Option<f64>,
    /// The lower end of the interval, or the lower bound.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
    /// The pieces that the assessment played.
    pub pieces_simulated: u64,
    /// The uncapped games that were stopped because they ran out of pieces. The mean allows for them.
    pub capped: u64,
    /// The games that did not reach the goal, if the objective is [`Pieces`](Objective::Pieces).
    pub unfinished: Option<u64>,
    /// The pieces at which the `capped` games were stopped.
    #[serde(skip)]
    pub(crate) capped_at: Option<u64>,
}

/// A reason to doubt the result of a job. It serializes as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The bot rejected the values of some candidates, or failed with them.
    #[non_exhaustive]
    CandidatesFailed {
        /// How many candidates failed.
        count: u64,
        /// The reason for the first failure.
        first_reason: String,
    },
    /// Most candidates of the last generation never died, so their games hardly rank them.
    TooFewDeaths,
    /// The budget was too small for the full board. This is the height of the tallest board that was used.
    LowerBoard(usize),
    /// The tuned bot did not measure better than the starting bot.
    NoImprovement,
    /// The tuned bot reached the goal in none of the final games.
    NeverFinished,
    /// The starting bot's file or the checkpoint could be read, but had a problem.
    Input(InputWarning),
}

impl TuningResult {
    pub(super) fn new(
        tuning: &Tuning<'_>,
        tuned: Assessment,
        start: Option<Assessment>,
    ) -> Result<Self, Error> {
        let (rules, settings) = (tuning.rules(), tuning.settings);
        Ok(Self {
            rules: rules.name().to_owned(),
            width: rules.width(),
            height: rules.height(),
            seed: settings.seed,
            objective: settings.objective,
            max_pieces: settings.max_pieces,
            garbage_rate: settings.garbage_rate.get(),
            board_id: settings.board_id(),
            method: settings.method,
            generations: tuning.generations().len(),
            pieces_simulated: tuning.pieces_simulated(),
            values: tuning.space.named(&tuning.values()),
            spec: tuning.spec()?,
            tuned,
            start,
            warnings: warnings(tuning, tuned, start),
            files: None,
            start_values: tuning.space.start(),
            settings,
        })
    }
}

impl Assessment {
    pub(super) fn new(Estimate { value, low, high }: Estimate, pieces_simulated: u64) -> Self {
        Self { mean: value, low, high, pieces_simulated, capped: 0, unfinished: None, capped_at: None }
    }

    pub(crate) fn interval(&self) -> Estimate {
        Estimate { value: self.mean, low: self.low, high: self.high }
    }
}

fn warnings(tuning: &Tuning<'_>, tuned: Assessment, start: Option<Assessment>) -> Vec<Warning> {
    let generations = tuning.generations();
    let mut warnings: Vec<_> = tuning.space.file_warnings.iter().cloned().map(Warning::Input).collect();
    if let Some(first_reason) = generations.iter().find_map(|generation| generation.first_failure.clone()) {
        let count = generations.iter().map(|generation| generation.failed).sum();
        warnings.push(Warning::CandidatesFailed { count, first_reason });
    }
    if generations.last().is_some_and(|last| last.never_died > tuning.settings.population as u64 / 2) {
        warnings.push(Warning::TooFewDeaths);
    }
    if let Some(tallest) = generations.iter().map(|generation| generation.height).max()
        && tallest < tuning.rules().height()
    {
        warnings.push(Warning::LowerBoard(tallest));
    }
    let counts_pieces = tuning.settings.objective == Objective::Pieces;
    if counts_pieces && tuned.mean.is_none() {
        warnings.push(Warning::NeverFinished);
    }
    if let (Some(start), Some(tuned)) = (start.and_then(|start| start.mean), tuned.mean)
        && (if counts_pieces { tuned >= start } else { tuned <= start })
    {
        warnings.push(Warning::NoImprovement);
    }
    warnings
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CandidatesFailed { count, first_reason } => {
                let candidates = counted(*count, "candidate");
                write!(
                    f,
                    "{candidates} failed and ranked last; the first failure: {}",
                    printable(first_reason)
                )
            }
            Self::TooFewDeaths => {
                f.write_str("most candidates of the last generation never died, so they were hard to rank")
            }
            Self::LowerBoard(rows) => {
                write!(f, "the budget only allowed tuning on boards of up to {rows} rows")
            }
            Self::NoImprovement => f.write_str("the tuned bot measured no better than the starting bot"),
            Self::NeverFinished => f.write_str("the tuned bot never reached the goal"),
            Self::Input(warning) => warning.fmt(f),
        }
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn as_map<S: Serializer>(values: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(name, value)| (name, value)))
}
