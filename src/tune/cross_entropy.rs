//! The noisy cross-entropy method (Szita and Lőrincz, 2006).

use super::gaussian::{Gaussian, Sample, weighted_sum};

/// The elite is the best tenth of the samples.
const ELITE_DIVISOR: usize = 10;

/// Fits each variance to the elite of samples that are ranked best first, and adds the square of `noise`
/// to prevent premature convergence. Returns the move of the mean.
pub(super) fn update(gaussian: &mut Gaussian, ranked: &[&Sample], noise: f64) -> Vec<f64> {
    let elite = &ranked[..ranked.len().div_ceil(ELITE_DIVISOR).max(2)];
    let (weight, sigma) = (1.0 / elite.len() as f64, gaussian.sigma);
    let mean = weighted_sum(gaussian.mean.len(), elite.iter().map(|sample| (weight, &sample.y)));
    for (i, row) in gaussian.covariance.iter_mut().enumerate() {
        let squares = elite.iter().map(|sample| sample.y[i] - mean[i]).map(|offset| offset * offset);
        row[i] = weight * squares.sum::<f64>() + (noise / sigma) * (noise / sigma);
    }
    mean.iter().map(|y| sigma * y).collect()
}
