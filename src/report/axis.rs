//! A scale from values to positions, and its ticks.

/// Values that span more than this factor get a logarithmic scale.
const WIDE_SPAN: f64 = 30.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub low: f64,
    pub high: f64,
    pub logarithmic: bool,
}

impl Axis {
    pub fn linear(low: f64, high: f64) -> Self {
        Self { low, high: if high > low { high } else { low + 1.0 }, logarithmic: false }
    }

    /// Starts at the power of ten at or below `low`, which must be positive.
    pub fn logarithmic(low: f64, high: f64) -> Self {
        let low = 10_f64.powf(low.log10().floor());
        Self { low, high: high.max(10.0 * low), logarithmic: true }
    }

    /// Whether these values differ so much that a linear scale would squash the small ones.
    pub fn is_wide(values: impl Iterator<Item = f64> + Clone) -> bool {
        values.clone().fold(0.0, f64::max) > WIDE_SPAN * values.fold(f64::MAX, f64::min).max(1.0)
    }

    /// The position of a value, from 0 to 100.
    pub fn at(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.logarithmic { value.ln() } else { value };
        100.0 * (warp(value.clamp(self.low, self.high)) - warp(self.low)) / (warp(self.high) - warp(self.low))
    }

    /// The value at a position from 0 to 100.
    pub fn value_at(&self, position: f64) -> f64 {
        if self.logarithmic {
            self.low * (self.high / self.low).powf(position / 100.0)
        } else {
            self.low + (self.high - self.low) * position / 100.0
        }
    }

    /// Up to seven round values.
    pub fn ticks(&self) -> Vec<f64> {
        let within = |tick: &f64| *tick <= self.high * (1.0 + 1e-9);
        if self.logarithmic {
            let step = 10_f64.powf(((self.high / self.low).log10() / 6.0).ceil());
            let first = 10_f64.powf((self.low.log10() - 1e-9).ceil());
            return (0..7).map(|index| first * step.powi(index)).take_while(within).collect();
        }
        let rough = (self.high - self.low) / 6.0;
        let unit = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * unit >= rough).unwrap_or(10.0) * unit;
        let first = (self.low / step - 1e-9).ceil();
        (0..7).map(|index| (first + f64::from(index)) * step).take_while(within).collect()
    }
}

/// As in `250`, `1.5k`, `20M` or `1/10k`.
pub(crate) fn tick_label(tick: f64) -> String {
    if tick < 0.0 {
        return format!("−{}", tick_label(-tick));
    }
    if tick > 0.0 && tick < 0.009 {
        // Only a logarithmic scale goes far below this, in powers of ten.
        if (tick.log10() - tick.log10().round()).abs() > 1e-9 || tick > 9e-4 {
            let decimals = (2.0 - tick.log10().floor()).min(20.0) as usize;
            return format!("{tick:.decimals$}").trim_end_matches('0').to_owned();
        }
        return format!("1/{}", tick_label(tick.recip().round()));
    }
    let units = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|(unit, _)| tick >= *unit).unwrap_or((1.0, ""));
    format!("{}{suffix}", (tick / unit * 1e4).round() / 1e4)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks().into_iter().map(tick_label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_few() {
        assert_eq!(labels(Axis::linear(0.0, 2700.0)), "0 500 1k 1.5k 2k 2.5k");
        assert_eq!(labels(Axis::linear(98.7, 100.0)), "99 99.5 100");
        assert_eq!(labels(Axis::linear(-4.2, 1.3)), "−4 −3 −2 −1 0 1");
        assert_eq!(labels(Axis::linear(0.0, 0.009)), "0 0.002 0.004 0.006 0.008");
        assert_eq!(labels(Axis::linear(0.0, 0.0)), "0 0.2 0.4 0.6 0.8 1");
        assert_eq!(labels(Axis::logarithmic(20.0, 3e9)), "10 1k 100k 10M 1B");
        assert_eq!(labels(Axis::logarithmic(2e-4, 2.0)), "1/10k 0.001 0.01 0.1 1");
    }

    #[test]
    fn positions_and_values_are_inverses() {
        for axis in [Axis::linear(10.0, 5000.0), Axis::logarithmic(10.0, 5000.0)] {
            assert!((axis.value_at(axis.at(123.0)) - 123.0).abs() < 1e-9);
            assert_eq!((axis.at(0.0), axis.at(1e9)), (0.0, 100.0));
        }
    }
}
