//! The verdicts in plain words.

use super::Pairs;
use crate::compare::{
    Advice, Adviser, BotSummary, Comparison, InconclusiveReason as Reason, Method, Pair, SpeedCheck, Verdict,
};
use crate::report::document::Block;
use crate::report::numbers;
use crate::stats::Estimate;
use crate::text::{counted, grouped, listed};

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
            Reason::NoFinishes => "neither finished".to_owned(),
        };
        format!("inconclusive: {why}")
    }

    /// The verdict on the other bot, in one word.
    pub fn brief_on_other(&self) -> String {
        match self.pair.verdict {
            Verdict::Inconclusive(reason) if reason.is_untestable() => "untested",
            Verdict::Inconclusive(_) => "tied",
            _ if self.pair.assumes_steady_rate => "worse*",
            _ => "worse",
        }
        .to_owned()
    }

    fn ratio_sentence(&self) -> Option<String> {
        let is_capped = self.leader.pieces.mean_is_lower_bound || self.other.pieces.mean_is_lower_bound;
        let quantity = if is_capped { super::quantity } else { super::quantity_as_played }(self.comparison);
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
            (Estimate { high: Some(high), .. }, _) => {
                (format!("at most {}", numbers::ratio(high)), String::new())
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
                self.comparison.metric().in_words()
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
            Reason::NoFinishes if self.leader.capped + self.other.capped > 0 => {
                format!("Neither bot reached the goal. {}", adviser(Advice::RaiseCap))
            }
            Reason::NoFinishes => "Neither bot reached the goal.".to_owned(),
        }
    }

    fn more_games(&self) -> String {
        counted(self.pair.more_games.unwrap_or(0), "more game")
    }
}

/// The first bot and those tied with it, for a report with too many pairs to describe each.
pub(super) fn overview(
    comparison: &Comparison,
    pairs: &[PairSummary<'_>],
    adviser: Adviser,
    shown: Pairs,
) -> Block {
    let first = comparison.order()[0];
    let name = &comparison.bots()[first].name;
    let with_first = || pairs.iter().filter(|pair| pair.bots[0] == first);
    let undecided: Vec<_> = with_first()
        .filter_map(|pair| match pair.pair.verdict {
            Verdict::Inconclusive(reason) => Some((pair, reason)),
            _ => None,
        })
        .collect();
    let rivals = |untestable: bool| -> Vec<_> {
        let rivals = undecided.iter().filter(|(_, reason)| reason.is_untestable() == untestable);
        rivals.map(|(pair, _)| &pair.other.name).collect()
    };
    let sentence = match (rivals(false), rivals(true)) {
        _ if undecided.is_empty() => format!("{name} is better than every other bot."),
        (tied, untested) if untested.is_empty() => {
            format!("{name} ranks first, tied with {}.", listed(&tied))
        }
        (tied, untested) if tied.is_empty() => {
            format!("These games cannot tell {name} from {}.", listed(&untested))
        }
        (tied, untested) => format!(
            "{name} ranks first, tied with {}. These games cannot tell it from {}.",
            listed(&tied),
            listed(&untested)
        ),
    };

    let mut evidence = Vec::new();
    let beaten = with_first().count() - undecided.len();
    if beaten > 0 && !undecided.is_empty() {
        evidence.push(format!("It is significantly better than {}.", counted(beaten as u64, "other bot")));
    }
    // One explanation for each reason: that of the bot which is furthest behind, and so the easiest to tell apart.
    let mut explained = Vec::new();
    for &(pair, reason) in undecided.iter().rev() {
        if !explained.contains(&reason) {
            explained.push(reason);
            evidence.push(format!("Against {}: {}", pair.other.name, pair.explain(reason, adviser)));
        }
    }
    let count = grouped(pairs.len() as u64);
    evidence.push(match shown {
        Pairs::WithTheBest => format!("The tests are corrected for {count} pairs. {}", adviser(Advice::ShowAllPairs)),
        Pairs::All => {
            let decided = grouped(pairs.iter().filter(|pair| pair.is_decided()).count() as u64);
            format!("{decided} of {count} pairs differ significantly. The tests are corrected for that many pairs.")
        }
    });
    if pairs
        .iter()
        .any(|pair| pair.pair.assumes_steady_rate && (shown == Pairs::All || pair.bots[0] == first))
    {
        evidence.push(format!("A verdict marked * assumes that {STEADY_RATE}."));
    }
    Block::Verdict { sentence, evidence, significant: undecided.is_empty() }
}

/// The result of a check of speed.
pub(super) fn speed(comparison: &Comparison, check: &SpeedCheck) -> Block {
    let bots = comparison.bots();
    let ratio = |(bot, &ratio): (&BotSummary, &f64)| {
        format!("{} takes {} times as long per move.", bot.name, numbers::ratio(ratio))
    };
    let evidence = bots.iter().zip(&check.time_ratios).skip(1).map(ratio).collect();
    Block::Verdict {
        sentence: comparison.speed_verdict(check) + ".",
        evidence,
        significant: !check.slower.is_empty(),
    }
}

impl Comparison {
    /// As in `new is more than 10% slower than old`.
    pub(crate) fn speed_verdict(&self, check: &SpeedCheck) -> String {
        let subject = match &check.slower[..] {
            [] => "No bot is".to_owned(),
            [bot] => format!("{bot} is"),
            bots => format!("{} are", listed(bots)),
        };
        let limit = (1e6 * check.max_slowdown).round() / 1e4;
        format!("{subject} more than {limit}% slower than {}", self.bots()[0].name)
    }
}
