//! An estimate with its confidence interval.

use serde::Serialize;

/// A value that cannot be negative, and its confidence interval. The level is 95% unless stated otherwise.
///
/// A part that the data cannot support is `None`: it is never NaN or infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The point estimate.
    pub value: Option<f64>,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
}

impl Estimate {
    /// Drops each part that is not finite, and raises a negative one to zero.
    pub(crate) fn new(value: f64, low: f64, high: f64) -> Self {
        Self::point(value).between(Some(low), Some(high))
    }

    /// A value with no interval.
    pub(crate) fn point(value: f64) -> Self {
        Self { value: supported(value), ..Self::default() }
    }

    /// A lower bound and nothing more.
    pub(crate) fn at_least(low: f64) -> Self {
        Self::default().between(Some(low), None)
    }

    fn between(self, low: Option<f64>, high: Option<f64>) -> Self {
        Self { value: self.value, low: low.and_then(supported), high: high.and_then(supported) }
    }

    /// The estimate of `increasing` applied to this value.
    pub(crate) fn map(self, increasing: impl Fn(f64) -> f64) -> Self {
        let apply = |part: Option<f64>| part.map(&increasing).and_then(supported);
        Self { value: apply(self.value), low: apply(self.low), high: apply(self.high) }
    }

    /// One over this value.
    pub(crate) fn inverse(self) -> Self {
        Self { low: self.high, high: self.low, ..self }.map(f64::recip)
    }

    /// The ratio of two independent values.
    ///
    /// Their margins add in quadrature on the log scale, each side on its own, which keeps the
    /// skew of both intervals. Where one value is only a bound, so is the ratio.
    pub(crate) fn over(self, other: Self) -> Self {
        let divide = |a: Option<f64>, b: Option<f64>| supported(a? / b?);
        let Some(value) = divide(self.value, other.value) else {
            return Self::default().between(divide(self.low, other.high), divide(self.high, other.low));
        };
        let margin = |limit: Option<f64>, other_limit: Option<f64>| {
            Some((limit? / self.value?).ln().hypot((other_limit? / other.value?).ln()).exp())
        };
        Self::point(value).between(
            margin(self.low, other.high).map(|margin| value / margin),
            margin(self.high, other.low).map(|margin| value * margin),
        )
    }
}

fn supported(part: f64) -> Option<f64> {
    part.is_finite().then_some(if part > 0.0 { part } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dividing_by_an_exact_value_scales_the_interval() {
        let ratio = Estimate::new(8.0, 4.0, 32.0).over(Estimate::new(2.0, 2.0, 2.0));
        assert_eq!(ratio.map(f64::round), Estimate::new(4.0, 2.0, 16.0));
    }

    #[test]
    fn a_ratio_with_a_bound_is_a_bound() {
        let (bound, known) = (Estimate::at_least(100.0), Estimate::new(10.0, 5.0, 20.0));
        assert_eq!(bound.over(known), Estimate::at_least(5.0));
        assert_eq!(known.over(bound), Estimate::at_least(5.0).inverse());
        assert_eq!(bound.over(bound), Estimate::default());
    }

    #[test]
    fn nothing_over_nothing_is_unknown() {
        let zero = Estimate::new(0.0, 0.0, 0.0);
        assert_eq!(zero.over(zero), Estimate::default());
    }
}
