//! A test that stays valid however often it is repeated as observations arrive.
//!
//! Robbins (1970) bounds the chance that a z-score *ever* crosses a slowly rising boundary. From `m`
//! observations on, the chance that `z² - ln(n / m)` reaches `x` at any `n` is the tail of a chi-squared
//! variable with three degrees of freedom at `x`. That tail is the p-value here. It depends only on the
//! current z-score, so a verdict is withdrawn if later observations no longer support it.

use std::f64::consts::{FRAC_2_PI, SQRT_2};

use super::distribution::{largest_z, normal_quantile};

/// The number of observations, `m`, at which testing starts.
pub(crate) const FIRST_LOOK: u64 = 36;

/// When the number of observations was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Design {
    /// Before any of them was seen.
    Fixed,
    /// By testing as they arrived. There are this many so far.
    Sequential(u64),
}

impl Design {
    /// The two-sided p-value of a z-score. `libm` gives the same bits, and so the same stopping point, on
    /// every machine.
    pub fn p_value(self, z: f64) -> f64 {
        match self {
            Self::Fixed => libm::erfc(z.abs() / SQRT_2),
            Self::Sequential(count) if count < FIRST_LOOK => 1.0,
            Self::Sequential(count) => {
                let excess = (z * z - libm::log(count as f64 / FIRST_LOOK as f64)).max(0.0);
                libm::erfc((excess / 2.0).sqrt()) + (FRAC_2_PI * excess).sqrt() * libm::exp(-excess / 2.0)
            }
        }
    }

    /// The z-score whose p-value is `alpha`.
    pub fn critical_z(self, alpha: f64) -> f64 {
        match self {
            Self::Fixed => -normal_quantile(alpha / 2.0),
            Self::Sequential(_) => largest_z(|z| self.p_value(z) > alpha),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boundary_starts_at_the_chi_squared_quantile_and_rises_slowly() {
        let critical = |design: Design| (design.critical_z(0.05) * 1000.0).round();
        assert_eq!(critical(Design::Fixed), 1960.0);
        assert_eq!(critical(Design::Sequential(FIRST_LOOK)), (7.8147_f64.sqrt() * 1000.0).round());
        assert_eq!(critical(Design::Sequential(100_000)), 3968.0);
    }

    #[test]
    fn nothing_is_significant_before_the_first_look() {
        assert_eq!(Design::Sequential(FIRST_LOOK - 1).p_value(30.0), 1.0);
    }
}
