//! Warnings about files, and about results that may mislead.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::metric::Criterion;
use super::record::{Extent, Record};
use super::sample::Sample;
use super::{Advice, Adviser, Method, Metric, Pair};
use crate::input::InputWarning;
use crate::input::printable::{printable, quoted};
use crate::text::{counted, grouped, listed};

/// The model of the tail matters once it adds this share of the expected value.
const TAIL_THAT_MATTERS: f64 = 0.03;

/// With this many deaths the games show how long the opening is. With fewer, the board's size is used.
const DEATHS_TO_TRUST_OPENING: u64 = 50;

/// Something that could mislead a reader of a [`Comparison`](super::Comparison). It prints and serializes as
/// a sentence. A list of strings holds the names of the bots concerned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A file could be read, but had a problem.
    Input(InputWarning),
    /// The manifest beside this file says that its run did not finish.
    UnfinishedRun(PathBuf),
    /// The last row of a file is incomplete, and was ignored.
    #[non_exhaustive]
    IncompleteRow {
        /// The file.
        file: PathBuf,
        /// The row's line.
        line: u64,
    },
    /// The `end` column has a value that this version does not know.
    #[non_exhaustive]
    UnknownEnd {
        /// The file.
        file: PathBuf,
        /// The first line with this value.
        line: u64,
        /// The value.
        value: String,
        /// Whether such rows count as capped games. Otherwise they count as deaths.
        is_capped: bool,
    },
    /// This many rows repeated a game, and were ignored.
    DuplicateRows(u64),
    /// Different bots, or one bot under different settings, have the same name.
    #[non_exhaustive]
    SharedName {
        /// The name.
        name: String,
        /// How many have it.
        count: usize,
    },
    /// The games were played under different settings, which differ as described.
    MixedSettings(String),
    /// The games had different caps.
    DifferentCaps,
    /// The cap is so low that much of each game is the safe opening.
    ShortCap(Vec<String>),
    /// The death rate rises as games go on, so it is not extrapolated past the cap.
    RisingDeathRate(Vec<String>),
    /// The death rate falls as games go on, so it is not extrapolated past the cap.
    FallingDeathRate(Vec<String>),
    /// The rules raise gravity with the level, so nothing is extrapolated past the cap.
    RisingGravity(Vec<String>),
    /// A few games decide the mean.
    HeavyTail(Vec<String>),
    /// Games ended at the rules' line limit, which leaves little room for lines or pieces to differ.
    LineLimit(Vec<String>),
    /// Every game had the same fixed sequence of pieces.
    FixedSequence(Vec<String>),
    /// A bot crashed, timed out, gave up or played an illegal move.
    #[non_exhaustive]
    Failures {
        /// The bot.
        bot: String,
        /// The games in which it failed.
        failures: u64,
        /// All its games.
        games: u64,
    },
    /// A sequential test has a verdict, so the run may have stopped at a lucky moment.
    StoppedEarly,
    /// The metric is `pieces` and games ended at a line limit, so the bot that gets there last ranks first.
    SlowestRanksFirst,
    /// Some games lack the metric, as those from an earlier release do, and were left out.
    #[non_exhaustive]
    Unmeasured {
        /// The metric.
        metric: Metric,
        /// How many games lack it.
        games: u64,
    },
    /// In a check of speed, the baseline and another bot were timed on different machines.
    #[non_exhaustive]
    DifferentMachines {
        /// The baseline and the other bot.
        bots: [String; 2],
        /// Their machines, in words.
        machines: [String; 2],
    },
    /// In a check of speed, they were timed on one machine, but not in the same way.
    #[non_exhaustive]
    DifferentTiming {
        /// The baseline and the other bot.
        bots: [String; 2],
        /// What differed, in words.
        difference: String,
    },
    /// In a check of speed, these bots were timed for less than a second.
    BriefTiming(Vec<String>),
}

pub(super) fn find_warnings(
    criterion: Criterion,
    records: &[Record],
    samples: &[Sample],
    pairs: &[Pair],
    extent: Extent,
) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let mut warn = |warning: fn(Vec<String>) -> Warning, applies: &dyn Fn(&Record, &Sample) -> bool| {
        let bots = records.iter().zip(samples).filter(|(record, sample)| applies(record, sample));
        let names: Vec<_> = bots.map(|(record, _)| record.identity.name.clone()).collect();
        if !names.is_empty() {
            warnings.push(warning(names));
        }
    };
    let shows_survival = criterion.is_survival() || samples.iter().any(|sample| sample.deaths > 0);
    warn(Warning::ShortCap, &|record, sample| shows_survival && cap_is_short(record, sample));
    warn(Warning::RisingDeathRate, &|record, sample| {
        unsteady_trend(record, sample).is_some_and(|z| z >= 0.0)
    });
    warn(Warning::FallingDeathRate, &|record, sample| {
        unsteady_trend(record, sample).is_some_and(|z| z < 0.0)
    });
    warn(Warning::RisingGravity, &|record, _| {
        record.identity.rules.gravity_rises && record.censored > 0 && !criterion.has_goal
    });
    warn(Warning::HeavyTail, &|_, sample| !sample.is_censored && sample.observed.is_heavy_tailed());
    warn(Warning::LineLimit, &|record, _| criterion.is_survival() && record.was_ended_by_rules());
    warn(Warning::FixedSequence, &|record, _| record.identity.setting.is_fixed_sequence());
    if criterion == Criterion::new(Metric::Pieces, false) && records.iter().any(Record::was_ended_by_rules) {
        warnings.push(Warning::SlowestRanksFirst);
    }
    for record in records.iter().filter(|record| record.failures > 0) {
        let bot = record.identity.name.clone();
        warnings.push(Warning::Failures { bot, failures: record.failures, games: record.games() });
    }
    if extent.has_different_caps() {
        warnings.push(Warning::DifferentCaps);
    }
    if pairs.iter().any(|pair| pair.test == Some(Method::Sequential) && pair.winner().is_some()) {
        warnings.push(Warning::StoppedEarly);
    }
    warnings
}

/// Whether the expected lines depend on a model of what happens after the cap.
fn needs_model(record: &Record, sample: &Sample) -> bool {
    record.censored > 0
        && !record.identity.rules.gravity_rises
        && !record.identity.rules.has_goal
        && !record.was_ended_by_rules()
        && (sample.mean.value.is_none()
            || sample.model.is_none_or(|model| model.extrapolated_share() > TAIL_THAT_MATTERS))
}

/// The trend of a death rate that failed its check, where that matters.
fn unsteady_trend(record: &Record, sample: &Sample) -> Option<f64> {
    let check = sample.model?.check;
    (!check.is_steady && needs_model(record, sample)).then_some(check.trend)
}

fn cap_is_short(record: &Record, sample: &Sample) -> bool {
    let long_enough = match sample.model.and_then(|model| model.opening) {
        Some(opening) if sample.deaths >= DEATHS_TO_TRUST_OPENING => opening.saturating_mul(4),
        _ => record.identity.setting.assumed_opening().saturating_mul(3),
    };
    needs_model(record, sample) && record.extent.highest(Metric::Pieces) < long_enough
}

impl Warning {
    /// The warning, followed by any advice in a front end's own words.
    pub(crate) fn with_advice(&self, adviser: Adviser) -> String {
        let advice = match self {
            Self::ShortCap(_)
            | Self::RisingDeathRate(_)
            | Self::FallingDeathRate(_)
            | Self::RisingGravity(_) => Advice::RaiseCap,
            Self::LineLimit(_) => Advice::CompareScores,
            Self::SlowestRanksFirst => Advice::UseGoal,
            _ => return self.problem(),
        };
        format!("{} {}", self.problem(), adviser(advice))
    }

    fn problem(&self) -> String {
        let path = |file: &Path| printable(&file.display().to_string());
        let unsteady = |bots: &[String], change: &str| {
            format!(
                "The death rate of {} is not steady: it {change} as games go on, so it is not extrapolated past \
                 the cap.",
                listed(bots)
            )
        };
        match self {
            Self::Input(warning) => warning.to_string(),
            Self::UnfinishedRun(file) => format!(
                "{}: its manifest says that the run is unfinished, so the file may not have all its games.",
                path(file)
            ),
            Self::IncompleteRow { file, line } => {
                format!("{}, line {line}: the last row is cut short, and was ignored.", path(file))
            }
            Self::UnknownEnd { file, line, value, is_capped } => format!(
                "{}, line {line}: the end {} is unknown. Such rows count as {}.",
                path(file),
                quoted(value),
                if *is_capped { "capped games" } else { "deaths" }
            ),
            Self::DuplicateRows(count) => {
                format!("Duplicate rows were ignored ({}), so each game counts once.", grouped(*count))
            }
            Self::SharedName { name, count } => {
                format!("{count} different bots or settings are called {}. They are kept apart.", quoted(name))
            }
            Self::MixedSettings(difference) => format!("This is no fair contest: {difference}."),
            Self::DifferentCaps => "The games had different caps. The survival curves and expected lines allow for \
                                    that, but the means and medians cannot be compared."
                .to_owned(),
            Self::ShortCap(bots) => format!(
                "The cap is too short to trust the expected lines of {}: much of each game is the opening, \
                 when the board is too empty to lose.",
                listed(bots)
            ),
            Self::RisingDeathRate(bots) => unsteady(bots, "rises"),
            Self::FallingDeathRate(bots) => unsteady(bots, "falls"),
            Self::RisingGravity(bots) => format!(
                "Gravity rises with the level under these rules, so the capped games of {} do not show how long \
                 they would have lasted. Nothing is extrapolated past the cap.",
                listed(bots)
            ),
            Self::HeavyTail(bots) => format!(
                "The tail is too heavy for this many games: a few long games decide the mean of {}, and the true \
                 mean may be much higher. The verdicts allow for that. Play more games.",
                listed(bots)
            ),
            Self::LineLimit(bots) => format!(
                "Games of {} ended at the rules' line limit, so they do not show how much longer the bot could \
                 have lived.",
                listed(bots)
            ),
            Self::FixedSequence(bots) => format!(
                "Every game of {} had the same fixed pieces, so the results hold only for that sequence.",
                listed(bots)
            ),
            Self::Failures { bot, failures, games } => format!(
                "{bot} failed in {} of {} games, which count as deaths. The CSV's detail column says why.",
                grouped(*failures),
                grouped(*games)
            ),
            Self::StoppedEarly => "Stopping as soon as the test decides tends to overstate the difference. The \
                                   verdicts and the intervals of the ratios allow for that; the other numbers do not."
                .to_owned(),
            Self::SlowestRanksFirst => "Games ended at the rules' line limit, and more pieces rank higher, so the bot \
                                        that is slowest to reach the limit comes first."
                .to_owned(),
            Self::Unmeasured { metric, games } => format!(
                "The column {} is missing for {}, which the comparison leaves out.",
                quoted(metric.column()),
                counted(*games, "game")
            ),
            Self::DifferentMachines { bots: [a, b], machines: [first, second] } => format!(
                "{a} and {b} were timed on different machines ({first}; {second}), so their times per move may \
                 differ for that reason alone. Play both on one machine."
            ),
            Self::DifferentTiming { bots: [a, b], difference } => {
                format!("{a} and {b} were not timed in the same way: {difference}.")
            }
            Self::BriefTiming(bots) => format!(
                "The moves of {} took under a second in all, which is too short to time reliably. Play more games.",
                listed(bots)
            ),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_advice(Advice::in_words))
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
