//! A finished comparison: everything that its reports say.

use super::caveats::caveats;
use super::game::Metric;
use super::matchup::{Matchup, Verdict, judge};
use super::standing::{Standing, share_a_cap};
use super::tally::Duel;
use crate::text::grouped;

#[derive(Debug)]
pub(crate) struct Comparison {
    pub(super) metric: Metric,
    /// In the order given. The first is the baseline.
    pub(super) bots: Vec<Standing>,
    pub(super) matchups: Vec<Matchup>,
    pub(super) warnings: Vec<String>,
}

impl Comparison {
    pub(super) fn new(metric: Metric, mut bots: Vec<Standing>, duels: &[Duel]) -> Self {
        let strengths: Vec<_> = bots.iter().map(|bot| bot.strength(metric)).collect();
        for (bot, strength) in bots.iter_mut().zip(&strengths) {
            bot.rank = 1 + strengths.iter().filter(|&other| other > strength).count();
        }
        let matchups = judge(metric, &bots, duels);
        let warnings = caveats(&bots, &matchups);
        Self { metric, bots, matchups, warnings }
    }

    /// The indices of the bots, best first.
    pub(super) fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.bots.len()).collect();
        order.sort_by_key(|&bot| self.bots[bot].rank);
        order
    }

    pub(super) fn ranked(&self) -> impl Iterator<Item = &Standing> {
        self.order().into_iter().map(|bot| &self.bots[bot])
    }

    /// The names of the bots that are shown to be worse than the baseline.
    pub(super) fn worse_than_baseline(&self) -> Vec<&str> {
        let lost =
            self.matchups.iter().filter(|pair| pair.bots[0] == 0 && pair.verdict == Verdict::Better(0));
        lost.map(|pair| self.bots[pair.bots[1]].name()).collect()
    }

    /// The name of the figure that the bots are ranked by.
    pub(super) fn headline(&self) -> String {
        format!("{} {}", if self.metric.is_survival() { "expected" } else { "mean" }, self.metric.name())
    }

    /// As in `Ranked by expected lines (classic, 10x20, capped at 10,000 pieces)`.
    pub(super) fn title(&self) -> String {
        let setting = &self.bots[0].entrant.setting;
        let mixed = self.bots.iter().any(|bot| bot.entrant.setting != *setting);
        let cap = |metric| self.bots.iter().filter_map(|bot| bot.series(metric).lowest_capped).min();
        let cap = cap(Metric::Pieces).zip(cap(Metric::Lines)).map(|(pieces, lines)| {
            if self.bots.iter().all(|bot| bot.series(Metric::Pieces).highest <= pieces) {
                format!("capped at {} pieces", grouped(pieces))
            } else if share_a_cap(&self.bots) {
                format!("capped at {} lines", grouped(lines))
            } else {
                "different caps".to_owned()
            }
        });
        let setting = if mixed { "mixed settings".to_owned() } else { setting.describe() };
        let conditions: Vec<_> = [setting].into_iter().chain(cap).filter(|text| !text.is_empty()).collect();
        match conditions.join(", ") {
            conditions if conditions.is_empty() => format!("Ranked by {}", self.headline()),
            conditions => format!("Ranked by {} ({conditions})", self.headline()),
        }
    }
}
