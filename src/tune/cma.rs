//! CMA-ES (Hansen and Ostermeier, 2001), with the usual learning rates.
//!
//! The step's path sums the plain draws, which spares an eigendecomposition (Krause, Arbonès and Igel, 2016).

use serde::{Deserialize, Serialize};

use super::gaussian::{Draw, Gaussian, blend, dot};

/// Fading sums of the centre's moves.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Paths {
    /// Longer than chance when moves agree, and then the step grows.
    step: Vec<f64>,
    /// The covariance stretches along it.
    covariance: Vec<f64>,
}

impl Paths {
    pub fn new(n: usize) -> Self {
        Self { step: vec![0.0; n], covariance: vec![0.0; n] }
    }

    pub fn has_dimensions(&self, n: usize) -> bool {
        self.step.len() == n && self.covariance.len() == n
    }

    /// Adapts the step and the covariance to draws that are ranked best first. Returns the centre's move.
    pub fn update(&mut self, gaussian: &mut Gaussian, ranked: &[&Draw]) -> Vec<f64> {
        let (dimensions, shares) = (self.step.len(), shares(ranked.len()));
        let (n, parents) = (dimensions as f64, 1.0 / dot(&shares, &shares));
        let selected = || shares.iter().copied().zip(ranked);
        let plain = blend(dimensions, selected().map(|(share, draw)| (share, &draw.plain)));
        let shaped = blend(dimensions, selected().map(|(share, draw)| (share, &draw.shaped)));
        let follow = |path: &Vec<f64>, rate: f64, latest: &Vec<f64>, gain: f64| {
            let push = gain * (rate * (2.0 - rate) * parents).sqrt();
            blend(dimensions, [(1.0 - rate, path), (push, latest)].into_iter())
        };

        let step_rate = (parents + 2.0) / (n + parents + 5.0);
        self.step = follow(&self.step, step_rate, &plain, 1.0);
        let by_chance = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let length = dot(&self.step, &self.step).sqrt() / by_chance;

        // While the step is far too small, the long path says nothing about the shape.
        let steady = f64::from(length < 1.4 + 2.0 / (n + 1.0));
        let path_rate = (4.0 + parents / n) / (n + 4.0 + 2.0 * parents / n);
        self.covariance = follow(&self.covariance, path_rate, &shaped, steady);

        let from_path = 2.0 / ((n + 1.3) * (n + 1.3) + parents);
        let from_draws = 2.0 * (parents - 2.0 + 1.0 / parents) / ((n + 2.0) * (n + 2.0) + parents);
        let from_draws = from_draws.min(1.0 - from_path);
        let kept = 1.0 - from_path - from_draws + (1.0 - steady) * from_path * path_rate * (2.0 - path_rate);
        for (i, row) in gaussian.covariance.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                let seen: f64 =
                    selected().map(|(share, draw)| share * (draw.shaped[i] * draw.shaped[j])).sum();
                *entry =
                    kept * *entry + from_path * (self.covariance[i] * self.covariance[j]) + from_draws * seen;
            }
        }

        let moved = shaped.iter().map(|y| gaussian.step * y).collect();
        let damping = 1.0 + step_rate + 2.0 * (((parents - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        gaussian.step *= libm::exp(step_rate / damping * (length - 1.0));
        moved
    }
}

/// What each of the better half counts for. They sum to 1.
fn shares(population: usize) -> Vec<f64> {
    let middle = (population as f64 + 1.0) / 2.0;
    let raw: Vec<f64> = (1..=population / 2).map(|rank| libm::log(middle / rank as f64)).collect();
    let total: f64 = raw.iter().sum();
    raw.iter().map(|share| share / total).collect()
}
