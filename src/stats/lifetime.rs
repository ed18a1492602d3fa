//! The mean of a lifetime that is only partly observed.
//!
//! The model is a safe opening, in which events are rarer than later, and then a steady rate.
//! Kaplan-Meier covers the opening, assuming nothing, and an exponential tail covers the rest.

use super::distribution::gamma_quantile;
use super::survival::Step;
use super::{ALPHA, Counts, Estimate, RateCheck, kaplan_meier};

/// With fewer events than this the opening cannot be seen, and the whole life counts as tail.
const EVENTS_TO_SEE_OPENING: u64 = 10;

/// The opening lasts this many times as long as it takes for the first 2% of the events. Under a
/// steady rate that costs the tail 6% of its events; after a real opening it lands well past it.
const OPENING_FACTOR: u64 = 3;

/// This many events show the slow end of a real opening, and are enough to check the rate after it.
const EVENTS_TO_SEE_LONG_OPENING: u64 = 200;

/// A trend in the rate beyond this many standard errors downwards raises the upper limit of the mean.
const SUSPECT_TREND: f64 = 1.3;

/// The allowance grows at most this share of the mean. With more, a steady rate would need many more events.
const MAX_SUSPECT_SHARE: f64 = 0.1;

/// With more events than this, that allowance fades, since the check of the rate takes over.
const EVENTS_TO_RELY_ON_CHECK: f64 = 40.0;

/// A slow start may also be that of a lognormal lifetime, whose rate falls again after the censoring. So the
/// extrapolated part may be too low by this many times the share of the censoring time that the opening takes.
const SLOW_START_FACTOR: f64 = 4.0;

/// The mean lifetime under the model, with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lifetime {
    pub mean: Estimate,
}

impl Lifetime {
    /// Fits the model without checking it, if there is any event to fit it to.
    pub fn fit(times: &Counts, assumed_opening: u64) -> Option<Self> {
        SteadyRate::fit(times, assumed_opening).map(|model| Self { mean: model.estimate() })
    }
}

/// The fitted model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SteadyRate {
    pub mean: f64,
    /// The number of exponential observations whose mean would be as precise.
    pub effective_events: f64,
    /// The length of the opening as the events show it, if there are enough of them.
    pub opening: Option<u64>,
    /// Whether the events fit the model.
    pub check: RateCheck,
    /// The mean of the times as they were observed.
    observed_mean: f64,
    /// The share of the exposure that is certainly past the opening.
    exposure_at_risk: f64,
    /// The opening as a share of the censoring time, if the rate was steady only after a long opening. Otherwise 0.
    slow_start: f64,
}

impl SteadyRate {
    /// Fits the model, if there is any event to fit it to. `assumed_opening` is a generous guess at the
    /// length of the opening.
    pub fn fit(times: &Counts, assumed_opening: u64) -> Option<Self> {
        let events = times.events();
        if events == 0 {
            return None;
        }
        let seen_opening = opening(times, events);
        let (opening, check, is_long) = checked_opening(times, seen_opening, assumed_opening);
        let tail = Period::after(times, opening);
        let tail_mean = tail.exposure / tail.events;

        // Walk back from the end of the opening, keeping the area under the curve to the right.
        // Each step adds that area, squared, times its term of Greenwood's sum to the variance.
        let steps: Vec<Step> = kaplan_meier(times).take_while(|step| Some(step.time) <= opening).collect();
        let mut area = steps.last().map_or(1.0, |step| step.surviving) * tail_mean;
        let mut variance = area * area / tail.events;
        let mut right = opening.unwrap_or(0);
        for step in steps.iter().rev() {
            area += step.surviving * (right - step.time) as f64;
            variance += area * area * step.variance_term;
            right = step.time;
        }
        let mean = area + right as f64;

        let at_risk = Period::after(times, Some(assumed_opening)).exposure;
        Some(Self {
            mean,
            effective_events: if variance > 0.0 { mean * mean / variance } else { tail.events },
            opening: seen_opening,
            check,
            slow_start: match (opening, times.first_censored()) {
                (Some(opening), Some(censoring)) if is_long => opening as f64 / censoring.max(1) as f64,
                _ => 0.0,
            },
            observed_mean: Period::after(times, None).exposure / times.count() as f64,
            exposure_at_risk: if opening.is_none() { at_risk / tail.exposure } else { 1.0 },
        })
    }

    /// The mean with the gamma interval of an exponential mean. If there are too few events to show the
    /// opening, the lower limit allows for the assumed one.
    pub fn estimate(&self) -> Estimate {
        let limit = |p| self.mean * self.effective_events / gamma_quantile(p, self.effective_events + 0.5);
        let low = limit(1.0 - ALPHA / 2.0);
        let low = (low * self.exposure_at_risk).max(low.min(self.observed_mean));
        Estimate::new(self.mean, low, limit(ALPHA / 2.0))
    }

    /// The share of the mean that the model adds to what was observed.
    pub fn extrapolated_share(&self) -> f64 {
        (1.0 - self.observed_mean / self.mean).max(0.0)
    }

    /// The share by which the mean may be too low: if a few events hint at a falling rate without failing
    /// the check, or if the rate rose slowly for much of the time that was observed.
    pub(super) fn tail_allowance(&self) -> f64 {
        let share = self.extrapolated_share();
        let tail_growth = libm::expm1(2.0 * (-self.check.trend - SUSPECT_TREND).clamp(0.0, 3.0));
        let fading = (EVENTS_TO_RELY_ON_CHECK / self.check.events).min(1.0);
        share.min(MAX_SUSPECT_SHARE) * tail_growth * fading
            + share * (SLOW_START_FACTOR * self.slow_start).min(1.0)
    }
}

/// The total time lived after `opening`.
pub(crate) fn exposure_after(times: &Counts, opening: u64) -> f64 {
    Period::after(times, Some(opening)).exposure
}

/// The opening that the model uses, the check of the rate after it, and whether a short opening failed that check.
fn checked_opening(
    times: &Counts,
    seen: Option<u64>,
    assumed_opening: u64,
) -> (Option<u64>, RateCheck, bool) {
    let events = times.events();
    let at_most = |limit: u64| seen.map(|opening| opening.min(limit));
    // A long opening would hide the slow start of a lognormal or Weibull lifetime, so try a short one first.
    let short = at_most(assumed_opening / 2);
    let check = RateCheck::new(times, short);
    if !check.is_steady && events >= EVENTS_TO_SEE_LONG_OPENING {
        return (seen, RateCheck::new(times, at_most(assumed_opening.saturating_mul(2))), true);
    }
    // Where much is censored, the estimate depends on the tail, which then needs every event it can get.
    let needs_tail = 3 * events < 2 * times.count() && assumed_opening > 0;
    (if needs_tail { short } else { seen }, check, false)
}

/// The end of the opening, which leaves at least one event to the tail.
fn opening(times: &Counts, events: u64) -> Option<u64> {
    if events < EVENTS_TO_SEE_OPENING {
        return None;
    }
    let early = times.nth_event(events.div_ceil(50))?;
    let end = early.saturating_mul(OPENING_FACTOR).min(times.nth_event(events / 2)?);
    (end < times.nth_event(events)?).then_some(end)
}

/// What was observed after some time.
#[derive(Clone, Copy, Default)]
struct Period {
    events: f64,
    /// The total time lived.
    exposure: f64,
}

impl Period {
    /// Everything after `start`, or everything at all.
    fn after(times: &Counts, start: Option<u64>) -> Self {
        let mut period = Self::default();
        for bin in times.bins().iter().filter(|bin| Some(bin.value) > start) {
            period.events += bin.events as f64;
            period.exposure += bin.count() as f64 * (bin.value - start.unwrap_or(0)) as f64;
        }
        period
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quantiles of a lifetime that is safe for `opening`, and then has a mean of `tail` more.
    fn ideal(opening: f64, tail: f64, cap: u64) -> impl Iterator<Item = (u64, bool)> {
        (0..20_000).map(move |i| {
            let time = (opening - tail * ((f64::from(i) + 0.5) / 20_000.0).ln()).round() as u64;
            (time.min(cap), time > cap)
        })
    }

    fn fit(times: impl IntoIterator<Item = (u64, bool)>) -> SteadyRate {
        SteadyRate::fit(&times.into_iter().collect(), 0).unwrap()
    }

    #[test]
    fn with_few_events_the_mean_is_the_total_time_over_the_events() {
        let life = fit([(100, false), (200, false), (300, false), (400, true)]);
        assert_eq!(life.mean, 1000.0 / 3.0);
    }

    #[test]
    fn an_opening_that_few_events_cannot_show_lowers_only_the_lower_limit() {
        let times: Counts = [(200, false); 5].into_iter().chain([(200, true); 95]).collect();
        let [plain, wary] = [0, 100].map(|opening| Lifetime::fit(&times, opening).unwrap().mean);
        assert_eq!(wary, Estimate { low: plain.low.map(|low| low / 2.0), ..plain });
    }

    #[test]
    fn the_opening_does_not_inflate_the_mean() {
        let life = fit(ideal(40.0, 1000.0, 200));
        assert!((life.mean - 1040.0).abs() < 10.0, "{life:?}");
    }

    #[test]
    fn different_caps_estimate_the_same_mean() {
        let life = fit(ideal(40.0, 1000.0, 60).chain(ideal(40.0, 1000.0, 900)));
        assert!((life.mean - 1040.0).abs() < 10.0, "{life:?}");
    }

    #[test]
    fn a_falling_rate_is_noticed() {
        let life = fit(ideal(0.0, 100.0, 1000).chain(ideal(0.0, 5000.0, 1000)));
        assert!(!life.check.is_steady && life.check.trend < 0.0, "{life:?}");
    }

    #[test]
    fn events_that_all_fall_at_one_time_give_a_finite_mean_and_fail_the_check() {
        for time in [0, 2] {
            let life = fit([(time, false); 30].into_iter().chain([(1000, true); 30]));
            assert_eq!(life.mean, (1000 + time) as f64);
            assert!(!life.check.is_steady);
        }
    }

    #[test]
    fn no_event_gives_no_fit_and_the_opening_is_not_exposure() {
        let times: Counts = [(1000, true); 100].into_iter().collect();
        assert!(Lifetime::fit(&times, 0).is_none());
        assert_eq!([200, 1000].map(|opening| exposure_after(&times, opening)), [80_000.0, 0.0]);
    }
}
