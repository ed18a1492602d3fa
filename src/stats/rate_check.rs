//! A check of whether events occur at a steady rate.
//!
//! Under a steady rate, the share of the total exposure that has passed at each event is uniform between
//! 0 and 1. The check is a smooth test of that: the mean of the shares shows a trend, and the mean of their
//! square roots shows a change near the start.

use statrs::function::gamma::gamma_lr;

use super::Counts;

/// The 1% point of chi-squared with two degrees of freedom.
const CRITICAL_VALUE: f64 = 9.21;

/// Added to the critical value per event, so that a huge sample does not fail for a rate that varies by
/// under about 5%.
const TOLERANCE: f64 = 0.002;

/// The smooth test needs this many events.
const MIN_EVENTS: f64 = 5.0;

/// With fewer events than this, an exact test also looks for a rising rate, at the level that follows.
const FEW_EVENTS: f64 = 30.0;
const RISING_ALPHA: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RateCheck {
    pub is_steady: bool,
    /// A z-score that is positive if the rate rises with time.
    pub trend: f64,
    pub events: f64,
}

impl RateCheck {
    /// Checks the events after `start`, or all of them.
    pub fn new(times: &Counts, start: Option<u64>) -> Self {
        let bins = &times.bins()[times.bins().partition_point(|bin| Some(bin.value) <= start)..];
        // A time is a whole number, so an event is placed in the middle of its last unit.
        let origin = start.map_or(-1.0, |start| start as f64);
        let total: f64 = bins.iter().map(|bin| bin.count() as f64 * (bin.value as f64 - origin)).sum();
        let mut at_risk: f64 = bins.iter().map(|bin| bin.count() as f64).sum();
        let few = times.events() < FEW_EVENTS as u64;

        let (mut exposure, mut previous) = (0.0, origin);
        let (mut events, mut shares, mut roots, mut logs) = (0.0, 0.0, 0.0, 0.0);
        for bin in bins {
            exposure += at_risk * (bin.value as f64 - previous);
            let share = ((exposure - at_risk / 2.0) / total).clamp(f64::MIN_POSITIVE, 1.0);
            at_risk -= bin.count() as f64;
            previous = bin.value as f64;
            // The event that ends the last observation is at the end of the exposure whatever the rate.
            let weight = bin.events.saturating_sub(u64::from(at_risk == 0.0 && bin.censored == 0)) as f64;
            events += weight;
            shares += weight * (share - 0.5);
            roots += weight * (share.sqrt() - 2.0 / 3.0);
            if few {
                logs -= weight * libm::log(share);
            }
        }
        if events == 0.0 {
            return Self { is_steady: true, trend: 0.0, events };
        }

        // A uniform share has a variance of 1/12, its root one of 1/18, and their squared correlation is 0.96.
        let trend = shares * (12.0 / events).sqrt();
        let bend = (roots * (18.0 / events).sqrt() - 0.96_f64.sqrt() * trend) / 0.04_f64.sqrt();
        let varies =
            events >= MIN_EVENTS && trend * trend + bend * bend > CRITICAL_VALUE + TOLERANCE * events;
        let rises = few && (logs <= 0.0 || gamma_lr(events, logs) < RISING_ALPHA);
        Self { is_steady: !varies && !rises, trend, events }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks evenly spaced quantiles of a Weibull distribution, censored at its scale.
    fn weibull(shape: f64, scale: f64, count: u32) -> RateCheck {
        let time = |i| scale * (-((f64::from(i) + 0.5) / f64::from(count)).ln()).powf(shape.recip());
        let times = (0..count).map(|i| (time(i).min(scale).ceil() as u64, time(i).ceil() > scale)).collect();
        RateCheck::new(&times, Some(0))
    }

    #[test]
    fn a_steady_rate_passes_even_in_a_huge_sample_with_many_ties() {
        assert!(weibull(1.0, 1000.0, 20).is_steady && weibull(1.0, 30.0, 200_000).is_steady);
    }

    #[test]
    fn a_rising_or_falling_rate_fails_with_its_direction() {
        let [rising, falling] = [2.0, 0.5].map(|shape| weibull(shape, 1000.0, 200));
        assert!(!rising.is_steady && rising.trend > 0.0);
        assert!(!falling.is_steady && falling.trend < 0.0);
    }

    #[test]
    fn three_events_just_before_the_censoring_are_a_rising_rate() {
        let times =
            [(950, false), (970, false), (990, false)].into_iter().chain([(1000, true); 20]).collect();
        assert!(!RateCheck::new(&times, None).is_steady);
    }
}
