//! Confidence limits for a mean that cannot be negative, at every level at once.
//!
//! A level is given as a z-score: 1.96 for a 95% interval. Tests and intervals are both read from these
//! limits, so they cannot disagree. The limits are asymmetric, because a small sample of a skewed
//! distribution usually misses the rare large values and so underestimates the mean.
//!
//! The constants were chosen by simulation. `docs/internals/statistics.md` has the measured error rates.

use libm::{exp, log, log1p};

use super::distribution::student_from_normal;
use super::{Counts, Moments, Pairs, PerSuccess, SteadyRate};

/// The most by which an unseen observation is assumed to exceed the largest one seen.
const MAX_UNSEEN_FACTOR: f64 = 4.0;

/// A lognormal distribution whose logarithm has less variance than this needs no special allowance.
const LOGNORMAL_MIN_VARIANCE: f64 = 0.9;

/// In larger samples than this, the allowance for a lognormal tail fades, since the sample shows its own tail.
const LOGNORMAL_FULL_WEIGHT: f64 = 25.0;

/// The range in which a mean lies. At `z = 0` it is a single point, unless censoring hides part of the mean.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limits {
    /// Every observation is complete.
    Complete(SampleMean),
    /// Some are censored, and a steady event rate is assumed after the censoring.
    Steady { mean: f64, relative_error: f64, tail_allowance: f64, lognormal: Option<Lognormal> },
    /// All are censored, and a steady event rate is assumed. `exposure` is the total that was at risk.
    NoEvents { nominal: f64, exposure: f64, observed: f64 },
    /// Some are censored, and no steady rate is assumed. The rest of each censored observation is between
    /// nothing and what a power-law tail would add.
    Bounded { observed: SampleMean, censored_part: f64, tail: PowerTail },
    /// The mean is a cost per success.
    PerSuccess(PerSuccess),
}

impl Limits {
    /// The limits from a fitted model. `mean` may be in other units than the model, and `elasticity` is
    /// its relative change per relative change in the model's mean.
    pub fn steady(mean: f64, elasticity: f64, model: &SteadyRate, observed: &SampleMean) -> Self {
        Self::Steady {
            mean,
            relative_error: elasticity / model.effective_events.sqrt(),
            tail_allowance: observed.unseen_share + model.tail_allowance(),
            lognormal: observed.lognormal,
        }
    }

    pub fn low(&self, z: f64) -> f64 {
        match *self {
            Self::Complete(observed) | Self::Bounded { observed, .. } => observed.low(z),
            Self::PerSuccess(cost) => cost.low(z),
            Self::Steady { mean, relative_error, .. } => mean / (1.0 + z * relative_error / 3.0).powi(3),
            Self::NoEvents { nominal, exposure, observed } => {
                // The rate at which no event has the probability of one tail at `z`.
                let limit = exposure / -log(libm::erfc(z / std::f64::consts::SQRT_2) / 2.0);
                if z == 0.0 { nominal } else { limit.max(observed).min(nominal) }
            }
        }
    }

    /// It may be infinite.
    pub fn high(&self, z: f64) -> f64 {
        match *self {
            Self::Complete(observed) => observed.high(z),
            Self::Steady { mean, relative_error, tail_allowance, lognormal } => {
                let factor = gamma_factor(z * relative_error) * (1.0 + tail_allowance * allowance_weight(z));
                mean * lognormal.map_or(factor, |fit| fit.widen(factor, z))
            }
            Self::PerSuccess(cost) => cost.high(z),
            Self::NoEvents { .. } => f64::INFINITY,
            Self::Bounded { observed, censored_part, tail } => match tail.lowest_index(z) {
                index if index > 1.0 => observed.high(z) + censored_part / (index - 1.0),
                _ => f64::INFINITY,
            },
        }
    }
}

/// The upper limit of a gamma mean over its estimate, by the cube-root approximation. `margin` is the
/// z-score times the relative standard error.
fn gamma_factor(margin: f64) -> f64 {
    (1.0 - margin / 3.0).max(0.0).powi(3).recip()
}

/// The allowances for a heavy tail are stated for the 95% level. They vanish at the estimate itself, and grow
/// at the stricter levels of sequential and multiple tests.
fn allowance_weight(z: f64) -> f64 {
    (z / 2.0).min(2.0)
}

/// The mean of a sample as it was observed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SampleMean {
    pub mean: f64,
    /// The standard error over the mean.
    pub relative_error: f64,
    count: f64,
    /// What one more large observation would add to the mean, as a share of it. It is zero unless the
    /// sample varies more than an exponential one.
    unseen_share: f64,
    lognormal: Option<Lognormal>,
}

impl SampleMean {
    /// `lognormal` is the fit to the lifetimes that the observations grow with.
    pub fn new(moments: &Moments, largest: f64, lognormal: Option<Lognormal>) -> Self {
        let (count, mean) = (moments.count().max(1) as f64, moments.mean());
        if mean == 0.0 {
            return Self { mean, relative_error: 0.0, count, unseen_share: 0.0, lognormal };
        }
        let relative_variance = moments.variance() / (mean * mean);
        let unseen = largest * (relative_variance - 1.0).clamp(0.0, MAX_UNSEEN_FACTOR);
        let relative_error = (relative_variance / count).sqrt();
        Self { mean, relative_error, count, unseen_share: unseen / moments.sum(), lognormal }
    }

    /// The first sum over the second. Each event adds `step` to the first.
    pub fn ratio_of_sums(pairs: &Pairs, step: f64) -> Self {
        let (events, total) = (pairs.first.sum(), pairs.second.sum());
        if events == 0.0 || total == 0.0 {
            return Self { count: (total / step).max(1.0), ..Self::exact(0.0) };
        }
        let (relative_error, count) = (pairs.relative_error_of_ratio(), pairs.count() as f64);
        Self { relative_error, count, ..Self::exact(events / total) }
    }

    /// A value with no sampling error.
    pub(super) fn exact(mean: f64) -> Self {
        Self { mean, relative_error: 0.0, count: 1.0, unseen_share: 0.0, lognormal: None }
    }

    /// Whether a few observations decide the mean, so that the usual interval cannot be trusted.
    pub fn is_heavy_tailed(&self) -> bool {
        self.relative_error.powi(2) * self.count > 2.0 && self.unseen_share > 0.2
    }

    pub fn low(&self, z: f64) -> f64 {
        self.mean * exp(-self.student(z) * self.relative_error)
    }

    pub fn high(&self, z: f64) -> f64 {
        if self.mean == 0.0 {
            // The observations are whole numbers, so treat them as a Poisson count of zero.
            return (0.5 + z * z) / self.count;
        }
        let t = self.student(z);
        let factor = gamma_factor(t * self.relative_error) * (1.0 + self.unseen_share * allowance_weight(z));
        let margin = log(self.lognormal.map_or(factor, |fit| fit.widen(factor, z)));
        // A very small sample also underestimates its own variance.
        self.mean * exp(margin * (1.0 + 25.0 / self.count.powi(2)))
    }

    fn student(&self, z: f64) -> f64 {
        student_from_normal(z, self.count - 1.0)
    }
}

/// Cox's estimate of a lognormal mean, on the log scale.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lognormal {
    /// The estimate, less the logarithm of the sample mean.
    bias: f64,
    error: f64,
    count: f64,
}

impl Lognormal {
    /// Raises the ratio of an upper limit to its estimate, if this fit has a higher one.
    fn widen(&self, factor: f64, z: f64) -> f64 {
        let margin = self.bias * allowance_weight(z) + student_from_normal(z, self.count - 1.0) * self.error;
        let excess = (margin - log(factor)).max(0.0);
        factor * exp(excess * (LOGNORMAL_FULL_WEIGHT * allowance_weight(z).powi(2) / self.count).min(1.0))
    }

    /// The fit, if it has a wide spread and explains the sample about as well as an exponential one does.
    pub fn fit(sample: &Counts) -> Option<Self> {
        let (mut count, mut sum, mut logs, mut squares) = (0.0, 0.0, 0.0, 0.0);
        for bin in sample.bins() {
            let (weight, logarithm) = (bin.count() as f64, log1p(bin.value as f64));
            count += weight;
            sum += weight * (bin.value as f64 + 1.0);
            logs += weight * logarithm;
            squares += weight * logarithm * logarithm;
        }
        let (centre, log_mean) = (logs / count, log(sum / count));
        let spread = squares / count - centre * centre;
        let variance = spread * count / (count - 1.0);
        if count < 2.0 || variance < LOGNORMAL_MIN_VARIANCE {
            return None;
        }
        let log_likelihood_ratio =
            count * (log_mean + 0.5 - centre - log(std::f64::consts::TAU * spread) / 2.0);
        // A small sample can hardly tell the two apart, so the lognormal gets the benefit of the doubt.
        (log_likelihood_ratio > -250.0 / (count * count)).then(|| Self {
            bias: centre + variance / 2.0 - log_mean,
            error: (variance / count + variance * variance / (2.0 * (count - 1.0))).sqrt(),
            count,
        })
    }
}

/// Hill's estimate of a tail in which the share that outlives `t` falls as `t` to the power of `-index`.
///
/// Exponential, Weibull and lognormal tails all fall faster than the power law that fits their latest
/// events, so it bounds what they hide.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PowerTail {
    index: f64,
    events: f64,
}

impl PowerTail {
    /// Fits the latest fifth of the events, or more in a small sample. Too few events give no bound.
    pub fn fit(times: &Counts) -> Self {
        let all = times.events();
        let latest = (all / 5).max(10).min(all / 2);
        let threshold = times.nth_event(all - latest).unwrap_or(0).max(1);
        let (mut events, mut exposure) = (0.0, 0.0);
        for bin in times.bins().iter().filter(|bin| bin.value > threshold) {
            events += bin.events as f64;
            exposure += bin.count() as f64 * log(bin.value as f64 / threshold as f64);
        }
        if events < 3.0 || exposure == 0.0 {
            Self::default()
        } else {
            Self { index: events / exposure, events }
        }
    }

    fn lowest_index(&self, z: f64) -> f64 {
        self.index / gamma_factor(z / self.events.max(1.0).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample_mean(values: &[u64]) -> SampleMean {
        let mut moments = Moments::default();
        values.iter().for_each(|&value| moments.add(value as f64));
        let counts = values.iter().map(|&value| (value, false)).collect();
        SampleMean::new(&moments, *values.iter().max().unwrap() as f64, Lognormal::fit(&counts))
    }

    #[test]
    fn limits_start_at_the_mean_and_widen_with_the_level() {
        for values in [&[7; 9][..], &[1, 2, 3, 4, 5, 6], &[1, 1, 2, 3, 9, 20, 70, 5000]] {
            let sample = sample_mean(values);
            assert_eq!((sample.low(0.0), sample.high(0.0)), (sample.mean, sample.mean));
            for z in (0..400).map(|step| f64::from(step) / 10.0) {
                assert!(sample.low(z + 0.1) <= sample.low(z) && sample.high(z + 0.1) >= sample.high(z));
            }
        }
    }

    #[test]
    fn a_power_tail_recovers_the_index_of_censored_pareto_quantiles() {
        let time = |i: u32| (1000.0 * ((f64::from(i) + 0.5) / 5000.0).powf(-1.0 / 2.5)) as u64;
        let times: Counts = (0..5000).map(|i| (time(i).min(3000), time(i) > 3000)).collect();
        assert!((PowerTail::fit(&times).index - 2.5).abs() < 0.02);
    }
}
