//! A comparison as JSON. `docs/reference/compare.md` lists the keys, which are only ever added to.

use serde::{Serialize, Serializer};

use super::wording::PairSummary;
use crate::compare::{Advice, Adviser, BotSummary, Comparison, InconclusiveReason, Metric, Pair, Verdict};

#[derive(Serialize)]
pub(crate) struct Json<'a> {
    metric: Metric,
    bots: &'a [BotSummary],
    pairs: Vec<ExplainedPair<'a>>,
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
            bots: comparison.bots(),
            pairs: comparison.pairs().iter().map(explain).collect(),
            warnings: comparison.warnings().iter().map(|warning| warning.with_advice(adviser)).collect(),
        }
    }

    /// For a shard that has no games.
    pub(crate) fn empty(metric: Metric) -> Self {
        Self { metric, bots: &[], pairs: Vec::new(), warnings: Vec::new() }
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Json::new(self, Advice::in_words).serialize(serializer)
    }
}
