//! Whole numbers as spreadsheets write them, in any locale.

use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::quoted;

/// Characters that are only ever thousands separators, and never decimal marks.
const THOUSANDS_SEPARATORS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];

/// From this value up, a spreadsheet shows a number as `1.23457E+11`, and saves what it shows.
const SHOWN_ROUNDED: u64 = 100_000_000_000;

/// Above this, a number that was stored as a float may have lost digits.
const EXACT_AS_FLOAT: u64 = 1 << 53;

/// What is known about a file's thousands separator. It decides whether `12.000` means twelve.
pub(super) struct Notation {
    comma_groups: bool,
    dot_groups: bool,
    /// A file with semicolons comes from a locale that may use either the dot or the comma.
    any_locale: bool,
}

impl Notation {
    pub fn for_separator(separator: u8) -> Self {
        let any_locale = separator == b';';
        Self { comma_groups: !any_locale, dot_groups: false, any_locale }
    }

    /// Remembers the mark in `text` if it can only be a thousands separator.
    pub fn learn(&mut self, text: &str) {
        for (mark, other, groups) in [(',', '.', &mut self.comma_groups), ('.', ',', &mut self.dot_groups)] {
            let whole = text.split(other).next().unwrap_or_default();
            let no_fraction = whole != text
                || whole.matches(mark).count() > 1
                || self.any_locale && !whole.ends_with("000");
            *groups |= no_fraction && is_grouped(whole, &[mark]);
        }
    }

    pub fn parse(&mut self, field: &str) -> Result<u64, InputError> {
        let invalid = |why: &str| InputError::new(format!("{} {why}", quoted(field)));
        let text = field.trim().trim_start_matches(['\'', '+']);
        if text.starts_with('-') && text.contains(|c: char| c.is_ascii_digit()) {
            return Err(invalid("is negative"));
        }
        if text.contains(['e', 'E']) && text.starts_with(|c: char| c.is_ascii_digit()) {
            return scientific(text).map_err(invalid);
        }
        self.learn(text);
        let (whole, has_fraction) = match text.rsplit_once(['.', ',']) {
            Some((whole, zeros))
                if zeros.bytes().all(|digit| digit == b'0') && !is_grouped(text, &['.', ',']) =>
            {
                (whole, true)
            }
            Some((whole, "000")) if text.contains('.') && text.contains(',') => (whole, true),
            _ => (text, false),
        };
        let grouped = |mark, known| known && is_grouped(whole, &[mark]);
        let is_whole = is_digits(whole)
            || is_grouped(whole, &THOUSANDS_SEPARATORS)
            || grouped(',', self.comma_groups)
            || grouped('.', self.dot_groups);
        if !is_whole {
            return Err(invalid(if is_grouped(whole, &['.', ',']) {
                "is ambiguous, because the mark may be a thousands separator or a decimal point; save the file with plain numbers"
            } else {
                "is not a whole number"
            }));
        }
        let digits: String = whole.chars().filter(char::is_ascii_digit).collect();
        match digits.parse() {
            Ok(number) if has_fraction && number >= EXACT_AS_FLOAT => Err(invalid(ROUNDED)),
            Ok(number) => Ok(number),
            Err(_) => Err(invalid("is too large")),
        }
    }
}

const ROUNDED: &str = "has been rounded; use the original file, or import the column as text";

/// Parses plain digits, which is the usual case and the only one that needs to be fast.
pub(super) fn plain(field: &[u8]) -> Option<u64> {
    let step = |number: u64, byte: &u8| byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'));
    (1..20).contains(&field.len()).then(|| field.iter().try_fold(0, step))?
}

fn scientific(text: &str) -> Result<u64, &'static str> {
    let text = text.replace(',', ".");
    let rough: f64 = text.parse().map_err(|_| "is not a whole number")?;
    if rough >= EXACT_AS_FLOAT as f64 {
        return Err(ROUNDED);
    }
    let number = if rough == 0.0 { 0 } else { parse_count(&text).map_err(|_| "is not a whole number")? };
    let shown = text.chars().take_while(|c| !c.is_alphabetic()).filter(char::is_ascii_digit).count();
    if number >= SHOWN_ROUNDED && shown <= number.ilog10() as usize { Err(ROUNDED) } else { Ok(number) }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `marks` split the digits into groups of three, or in the Indian way: pairs, then a final three.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let Some((front, last)) = text.rsplit_once(marks) else { return false };
    let in_groups_of = |size| {
        let mut groups = front.split(marks);
        groups.next().is_some_and(|head| head.len() <= size && !head.starts_with('0'))
            && groups.all(|group| group.len() == size)
    };
    last.len() == 3 && text.split(marks).all(is_digits) && (in_groups_of(3) || in_groups_of(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, separator: u8) -> Result<u64, InputError> {
        Notation::for_separator(separator).parse(text)
    }

    #[test]
    fn the_spellings_of_every_locale_agree() {
        let spellings = "1234567|1234567.0|1234567,00|1234567.000|1,234,567|1,234,567.00|1,234,567.000|\
            1.234.567|1.234.567,0|1 234 567|1\u{202f}234\u{202f}567,00|1'234'567|12,34,567|1.234567E+06|\
            1,234567e6|'1234567";
        for text in spellings.split('|') {
            assert_eq!((parse(text, b','), parse(text, b';')), (Ok(1_234_567), Ok(1_234_567)), "{text}");
        }
        assert_eq!(["0.000", "0.00E+00", "1,234"].map(|text| parse(text, b',')), [Ok(0), Ok(0), Ok(1234)]);
    }

    #[test]
    fn a_lone_mark_before_three_digits_needs_evidence() {
        for (text, separator) in [("1.234", b','), ("12.000", b','), ("12.000", b';'), ("12,000", b';')] {
            assert!(parse(text, separator).unwrap_err().cause().contains("ambiguous"), "{text}");
        }
        let mut german = Notation::for_separator(b';');
        assert_eq!(["1.234", "12.000"].map(|text| german.parse(text)), [Ok(1234), Ok(12_000)]);
    }

    #[test]
    fn anything_else_is_rejected_with_its_cause() {
        for (text, cause) in [
            ("1.23457E+11", "rounded"),
            ("1.8446744073709552e+19", "rounded"),
            ("9007199254740992.0", "rounded"),
            ("18446744073709551616", "too large"),
            ("-3", "negative"),
            ("12.5", "not a whole"),
            ("1,23", "not a whole"),
            ("1.5e0", "not a whole"),
            ("NaN", "not a whole"),
            ("#VALUE!", "not a whole"),
            (".", "not a whole"),
        ] {
            assert!(parse(text, b',').unwrap_err().cause().contains(cause), "{text}");
        }
    }

    #[test]
    fn the_fast_path_agrees_with_the_full_one_or_declines() {
        for text in ["0", "007", "9999999999999999999", "18446744073709551615", "1.0", "", "1a"] {
            let (fast, full) = (plain(text.as_bytes()), parse(text, b',').ok());
            assert!(fast == full || fast.is_none(), "{text}");
        }
        assert_eq!(plain(b"120"), Some(120));
    }
}
