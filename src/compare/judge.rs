//! Decides which of two bots is better, or why that cannot be said.

use statrs::function::factorial::ln_binomial;

use super::metric::{Criterion, Metric};
use super::pair::{InconclusiveReason as Reason, Method, Pair, Verdict};
use super::sample::Sample;
use super::tally::SharedSeeds;
use crate::stats::{Decision, Design, Estimate, FIRST_LOOK, Ratio, Test, decide, required_growth};

/// A test is called paired when the seeds in common are at least this share of the smaller sample.
const SHARED_SEEDS_TO_PAIR: f64 = 0.8;

/// A smaller relative difference than this is not worth planning games for.
const SMALLEST_DIFFERENCE: f64 = 0.01;

/// A bot that has one long game in ten shows none in this many games 2.3% of the time.
const GAMES_TO_SEE_RARE_LONG_ONES: u64 = 36;

/// Judges every pair, so that the chance of any false verdict among them is at most about 5%.
pub(super) fn judge(
    criterion: Criterion,
    sequential: bool,
    names: &[&str],
    samples: &[Sample],
    pairs: &[SharedSeeds],
) -> Vec<Pair> {
    let evidence: Vec<_> = pairs
        .iter()
        .map(|shared| Evidence::new(criterion, sequential, shared.bots.map(|bot| &samples[bot]), shared))
        .collect();
    let tests: Vec<_> = evidence.iter().map(|evidence| evidence.test).collect();
    evidence
        .iter()
        .zip(decide(&tests))
        .map(|(evidence, decision)| evidence.conclude(decision, names))
        .collect()
}

/// What one pair's games say, before the correction for the other pairs.
struct Evidence<'a> {
    criterion: Criterion,
    bots: [usize; 2],
    samples: [&'a Sample; 2],
    design: Design,
    method: Method,
    ratio: Ratio,
    test: Test,
    /// The p-value that the clearest possible outcome of so few games has in a permutation test.
    smallest_p: f64,
    /// What rules out any test.
    obstacle: Option<Reason>,
}

impl<'a> Evidence<'a> {
    fn new(criterion: Criterion, sequential: bool, samples: [&'a Sample; 2], shared: &SharedSeeds) -> Self {
        let [a, b] = samples;
        let (games, seeds) = (a.games.min(b.games), shared.values.count());
        let same_seeds = a.games == seeds && b.games == seeds;
        let design = if sequential { Design::Sequential(games) } else { Design::Fixed };
        let method = if sequential {
            Method::Sequential
        } else if a.is_censored || b.is_censored {
            Method::Survival
        } else if can_pair(criterion, samples) && seeds as f64 >= SHARED_SEEDS_TO_PAIR * games as f64 {
            Method::Paired
        } else {
            Method::Unpaired
        };
        let ratio = ratio_of(criterion, samples, shared);
        let grows_with_life = criterion.metric.is_total() && !criterion.is_race();

        let obstacle = if a.is_censored && b.is_censored && a.deaths + b.deaths == 0 {
            Some(Reason::NoDeaths)
        } else if criterion.is_race() && a.finished + b.finished == 0 {
            Some(Reason::NoFinishes)
        } else if !criterion.is_survival() && a.extent.join(b.extent).has_different_caps() {
            Some(Reason::DifferentCaps)
        } else if games < 2 {
            Some(Reason::TooFewGames)
        } else if same_seeds && shared.values.untied == 0 && a.mean.rank_key == b.mean.rank_key {
            Some(Reason::Identical)
        } else if sequential && games < FIRST_LOOK {
            Some(Reason::TooFewGames)
        } else if grows_with_life
            && may_have_rare_long_games(samples[1 - ratio.leader()], samples[ratio.leader()])
        {
            Some(Reason::TooFewGamesForRareLongOnes)
        } else {
            None
        };
        let smallest_p = if same_seeds {
            libm::exp2(1.0 - shared.values.untied as f64)
        } else {
            2.0 * libm::exp(-ln_binomial(a.games + b.games, games))
        };
        let mut test = Test::NO_EVIDENCE;
        if obstacle.is_none() {
            let z = ratio.z();
            test = Test { z, p: design.p_value(z).max(smallest_p).min(1.0) };
        }
        Self { criterion, bots: shared.bots, samples, design, method, ratio, test, smallest_p, obstacle }
    }

    fn conclude(&self, decision: Decision, names: &[&str]) -> Pair {
        let critical_z = self.design.critical_z(decision.alpha);
        let mut ratio = self.ratio.estimate(critical_z);
        let too_few_games = self.smallest_p > decision.alpha;
        let is_censored = self.samples.iter().any(|sample| sample.is_censored);
        let better = decision
            .better
            .map(|greater| if self.criterion.higher_is_better() { greater } else { 1 - greater });
        let verdict = match (better, self.obstacle) {
            (Some(0), _) => Verdict::A,
            (Some(_), _) => Verdict::B,
            (None, Some(reason)) => Verdict::Inconclusive(reason),
            (None, None) if too_few_games => Verdict::Inconclusive(Reason::TooFewGames),
            (None, None) if is_censored && self.ratio.is_hidden_by_censoring() => {
                Verdict::Inconclusive(Reason::HiddenByCap)
            }
            (None, None) if difference(ratio).is_some_and(|difference| difference < SMALLEST_DIFFERENCE) => {
                Verdict::Inconclusive(Reason::TooClose)
            }
            (None, None) => Verdict::Inconclusive(Reason::NotSignificant),
        };
        let more_games = match verdict {
            Verdict::Inconclusive(Reason::TooFewGamesForRareLongOnes) => {
                Some(GAMES_TO_SEE_RARE_LONG_ONES - self.samples[1 - self.ratio.leader()].games)
            }
            Verdict::Inconclusive(Reason::NotSignificant | Reason::TooClose | Reason::TooFewGames) => {
                Some(self.more_games(decision.alpha))
            }
            _ => None,
        };
        if self.obstacle == Some(Reason::DifferentCaps) {
            ratio = Estimate::default();
        } else if self.obstacle.is_some() || too_few_games {
            ratio = Estimate { value: ratio.value, ..Estimate::default() };
        }
        let is_tested = self.obstacle.is_none();
        Pair {
            a: names[self.bots[0]].to_owned(),
            b: names[self.bots[1]].to_owned(),
            bots: self.bots,
            verdict,
            test: is_tested.then_some(self.method),
            p: is_tested.then_some(decision.p),
            p_corrected: is_tested.then_some(decision.p_corrected),
            more_games,
            ratio,
            assumes_steady_rate: better.is_some() && is_censored && !self.holds_without_model(critical_z),
        }
    }

    fn holds_without_model(&self, critical_z: f64) -> bool {
        Ratio { means: self.samples.map(Sample::without_model), ..self.ratio }.excludes_one(critical_z)
    }

    /// About how many more games per bot would show a difference of the size seen, four times in five.
    fn more_games(&self, alpha: f64) -> u64 {
        let [a, b] = self.samples.map(|sample| sample.games as f64);
        // The size of two equal samples that would be as precise as these.
        let games = 2.0 * a * b / (a + b);
        // Without an interval, take the standard error of a ratio of exponential means.
        let one_error = self.ratio.estimate(1.0);
        let error = match one_error.high.zip(one_error.low) {
            Some((high, low)) if games >= 2.0 && (high / low).ln().is_finite() => (high / low).ln() / 2.0,
            _ => (2.0 / games).sqrt(),
        };
        let z =
            (difference(one_error).unwrap_or(0.0).max(SMALLEST_DIFFERENCE) / error).max(self.test.z.abs());

        // However clear the difference is, no test decides before a clean sweep would be rare.
        let mut fewest = (2.0 / alpha).log2().ceil();
        let mut design = self.design;
        if let Design::Sequential(count) = design {
            fewest = fewest.max(FIRST_LOOK as f64);
            // The threshold rises so slowly that a rough guess at the final count will do.
            design = Design::Sequential(4 * count.max(FIRST_LOOK));
        }
        let needed = (games * required_growth(z, design.critical_z(alpha))).max(fewest);
        round_up((needed - a.min(b)).max(games / 4.0))
    }
}

/// Whether each mean is a plain mean of games, so that the shared seeds give the correlation of the two.
fn can_pair(criterion: Criterion, samples: [&Sample; 2]) -> bool {
    if criterion.is_race() {
        samples.iter().all(|sample| sample.finished == sample.games)
    } else {
        criterion.metric != Metric::TetrisRate
    }
}

/// Every game counts towards its bot's mean, and the shared seeds give the correlation of the two means.
fn ratio_of(criterion: Criterion, samples: [&Sample; 2], shared: &SharedSeeds) -> Ratio {
    if !can_pair(criterion, samples) {
        // Once a game has failed to reach the goal, both intervals allow for such games.
        let means = samples.map(Sample::without_model);
        return Ratio { means, means_for_far_end: means, pairing_factor: 1.0 };
    }
    let [a, b] = samples;
    // If either bot's deaths show that the rate is not steady in this game, the verdict uses the model for neither.
    let uses_model = criterion.is_race() || a.is_steady && b.is_steady;
    let means = samples.map(|sample| if uses_model { sample.mean } else { sample.without_model() });
    // Only the games as they were played are known to be correlated, not the part that a model adds.
    let played_share = |sample: &Sample| (sample.observed.mean / sample.mean.rank_key).min(1.0);
    let overlap = shared.values.count() as f64 / (a.games as f64 * b.games as f64).sqrt();
    let correlation = shared.values.correlation() * overlap * played_share(a) * played_share(b);
    let errors = samples.map(|sample| sample.observed.relative_error);
    let means_for_far_end = samples.map(|sample| sample.mean);
    Ratio { means, means_for_far_end, pairing_factor: Ratio::pairing_factor(errors, correlation) }
}

/// Whether a bot that is behind looks like one that usually fails at an early hurdle, and lives long when it
/// gets past it. Its mean then depends on games that a small sample may not have.
fn may_have_rare_long_games(behind: &Sample, ahead: &Sample) -> bool {
    let variation = behind.observed.relative_error * (behind.games as f64).sqrt();
    let dies_at_one_point = 2 * behind.deaths > behind.games && variation < 0.5;
    let is_far_behind = ahead.mean.rank_key > 4.0 * behind.mean.rank_key;
    behind.games < GAMES_TO_SEE_RARE_LONG_ONES && (behind.dies_early || dies_at_one_point && is_far_behind)
}

/// How far a ratio is from 1, on the log scale.
fn difference(ratio: Estimate) -> Option<f64> {
    ratio.value.map(|ratio| ratio.ln().abs())
}

/// Rounds up to two significant digits, which is more than the estimate deserves.
fn round_up(games: f64) -> u64 {
    let games = games.ceil().clamp(1.0, 1e15) as u64;
    games.next_multiple_of(10_u64.pow(games.max(1).ilog10().saturating_sub(1)))
}
