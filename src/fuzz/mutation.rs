//! Seeded changes to a sample, most of which leave it almost valid, so that it gets deep into a parser.

use std::ops::Range;

use crate::engine::Random;

/// The edges of the ranges and the integer types that we use, and numbers that are barely numbers.
const NUMBERS: &str = "0 1 2 4 5 14 16 17 40 60 64 100 255 999 1000000 65535 2147483647 -2147483648 4294967295 \
    1152921504606846975 9223372036854775807 18446744073709551615 18446744073709551616 -1 0.001 1e12 1e-12 1e308 \
    -1e308 5e-324 nan 1,000 1.000";

#[rustfmt::skip]
const FRAGMENTS: [&str; 30] = [
    "\"", "'", ",", ";", ":", "=", "#", ".", "[", "]", "{", "}", "\\", " ", "\t", "\n", "\r", "\0", "\u{1b}[2J",
    "\u{7f}", "\u{9b}", "\u{202e}", "\u{feff}", "\u{a0}", "\\u001b", "\\u007f", "İ", "테", "```", "null",
];

/// Makes one change. `other` is a sample to borrow from.
pub(super) fn mutate(bytes: &mut Vec<u8>, other: &[u8], random: &mut Random) {
    let is_digit = |byte: u8| byte.is_ascii_digit() || byte == b'.';
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_';
    let in_line = |byte: u8| byte != b'\n';
    let at = random.below(bytes.len() as u32 + 1) as usize;
    let next = at..bytes.len().min(at + 1);
    let (place, new): (Range<usize>, Vec<u8>) = match random.below(12) {
        0..=3 => {
            let numbers: Vec<&str> = NUMBERS.split(' ').collect();
            (run_of(bytes, is_digit, random), random.choose(&numbers).unwrap().as_bytes().into())
        }
        4 => (run_of(bytes, is_letter, random), other[run_of(other, is_letter, random)].into()),
        5 => (run_of(bytes, in_line, random), other[run_of(other, in_line, random)].into()),
        6 => (run_of(bytes, in_line, random), Vec::new()),
        7 | 8 => (at..at, random.choose(&FRAGMENTS).unwrap().as_bytes().into()),
        9 => (next, vec![random.next_u32() as u8; random.below(2) as usize]),
        10 => (at..at, bytes[at..bytes.len().min(at + random.below(200) as usize)].repeat(2)),
        _ if random.below(4) > 0 => (at..bytes.len(), Vec::new()),
        _ => (
            0..bytes.len(),
            format!("\u{feff}{}", String::from_utf8_lossy(bytes))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
        ),
    };
    bytes.splice(place, new);
}

/// A random maximal run of bytes that all `belong`.
fn run_of(bytes: &[u8], belong: impl Fn(u8) -> bool, random: &mut Random) -> Range<usize> {
    let is_start = |&at: &usize| belong(bytes[at]) && (at == 0 || !belong(bytes[at - 1]));
    let starts: Vec<usize> = (0..bytes.len()).filter(is_start).collect();
    let start = random.choose(&starts).copied().unwrap_or(0);
    start..start + bytes[start..].iter().take_while(|&&byte| belong(byte)).count()
}
