//! The syntax of option values: counts, caps, times and switches.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::input::InputError;
use crate::input::number::{parse_count, parse_flag};
use crate::input::printable::quoted;
use crate::text::grouped;

const DAY: Duration = Duration::from_secs(24 * 3600);

/// A limit, which `none` removes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cap(pub(crate) Option<u64>);

pub(crate) fn parse_cap(typed: &str) -> Result<Cap, InputError> {
    let is_unlimited =
        ["none", "unlimited", "inf"].iter().any(|word| typed.trim().eq_ignore_ascii_case(word));
    if is_unlimited { Ok(Cap(None)) } else { parse_count(typed).map(|cap| Cap(Some(cap))) }
}

pub(crate) fn parse_size(typed: &str) -> Result<usize, InputError> {
    parse_count(typed).map(|count| count.try_into().unwrap_or(usize::MAX))
}

pub(crate) fn count_in(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, InputError> + Clone {
    move |typed| {
        let count = parse_count(typed)?;
        if !range.contains(&count) {
            let (min, max) = (grouped(*range.start()), grouped(*range.end()));
            return Err(InputError::new(format!("it must be from {min} to {max}")));
        }
        Ok(count)
    }
}

pub(super) fn parse_switch(typed: &str) -> Result<bool, InputError> {
    parse_flag(typed).ok_or_else(|| InputError::new("it must be on or off"))
}

/// A number with a decimal point or comma. `1,000` is rejected, because it could also mean a thousand.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    let is_grouped = text.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.trim().len() == 3);
    if is_grouped { None } else { text.trim().replace(',', ".").parse().ok() }
}

/// Reads `500ms`, `30s`, `1.5 min` or `2h`. A number without a unit means seconds.
fn duration(typed: &str) -> Option<Duration> {
    let text = typed.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "ms" => 0.001,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hr" | "hour" | "hours" => 3600.0,
        "d" | "day" | "days" => 86_400.0,
        _ => return None,
    };
    Duration::try_from_secs_f64(decimal(number)? * unit).ok()
}

pub(crate) fn parse_time(typed: &str) -> Result<Duration, InputError> {
    duration(typed).filter(|&time| !time.is_zero() && time <= 365 * DAY).ok_or_else(|| {
        InputError::new(format!(
            "{} is not a time above 0 and up to a year; write it like 30s, 5m or 2h",
            quoted(typed)
        ))
    })
}

/// Reads a time in which a number without a unit means milliseconds. `5m` is five minutes, not five million.
pub(super) fn parse_millis<const MIN: u64>(typed: &str) -> Result<Duration, InputError> {
    let text = typed.trim().to_ascii_lowercase();
    let time = match duration(&text) {
        Some(time) if text.ends_with(char::is_alphabetic) => Some(time),
        _ => parse_count(text.trim_end_matches("ms")).ok().map(Duration::from_millis),
    };
    let is_whole = |time: Duration| time.subsec_nanos().is_multiple_of(1_000_000);
    match time {
        Some(time) if is_whole(time) && (Duration::from_millis(MIN)..=DAY).contains(&time) => Ok(time),
        _ => Err(InputError::new(format!(
            "it must be a whole number of milliseconds, from {MIN} up to one day; write it like 500 or 2s"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn milliseconds_take_the_units_of_any_other_time() {
        for typed in ["90000", "90,000", "90k", "90,000 ms", "90s", "1.5m"] {
            assert_eq!(parse_millis::<1>(typed), Ok(Duration::from_secs(90)), "{typed}");
        }
        for typed in ["", "0", "-1", "0.5", "1.5ms", "2d", "soon"] {
            assert!(parse_millis::<1>(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn the_usual_spellings_of_a_time_agree() {
        for typed in ["90", "90s", "90 Seconds", "1.5m", "1,5 min", "90000ms"] {
            assert_eq!(parse_time(typed), Ok(Duration::from_secs(90)), "{typed}");
        }
        for typed in ["", "s", "0", "-1", "nan", "1e300h", "1,000s", "3 weeks", "5é"] {
            assert!(parse_time(typed).is_err(), "{typed}");
        }
    }
}
