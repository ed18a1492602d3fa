//! Which of two bots is better, or why that cannot be said.

use super::game::Metric;
use super::standing::{Standing, share_a_cap};
use super::tally::Duel;
use crate::stats::{ALPHA, Difference, Estimate, Test, growth_to_settle, holm, log_rank};

/// Games are paired when the seeds in common are at least this share of the smaller sample.
/// With fewer, pairing would discard more than it gains.
const SHARED_SEEDS_TO_PAIR: f64 = 0.8;

/// A smaller gap than this is not worth planning games for.
const SMALLEST_GAP: f64 = 0.01;

/// About how many times more games the sequential test needs than a fixed one, for the same power.
const SEQUENTIAL_COST: f64 = 2.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Paired,
    Unpaired,
    LogRank,
    Sequential,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    /// The better side: 0 or 1.
    Better(usize),
    Inconclusive(Doubt),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Doubt {
    NoDeaths,
    DifferentCaps,
    OneGame,
    Identical,
    /// One bot survives better up to the cap, but the other has the greater expected figure.
    CurvesCross,
    /// About this many more games a bot would settle a gap of the size seen.
    TooFewGames(u64),
    /// The gap is under [`SMALLEST_GAP`]. About this many more games a bot would show one that large.
    TooClose(u64),
}

#[derive(Clone, Debug)]
pub(super) struct Matchup {
    /// The two bots, the earlier one first.
    pub bots: [usize; 2],
    pub method: Method,
    /// The games of each that the test used.
    pub games: [u64; 2],
    /// Whether `ratio` is of expected figures, not of plain means.
    pub extrapolated: bool,
    /// The first bot's figure over the second's.
    pub ratio: Estimate,
    /// The p-value alone and corrected for the other pairs, unless no test applies.
    pub p: Option<(f64, f64)>,
    pub verdict: Verdict,
}

/// Judges every pair, so that the chance of any false verdict among them is at most [`ALPHA`].
pub(super) fn judge(metric: Metric, bots: &[Standing], duels: &[Duel]) -> Vec<Matchup> {
    let evidence: Vec<_> =
        duels.iter().map(|duel| Evidence::weigh(metric, duel.bots.map(|bot| &bots[bot]), duel)).collect();
    let p_values: Vec<_> =
        evidence.iter().map(|e| if e.obstacle.is_some() { 1.0 } else { e.test.p }).collect();
    let judged = evidence.into_iter().zip(holm(&p_values)).zip(duels);
    judged
        .map(|((evidence, corrected), duel)| Matchup {
            bots: duel.bots,
            method: evidence.method,
            games: evidence.games,
            extrapolated: evidence.extrapolated,
            ratio: evidence.ratio,
            p: evidence.obstacle.is_none().then_some((evidence.test.p, corrected)),
            verdict: evidence.verdict(corrected, duels.len()),
        })
        .collect()
}

/// What one pair's games say, before the other pairs are allowed for.
struct Evidence {
    method: Method,
    games: [u64; 2],
    extrapolated: bool,
    ratio: Estimate,
    test: Test,
    /// The gap in standard errors, by the test for a fixed number of games.
    gap: f64,
    /// What rules out a verdict, whatever the test says.
    obstacle: Option<Doubt>,
}

impl Evidence {
    fn weigh(metric: Metric, [a, b]: [&Standing; 2], duel: &Duel) -> Self {
        let shared = duel.pairs.count();
        let paired = shared as f64 >= SHARED_SEEDS_TO_PAIR * a.games.min(b.games) as f64;
        let extrapolated = metric.is_survival() && a.capped() + b.capped() > 0;
        let (method, games, Difference { test, mut ratio }) = if extrapolated {
            let test = log_rank(&a.series(Metric::Pieces).counts, &b.series(Metric::Pieces).counts);
            let ratio = a.headline(metric).over(b.headline(metric));
            (Method::LogRank, [a.games, b.games], Difference { test, ratio })
        } else if paired {
            (Method::Paired, [shared; 2], Difference::paired(&duel.pairs))
        } else {
            let difference = Difference::independent(&a.series(metric).moments, &b.series(metric).moments);
            (Method::Unpaired, [a.games, b.games], difference)
        };

        let obstacle = if extrapolated && a.deaths + b.deaths == 0 {
            Some(Doubt::NoDeaths)
        } else if !extrapolated && !share_a_cap([a, b]) {
            ratio = Estimate::default();
            Some(Doubt::DifferentCaps)
        } else if games.contains(&1) {
            Some(Doubt::OneGame)
        } else if duel.pairs.wins == [0, 0] && games == [shared; 2] && (!extrapolated || test.z == 0.0) {
            Some(Doubt::Identical)
        } else {
            None
        };
        let evidence = Self { method, games, extrapolated, ratio, test, gap: test.z.abs(), obstacle };
        match &duel.sequential {
            Some(sequential) => {
                Self { method: Method::Sequential, games: [shared; 2], test: sequential.test(), ..evidence }
            }
            None => evidence,
        }
    }

    fn verdict(&self, corrected_p: f64, tests: usize) -> Verdict {
        let first_leads = self.test.z > 0.0;
        let contradicted = self.ratio.value.is_some_and(|ratio| (ratio > 1.0) != first_leads);
        match self.obstacle {
            Some(doubt) => Verdict::Inconclusive(doubt),
            None if corrected_p > ALPHA => Verdict::Inconclusive(self.games_wanted(tests)),
            None if self.method == Method::LogRank && contradicted => {
                Verdict::Inconclusive(Doubt::CurvesCross)
            }
            None => Verdict::Better(usize::from(!first_leads)),
        }
    }

    fn games_wanted(&self, tests: usize) -> Doubt {
        let [a, b] = self.games.map(|games| games as f64);
        // The size of two equal samples that would be as precise as these.
        let games = 2.0 * a * b / (a + b);
        // An interval is about four standard errors wide. With no interval, take the error of a
        // ratio of exponential means.
        let width = self.ratio.high.zip(self.ratio.low).map(|(high, low)| (high / low).ln());
        let error = width.filter(|width| width.is_normal()).map_or((2.0 / games).sqrt(), |width| width / 4.0);
        let smallest = SMALLEST_GAP / error;

        let cost = if self.method == Method::Sequential { SEQUENTIAL_COST } else { 1.0 };
        // However plain the gap, no test here decides before a clean sweep would be rare.
        let fewest = (2.0 * tests as f64 / ALPHA).log2().ceil();
        let needed = cost * (games * growth_to_settle(self.gap.max(smallest), tests)).max(fewest);
        let more = round_up((needed - a.min(b)).max(games / 4.0));
        if self.gap < smallest { Doubt::TooClose(more) } else { Doubt::TooFewGames(more) }
    }
}

/// To two significant digits, which is more than the estimate deserves.
fn round_up(games: f64) -> u64 {
    let games = games.ceil().clamp(1.0, 1e15) as u64;
    games.next_multiple_of(10_u64.pow(games.ilog10().saturating_sub(1)))
}
