//! The multivariate normal distribution that candidates are sampled from.

use serde::{Deserialize, Serialize};

use crate::engine::Random;

/// Prevents a division by zero when the covariance is singular.
const MIN_VARIANCE: f64 = 1e-20;

/// A point is `mean + sigma * y`, where `y` has this covariance.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Gaussian {
    #[serde(rename = "centre")]
    pub mean: Vec<f64>,
    #[serde(rename = "step")]
    pub sigma: f64,
    pub covariance: Vec<Vec<f64>>,
}

/// One sample, before it is scaled by `sigma` and added to the mean.
pub(super) struct Sample {
    /// Independent standard normal numbers.
    pub z: Vec<f64>,
    /// `z` multiplied by the Cholesky factor of the covariance.
    pub y: Vec<f64>,
}

impl Gaussian {
    pub fn isotropic(mean: Vec<f64>, sigma: f64) -> Self {
        let n = mean.len();
        let covariance = (0..n).map(|i| (0..n).map(|j| f64::from(i == j)).collect()).collect();
        Self { mean, sigma, covariance }
    }

    /// Uses mirrored sampling: samples come in opposite pairs, so that sampling noise does not move the mean.
    pub fn sample(&self, count: usize, random: &mut Random) -> Vec<Sample> {
        let factor = cholesky(&self.covariance);
        let pairs = std::iter::repeat_with(|| {
            let z: Vec<f64> = factor.iter().map(|_| normal(random)).collect();
            let opposite = z.iter().map(|z| -z).collect();
            [z, opposite]
        });
        let correlate = |z: Vec<f64>| Sample { y: factor.iter().map(|row| dot(row, &z)).collect(), z };
        pairs.flatten().take(count).map(correlate).collect()
    }

    /// The standard deviation of an isotropic distribution with the same volume.
    pub fn step_size(&self) -> f64 {
        let logs = cholesky(&self.covariance).into_iter().enumerate().map(|(i, row)| libm::log(row[i]));
        self.sigma * libm::exp(logs.sum::<f64>() / self.mean.len() as f64)
    }

    pub fn has_dimensions(&self, n: usize) -> bool {
        self.mean.len() == n && self.covariance.len() == n && self.covariance.iter().all(|row| row.len() == n)
    }
}

/// The Cholesky factor of a covariance. Row `i` ends at the diagonal.
fn cholesky(covariance: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut factor: Vec<Vec<f64>> = Vec::new();
    for (i, covariances) in covariance.iter().enumerate() {
        let mut row = Vec::with_capacity(i + 1);
        for (j, earlier) in factor.iter().enumerate() {
            row.push((covariances[j] - dot(&row, earlier)) / earlier[j]);
        }
        row.push((covariances[i] - dot(&row, &row)).max(MIN_VARIANCE).sqrt());
        factor.push(row);
    }
    factor
}

/// The inverse of a covariance: the dot products of the columns of its inverse Cholesky factor.
pub(super) fn inverse(covariance: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let factor = cholesky(covariance);
    let column = |j: usize| {
        let mut solved = Vec::with_capacity(factor.len());
        for (i, row) in factor.iter().enumerate() {
            solved.push((f64::from(i == j) - dot(row, &solved)) / row[i]);
        }
        solved
    };
    let columns: Vec<Vec<f64>> = (0..factor.len()).map(column).collect();
    columns.iter().map(|a| columns.iter().map(|b| dot(a, b)).collect()).collect()
}

/// The dot product, over the length of the shorter vector.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The sum of vectors of length `n`, each multiplied by its weight.
pub(super) fn weighted_sum<'a>(n: usize, parts: impl Iterator<Item = (f64, &'a Vec<f64>)>) -> Vec<f64> {
    let mut sum = vec![0.0; n];
    for (weight, vector) in parts {
        sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
    }
    sum
}

/// A standard normal number, by the Box-Muller transform.
pub(super) fn normal(random: &mut Random) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - random.fraction())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * random.fraction())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn correlated() -> Gaussian {
        Gaussian { mean: vec![0.0; 2], sigma: 3.0, covariance: vec![vec![4.0, -2.0], vec![-2.0, 5.0]] }
    }

    #[test]
    fn samples_have_the_covariance_and_cancel_in_pairs() {
        let samples = correlated().sample(40_000, &mut Random::new(1));
        for (i, j, expected) in [(0, 0, 4.0), (0, 1, -2.0), (1, 1, 5.0)] {
            let found = samples.iter().map(|sample| sample.y[i] * sample.y[j]).sum::<f64>() / 40_000.0;
            assert!((found - expected).abs() < 0.15, "{found} for {expected}");
        }
        assert_eq!(weighted_sum(2, samples.iter().map(|sample| (1.0, &sample.y))), [0.0, 0.0]);
    }

    #[test]
    fn a_covariance_times_its_inverse_is_the_identity() {
        let covariance = correlated().covariance;
        for (i, row) in inverse(&covariance).iter().enumerate() {
            for (j, column) in covariance.iter().enumerate() {
                assert!((dot(row, column) - f64::from(i == j)).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn the_step_size_is_a_root_of_the_determinant() {
        assert!((correlated().step_size() - 6.0).abs() < 1e-12);
    }
}
