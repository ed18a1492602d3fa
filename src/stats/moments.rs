//! The running mean, variance and skew of a sample.

use super::distribution::student_critical;
use super::{ALPHA, Estimate};

/// Sums of powers about the running mean, which stay accurate where raw sums would cancel.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    count: u64,
    sum: f64,
    mean: f64,
    squares: f64,
    cubes: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        let n = self.count as f64;
        let distance = value - self.mean;
        let step = distance / n;
        let square = distance * step * (n - 1.0);
        self.mean += step;
        self.cubes += step * (square * (n - 2.0) - 3.0 * self.squares);
        self.squares += square;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn sum(&self) -> f64 {
        self.sum
    }

    /// Zero for an empty sample. Taken from the sum, which is exact for whole numbers.
    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    /// The sample variance, or zero with fewer than two observations.
    pub fn variance(&self) -> f64 {
        self.squares / self.freedom()
    }

    /// The squared standard error of the mean.
    fn variance_of_mean(&self) -> f64 {
        self.variance() / self.count.max(1) as f64
    }

    fn freedom(&self) -> f64 {
        (self.count.max(2) - 1) as f64
    }

    /// The mean, with a t interval that is corrected for skew by Hall's cubic transformation.
    ///
    /// A plain t interval sits too low on samples with a long right tail.
    pub fn estimate(&self) -> Estimate {
        let (n, mean) = (self.count as f64, self.mean());
        if self.count < 2 {
            return Estimate::point(mean);
        }
        let skew = n * self.cubes / ((n - 1.0) * (n - 2.0) * self.variance().powf(1.5));
        let a = skew / (6.0 * n.sqrt());
        let limit = |t: f64| {
            let corrected = if a.is_finite() && a.abs() > 1e-9 {
                ((1.0 + 6.0 * a * (t - a)).cbrt() - 1.0) / (2.0 * a)
            } else {
                t
            };
            mean - corrected * self.variance_of_mean().sqrt()
        };
        let t = student_critical(ALPHA, self.freedom());
        Estimate::new(mean, limit(t), limit(-t))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moments(values: &[f64]) -> Moments {
        let mut moments = Moments::default();
        values.iter().for_each(|&value| moments.add(value));
        moments
    }

    #[test]
    fn one_observation_has_no_interval() {
        assert_eq!(moments(&[7.0]).estimate(), Estimate::point(7.0));
    }

    #[test]
    fn a_constant_has_an_interval_of_no_width() {
        assert_eq!(moments(&[7.0; 5]).estimate(), Estimate::new(7.0, 7.0, 7.0));
    }

    #[test]
    fn a_large_offset_leaves_the_variance_alone() {
        assert_eq!(moments(&[1e15, 1e15 + 2.0, 1e15 + 4.0]).variance(), 4.0);
    }
}
