//! The normal distribution that candidates are drawn from.

use serde::{Deserialize, Serialize};

use crate::engine::Random;

/// Keeps a covariance that has lost a dimension from dividing by zero.
const MIN_VARIANCE: f64 = 1e-20;

/// Points are `centre + step * y`, where `y` has this covariance.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Gaussian {
    pub centre: Vec<f64>,
    pub step: f64,
    pub covariance: Vec<Vec<f64>>,
}

/// One draw, before it is stretched by the step and moved to the centre.
pub(super) struct Draw {
    /// Independent standard normal numbers.
    pub plain: Vec<f64>,
    /// The same, given the covariance.
    pub shaped: Vec<f64>,
}

impl Gaussian {
    pub fn round(centre: Vec<f64>, step: f64) -> Self {
        let n = centre.len();
        let covariance = (0..n).map(|i| (0..n).map(|j| f64::from(i == j)).collect()).collect();
        Self { centre, step, covariance }
    }

    /// Draws come in opposite pairs, so that luck in the draw does not push the centre about.
    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<Draw> {
        let root = root(&self.covariance);
        let pairs = std::iter::repeat_with(|| {
            let plain: Vec<f64> = root.iter().map(|_| normal(random)).collect();
            let opposite = plain.iter().map(|z| -z).collect();
            [plain, opposite]
        });
        let shape =
            |plain: Vec<f64>| Draw { shaped: root.iter().map(|row| dot(row, &plain)).collect(), plain };
        pairs.flatten().take(count).map(shape).collect()
    }

    /// The standard deviation of a round distribution with the same volume.
    pub fn spread(&self) -> f64 {
        let logs = root(&self.covariance).into_iter().enumerate().map(|(i, row)| libm::log(row[i]));
        self.step * libm::exp(logs.sum::<f64>() / self.centre.len() as f64)
    }

    pub fn has_dimensions(&self, n: usize) -> bool {
        self.centre.len() == n
            && self.covariance.len() == n
            && self.covariance.iter().all(|row| row.len() == n)
    }
}

/// The Cholesky factor of a covariance. Row `i` ends at the diagonal.
fn root(covariance: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut root: Vec<Vec<f64>> = Vec::new();
    for (i, covariances) in covariance.iter().enumerate() {
        let mut row = Vec::with_capacity(i + 1);
        for (j, earlier) in root.iter().enumerate() {
            row.push((covariances[j] - dot(&row, earlier)) / earlier[j]);
        }
        row.push((covariances[i] - dot(&row, &row)).max(MIN_VARIANCE).sqrt());
        root.push(row);
    }
    root
}

/// The inverse of a covariance: the products of the columns of its root's inverse.
pub(super) fn inverse(covariance: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let root = root(covariance);
    let column = |j: usize| {
        let mut solved = Vec::with_capacity(root.len());
        for (i, row) in root.iter().enumerate() {
            solved.push((f64::from(i == j) - dot(row, &solved)) / row[i]);
        }
        solved
    };
    let columns: Vec<Vec<f64>> = (0..root.len()).map(column).collect();
    columns.iter().map(|a| columns.iter().map(|b| dot(a, b)).collect()).collect()
}

/// Over the length of the shorter.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The sum of the vectors, each times its share.
pub(super) fn blend<'a>(n: usize, parts: impl Iterator<Item = (f64, &'a Vec<f64>)>) -> Vec<f64> {
    let mut sum = vec![0.0; n];
    for (share, vector) in parts {
        sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += share * value);
    }
    sum
}

/// By the Box-Muller transform.
pub(super) fn normal(random: &mut Random) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - random.fraction())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * random.fraction())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slanted() -> Gaussian {
        Gaussian { centre: vec![0.0; 2], step: 3.0, covariance: vec![vec![4.0, -2.0], vec![-2.0, 5.0]] }
    }

    #[test]
    fn draws_have_the_covariance_and_cancel_in_pairs() {
        let draws = slanted().draw(40_000, &mut Random::new(1));
        for (i, j, wanted) in [(0, 0, 4.0), (0, 1, -2.0), (1, 1, 5.0)] {
            let found = draws.iter().map(|draw| draw.shaped[i] * draw.shaped[j]).sum::<f64>() / 40_000.0;
            assert!((found - wanted).abs() < 0.15, "{found} for {wanted}");
        }
        assert_eq!(blend(2, draws.iter().map(|draw| (1.0, &draw.shaped))), [0.0, 0.0]);
    }

    #[test]
    fn a_covariance_times_its_inverse_is_the_identity() {
        let covariance = slanted().covariance;
        for (i, row) in inverse(&covariance).iter().enumerate() {
            for (j, column) in covariance.iter().enumerate() {
                assert!((dot(row, column) - f64::from(i == j)).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn the_spread_is_a_root_of_the_determinant() {
        assert!((slanted().spread() - 6.0).abs() < 1e-12);
    }
}
