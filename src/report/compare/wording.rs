//! The verdicts in plain words.

use crate::compare::{
    Advice, Adviser, BotSummary, Comparison, InconclusiveReason as Reason, Method, Pair, Verdict,
};
use crate::report::document::Block;
use crate::report::numbers;
use crate::stats::Estimate;
use crate::text::{counted, grouped};

const STEADY_RATE: &str = "the death rates stay steady after the cap, which these games cannot confirm";

/// A pair as people read it, with the higher ranked bot first.
pub(super) struct PairSummary<'a> {
    comparison: &'a Comparison,
    pub pair: &'a Pair,
    /// The indices of `leader` and `other`.
    pub bots: [usize; 2],
    pub leader: &'a BotSummary,
    pub other: &'a BotSummary,
    /// The leader's value over the other's.
    pub ratio: Estimate,
}

impl<'a> PairSummary<'a> {
    pub fn new(comparison: &'a Comparison, pair: &'a Pair) -> Self {
        let ([a, b], all) = (pair.bots, comparison.bots());
        let (bots, ratio) =
            if all[b].rank < all[a].rank { ([b, a], pair.ratio.inverse()) } else { ([a, b], pair.ratio) };
        Self { comparison, pair, bots, leader: &all[bots[0]], other: &all[bots[1]], ratio }
    }

    /// Every pair, in the order of the ranking.
    pub fn all(comparison: &'a Comparison) -> Vec<Self> {
        let mut all: Vec<_> = comparison.pairs().iter().map(|pair| Self::new(comparison, pair)).collect();
        all.sort_by_key(|pair| (pair.leader.rank, pair.other.rank));
        all
    }

    pub fn is_decided(&self) -> bool {
        self.pair.winner().is_some()
    }

    /// The verdict, as one sentence.
    pub fn sentence(&self) -> String {
        let (leader, other) = (&self.leader.name, &self.other.name);
        if self.is_decided() {
            format!("{leader} is better than {other}.")
        } else {
            format!("{leader} against {other} is inconclusive.")
        }
    }

    /// The ratio, the test, and what the verdict assumes or what would give one.
    pub fn evidence(&self, adviser: Adviser) -> Vec<String> {
        let mut sentences = Vec::from_iter(self.ratio_sentence());
        sentences.extend(self.test_sentence());
        if let Verdict::Inconclusive(reason) = self.pair.verdict {
            sentences.push(self.explain(reason, adviser));
        } else if self.pair.assumes_steady_rate {
            sentences.push(format!("This assumes that {STEADY_RATE}."));
        }
        sentences
    }

    /// The verdict on the leader, short enough for a table.
    pub fn brief(&self) -> String {
        let Verdict::Inconclusive(reason) = self.pair.verdict else {
            return if self.pair.assumes_steady_rate { "better*" } else { "better" }.to_owned();
        };
        let why = match reason {
            Reason::NotSignificant => format!("needs about {}", self.more_games()),
            Reason::TooClose => format!("needs over {}", self.more_games()),
            Reason::Identical => "same results".to_owned(),
            Reason::TooFewGames | Reason::TooFewGamesForRareLongOnes => "too few games".to_owned(),
            Reason::NoDeaths => "no deaths".to_owned(),
            Reason::HiddenByCap => "hidden by the cap".to_owned(),
            Reason::DifferentCaps => "different caps".to_owned(),
        };
        format!("inconclusive: {why}")
    }

    fn ratio_sentence(&self) -> Option<String> {
        let metric = self.comparison.metric();
        let is_capped = self.leader.pieces.mean_is_lower_bound || self.other.pieces.mean_is_lower_bound;
        let quantity = if is_capped { super::quantity(self.comparison) } else { format!("mean {metric}") };
        let (times, interval) = match (self.ratio, numbers::interval(self.ratio, numbers::ratio)) {
            (Estimate { value: Some(value), .. }, Some(interval)) => {
                (numbers::ratio(value), format!(" (95% interval {interval})"))
            }
            (Estimate { value: Some(value), .. }, None) => {
                (numbers::ratio(value), " in these games".to_owned())
            }
            (Estimate { low: Some(low), .. }, _) if low > 0.0 => {
                (format!("at least {}", numbers::ratio(low)), String::new())
            }
            _ => return None,
        };
        Some(format!("{} has {times} times the {quantity}{interval}.", self.leader.name))
    }

    fn test_sentence(&self) -> Option<String> {
        let [games, others] = [self.leader.games, self.other.games].map(grouped);
        let both = if games == others {
            format!("{games} games each")
        } else {
            format!("{games} and {others} games")
        };
        let test = match self.pair.test? {
            Method::Paired => format!("Paired test of {both}"),
            Method::Unpaired => format!("Unpaired test of {both}"),
            Method::Sequential => format!("Sequential test of {both}"),
            Method::Survival => format!(
                "Survival test of {both}, with {} and {} deaths",
                grouped(self.leader.deaths),
                grouped(self.other.deaths)
            ),
        };
        let p = numbers::p_value(self.pair.p_corrected?);
        let equals = if p.starts_with('<') { "" } else { "= " };
        let correction = match self.comparison.pairs().len() {
            1 => String::new(),
            pairs => format!(", corrected for {pairs} pairs"),
        };
        Some(format!("{test}: p {equals}{p}{correction}."))
    }

    fn explain(&self, reason: Reason, adviser: Adviser) -> String {
        let more = self.more_games();
        match reason {
            Reason::NotSignificant => {
                format!("If the difference is as large as it looks, about {more} per bot would show it.")
            }
            Reason::TooClose => {
                format!(
                    "They are too close to call: a difference of 1% would take about {more} per bot to show."
                )
            }
            Reason::Identical => format!(
                "Their {} came out the same on every seed, so more games are unlikely to tell them apart.",
                self.comparison.metric()
            ),
            Reason::TooFewGames if self.leader.games.min(self.other.games) == 1 => {
                format!(
                    "There are too few games. One game cannot show how much a bot varies: play about {more} per bot."
                )
            }
            Reason::TooFewGames => {
                format!("There are too few games for a verdict. Play about {more} per bot.")
            }
            Reason::TooFewGamesForRareLongOnes => format!(
                "There are too few games for a verdict: {} dies early, but a few rare long games could still give it \
                 the higher mean. Play at least {more}.",
                self.other.name
            ),
            Reason::NoDeaths => format!(
                "Neither bot died, so their survival cannot be compared. {}",
                adviser(Advice::CompareScoresOrLetThemDie)
            ),
            Reason::HiddenByCap => format!(
                "The answer depends on how long the capped games would have lasted, which these games do not show. {}",
                adviser(Advice::RaiseCap)
            ),
            Reason::DifferentCaps => format!(
                "Their games had different caps, so their means cannot be compared. {}",
                adviser(Advice::UseSameCap)
            ),
        }
    }

    fn more_games(&self) -> String {
        counted(self.pair.more_games.unwrap_or(0), "more game")
    }
}

/// Whether the top bot is significantly the best, for a report with too many pairs to describe each.
pub(super) fn overview(comparison: &Comparison, pairs: &[PairSummary<'_>]) -> Block {
    let top = comparison.order()[0];
    let undecided = pairs.iter().filter(|pair| pair.bots[0] == top && !pair.is_decided());
    let rivals: Vec<_> = undecided.map(|pair| pair.other.name.as_str()).collect();
    let name = &comparison.bots()[top].name;
    let sentence = if rivals.is_empty() {
        format!("{name} is better than every other bot.")
    } else {
        format!("{name} ranks first, but is not significantly better than {}.", rivals.join(", "))
    };
    let decided = pairs.iter().filter(|pair| pair.is_decided()).count();
    let mut evidence = vec![format!(
        "{} of {} pairs differ significantly. The p-values and the ratios' intervals are corrected for that many pairs.",
        grouped(decided as u64),
        grouped(pairs.len() as u64)
    )];
    if pairs.iter().any(|pair| pair.pair.assumes_steady_rate) {
        evidence.push(format!("A verdict marked * assumes that {STEADY_RATE}."));
    }
    Block::Verdict { sentence, evidence, significant: rivals.is_empty() }
}
