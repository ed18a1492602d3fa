//! The difference and the ratio of two means, from paired or independent samples.

use statrs::function::factorial::ln_binomial;

use super::distribution::{student_critical, student_two_sided};
use super::{ALPHA, Estimate, Moments, Test};

/// Two means compared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Difference {
    pub test: Test,
    /// The first mean over the second.
    pub ratio: Estimate,
}

/// Running sums of observations that come in pairs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairs {
    pub first: Moments,
    pub second: Moments,
    gaps: Moments,
    /// The pairs in which the first is the greater, and those in which the second is.
    pub wins: [u64; 2],
}

impl Pairs {
    pub fn add(&mut self, first: f64, second: f64) {
        self.first.add(first);
        self.second.add(second);
        self.gaps.add(first - second);
        self.wins[0] += u64::from(first > second);
        self.wins[1] += u64::from(first < second);
    }

    pub fn count(&self) -> u64 {
        self.gaps.count()
    }

    fn covariance(&self) -> f64 {
        (self.first.variance() + self.second.variance() - self.gaps.variance()) / 2.0
    }

    /// The least-squares slope of the second on the first, if the first varies.
    pub fn slope(&self) -> Option<f64> {
        (self.first.variance() > 0.0).then(|| self.covariance() / self.first.variance())
    }
}

impl Difference {
    /// The paired t test, held to the exact permutation test at its extreme.
    ///
    /// Under equality each gap is as likely to have the other sign, so no outcome of `n` untied
    /// pairs is rarer than a clean sweep, at 2 in 2^n. That stops a few equal gaps from looking
    /// certain, and stops one huge win from hiding a sweep by inflating the variance.
    pub fn paired(pairs: &Pairs) -> Self {
        let gaps = &pairs.gaps;
        let mut test = t_test(gaps.mean(), gaps.variance_of_mean(), gaps.freedom());
        let sweep = (1.0 - (pairs.wins[0] + pairs.wins[1]) as f64).exp2().min(1.0);
        test.p = if pairs.wins.contains(&0) { sweep } else { test.p.max(sweep) };
        let covariance = pairs.covariance() / pairs.count().max(1) as f64;
        Self { test, ratio: fieller(&pairs.first, &pairs.second, covariance, gaps.freedom()) }
    }

    /// Welch's t test, or Student's where that is the more cautious.
    ///
    /// Welch's alone finds too much when a small skewed sample meets a large one. No outcome counts
    /// as rarer than a complete separation of the two samples is under the permutation test.
    pub fn independent(first: &Moments, second: &Moments) -> Self {
        let gap = first.mean() - second.mean();
        let (a, b) = (first.variance_of_mean(), second.variance_of_mean());
        let all_freedom = first.freedom() + second.freedom();
        let freedom = (a + b).powi(2) / (a * a / first.freedom() + b * b / second.freedom());
        let freedom = if freedom.is_finite() { freedom } else { all_freedom };
        let welch = t_test(gap, a + b, freedom);

        let (m, n) = (first.count(), second.count());
        let pooled =
            (first.variance() * first.freedom() + second.variance() * second.freedom()) / all_freedom;
        let student = t_test(gap, pooled * (1.0 / m as f64 + 1.0 / n as f64), all_freedom);

        let mut test = if student.p > welch.p { student } else { welch };
        let separation = 2.0 * (-ln_binomial(m + n, m)).exp();
        test.p = if m.min(n) < 2 { 1.0 } else { test.p.max(separation) };
        Self { test, ratio: fieller(first, second, 0.0, freedom) }
    }
}

fn t_test(gap: f64, variance: f64, freedom: f64) -> Test {
    if gap == 0.0 {
        return Test::NO_EVIDENCE;
    }
    let z = gap / variance.sqrt();
    Test { z, p: student_two_sided(z, freedom) }
}

/// Fieller's interval: every ratio `r` for which a t test accepts that `first - r * second` has a
/// mean of zero. It has no upper limit while the second mean could be zero.
fn fieller(first: &Moments, second: &Moments, covariance: f64, freedom: f64) -> Estimate {
    let (x, y) = (first.mean(), second.mean());
    if first.count().min(second.count()) < 2 {
        return Estimate::point(x / y);
    }
    // The accepted ratios are those with a r² - 2 b r + c <= 0.
    let t2 = student_critical(ALPHA, freedom).powi(2);
    let a = y * y - t2 * second.variance_of_mean();
    let b = x * y - t2 * covariance;
    let c = x * x - t2 * first.variance_of_mean();
    let far = b + (b * b - a * c).max(0.0).sqrt();
    let low = if c > 0.0 { c / far } else { 0.0 };
    let high = if a > 0.0 { far / a } else { f64::INFINITY };
    Estimate::new(x / y, low, high)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(values: impl IntoIterator<Item = (f64, f64)>) -> Pairs {
        let mut pairs = Pairs::default();
        values.into_iter().for_each(|(first, second)| pairs.add(first, second));
        pairs
    }

    #[test]
    fn a_few_equal_gaps_are_not_certainty() {
        assert_eq!(Difference::paired(&pairs([(2.0, 1.0); 3])).test.p, 0.25);
        let three = pairs([(2.0, 1.0); 3]);
        assert!((Difference::independent(&three.first, &three.second).test.p - 0.1).abs() < 1e-12);
    }

    #[test]
    fn one_huge_win_does_not_hide_a_clean_sweep() {
        let sweep = pairs([(2.0, 1.0); 19].into_iter().chain([(1e6, 1.0)]));
        assert_eq!(Difference::paired(&sweep).test.p, 0.5_f64.powi(19));
    }

    #[test]
    fn identical_samples_give_no_evidence_and_a_ratio_of_one() {
        let same = Difference::paired(&pairs((1..50).map(|i| (f64::from(i), f64::from(i)))));
        assert_eq!(same.test, Test::NO_EVIDENCE);
        assert_eq!(same.ratio.map(|ratio| (ratio * 1e6).round()), Estimate::new(1e6, 1e6, 1e6));
    }

    #[test]
    fn a_ratio_over_zero_is_unknown() {
        let ratio = Difference::paired(&pairs([(5.0, 0.0), (7.0, 0.0), (6.0, 0.0)])).ratio;
        assert_eq!((ratio.value, ratio.high), (None, None));
    }
}
