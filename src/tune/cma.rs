//! CMA-ES (Hansen and Ostermeier, 2001), with the standard learning rates and their usual names.
//!
//! The evolution path of the step size sums the standard normal samples directly, which avoids an
//! eigendecomposition (Krause, Arbonès and Igel, 2016).

use serde::{Deserialize, Serialize};

use super::gaussian::{Gaussian, Sample, dot, weighted_sum};

/// Exponentially decaying sums of the moves of the mean.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct EvolutionPaths {
    /// The step size grows when this is longer than a random walk would make it.
    #[serde(rename = "step")]
    p_sigma: Vec<f64>,
    /// The covariance is stretched in this direction.
    #[serde(rename = "covariance")]
    p_c: Vec<f64>,
}

impl EvolutionPaths {
    pub fn new(n: usize) -> Self {
        Self { p_sigma: vec![0.0; n], p_c: vec![0.0; n] }
    }

    pub fn has_dimensions(&self, n: usize) -> bool {
        self.p_sigma.len() == n && self.p_c.len() == n
    }

    /// Adapts the step size and the covariance to samples that are ranked best first. Returns the move
    /// of the mean.
    pub fn update(&mut self, gaussian: &mut Gaussian, ranked: &[&Sample]) -> Vec<f64> {
        let (dimensions, weights) = (self.p_sigma.len(), recombination_weights(ranked.len()));
        let (n, mu_eff) = (dimensions as f64, 1.0 / dot(&weights, &weights));
        let selected = || weights.iter().copied().zip(ranked);
        let mean_z = weighted_sum(dimensions, selected().map(|(weight, sample)| (weight, &sample.z)));
        let mean_y = weighted_sum(dimensions, selected().map(|(weight, sample)| (weight, &sample.y)));
        let cumulate = |path: &Vec<f64>, rate: f64, latest: &Vec<f64>, gain: f64| {
            let factor = gain * (rate * (2.0 - rate) * mu_eff).sqrt();
            weighted_sum(dimensions, [(1.0 - rate, path), (factor, latest)].into_iter())
        };

        let c_sigma = (mu_eff + 2.0) / (n + mu_eff + 5.0);
        self.p_sigma = cumulate(&self.p_sigma, c_sigma, &mean_z, 1.0);
        let expected_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let relative_length = dot(&self.p_sigma, &self.p_sigma).sqrt() / expected_length;

        // While the step size is far too small, a long path says nothing about the covariance.
        let h_sigma = f64::from(relative_length < 1.4 + 2.0 / (n + 1.0));
        let c_c = (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n);
        self.p_c = cumulate(&self.p_c, c_c, &mean_y, h_sigma);

        let c_1 = 2.0 / ((n + 1.3) * (n + 1.3) + mu_eff);
        let c_mu = (2.0 * (mu_eff - 2.0 + 1.0 / mu_eff) / ((n + 2.0) * (n + 2.0) + mu_eff)).min(1.0 - c_1);
        let decay = 1.0 - c_1 - c_mu + (1.0 - h_sigma) * c_1 * c_c * (2.0 - c_c);
        for (i, row) in gaussian.covariance.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                let rank_one = self.p_c[i] * self.p_c[j];
                let rank_mu: f64 =
                    selected().map(|(weight, sample)| weight * (sample.y[i] * sample.y[j])).sum();
                *entry = decay * *entry + c_1 * rank_one + c_mu * rank_mu;
            }
        }

        let offset = mean_y.iter().map(|y| gaussian.sigma * y).collect();
        let d_sigma = 1.0 + c_sigma + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        gaussian.sigma *= libm::exp(c_sigma / d_sigma * (relative_length - 1.0));
        offset
    }
}

/// The weight of each sample in the better half. The weights sum to 1.
fn recombination_weights(population: usize) -> Vec<f64> {
    let middle = (population as f64 + 1.0) / 2.0;
    let raw: Vec<f64> = (1..=population / 2).map(|rank| libm::log(middle / rank as f64)).collect();
    let total: f64 = raw.iter().sum();
    raw.iter().map(|weight| weight / total).collect()
}
