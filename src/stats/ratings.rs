//! Elo ratings from the games of several players: the Bradley-Terry model, with errors that allow for
//! every game of a seed depending on the others.

use std::f64::consts::LN_10;

use super::distribution::student_critical;
use super::{ALPHA, Estimate};

/// Elo points per unit of log odds.
const SCALE: f64 = 400.0 / LN_10;
/// The prior is one extra draw for each pair, which keeps the fit finite. That game adds this much
/// to the variance of their points, which keeps an interval wide where every seed went the same way.
const PRIOR_VARIANCE: f64 = 0.5;
/// Keeps the ratings finite for players who are not linked to the first by any chain of games.
const RIDGE: f64 = 1e-9;

type Matrix = Vec<Vec<f64>>;

/// A difference in rating, and its 95% interval. A part that has no bound is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Elo {
    /// The difference. After a clean sweep there is none, only a bound.
    pub value: Option<f64>,
    /// The low end of the interval.
    pub low: Option<f64>,
    /// The high end of the interval.
    pub high: Option<f64>,
}

impl Elo {
    /// The difference at which a player is expected to take this share of the points.
    pub(crate) fn of_share(share: Estimate) -> Self {
        let elo = |share: Option<f64>| {
            let elo = SCALE * (share? / (1.0 - share?)).ln();
            if elo.is_finite() { Some(elo) } else { None }
        };
        Self { value: elo(share.value), low: elo(share.low), high: elo(share.high) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ratings {
    players: usize,
    pairs: Vec<[usize; 2]>,
    /// For the latest seed: each pair's games at `2 * pair`, and then its first player's points.
    latest: Vec<f64>,
    /// The sums of `latest` over the seeds, and of the products of each two of its entries.
    sums: Vec<f64>,
    products: Matrix,
    seeds: u64,
}

impl Ratings {
    pub fn new(players: usize, pairs: Vec<[usize; 2]>) -> Self {
        let zeros = vec![0.0; 2 * pairs.len()];
        let products = vec![zeros.clone(); zeros.len()];
        Self { players, pairs, latest: zeros.clone(), sums: zeros, products, seeds: 0 }
    }

    /// Adds a game of the latest seed, in which the first player of a pair took `points`.
    pub fn add(&mut self, pair: usize, points: f64) {
        self.latest[2 * pair] += 1.0;
        self.latest[2 * pair + 1] += points;
    }

    pub fn end_seed(&mut self) {
        self.seeds += u64::from(self.latest.iter().any(|&entry| entry > 0.0));
        for (i, &entry) in self.latest.iter().enumerate().filter(|(_, entry)| **entry > 0.0) {
            self.sums[i] += entry;
            self.products[i].iter_mut().zip(&self.latest).for_each(|(sum, other)| *sum += entry * other);
        }
        self.latest.fill(0.0);
    }

    /// Each player's rating above the first's, and a strength to rank by, which is always finite.
    pub fn fit(&self) -> (Vec<Elo>, Vec<f64>) {
        let (strengths, inverse) = self.strengths();
        let critical = student_critical(ALPHA, (self.seeds + 2) as f64);
        let (has_floor, has_ceiling) = (self.linked(false), self.linked(true));
        let rating = |player: usize| {
            let (value, margin) =
                (strengths[player], critical * self.variance(&strengths, &inverse[player]).sqrt());
            Elo {
                value: (has_floor[player] && has_ceiling[player]).then_some(SCALE * value),
                low: has_floor[player].then_some(SCALE * (value - margin)),
                high: has_ceiling[player].then_some(SCALE * (value + margin)),
            }
        };
        ((0..self.players).map(rating).collect(), strengths)
    }

    /// Each pair that has played: its place, its players, its games and its first player's points.
    fn played(&self) -> impl Iterator<Item = (usize, [usize; 2], f64, f64)> {
        let pairs = self.pairs.iter().enumerate();
        pairs.map(|(i, &pair)| (i, pair, self.sums[2 * i], self.sums[2 * i + 1])).filter(|pair| pair.2 > 0.0)
    }

    /// The most likely log odds against the first player, by Newton's method, and how much each moves for
    /// one more point taken by each player.
    fn strengths(&self) -> (Vec<f64>, Matrix) {
        let (mut strengths, mut inverse) = (vec![0.0; self.players], Vec::new());
        for _ in 0..200 {
            let mut surplus = vec![0.0; self.players];
            let mut information = vec![vec![0.0; self.players]; self.players];
            for (_, [a, b], games, points) in self.played() {
                let expected = chance(strengths[a] - strengths[b]);
                for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                    surplus[own] += sign * (points + 0.5 - (games + 1.0) * expected);
                    information[own][own] += (games + 1.0) * expected * (1.0 - expected);
                    information[own][other] -= (games + 1.0) * expected * (1.0 - expected);
                }
            }
            inverse = invert_without_first(information);
            let steps: Vec<f64> = inverse.iter().map(|row| dot(row, &surplus)).collect();
            let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
            strengths.iter_mut().zip(steps).for_each(|(strength, step)| *strength += step / longest.max(1.0));
            if longest < 1e-9 {
                break;
            }
        }
        (strengths, inverse)
    }

    /// Of a strength that moves by `influence` for each player's point: the sum over the seeds of the
    /// square of how far each has moved it.
    fn variance(&self, strengths: &[f64], influence: &[f64]) -> f64 {
        let (mut weights, mut imagined) = (vec![0.0; self.sums.len()], 0.0);
        for (i, [a, b], ..) in self.played() {
            let pull = influence[a] - influence[b];
            (weights[2 * i], weights[2 * i + 1]) = (-pull * chance(strengths[a] - strengths[b]), pull);
            imagined += PRIOR_VARIANCE * pull * pull;
        }
        let products: Vec<f64> = self.products.iter().map(|row| dot(row, &weights)).collect();
        dot(&products, &weights).max(0.0) + imagined
    }

    /// Whether a chain of players, each of whom took points from the next, leads from each to the first,
    /// or `downwards` from the first to each. Without one, the games set no limit on that side.
    fn linked(&self, downwards: bool) -> Vec<bool> {
        let mut linked: Vec<bool> = (0..self.players).map(|player| player == 0).collect();
        for _ in 1..self.players {
            for (_, [a, b], games, points) in self.played() {
                for (taker, giver, took) in [(a, b, points > 0.0), (b, a, points < games)] {
                    let (from, to) = if downwards { (taker, giver) } else { (giver, taker) };
                    linked[to] |= took && linked[from];
                }
            }
        }
        linked
    }
}

fn chance(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The inverse of a positive definite matrix less its first row and column, which come back as zeros.
fn invert_without_first(mut matrix: Matrix) -> Matrix {
    matrix[0].fill(0.0);
    for (i, row) in matrix.iter_mut().enumerate().skip(1) {
        row[0] = 0.0;
        row[i] += RIDGE;
    }
    for i in 1..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[i][i], 1.0);
        let row: Vec<f64> = matrix[i].iter().map(|entry| entry / pivot).collect();
        for other in &mut matrix {
            let factor = std::mem::take(&mut other[i]);
            other.iter_mut().zip(&row).for_each(|(entry, own)| *entry -= factor * own);
        }
        matrix[i] = row;
    }
    matrix
}
