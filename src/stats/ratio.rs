//! The ratio of two means: one estimate, from which both the test and the interval are read.

use libm::{exp, hypot, log};

use super::distribution::largest_z;
use super::{Estimate, Limits};

/// One of the two means.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mean {
    /// The point estimate, if there is one.
    pub value: Option<f64>,
    /// What a ranking sorts by: the point estimate, or a stand-in for it.
    pub rank_key: f64,
    pub limits: Limits,
}

impl Mean {
    pub fn known(value: f64, limits: Limits) -> Self {
        Self { value: Some(value), rank_key: value, limits }
    }

    /// The range of the mean, without sampling error. It includes the rank key, so that a significant
    /// difference always agrees with the ranking.
    fn range(&self) -> [f64; 2] {
        [self.limits.low(0.0).min(self.rank_key), self.limits.high(0.0).max(self.rank_key)]
    }
}

/// The first mean over the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    /// The means for the end of the interval that decides the verdict: the one towards 1.
    pub means: [Mean; 2],
    /// The same means for the other end. Their limits may rest on more assumptions.
    pub means_for_far_end: [Mean; 2],
    /// The standard error of the log ratio, over what it would be if the samples were independent.
    pub pairing_factor: f64,
}

impl Ratio {
    /// The factor for two estimates with these relative standard errors and this correlation.
    pub fn pairing_factor([a, b]: [f64; 2], correlation: f64) -> f64 {
        let independent = a * a + b * b;
        if independent == 0.0 {
            return 1.0;
        }
        // Never zero, so that an infinite margin stays infinite.
        (1.0 - 2.0 * correlation * a * b / independent).max(1e-18).sqrt()
    }

    /// The side with the higher rank key, or the first if they tie.
    pub fn leader(&self) -> usize {
        usize::from(self.means[1].rank_key > self.means[0].rank_key)
    }

    /// The z-score of the widest interval that excludes 1. It is positive if the first mean is greater.
    pub fn z(&self) -> f64 {
        let z = largest_z(|z| self.excludes_one(z));
        if self.leader() == 0 { z } else { -z }
    }

    /// Whether the interval at the level of a z-score excludes 1.
    pub fn excludes_one(&self, z: f64) -> bool {
        self.lower_limit(self.leader(), z) > 1.0
    }

    /// Whether the order of the means would be unknown even without sampling error.
    pub fn is_hidden_by_censoring(&self) -> bool {
        let [[a_low, a_high], [b_low, b_high]] = self.means.map(|mean| mean.range());
        a_low < b_high && b_low < a_high && a_low.max(b_low) > 0.0
    }

    /// The ratio, with the interval at the level of a z-score.
    pub fn estimate(&self, z: f64) -> Estimate {
        let value = self.means[0].value.zip(self.means[1].value).map_or(f64::NAN, |(a, b)| a / b);
        Estimate::new(value, self.lower_limit(0, z), self.lower_limit(1, z).recip())
    }

    /// The lower limit of one side's mean over the other's, by the method of variance estimates recovery
    /// (MOVER): on the log scale, the lower margin of one and the upper margin of the other add in quadrature.
    fn lower_limit(&self, side: usize, z: f64) -> f64 {
        let means = if side == self.leader() { &self.means } else { &self.means_for_far_end };
        let (top, bottom) = (&means[side], &means[1 - side]);
        let centre = top.range()[0] / bottom.range()[1];
        if centre == 0.0 {
            return 0.0;
        }
        let down = log(top.limits.low(0.0) / top.limits.low(z));
        let up = log(bottom.limits.high(z) / bottom.limits.high(0.0));
        centre * exp(-self.pairing_factor * hypot(down, up))
    }
}
