//! A player's share of the points in a match whose games come in pairs.
//!
//! The two games of a seed are not independent, so the pair is the observation. It is worth 0 to 4 half
//! points. A game whose partner is missing is an observation too.

use super::distribution::{student_critical, student_two_sided};
use super::{Estimate, Test};

/// The number of won pairs, and of lost ones, added as pseudo-observations: half the square of the normal 95% limit, as
/// in the interval of Agresti and Coull. They keep an interval wide where every pair went the same way.
const PSEUDO_PAIRS: f64 = 1.92;

/// The shares of its wealth that the sequential test puts at risk. Large ones find a large difference
/// soon, and only small ones profit from a small one.
const STAKES: [f64; 8] = [0.9, 0.7, 0.5, 0.25, 0.125, 0.0625, 0.03125, 0.01];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Score {
    /// The number of pairs, by the half points that they were worth.
    pairs: [u64; 5],
    singles: [u64; 3],
}

impl Score {
    /// Adds the half points of one seed's games. There are at most two.
    pub fn add(&mut self, games: impl IntoIterator<Item = u8>) {
        let mut games = games.into_iter().map(usize::from);
        match (games.next(), games.next()) {
            (Some(first), Some(second)) => self.pairs[first + second] += 1,
            (Some(only), None) => self.singles[only] += 1,
            _ => {}
        }
    }

    /// How many pairs were worth 0, 1/2, 1, 1 1/2 and 2 points.
    pub fn pairs(&self) -> [u64; 5] {
        self.pairs
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs.iter().sum::<u64>() + self.unpaired_games()
    }

    pub fn unpaired_games(&self) -> u64 {
        self.singles.iter().sum()
    }

    /// The other player's score.
    pub fn opposite(mut self) -> Self {
        self.pairs.reverse();
        self.singles.reverse();
        self
    }

    /// The share of the points, with its interval at the significance level `alpha`. A `sequential`
    /// interval holds however the match was stopped.
    pub fn share(&self, sequential: bool, alpha: f64) -> Estimate {
        if self.games() == 0 {
            return Estimate::default();
        }
        let share = self.mean();
        let (low, high) = if sequential {
            (self.lowest_share(alpha), 1.0 - self.opposite().lowest_share(alpha))
        } else {
            let (centre, error, freedom) = self.adjusted();
            let margin = student_critical(alpha, freedom) * error;
            (centre - margin, centre + margin)
        };
        Estimate::new(share, low.min(share), high.clamp(share, 1.0))
    }

    /// Whether the share differs from a half. The test is significant exactly when the interval excludes a half.
    pub fn test(&self, sequential: bool) -> Test {
        let (centre, error, freedom) = self.adjusted();
        let z = (centre - 0.5) / error;
        let p = match sequential {
            false => student_two_sided(z, freedom),
            true => 2.0 / if z > 0.0 { *self } else { self.opposite() }.wealth(0.5),
        };
        Test { z, p: p.min(1.0) }
    }

    /// Each kind of observation: its count, its games and its points.
    fn kinds(&self) -> impl Iterator<Item = (f64, f64, f64)> + Clone {
        let kind = |games| {
            move |(half_points, &count): (usize, &u64)| (count as f64, games, half_points as f64 / 2.0)
        };
        self.pairs.iter().enumerate().map(kind(2.0)).chain(self.singles.iter().enumerate().map(kind(1.0)))
    }

    fn mean(&self) -> f64 {
        self.kinds().map(|(count, _, points)| count * points).sum::<f64>() / self.games() as f64
    }

    /// With the pseudo-observations: the share, its standard error and its degrees of freedom.
    fn adjusted(&self) -> (f64, f64, f64) {
        let kinds = self.kinds().chain([(PSEUDO_PAIRS, 2.0, 0.0), (PSEUDO_PAIRS, 2.0, 2.0)]);
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            kinds.clone().map(|(count, games, points)| count * term(games, points)).sum::<f64>()
        };
        let all_games = sum(&|games, _| games);
        let centre = sum(&|_, points| points) / all_games;
        let squares = sum(&|games, points| (points - centre * games).powi(2));
        (centre, squares.sqrt() / all_games, sum(&|_, _| 1.0) - 1.0)
    }

    /// The wealth of a gambler who starts with 1 and bets on each observation that the true share is above `share`.
    ///
    /// If it is not, no bet is in the gambler's favour, and the chance that the wealth *ever* grows
    /// `k`-fold is at most `1 / k` (Ville's inequality). `libm` gives the same bits, and so the same
    /// stopping point, on every machine.
    fn wealth(&self, share: f64) -> f64 {
        let at_stake = |stake: f64| {
            let growth = |(count, games, points): (f64, f64, f64)| {
                count * libm::log1p(stake * (points / share - games) / 2.0)
            };
            libm::exp(self.kinds().filter(|kind| kind.0 > 0.0).map(growth).sum())
        };
        STAKES.into_iter().map(at_stake).sum::<f64>() / STAKES.len() as f64
    }

    /// The lowest share that the gambler has not ruled out.
    fn lowest_share(&self, alpha: f64) -> f64 {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            if self.wealth(middle) >= 2.0 / alpha {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::ALPHA;

    fn score(pairs: [u64; 5]) -> Score {
        Score { pairs, ..Score::default() }
    }

    #[test]
    fn a_sweep_keeps_a_wide_interval_and_takes_six_seeds_to_count() {
        let share = score([0, 0, 0, 0, 10]).share(false, ALPHA);
        assert!(share.value == Some(1.0) && share.high == Some(1.0) && share.low.unwrap() < 0.7);
        assert_eq!((1..).find(|&seeds| score([0, 0, 0, 0, seeds]).test(false).p <= ALPHA), Some(6));
    }

    #[test]
    fn the_test_finds_a_difference_exactly_when_the_interval_leaves_out_a_half() {
        for (digits, sequential) in
            (1..6_u64.pow(5)).step_by(37).flat_map(|digits| [(digits, false), (digits, true)])
        {
            let score = score([0, 1, 2, 3, 4].map(|place| (digits / 6_u64.pow(place) % 6).pow(2)));
            let Estimate { low, high, .. } = score.share(sequential, ALPHA);
            let has_a_half = (low.unwrap()..=high.unwrap()).contains(&0.5);
            assert_eq!(score.test(sequential).p > ALPHA, has_a_half, "{score:?}");
        }
    }

    #[test]
    fn a_long_match_stays_finite() {
        let score = score([0, 0, 0, 0, 1 << 40]);
        assert!(score.test(true).p == 0.0 && score.share(true, ALPHA).low.unwrap() > 0.999);
    }
}
