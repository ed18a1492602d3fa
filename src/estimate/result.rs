//! The result of estimating one bot.

use serde::Serialize;

use crate::stats::Estimate;

/// A bot's mean lines per game, with a 95% confidence interval.
///
/// If too few deaths were seen, only `low` is known, and it is a lower bound.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SurvivalEstimate {
    /// The name of the bot.
    pub bot: String,
    /// The fingerprint of the bot, as in the CSV of a run.
    pub bot_id: String,
    /// The mean lines per game.
    pub lines: Option<f64>,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
    /// The distance from `lines` to the further end of the interval, as a fraction of `lines`.
    pub precision: Option<f64>,
    /// The moves that the estimate is based on, including those of the pilot run.
    pub pieces_simulated: u64,
    /// It is `None` if the work stopped before anything was measured.
    pub method: Option<Method>,
    /// Why the work stopped.
    pub end: StopReason,
    /// The reason, if the bot failed.
    pub detail: Option<String>,
}

impl SurvivalEstimate {
    pub(crate) fn interval(&self) -> Estimate {
        Estimate { value: self.lines, low: self.low, high: self.high }
    }
}

/// How an estimate was computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// From whole games, which are cheaper for a bot that dies often.
    Plain,
    /// By multilevel splitting.
    Splitting,
}

impl Method {
    /// Its name in reports: `plain` or `splitting`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Splitting => "splitting",
        }
    }
}

/// Why the work on a bot stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// The requested precision was reached.
    Precision,
    /// The time limit was reached.
    Time,
    /// The budget of pieces was spent.
    Budget,
    /// There was no budget or time limit, and a long simulation gave only a lower bound.
    #[serde(rename = "no_figure")]
    NoEstimate,
    /// The job was cancelled. Only a [`Ranking`](super::Ranking) has this.
    Interrupted,
    /// The bot panicked, returned an error or made an illegal move. Only a [`Ranking`](super::Ranking) has this.
    BotFailed,
}

/// The wider side of an interval, as a fraction of its value.
pub(super) fn relative_margin(estimate: Estimate) -> Option<f64> {
    let (value, low, high) = (estimate.value?, estimate.low?, estimate.high?);
    (value > 0.0).then(|| (high - value).max(value - low) / value)
}
