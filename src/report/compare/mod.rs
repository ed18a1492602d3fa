//! The report of a comparison.

mod distributions;
mod intervals;
mod json;
mod matrix;
mod survival;
mod sweep;
mod tables;
mod wording;

pub(crate) use self::json::Json;
use self::wording::PairSummary;
use super::document::{Block, Document};
use super::numbers;
use crate::compare::{Advice, Adviser, Comparison, Metric};
use crate::stats::Estimate;
use crate::text::{capitalized, grouped};

/// With more bots than this, the report no longer has a paragraph on each pair.
const BOTS_IN_PROSE: usize = 3;

/// The pairs that a report on many bots shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairs {
    WithTheBest,
    All,
}

impl Comparison {
    /// The report, which can be written as plain text, Markdown or HTML. With over three bots, it starts with
    /// the [`best`](Self::best), and shows only the pairs with the bot that ranks first.
    pub fn document(&self) -> Document {
        self.document_with(Advice::in_words, Pairs::WithTheBest)
    }

    /// The same report, with every pair however many there are.
    pub fn document_with_all_pairs(&self) -> Document {
        self.document_with(Advice::in_words, Pairs::All)
    }

    /// The report, with advice in a front end's own words.
    pub(crate) fn document_with(&self, adviser: Adviser, shown: Pairs) -> Document {
        let mut document = Document::new("Bot comparison", subtitle(self));
        let pairs = PairSummary::all(self);
        if is_many(self) {
            document.lead_with(wording::overview(self, &pairs, adviser, shown));
        } else {
            for pair in &pairs {
                let (sentence, evidence) = (pair.sentence(), pair.evidence(adviser));
                document.summarize(Block::Verdict { sentence, evidence, significant: pair.is_decided() });
            }
        }
        if let Some(check) = self.speed_check() {
            document.summarize(wording::speed(self, check));
        }
        document.warn(self.warnings().iter().map(|warning| warning.with_advice(adviser)));

        if let Some(sweep) = &self.sweep {
            let heading = format!("{} against {}", capitalized(&quantity(self)), sweep.parameter);
            start_section(&mut document, &heading, &sweep::caption(self, sweep));
            document.push(Block::Chart(sweep::render(self, sweep)));
        }
        document.push(Block::Heading("Ranking".to_owned()));
        if quantity(self).starts_with("expected") {
            document
                .push(Block::Caption(format!("Expected {} are those of a game with no cap.", self.metric())));
        }
        document.push(tables::ranking(self, &pairs, shown));
        let has_results = !self.criterion.is_race() || self.bots().iter().any(|bot| bot.finished > 0);
        if self.sweep.is_none() && has_results {
            document.push(Block::Chart(intervals::of_bots(self)));
        }
        document.push(Block::Heading("As played".to_owned()));
        document.push(tables::as_played(self));
        let levels = self.ranking().into_iter().map(|bot| (&*bot.name, &*bot.levels));
        if let Some(table) = super::levels::table("Bot", levels) {
            document.push(table);
        }
        document.push(Block::Notes(tables::legend(self)));
        if is_many(self) && shown == Pairs::All {
            let caption = "The row's bot divided by the column's. Blue is better (▲), orange is worse (▼), and plain \
                           is inconclusive.";
            start_section(&mut document, "Every pair", caption);
            document.push(Block::Chart(matrix::render(self, &pairs)));
            let label = format!("Intervals and verdicts of all {} pairs", pairs.len());
            document.push(Block::CollapsedTable { label, table: tables::pairs(&pairs) });
        }
        if has_results {
            self.add_charts(&mut document);
        }
        document
    }

    fn add_charts(&self, document: &mut Document) {
        let (reference, heading) =
            if is_many(self) { (self.order()[0], "Against the best") } else { (0, "Against the baseline") };
        if let Some(chart) = intervals::against(self, reference) {
            let (quantity, name) = (quantity(self), &self.bots()[reference].name);
            let caption = format!("Each bot's {quantity} divided by that of {name}, with 95% intervals.");
            start_section(document, heading, &caption);
            document.push(Block::Chart(chart));
        }
        let has_deaths = self.bots().iter().any(|bot| bot.deaths > 0);
        if has_deaths && !self.has_goal() {
            let caption =
                "The share of games still alive. Point at a name to highlight its curve and 95% band.";
            start_section(document, "Survival", caption);
            document.push(Block::Chart(survival::render(self)));
        }
        start_section(document, "Distribution", distributions::caption(self));
        document.push(Block::Chart(distributions::render(self)));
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

fn is_many(comparison: &Comparison) -> bool {
    comparison.bots().len() > BOTS_IN_PROSE
}

/// The name of the quantity that the bots are ranked by.
fn quantity(comparison: &Comparison) -> String {
    if comparison.criterion.is_survival() && !comparison.was_ended_by_rules {
        format!("expected {}", comparison.metric())
    } else {
        quantity_as_played(comparison)
    }
}

/// Its name where no game was capped.
fn quantity_as_played(comparison: &Comparison) -> String {
    match comparison.metric() {
        _ if comparison.criterion.is_race() => "pieces per finish".to_owned(),
        metric @ Metric::TetrisRate => metric.in_words().to_owned(),
        metric => format!("mean {}", metric.in_words()),
    }
}

fn format_of(metric: Metric) -> fn(f64) -> String {
    if metric == Metric::TetrisRate { numbers::percentage } else { numbers::amount }
}

/// An estimate in the unit of a chart's axis.
fn on_axis(metric: Metric, estimate: Estimate) -> Estimate {
    if metric == Metric::TetrisRate { estimate.map(|share| 100.0 * share) } else { estimate }
}

fn axis_title(comparison: &Comparison) -> String {
    let remark = match comparison.metric() {
        Metric::TetrisRate => ", in percent",
        _ if !comparison.higher_is_better() => ", lower is better",
        _ => "",
    };
    quantity(comparison) + remark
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
    let direction = match (comparison.metric(), comparison.higher_is_better()) {
        (Metric::Pieces, true) => ", most first",
        (Metric::Pieces, false) => ", fewest first",
        (_, true) => "",
        (_, false) => ", lowest first",
    };
    let ranking = format!("Ranked by {}{direction}", quantity(comparison));
    if conditions.is_empty() { ranking } else { format!("{ranking} ({})", conditions.join(", ")) }
}
