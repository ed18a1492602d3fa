//! A pair's verdict in plain words.

use super::comparison::Comparison;
use super::matchup::{Doubt, Matchup, Method, Verdict};
use super::standing::Standing;
use crate::report::numbers::{self};
use crate::stats::Estimate;
use crate::text::{counted, grouped};

/// A pair as people read it: with the winner first, or else the higher ranked.
pub(super) struct Reading<'a> {
    comparison: &'a Comparison,
    pub matchup: &'a Matchup,
    pub leader: &'a Standing,
    pub other: &'a Standing,
    /// The leader's figure over the other's.
    pub ratio: Estimate,
    games: [u64; 2],
}

impl<'a> Reading<'a> {
    pub fn new(comparison: &'a Comparison, matchup: &'a Matchup) -> Self {
        let bots = matchup.bots.map(|bot| &comparison.bots[bot]);
        let lead = match matchup.verdict {
            Verdict::Better(side) => side,
            Verdict::Inconclusive(_) => usize::from(bots[1].rank < bots[0].rank),
        };
        let ratio = if lead == 0 { matchup.ratio } else { matchup.ratio.inverse() };
        let games = [matchup.games[lead], matchup.games[1 - lead]];
        Self { comparison, matchup, leader: bots[lead], other: bots[1 - lead], ratio, games }
    }

    /// Every pair, in the order of the ranking.
    pub fn all(comparison: &'a Comparison) -> Vec<Self> {
        let mut all: Vec<_> =
            comparison.matchups.iter().map(|matchup| Self::new(comparison, matchup)).collect();
        all.sort_by_key(|pair| (pair.leader.rank, pair.other.rank));
        all
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.matchup.verdict, Verdict::Better(_))
    }

    /// The verdict, as one sentence.
    pub fn sentence(&self) -> String {
        let (leader, other) = (self.leader.name(), self.other.name());
        if self.is_decided() {
            format!("{leader} is better than {other}.")
        } else {
            format!("{leader} against {other} is inconclusive.")
        }
    }

    /// The ratio, the test, and what would settle an open question.
    pub fn grounds(&self) -> Vec<String> {
        [self.ratio_sentence(), self.test_sentence(), self.doubt_sentence()].into_iter().flatten().collect()
    }

    /// The verdict on the leader, short enough for a table.
    pub fn brief(&self) -> String {
        let Verdict::Inconclusive(doubt) = self.matchup.verdict else { return "better".to_owned() };
        let why = match doubt {
            Doubt::NoDeaths => "no deaths".to_owned(),
            Doubt::DifferentCaps => "different caps".to_owned(),
            Doubt::OneGame => "only one game".to_owned(),
            Doubt::Identical => "same results".to_owned(),
            Doubt::CurvesCross => "the curves cross".to_owned(),
            Doubt::TooFewGames(more) => format!("about {}", more_games(more)),
            Doubt::TooClose(more) => format!("over {}", more_games(more)),
        };
        format!("inconclusive: {why}")
    }

    fn ratio_sentence(&self) -> Option<String> {
        let (leader, metric) = (self.leader.name(), self.comparison.metric.name());
        let kind = if self.matchup.extrapolated { "expected" } else { "mean" };
        let times = match self.ratio {
            Estimate { value: Some(value), .. } => numbers::ratio(value),
            Estimate { low: Some(low), .. } if low > 0.0 => format!("at least {}", numbers::ratio(low)),
            _ => return None,
        };
        let interval = numbers::interval(self.ratio, numbers::ratio);
        let interval = interval.map_or_else(String::new, |interval| format!(" (95% interval {interval})"));
        Some(format!("{leader} has {times} times the {kind} {metric}{interval}."))
    }

    fn test_sentence(&self) -> Option<String> {
        let (_, p) = self.matchup.p?;
        let [games, others] = self.games.map(grouped);
        let test = match self.matchup.method {
            Method::Paired => format!("Paired test of {games} seeds"),
            Method::Sequential => format!("Sequential test of {games} seeds"),
            Method::Unpaired => format!("Unpaired test of {games} and {others} games"),
            Method::LogRank => format!(
                "Log-rank test of survival (deaths: {} in {games} games, against {} in {others})",
                grouped(self.leader.deaths),
                grouped(self.other.deaths)
            ),
        };
        let p = numbers::p_value(p);
        let equals = if p.starts_with('<') { "" } else { "= " };
        let correction = match self.comparison.matchups.len() {
            1 => String::new(),
            pairs => format!(", corrected for {pairs} pairs"),
        };
        Some(format!("{test}: p {equals}{p}{correction}."))
    }

    fn doubt_sentence(&self) -> Option<String> {
        let Verdict::Inconclusive(doubt) = self.matchup.verdict else { return None };
        Some(match doubt {
            Doubt::NoDeaths => {
                "Neither bot died, so nothing tells their survival apart. Use --metric score, or \
                                let them die, as with --height 10 --max-pieces none."
                    .to_owned()
            }
            Doubt::DifferentCaps => {
                "Their games had different caps, so their means cannot be compared. Play both with the \
                 same --max-pieces."
                    .to_owned()
            }
            Doubt::OneGame => {
                "One game cannot show how much a bot varies. Even the widest gap needs about 5 more games."
                    .to_owned()
            }
            Doubt::Identical => format!(
                "Their {} came out the same on every seed, so more games are unlikely to tell them apart.",
                self.comparison.metric.name()
            ),
            Doubt::CurvesCross => {
                "One survives better at first and the other later. Play with a higher --max-pieces."
                    .to_owned()
            }
            Doubt::TooFewGames(more) => {
                format!("If the gap is as it looks, about {} a bot would settle it.", more_games(more))
            }
            Doubt::TooClose(more) => {
                format!(
                    "They are too close to call: a gap of 1% would take about {} a bot to show.",
                    more_games(more)
                )
            }
        })
    }
}

fn more_games(count: u64) -> String {
    counted(count, "more game")
}
