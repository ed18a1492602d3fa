//! The noisy cross-entropy method (Szita and Lőrincz, 2006).

use super::gaussian::{Draw, Gaussian, blend};

/// One candidate in this many is of the elite.
const ELITE_ONE_IN: usize = 10;

/// Fits each variance to the best of draws that are ranked best first, and adds `noise` squared so
/// that it cannot collapse early. Returns the centre's move.
pub(super) fn update(gaussian: &mut Gaussian, ranked: &[&Draw], noise: f64) -> Vec<f64> {
    let elite = &ranked[..ranked.len().div_ceil(ELITE_ONE_IN).max(2)];
    let (share, step) = (1.0 / elite.len() as f64, gaussian.step);
    let mean = blend(gaussian.centre.len(), elite.iter().map(|draw| (share, &draw.shaped)));
    for (i, row) in gaussian.covariance.iter_mut().enumerate() {
        let squares = elite.iter().map(|draw| draw.shaped[i] - mean[i]).map(|offset| offset * offset);
        row[i] = share * squares.sum::<f64>() + (noise / step) * (noise / step);
    }
    mean.iter().map(|y| step * y).collect()
}
