//! Estimates, ratios and p-values as a report shows them.

use crate::stats::Estimate;
use crate::text::grouped;

/// What stands in a table for a value that the games cannot support.
pub(crate) const UNKNOWN: &str = "-";

/// Whole from 1,000 up, and with up to two decimals below.
pub(crate) fn amount(value: f64) -> String {
    match value {
        999.95.. => grouped(value.round() as u64),
        _ if value.fract() == 0.0 => format!("{value:.0}"),
        9.995.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

/// About three significant digits, one more where that tells it from 1, and a tiny one as a fraction.
pub(crate) fn ratio(value: f64) -> String {
    match value {
        99.95.. => grouped(value.round() as u64),
        9.995.. => format!("{value:.1}"),
        1.1.. => format!("{value:.2}"),
        0.0 => "0".to_owned(),
        ..0.01 => format!("1/{}", ratio(value.recip())),
        _ => format!("{value:.3}"),
    }
}

/// A share from 0 to 1, as in `37.5%` or `0.12%`.
pub(crate) fn percentage(share: f64) -> String {
    let percent = 100.0 * share;
    let decimals = if percent == 0.0 { 0 } else { 1 + usize::from(percent < 9.995) };
    format!("{percent:.decimals$}%")
}

/// The value itself, or the bound that is all that is known of it.
pub(crate) fn value(estimate: Estimate, show: fn(f64) -> String) -> String {
    match estimate {
        Estimate { value: Some(value), .. } => show(value),
        Estimate { low: Some(low), .. } if low > 0.0 => format!("> {}", show(low)),
        Estimate { high: Some(high), .. } => format!("< {}", show(high)),
        _ => UNKNOWN.to_owned(),
    }
}

/// The interval around a known value.
pub(crate) fn interval(estimate: Estimate, show: fn(f64) -> String) -> Option<String> {
    estimate.value?;
    match (estimate.low.map(show), estimate.high.map(show)) {
        (Some(low), Some(high)) => Some(format!("{low} to {high}")),
        (Some(low), None) => Some(format!("{low} or more")),
        (None, Some(high)) => Some(format!("{high} or less")),
        (None, None) => None,
    }
}

pub(crate) fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "< 0.001".to_owned(),
        ..0.1 => format!("{p:.3}"),
        _ => format!("{p:.2}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_keep_about_four_digits() {
        let shown = [0.0, 0.256, 250.0, 1000.0 / 3.0, 999.96, 1_002_003.4].map(amount);
        assert_eq!(shown, ["0", "0.26", "250", "333.3", "1,000", "1,002,003"]);
    }

    #[test]
    fn ratios_keep_three_digits_and_four_near_one() {
        let shown = [0.000_123_4, 0.5, 1.004, 2.345_6, 23.45, 2345.6].map(ratio);
        assert_eq!(shown, ["1/8,104", "0.500", "1.004", "2.35", "23.4", "2,346"]);
    }
}
