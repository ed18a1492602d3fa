//! The Kaplan-Meier survival curve.

use super::Counts;
use super::distribution::normal_quantile;
use super::{ALPHA, Estimate};

/// The curve at one observed value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub time: u64,
    /// The share that outlives `time`.
    pub surviving: f64,
    /// This step's term of Greenwood's sum, or zero where nobody is left.
    pub(super) variance_term: f64,
    /// The variance of the logarithm of `surviving`: the sum of the terms so far.
    log_variance: f64,
}

impl Step {
    /// The surviving share with its pointwise interval, taken on the log-log scale so that it stays
    /// between 0 and 1.
    pub fn estimate(&self) -> Estimate {
        let share = self.surviving;
        if self.log_variance == 0.0 || share == 0.0 {
            return Estimate::new(share, share, share);
        }
        let margin = (normal_quantile(1.0 - ALPHA / 2.0) * self.log_variance.sqrt() / share.ln()).exp();
        Estimate::new(share, share.powf(1.0 / margin), share.powf(margin))
    }
}

/// One step for each distinct value. An observation censored at a value was at risk there.
pub(crate) fn kaplan_meier(times: &Counts) -> impl Iterator<Item = Step> + '_ {
    let mut at_risk = times.count() as f64;
    let (mut surviving, mut log_variance) = (1.0, 0.0);
    times.bins().iter().map(move |bin| {
        let events = bin.events as f64;
        let left = at_risk - events;
        let variance_term = if left > 0.0 { events / (at_risk * left) } else { 0.0 };
        surviving *= left / at_risk;
        log_variance += variance_term;
        at_risk = left - bin.censored as f64;
        Step { time: bin.value, surviving, variance_term, log_variance }
    })
}
