//! Numbers and switches as people type them.

use std::ops::RangeInclusive;

use super::InputError;
use super::printable::quoted;

/// Reads `10000`, `10_000`, `10,000`, `10k`, `1.5M`, `2B` (or `2G`) and `1e4`, all exactly.
pub(crate) fn parse_count(typed: &str) -> Result<u64, InputError> {
    let invalid = |why: &str| InputError::new(format!("{} {why}", quoted(typed)));
    let malformed = || invalid("is not a whole number; write it like 10000, 10_000, 10k or 1e4");
    let too_large = || invalid(&format!("is too large; the maximum is {}", u64::MAX));

    let text = typed.trim().trim_start_matches('+').replace('_', "").to_ascii_lowercase();
    if text.starts_with('-') {
        return Err(invalid("is negative"));
    }
    let (mantissa, exponent) = split_exponent(&text).ok_or_else(malformed)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if exponent == 0 && fraction.len() == 3 {
        return Err(invalid(
            "is ambiguous: the dot may be a thousands separator or a decimal point; leave it out",
        ));
    }
    let fraction = fraction.trim_end_matches('0');
    let digits = without_commas(whole).ok_or_else(malformed)? + fraction;
    if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
        return Err(malformed());
    }
    let zeros = exponent.checked_sub(fraction.len() as u32).ok_or_else(malformed)?;
    let scaled = digits.parse::<u64>().ok().zip(10u64.checked_pow(zeros));
    scaled.and_then(|(digits, scale)| digits.checked_mul(scale)).ok_or_else(too_large)
}

fn split_exponent(text: &str) -> Option<(&str, u32)> {
    for (suffix, exponent) in [('k', 3), ('m', 6), ('b', 9), ('g', 9), ('t', 12)] {
        if let Some(mantissa) = text.strip_suffix(suffix) {
            return Some((mantissa.trim_end(), exponent));
        }
    }
    match text.split_once('e') {
        Some((mantissa, exponent)) => Some((mantissa, exponent.parse().ok()?)),
        None => Some((text, 0)),
    }
}

/// Removes the commas, provided that they are in the places of thousands separators.
fn without_commas(whole: &str) -> Option<String> {
    let Some((head, groups)) = whole.split_once(',') else { return Some(whole.to_owned()) };
    let in_threes = (1..=3).contains(&head.len()) && groups.split(',').all(|group| group.len() == 3);
    in_threes.then(|| whole.replace(',', ""))
}

/// Reads a number within `range`, which may have a fraction.
pub(crate) fn parse_within(typed: &str, range: RangeInclusive<f64>) -> Result<f64, InputError> {
    match typed.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(InputError::new(format!(
            "{} is not a number from {} to {}",
            quoted(typed),
            range.start(),
            range.end()
        ))),
    }
}

/// Reads `true`, `yes`, `on` or `1`, and their opposites.
pub(crate) fn parse_flag(typed: &str) -> Option<bool> {
    match typed.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_of_ten_thousand_agree() {
        for typed in ["10000", "10_000", "10,000", "10k", "10K", "1e4", "1E+4", "0.01M", " 10000.0 "] {
            assert_eq!(parse_count(typed), Ok(10_000), "{typed}");
        }
    }

    #[test]
    fn large_numbers_are_exact() {
        assert_eq!(parse_count("18446744073709551615"), Ok(u64::MAX));
        assert_eq!(parse_count("1.8446744073709551615e19"), Ok(u64::MAX));
    }

    #[test]
    fn anything_else_is_rejected_with_its_cause() {
        for (typed, cause) in [
            ("18446744073709551616", "too large"),
            ("1e400", "too large"),
            ("-1", "negative"),
            ("10.000", "ambiguous"),
            ("1.5", "not a whole number"),
            ("1,5k", "not a whole number"),
            ("1e-2", "not a whole number"),
            ("k", "not a whole number"),
            ("", "not a whole number"),
        ] {
            assert!(parse_count(typed).unwrap_err().cause().contains(cause), "{typed}");
        }
    }
}
