//! Tails and quantiles of the standard distributions.
//!
//! The series behind the exact functions lose accuracy as their parameters grow, just where the
//! normal approximations become exact, so each function changes over at a stated size.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::{beta::beta_reg, gamma::gamma_lr};

/// The degrees of freedom, or the shape, from which the approximations take over.
const LARGE: f64 = 10_000.0;

/// The value that a standard normal variable stays below with probability `p`.
pub(super) fn normal_quantile(p: f64) -> f64 {
    Normal::standard().inverse_cdf(p)
}

/// The chance that a standard normal variable is at least as far from zero as `z`.
fn normal_two_sided(z: f64) -> f64 {
    2.0 * Normal::standard().sf(z.abs())
}

/// The chance that Student's t is at least as far from zero as `t`.
pub(crate) fn student_two_sided(t: f64, freedom: f64) -> f64 {
    if t.is_infinite() {
        0.0
    } else if freedom < LARGE {
        beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t))
    } else {
        normal_two_sided(t * (1.0 - 0.25 / freedom) / (1.0 + t * t / (2.0 * freedom)).sqrt())
    }
}

/// The distance from zero that Student's t exceeds with probability `alpha`.
pub(crate) fn student_critical(alpha: f64, freedom: f64) -> f64 {
    solve(|t| student_two_sided(t, freedom) < alpha)
}

/// The value of Student's t that has the same tail as `z` has under the normal distribution, by Wallace's
/// approximation. At the 95% level it is within 0.3% from five degrees of freedom on.
pub(super) fn student_from_normal(z: f64, freedom: f64) -> f64 {
    let freedom = freedom.max(2.0);
    let exponent = z * z * (freedom - 1.5) / (freedom - 1.0).powi(2);
    (freedom * libm::expm1(exponent.min(100.0))).sqrt()
}

/// The z-score at which `holds` turns false, or zero if it never holds.
pub(super) fn largest_z(holds: impl Fn(f64) -> bool) -> f64 {
    // A little further out, a p-value underflows.
    let (mut low, mut high) = (0.0, 37.0);
    if !holds(low) {
        return low;
    }
    for _ in 0..44 {
        let middle = (low + high) / 2.0;
        if holds(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// The value that a gamma variable of unit scale stays below with probability `p`.
pub(super) fn gamma_quantile(p: f64, shape: f64) -> f64 {
    if shape < LARGE {
        return solve(|x| gamma_lr(shape, x) > p);
    }
    // The cube root of a gamma variable is nearly normal (Wilson and Hilferty).
    let variance = 1.0 / (9.0 * shape);
    shape * (1.0 - variance + normal_quantile(p) * variance.sqrt()).powi(3)
}

/// The chance of at most `successes` in `trials`, each with probability `p`.
pub(super) fn binomial_at_most(successes: u64, trials: u64, p: f64) -> f64 {
    if successes >= trials {
        return 1.0;
    }
    let (k, n, p) = (successes as f64, trials as f64, p.clamp(0.0, 1.0));
    let variance = n * p * (1.0 - p);
    if variance < LARGE / 4.0 {
        beta_reg(n - k, k + 1.0, 1.0 - p)
    } else {
        Normal::standard().cdf((k + 0.5 - n * p) / variance.sqrt())
    }
}

/// The positive number at which `is_past` turns true, by bisection of its logarithm.
fn solve(is_past: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (1e-9_f64, 1e9_f64);
    for _ in 0..48 {
        let middle = (low * high).sqrt();
        if is_past(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}
