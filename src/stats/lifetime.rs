//! The mean of a lifetime that is only partly observed.
//!
//! The model is a safe opening, in which events are rarer than later, and then a steady rate.
//! Kaplan-Meier covers the opening, assuming nothing, and an exponential tail covers the rest.

use super::distribution::gamma_quantile;
use super::survival::Step;
use super::{ALPHA, Counts, Estimate, kaplan_meier};

/// With fewer events than this the opening cannot be seen, and the whole life counts as tail.
const EVENTS_TO_SEE_OPENING: u64 = 10;

/// The opening lasts this many times as long as it takes for the first 2% of the events. Under a
/// steady rate that costs the tail 6% of its events; after a real opening it lands well past it.
const OPENING_FACTOR: u64 = 3;

/// An estimate of the mean lifetime, with what is needed to judge it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lifetime {
    pub mean: Estimate,
    /// The time after which the rate is taken to be steady.
    pub opening: u64,
    /// The rate in the later half of the tail's events over that in the earlier half, if they
    /// differ by more than chance and by enough to matter.
    pub drift: Option<f64>,
}

impl Lifetime {
    /// Fits the model, if there is any event to fit it to.
    ///
    /// Where events are too few to show the opening, the lower limit allows for one as long as
    /// `assumed_opening`.
    pub fn fit(times: &Counts, assumed_opening: u64) -> Option<Self> {
        let events = times.events();
        if events == 0 {
            return None;
        }
        let opening = opening(times, events);
        let tail = Stretch::after(times, opening);
        let tail_mean = tail.exposure / tail.events;

        // Walk back from the end of the opening, keeping the area under the curve to the right.
        // Each step adds that area, squared, times its term of Greenwood's sum to the variance.
        let start = opening.unwrap_or(0);
        let steps: Vec<Step> = kaplan_meier(times).take_while(|step| Some(step.time) <= opening).collect();
        let mut area = steps.last().map_or(1.0, |step| step.surviving) * tail_mean;
        let mut variance = area * area / tail.events;
        let mut right = start;
        for step in steps.iter().rev() {
            area += step.surviving * (right - step.time) as f64;
            variance += area * area * step.variance_term;
            right = step.time;
        }
        let mean = area + right as f64;

        // The interval is the one for an exponential mean, from as many events as would give this
        // variance. It is skewed as it should be when events are few.
        let worth = if variance > 0.0 { mean * mean / variance } else { tail.events };
        let limit = |p| mean * worth / gamma_quantile(p, worth + 0.5);
        let mut low = limit(1.0 - ALPHA / 2.0);
        if opening.is_none() {
            let at_risk = Stretch::after(times, Some(assumed_opening)).exposure / tail.exposure;
            low = (low * at_risk).max(low.min(tail.exposure / times.count() as f64));
        }
        Some(Self {
            mean: Estimate::new(mean, low, limit(ALPHA / 2.0)),
            opening: start,
            drift: drift(times, tail),
        })
    }

    /// The lower limit of the mean of a sample with no event, whose time up to `opening` proves
    /// nothing. It is never less than the mean of the times seen.
    pub fn lower_limit(times: &Counts, opening: u64) -> f64 {
        let seen = Stretch::after(times, None).exposure / times.count() as f64;
        seen.max(Stretch::after(times, Some(opening)).exposure / -(ALPHA / 2.0).ln())
    }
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

/// Splits the tail at its middle event, and compares the rates on the two sides.
fn drift(times: &Counts, tail: Stretch) -> Option<f64> {
    let middle = times.nth_event(times.events() - tail.events as u64 / 2)?;
    let late = Stretch::after(times, Some(middle));
    let early = Stretch { events: tail.events - late.events, exposure: tail.exposure - late.exposure };
    // Half an event on each side keeps the ratio finite when one side has none.
    let (late_events, early_events) = (late.events + 0.5, early.events + 0.5);
    let ratio = (late_events / late.exposure) / (early_events / early.exposure);
    let chance = 3.0 * (1.0 / late_events + 1.0 / early_events).sqrt();
    (ratio.is_finite() && ratio.ln().abs() > chance.max(0.1)).then_some(ratio)
}

/// What was seen after some time.
#[derive(Clone, Copy, Default)]
struct Stretch {
    events: f64,
    /// The total time lived.
    exposure: f64,
}

impl Stretch {
    /// Everything after `start`, or everything at all.
    fn after(times: &Counts, start: Option<u64>) -> Self {
        let mut stretch = Self::default();
        for bin in times.bins().iter().filter(|bin| Some(bin.value) > start) {
            stretch.events += bin.events as f64;
            stretch.exposure += bin.count() as f64 * (bin.value - start.unwrap_or(0)) as f64;
        }
        stretch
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

    fn fit(times: impl IntoIterator<Item = (u64, bool)>) -> Lifetime {
        Lifetime::fit(&times.into_iter().collect(), 0).unwrap()
    }

    #[test]
    fn with_few_events_the_mean_is_the_total_time_over_the_events() {
        let life = fit([(100, false), (200, false), (300, false), (400, true)]);
        assert_eq!(life.mean.value, Some(1000.0 / 3.0));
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
        assert!((life.mean.value.unwrap() - 1040.0).abs() < 10.0, "{life:?}");
        assert_eq!(life.drift, None);
    }

    #[test]
    fn different_caps_estimate_the_same_mean() {
        let life = fit(ideal(40.0, 1000.0, 60).chain(ideal(40.0, 1000.0, 900)));
        assert!((life.mean.value.unwrap() - 1040.0).abs() < 10.0, "{life:?}");
    }

    #[test]
    fn a_falling_rate_is_noticed() {
        let life = fit(ideal(0.0, 100.0, 1000).chain(ideal(0.0, 5000.0, 1000)));
        assert!(life.drift.unwrap() < 0.5, "{life:?}");
    }

    #[test]
    fn events_that_all_fall_at_one_time_give_a_finite_mean_and_a_drift() {
        for time in [0, 2] {
            let life = fit([(time, false); 30].into_iter().chain([(1000, true); 30]));
            assert_eq!(life.mean.value, Some((1000 + time) as f64));
            assert!(life.drift.unwrap() < 0.01);
        }
    }

    #[test]
    fn no_event_gives_only_a_limit_to_which_the_opening_adds_nothing() {
        let times: Counts = [(1000, true); 100].into_iter().collect();
        assert!(Lifetime::fit(&times, 0).is_none());
        assert_eq!(Lifetime::lower_limit(&times, 200).round(), 21_687.0);
        assert_eq!(Lifetime::lower_limit(&times, 1000), 1000.0);
    }
}
