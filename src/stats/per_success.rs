//! The cost per success of an attempt that may fail: the mean cost of the successful attempts, divided by the
//! share of attempts that succeed. It is the "success performance" of the literature on optimisers.

use libm::{exp, hypot, log};

use super::{Estimate, SampleMean, Z_95};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PerSuccess {
    /// The cost of the successful attempts. If there are none, it is the least that one is assumed to cost.
    cost: SampleMean,
    successes: f64,
    attempts: f64,
    /// The estimate, or a stand-in if nothing succeeded.
    centre: f64,
}

impl PerSuccess {
    /// There must be at least one success.
    pub fn new(cost: SampleMean, successes: u64, attempts: u64) -> Self {
        let (successes, attempts) = (successes as f64, attempts as f64);
        Self { cost, successes, attempts, centre: cost.mean * (attempts / successes) }
    }

    /// `stand_in` must be more than `least_cost` times the attempts.
    pub fn without_success(least_cost: f64, attempts: u64, stand_in: f64) -> Self {
        Self {
            cost: SampleMean::exact(least_cost),
            successes: 0.0,
            attempts: attempts as f64,
            centre: stand_in,
        }
    }

    pub fn centre(&self) -> f64 {
        self.centre
    }

    /// The estimate with its 95% interval. There must be at least one success.
    pub fn estimate(&self) -> Estimate {
        Estimate::new(self.centre, self.low(Z_95), self.high(Z_95))
    }

    pub(super) fn low(&self, z: f64) -> f64 {
        if self.successes == 0.0 {
            return if z == 0.0 { self.centre } else { (self.cost.mean / self.wilson(z)).min(self.centre) };
        }
        self.centre / self.margin(self.cost.low(z), z)
    }

    pub(super) fn high(&self, z: f64) -> f64 {
        if self.successes == 0.0 { f64::INFINITY } else { self.centre * self.margin(self.cost.high(z), -z) }
    }

    /// The margins of the cost and of the share add in quadrature, on the log scale.
    fn margin(&self, cost_limit: f64, z: f64) -> f64 {
        if self.cost.mean == 0.0 || z == 0.0 {
            return 1.0;
        }
        exp(hypot(log(cost_limit / self.cost.mean), log(self.wilson(z) * self.attempts / self.successes)))
    }

    /// Wilson's limit for the share of successes: the upper one if `z` is positive.
    fn wilson(&self, z: f64) -> f64 {
        let variance = self.successes * (self.attempts - self.successes) / self.attempts;
        (self.successes + z * z / 2.0 + z * (variance + z * z / 4.0).sqrt()) / (self.attempts + z * z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_a_fixed_cost_the_limits_are_those_of_wilsons_interval() {
        // Wilson's 95% interval for 8 of 10 is 0.4902 to 0.9433, and for 0 of 10 it ends at 0.2775.
        let some = PerSuccess::new(SampleMean::exact(100.0), 8, 10);
        let none = PerSuccess::without_success(100.0, 10, 1e6);
        let limits = [some.low(1.96), some.centre(), some.high(1.96), none.low(1.96)];
        assert_eq!(limits.map(f64::round), [106.0, 125.0, 204.0, 360.0]);
    }
}
