//! A comparison as JSON. `docs/reference/compare.md` lists the keys, which are only ever added to.

use serde::{Serialize, Serializer};

use super::wording::PairSummary;
use crate::compare::{
    Advice, Adviser, BotSummary, Comparison, Criterion, InconclusiveReason, Metric, Pair, SpeedCheck, Verdict,
};

#[derive(Serialize)]
pub(crate) struct Json<'a> {
    metric: Metric,
    higher_is_better: bool,
    has_goal: bool,
    best: Vec<&'a str>,
    bots: &'a [BotSummary],
    pairs: Vec<ExplainedPair<'a>>,
    speed_check: Option<&'a SpeedCheck>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Serialize)]
struct ExplainedPair<'a> {
    #[serde(flatten)]
    pair: &'a Pair,
    inconclusive_reason: Option<InconclusiveReason>,
    reason: String,
}

impl<'a> Json<'a> {
    pub(crate) fn new(comparison: &'a Comparison, adviser: Adviser) -> Self {
        let explain = |pair: &'a Pair| {
            let summary = PairSummary::new(comparison, pair);
            let inconclusive_reason = match pair.verdict {
                Verdict::Inconclusive(reason) => Some(reason),
                _ => None,
            };
            let reason = format!("{} {}", summary.sentence(), summary.evidence(adviser).join(" "));
            ExplainedPair { pair, inconclusive_reason, reason }
        };
        Self {
            metric: comparison.metric(),
            higher_is_better: comparison.higher_is_better(),
            has_goal: comparison.has_goal(),
            best: comparison.best().into_iter().map(|bot| bot.name.as_str()).collect(),
            speed_check: comparison.speed_check(),
            bots: comparison.bots(),
            pairs: comparison.pairs().iter().map(explain).collect(),
            warnings: comparison.warnings().iter().map(|warning| warning.with_advice(adviser)).collect(),
        }
    }

    /// For a shard that has no games.
    pub(crate) fn empty(criterion: Criterion) -> Self {
        Self {
            metric: criterion.metric,
            higher_is_better: criterion.higher_is_better(),
            has_goal: criterion.has_goal,
            best: Vec::new(),
            bots: &[],
            pairs: Vec::new(),
            speed_check: None,
            warnings: Vec::new(),
        }
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Json::new(self, Advice::in_words).serialize(serializer)
    }
}
