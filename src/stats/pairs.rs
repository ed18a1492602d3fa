//! Running sums of observations that come in pairs.

use super::Moments;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairs {
    pub first: Moments,
    pub second: Moments,
    differences: Moments,
    /// The number of pairs whose two observations differ.
    pub untied: u64,
}

impl Pairs {
    pub fn add(&mut self, first: f64, second: f64) {
        self.first.add(first);
        self.second.add(second);
        self.differences.add(first - second);
        self.untied += u64::from(first != second);
    }

    pub fn count(&self) -> u64 {
        self.differences.count()
    }

    fn covariance(&self) -> f64 {
        (self.first.variance() + self.second.variance() - self.differences.variance()) / 2.0
    }

    /// Pearson's correlation, or zero if either side is constant.
    pub fn correlation(&self) -> f64 {
        let scale = (self.first.variance() * self.second.variance()).sqrt();
        if scale > 0.0 { (self.covariance() / scale).clamp(-1.0, 1.0) } else { 0.0 }
    }

    /// The relative standard error of the first sum over the second, by the delta method.
    pub fn relative_error_of_ratio(&self) -> f64 {
        let ratio = self.first.sum() / self.second.sum();
        let residual =
            self.first.variance() - 2.0 * ratio * self.covariance() + ratio * ratio * self.second.variance();
        (residual.max(0.0) / self.count() as f64).sqrt() / self.first.mean()
    }

    /// The least-squares slope of the second on the first, if the first varies.
    pub fn slope(&self) -> Option<f64> {
        (self.first.variance() > 0.0).then(|| self.covariance() / self.first.variance())
    }
}
