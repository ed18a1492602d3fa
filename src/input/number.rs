//! Whole numbers as people type them.

use std::ops::RangeInclusive;

use super::InputError;
use super::printable::quoted;

/// Reads `10000`, `10_000`, `10,000`, `10k`, `1.5M`, `2B` (or `2G`) and `1e4`, all exactly.
pub(crate) fn parse_count(typed: &str) -> Result<u64, InputError> {
    let refuse = |why: &str| InputError::new(format!("{} {why}", quoted(typed)));
    let malformed = || refuse("is not a whole number; write it like 10000, 10_000, 10k or 1e4");
    let too_large = || refuse(&format!("is too large; the most is {}", u64::MAX));

    let text = typed.trim().trim_start_matches('+').replace('_', "").to_ascii_lowercase();
    if text.starts_with('-') {
        return Err(refuse("is negative"));
    }
    let (mantissa, exponent) = split_exponent(&text).ok_or_else(malformed)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if exponent == 0 && fraction.len() == 3 {
        return Err(refuse("is ambiguous: the dot may mark thousands or decimals; leave it out"));
    }
    let fraction = fraction.trim_end_matches('0');
    let digits = ungrouped(whole).ok_or_else(malformed)? + fraction;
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

/// Drops commas, if they stand where thousands are marked.
fn ungrouped(whole: &str) -> Option<String> {
    let Some((head, groups)) = whole.split_once(',') else { return Some(whole.to_owned()) };
    let in_threes = (1..=3).contains(&head.len()) && groups.split(',').all(|group| group.len() == 3);
    in_threes.then(|| whole.replace(',', ""))
}

/// A number that may have a fraction.
pub(crate) fn parse_within(typed: &str, range: RangeInclusive<f64>) -> Result<f64, InputError> {
    typed.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        InputError::new(format!(
            "{} is not a number from {} to {}",
            quoted(typed),
            range.start(),
            range.end()
        ))
    })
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
    fn anything_else_is_refused_with_its_cause() {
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
