//! The report of a comparison.

mod distributions;
mod intervals;
mod json;
mod matrix;
mod survival;
mod tables;
mod wording;

pub(crate) use self::json::Json;
use self::wording::PairSummary;
use super::document::{Block, Document};
use crate::compare::{Advice, Adviser, Comparison, Metric};
use crate::text::grouped;

/// With more pairs than this, a table replaces the paragraph on each.
const PAIRS_IN_PROSE: usize = 3;

impl Comparison {
    /// The report, which can be written as plain text, Markdown or HTML.
    pub fn document(&self) -> Document {
        self.document_with(Advice::in_words)
    }

    /// The report, with advice in a front end's own words.
    pub(crate) fn document_with(&self, adviser: Adviser) -> Document {
        let mut document = Document::new("Bot comparison", subtitle(self));
        let pairs = PairSummary::all(self);
        if pairs.len() <= PAIRS_IN_PROSE {
            for pair in &pairs {
                let (sentence, evidence) = (pair.sentence(), pair.evidence(adviser));
                document.summarize(Block::Verdict { sentence, evidence, significant: pair.is_decided() });
            }
        } else {
            document.summarize(wording::overview(self, &pairs));
        }
        document.warn(self.warnings().iter().map(|warning| warning.with_advice(adviser)));

        start_section(
            &mut document,
            "Ranking",
            "Expected lines are those of a game with no cap. The whiskers are 95% intervals.",
        );
        document.push(tables::ranking(self));
        document.push(Block::Chart(intervals::of_bots(self)));
        if let Some(chart) = intervals::against_baseline(self) {
            let caption =
                format!("Each bot's {} divided by that of {}.", quantity(self), self.bots()[0].name);
            start_section(&mut document, "Against the baseline", &caption);
            document.push(Block::Chart(chart));
        }
        if pairs.len() > PAIRS_IN_PROSE {
            let caption = "The row's bot divided by the column's. Blue is better (▲), orange is worse (▼), and plain \
                           is inconclusive.";
            start_section(&mut document, "Every pair", caption);
            document.push(Block::Chart(matrix::render(self, &pairs)));
            let label = format!("Intervals and verdicts of all {} pairs", pairs.len());
            document.push(Block::CollapsedTable { label, table: tables::pairs(&pairs) });
        }
        let caption = "The share of games still alive. Point at a name to highlight its curve and 95% band.";
        start_section(&mut document, "Survival", caption);
        document.push(Block::Chart(survival::render(self)));
        let caption = "Solid bars are deaths, and each row has its own scale. Pale bars are capped games, cut off if \
                       too tall.";
        start_section(&mut document, "Distribution", caption);
        document.push(Block::Chart(distributions::render(self)));

        document.push(Block::Heading("As played".to_owned()));
        for metric in Metric::ALL {
            document.push(tables::as_played(self, metric));
        }
        document.push(Block::Lines(tables::legend(self)));
        document
    }
}

/// The report as plain text.
impl std::fmt::Display for Comparison {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.document().fmt(f)
    }
}

fn start_section(document: &mut Document, heading: &str, caption: &str) {
    document.push(Block::Heading(heading.to_owned()));
    document.push(Block::Caption(caption.to_owned()));
}

/// The name of the quantity that the bots are ranked by.
fn quantity(comparison: &Comparison) -> String {
    let metric = comparison.metric();
    let kind = if metric.is_survival() && !comparison.reached_line_limit { "expected" } else { "mean" };
    format!("{kind} {metric}")
}

/// Such as `Ranked by expected lines (classic, 10x20, capped at 10,000 pieces)`.
fn subtitle(comparison: &Comparison) -> String {
    let mut conditions = vec![comparison.setting.clone().unwrap_or_else(|| "mixed settings".to_owned())];
    if let Some((cap, unit)) = comparison.extent.common_cap() {
        conditions.push(format!("capped at {} {unit}", grouped(cap)));
    } else if comparison.extent.has_different_caps() {
        conditions.push("different caps".to_owned());
    }
    conditions.retain(|condition| !condition.is_empty());
    if conditions.is_empty() {
        format!("Ranked by {}", quantity(comparison))
    } else {
        format!("Ranked by {} ({})", quantity(comparison), conditions.join(", "))
    }
}
