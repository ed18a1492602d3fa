//! The estimates of several bots, in order, and the ratios between them.

use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::result::{Method, StopReason, SurvivalEstimate};
use super::sampler::REPLICATES;
use crate::engine::Rules;
use crate::input::printable::printable;
use crate::stats::{ALPHA, Decision, Estimate, Test, decide, student_critical, student_two_sided};

const DEGREES_OF_FREEDOM: f64 = (REPLICATES - 1) as f64;

/// The result of [`Estimator::rank`](super::Estimator::rank). It serializes to the keys of `estimate --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The first bot's keys are repeated at the top level, which is convenient when there is only one.
    #[serde(flatten)]
    first: SurvivalEstimate,
    /// The name of the rule set.
    pub rules: String,
    /// The columns of the board.
    pub width: usize,
    /// The visible rows of the board.
    pub height: usize,
    /// The seed of the simulation.
    pub seed: u64,
    /// The best bot first. A bot that has only a lower bound is ranked by that bound.
    pub bots: Vec<SurvivalEstimate>,
    /// Every pair of bots, in the order of `bots`.
    pub pairs: Vec<Pair>,
    /// The estimates that are weaker than was requested.
    pub warnings: Vec<Warning>,
    /// How long the work took. It is not serialized, so that the same job always gives the same JSON.
    #[serde(skip)]
    pub elapsed: Duration,
}

/// The comparison of two bots. The verdict and the interval have Holm's correction for the number of pairs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The name of the bot that ranks higher.
    pub a: String,
    /// The name of the bot that ranks lower.
    pub b: String,
    /// Whether the difference is significant.
    pub verdict: Verdict,
    /// The mean lines of `a` divided by those of `b`.
    pub ratio: Option<f64>,
    /// The lower end of the ratio's confidence interval.
    pub ratio_low: Option<f64>,
    /// The upper end of the ratio's confidence interval.
    pub ratio_high: Option<f64>,
    /// The level of that interval. It is 0.95 for two bots, and can be higher for more.
    pub confidence: f64,
}

/// The conclusion about a [`Pair`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Bot `a` is better: the whole interval of the ratio is above 1.
    A,
    /// There is no significant difference.
    Inconclusive,
}

/// Why the estimate of a bot is weaker than was requested. It serializes as its message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The work stopped before the requested precision was reached.
    #[non_exhaustive]
    Imprecise {
        /// The name of the bot.
        bot: String,
        /// The precision that was reached.
        precision: f64,
    },
    /// The work on the named bot stopped during the pilot run.
    NotMeasured(String),
    /// The named bot clears almost no lines.
    TooFewLines(String),
    /// The named bot has only a lower bound.
    TooFewDeaths(String),
}

impl Ranking {
    /// `bots` is in the order that the user gave, and is not empty. `precision` is the requested one.
    pub(super) fn new(
        rules: &Rules,
        seed: u64,
        precision: Option<f64>,
        mut bots: Vec<SurvivalEstimate>,
        elapsed: Duration,
    ) -> Self {
        let first = bots[0].clone();
        let warnings = bots.iter().filter_map(|bot| Warning::about(bot, precision)).collect();
        let key = |bot: &SurvivalEstimate| bot.lines.or(bot.low).unwrap_or(-1.0);
        bots.sort_by(|a, b| key(b).total_cmp(&key(a)));
        let pairs = compare_all(&bots);
        let (width, height) = (rules.width(), rules.height());
        Self { first, rules: rules.name().to_owned(), width, height, seed, bots, pairs, warnings, elapsed }
    }
}

fn compare_all(ranked: &[SurvivalEstimate]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (index, a) in ranked.iter().enumerate() {
        pairs.extend(ranked[index + 1..].iter().map(|b| (a, b)));
    }
    let critical = student_critical(ALPHA, DEGREES_OF_FREEDOM);
    let tests: Vec<_> = pairs.iter().map(|(a, b)| test(a.interval(), b.interval(), critical)).collect();
    let pair = |((a, b), decision): ((&SurvivalEstimate, &SurvivalEstimate), Decision)| {
        let factor = student_critical(decision.alpha, DEGREES_OF_FREEDOM) / critical;
        let ratio = widened(a.interval(), factor).over(widened(b.interval(), factor));
        Pair {
            a: a.bot.clone(),
            b: b.bot.clone(),
            verdict: if decision.better == Some(0) { Verdict::A } else { Verdict::Inconclusive },
            ratio: ratio.value,
            ratio_low: ratio.low,
            ratio_high: ratio.high,
            confidence: 1.0 - decision.alpha,
        }
    };
    pairs.into_iter().zip(decide(&tests)).map(pair).collect()
}

/// A t test of the logarithm of `a / b`, whose 95% interval is `critical` standard errors wide on each side.
/// If `a` is only a lower bound, the bound is tested.
fn test(a: Estimate, b: Estimate, critical: f64) -> Test {
    let (Some(a_lines), Some(b_lines), Some(low)) = (a.value.or(a.low), b.value, a.over(b).low) else {
        return Test::NO_EVIDENCE;
    };
    let ratio = a_lines / b_lines;
    if ratio <= 1.0 {
        return Test::NO_EVIDENCE;
    }
    let z = critical * ratio.ln() / (ratio / low).ln();
    Test { z, p: student_two_sided(z, DEGREES_OF_FREEDOM) }
}

/// The estimate with both margins multiplied by `factor` on the logarithmic scale. A bound is unchanged.
fn widened(estimate: Estimate, factor: f64) -> Estimate {
    let Some(value) = estimate.value else { return estimate };
    let widen = |end: f64| end * (end / value).powf(factor - 1.0);
    Estimate { low: estimate.low.map(widen), high: estimate.high.map(widen), ..estimate }
}

impl Warning {
    fn about(estimate: &SurvivalEstimate, requested: Option<f64>) -> Option<Self> {
        let bot = estimate.bot.clone();
        if estimate.end == StopReason::BotFailed {
            return None;
        }
        if let Some(precision) = estimate.precision {
            let is_imprecise = requested.is_some_and(|requested| precision > requested);
            return is_imprecise.then_some(Self::Imprecise { bot, precision });
        }
        Some(match estimate.method {
            None => Self::NotMeasured(bot),
            Some(Method::Plain) if estimate.low == Some(0.0) => Self::TooFewLines(bot),
            Some(_) => Self::TooFewDeaths(bot),
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bot, message) = match self {
            Self::Imprecise { bot, precision } => {
                (bot, &*format!("stopped at ± {:.1}%, before the requested precision", 100.0 * precision))
            }
            Self::NotMeasured(bot) => (bot, "stopped during the pilot run, before anything was measured"),
            Self::TooFewLines(bot) => (bot, "cleared too few lines for an estimate"),
            Self::TooFewDeaths(bot) => {
                (bot, "this is only a lower bound, because there were too few deaths at a constant rate")
            }
        };
        write!(f, "{}: {message}.", printable(bot))
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Random;

    fn bot(lines: Option<f64>, low: f64, high: Option<f64>) -> SurvivalEstimate {
        SurvivalEstimate {
            bot: low.to_string(),
            bot_id: String::new(),
            lines,
            low: Some(low),
            high,
            precision: None,
            pieces_simulated: 0,
            method: None,
            end: StopReason::Budget,
            detail: None,
        }
    }

    fn rank(bots: Vec<SurvivalEstimate>) -> Vec<Pair> {
        Ranking::new(&Rules::default(), 0, None, bots, Duration::ZERO).pairs
    }

    #[test]
    fn a_verdict_agrees_with_its_interval() {
        let (mut random, mut verdicts) = (Random::new(0), 0);
        for count in (2..6).cycle().take(60) {
            let mut random_bot = || {
                let [lines, below, above] = [(); 3].map(|()| 1.0 + 0.3 * random.fraction());
                let lines = lines.powi(3);
                if random.below(5) == 0 {
                    bot(None, lines, None)
                } else {
                    bot(Some(lines), lines / below, Some(lines * above))
                }
            };
            for pair in rank((0..count).map(|_| random_bot()).collect()) {
                assert_eq!(pair.verdict == Verdict::A, pair.ratio_low > Some(1.0), "{pair:?}");
                verdicts += usize::from(pair.verdict == Verdict::A);
            }
        }
        assert!((30..270).contains(&verdicts), "{verdicts} of 300 pairs");
    }

    #[test]
    fn a_small_difference_is_significant_for_one_pair_but_not_among_many() {
        let bots = |count| {
            let lines = [108.0].into_iter().chain([100.0; 3]).take(count);
            lines.map(|lines| bot(Some(lines), lines / 1.05, Some(lines * 1.05))).collect()
        };
        let (alone, among_six) = (&rank(bots(2))[0], &rank(bots(4))[0]);
        assert_eq!((alone.verdict, alone.confidence), (Verdict::A, 0.95));
        assert_eq!((among_six.verdict, among_six.confidence), (Verdict::Inconclusive, 1.0 - 0.05 / 6.0));
    }
}
