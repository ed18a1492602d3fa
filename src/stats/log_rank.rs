//! The log-rank test of two samples of censored lifetimes.

use super::distribution::{binomial_at_most, normal_two_sided};
use super::{Counts, Test};

/// With fewer expected events than this on either side, the normal approximation finds too much.
const FEW_EVENTS: f64 = 20.0;

/// Tests whether one sample lives longer: `z` is positive when the first does.
///
/// With few events, the p-value is no less than that of the exact binomial test of how they fell
/// between the two samples.
pub(crate) fn log_rank(first: &Counts, second: &Counts) -> Test {
    let samples = [first.on_grid_of(second), second.on_grid_of(first)];
    let mut bins = samples.each_ref().map(|sample| sample.bins().iter().peekable());
    let mut at_risk = samples.each_ref().map(|sample| sample.count() as f64);
    let (mut observed, mut expected, mut variance) = ([0, 0], 0.0, 0.0);

    // Once either sample has run out, the events of the other say nothing about the difference.
    while let [Some(a), Some(b)] = bins.each_mut().map(|bins| bins.peek().map(|bin| bin.value)) {
        let (risk, share) = (at_risk[0] + at_risk[1], at_risk[0] / (at_risk[0] + at_risk[1]));
        let mut events = 0.0;
        for side in 0..2 {
            if let Some(bin) = bins[side].next_if(|bin| bin.value == a.min(b)) {
                observed[side] += bin.events;
                events += bin.events as f64;
                at_risk[side] -= bin.count() as f64;
            }
        }
        expected += events * share;
        variance += events * share * (1.0 - share) * (risk - events) / (risk - 1.0);
    }
    if variance <= 0.0 {
        return Test::NO_EVIDENCE;
    }

    let z = (expected - observed[0] as f64) / variance.sqrt();
    let mut p = normal_two_sided(z);
    let events = observed[0] + observed[1];
    let expected = [expected, events as f64 - expected];
    if expected[0].min(expected[1]) < FEW_EVENTS {
        let longer = usize::from(z < 0.0);
        let exact = 2.0 * binomial_at_most(observed[longer], events, expected[longer] / events as f64);
        p = p.max(exact.min(1.0));
    }
    Test { z, p }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(deaths: &[u64], capped: usize) -> Counts {
        deaths.iter().map(|&time| (time, false)).chain(vec![(1000, true); capped]).collect()
    }

    #[test]
    fn no_events_are_no_evidence() {
        assert_eq!(log_rank(&sample(&[], 9), &sample(&[], 500)), Test::NO_EVIDENCE);
    }

    #[test]
    fn swapping_the_samples_changes_only_the_sign() {
        let (a, b) = (sample(&[5, 90, 90], 20), sample(&[1, 5, 7, 30, 90, 200, 800], 11));
        let (forwards, backwards) = (log_rank(&a, &b), log_rank(&b, &a));
        assert!(forwards.z > 0.0);
        assert!((forwards.z + backwards.z).abs() < 1e-12 && (forwards.p - backwards.p).abs() < 1e-12);
    }

    #[test]
    fn one_event_in_the_smaller_sample_is_not_a_finding() {
        let test = log_rank(&sample(&[500], 9), &sample(&[], 90));
        assert!(normal_two_sided(test.z) < 0.01);
        assert!((test.p - 0.2).abs() < 1e-9);
    }
}
