//! Verdicts from tests, the correction for multiple tests, and the sample size that a test needs.

use super::distribution::normal_quantile;

/// The significance level of every test and interval.
pub(crate) const ALPHA: f64 = 0.05;

/// The z-score of a 95% interval.
pub(crate) const Z_95: f64 = 1.96;

/// The power at which a sample counts as large enough.
const POWER: f64 = 0.8;

/// The outcome of a two-sided test of two samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Test {
    /// The difference in standard errors: positive when the first sample is the greater.
    pub z: f64,
    pub p: f64,
}

impl Test {
    /// The outcome when nothing tells the samples apart.
    pub const NO_EVIDENCE: Self = Self { z: 0.0, p: 1.0 };
}

/// The verdict on one of several tests that are reported together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Decision {
    pub p: f64,
    /// The p-value after Holm's correction for the number of tests.
    pub p_corrected: f64,
    /// The significance level that Holm's method applied to `p`. A confidence interval at this level
    /// excludes equality exactly when there is a `better` side, so show that interval with the verdict.
    pub alpha: f64,
    /// The side that is significantly greater: 0 or 1.
    pub better: Option<usize>,
}

/// The one rule for verdicts: the chance of any false one among `tests` is at most [`ALPHA`].
pub(crate) fn decide(tests: &[Test]) -> Vec<Decision> {
    let mut decisions: Vec<_> = tests
        .iter()
        .map(|test| Decision { p: test.p, p_corrected: 1.0, alpha: ALPHA, better: None })
        .collect();
    let mut order: Vec<usize> = (0..tests.len()).collect();
    order.sort_by(|&a, &b| tests[a].p.total_cmp(&tests[b].p));
    let (mut p_corrected, mut rejected) = (0.0_f64, 0);
    for (done, &index) in order.iter().enumerate() {
        let decision = &mut decisions[index];
        p_corrected = p_corrected.max(decision.p * (tests.len() - done) as f64).min(1.0);
        decision.p_corrected = p_corrected;
        decision.alpha = ALPHA / (tests.len() - rejected) as f64;
        if p_corrected <= ALPHA {
            decision.better = Some(usize::from(tests[index].z < 0.0));
            rejected += 1;
        }
    }
    decisions
}

/// How many times larger the samples must be for a difference of `z` standard errors to reach `critical_z`
/// four times in five.
pub(crate) fn required_growth(z: f64, critical_z: f64) -> f64 {
    ((critical_z + normal_quantile(POWER)) / z).powi(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decisions(p_values: &[f64]) -> Vec<Decision> {
        decide(&p_values.iter().map(|&p| Test { z: -1.0, p }).collect::<Vec<_>>())
    }

    fn holm(p_values: &[f64]) -> Vec<f64> {
        decisions(p_values).iter().map(|decision| decision.p_corrected).collect()
    }

    #[test]
    fn a_test_has_a_verdict_exactly_when_its_p_value_is_within_its_own_level() {
        let decisions = decisions(&[0.03, 0.001, 0.02, 0.04]);
        assert_eq!(decisions.iter().map(|test| test.better).collect::<Vec<_>>(), [None, Some(1), None, None]);
        assert!(decisions.iter().all(|test| test.better.is_some() == (test.p <= test.alpha)));
    }

    #[test]
    fn holm_multiplies_by_the_tests_left_and_keeps_the_order() {
        assert_eq!(holm(&[0.25, 0.0625, 0.28125, 0.75]), [0.75, 0.25, 0.75, 0.75]);
        assert_eq!(holm(&[0.75, 0.875]), [1.0, 1.0]);
    }

    #[test]
    fn a_gain_of_five_percent_takes_about_6600_deaths_per_bot() {
        let z_of_one_death_each = 1.05_f64.ln() / 2.0_f64.sqrt();
        assert_eq!((required_growth(z_of_one_death_each, 1.96) / 100.0).round(), 66.0);
    }
}
