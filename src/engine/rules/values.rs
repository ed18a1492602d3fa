//! How each kind of value is read from a rules file or `--set`, and written back.

use std::fmt;
use std::ops::RangeInclusive;

use super::settings::{Gravity, Hold, Holes, Levels, Movement, Multiplier, Randomizer, TopOut, Turns};
use crate::engine::rotation::System;
use crate::engine::{Piece, Sequence};
use crate::input::number::parse_count;
use crate::input::toml_file::{Entry, OneOrMany};
use crate::input::{InputError, name};

/// The minimum and maximum of a number, or of each number in a list.
pub(super) type Limits = RangeInclusive<u64>;

/// The type of a setting.
pub(super) trait Setting: Sized {
    fn read(entry: &Entry<'_>, limits: Limits) -> Result<Self, InputError>;

    /// The canonical form of this value, as TOML.
    fn write(&self) -> String;
}

/// A number with up to six decimals, held exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal(u64);

impl Decimal {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(1_000_000);

    pub(super) const fn thousandths(count: u64) -> Self {
        Self(count * 1000)
    }

    /// The product, rounded down.
    #[inline]
    pub(crate) fn times(self, count: u64) -> u64 {
        count * self.0 / Self::ONE.0
    }

    /// Its numerator and denominator, in lowest terms.
    pub(crate) fn as_fraction(self) -> (u64, u64) {
        let (mut divisor, mut rest) = (Self::ONE.0, self.0);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        (self.0 / divisor, Self::ONE.0 / divisor)
    }

    pub(crate) fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

/// Its limits are in thousandths.
impl Setting for Decimal {
    fn read(entry: &Entry<'_>, limits: Limits) -> Result<Self, InputError> {
        let [min, max] = [*limits.start(), *limits.end()].map(Decimal::thousandths);
        match entry.word().and_then(|digits| digits.parse::<f64>().ok()) {
            Some(number) if (min.to_f64()..=max.to_f64()).contains(&number) => {
                Ok(Decimal((number * Decimal::ONE.0 as f64).round() as u64))
            }
            _ => Err(entry.error(&format!("takes a number from {min} to {max}"))),
        }
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

fn count(entry: &Entry<'_>, digits: &str, limits: &Limits) -> Result<u64, InputError> {
    match parse_count(digits) {
        Ok(count) if limits.contains(&count) => Ok(count),
        _ => Err(entry.error(&format!("takes whole numbers from {} to {}", limits.start(), limits.end()))),
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Setting for $type {
            fn read(entry: &Entry<'_>, limits: Limits) -> Result<Self, InputError> {
                count(entry, &entry.word().unwrap_or_default(), &limits).map(|count| count as $type)
            }

            fn write(&self) -> String {
                self.to_string()
            }
        }
    )*};
}
whole_numbers!(u32, u64, usize);

/// A limit, or `"none"`.
impl<T: Setting> Setting for Option<T> {
    fn read(entry: &Entry<'_>, limits: Limits) -> Result<Self, InputError> {
        if entry.text().is_ok_and(|text| name::same(&text, "none")) {
            return Ok(None);
        }
        T::read(entry, limits)
            .map(Some)
            .map_err(|error| error.map_cause(|cause| format!("{cause}, or \"none\"")))
    }

    fn write(&self) -> String {
        self.as_ref().map_or_else(|| "\"none\"".to_owned(), T::write)
    }
}

impl Setting for Vec<u32> {
    fn read(entry: &Entry<'_>, limits: Limits) -> Result<Self, InputError> {
        const MAX_LENGTH: usize = 64;
        let items = match entry.get() {
            Some(OneOrMany::Many(items)) => items,
            Some(OneOrMany::One(text)) => {
                let items = text.trim_matches(['[', ']']).split([',', ';', ' ']);
                items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
            }
            None => Vec::new(),
        };
        if items.is_empty() || items.len() > MAX_LENGTH {
            return Err(entry.error(&format!("must list from 1 to {MAX_LENGTH} numbers, like [1, 2, 3]")));
        }
        items.iter().map(|digits| count(entry, digits, &limits).map(|count| count as u32)).collect()
    }

    fn write(&self) -> String {
        format!("{self:?}")
    }
}

impl<const N: usize> Setting for [u32; N] {
    fn read(entry: &Entry<'_>, limits: Limits) -> Result<Self, InputError> {
        Vec::<u32>::read(entry, limits)?
            .try_into()
            .map_err(|given: Vec<u32>| entry.error(&format!("must list {N} numbers, not {}", given.len())))
    }

    fn write(&self) -> String {
        format!("{self:?}")
    }
}

impl Setting for bool {
    fn read(entry: &Entry<'_>, _: Limits) -> Result<Self, InputError> {
        entry.flag()
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl Setting for Vec<Piece> {
    fn read(entry: &Entry<'_>, _: Limits) -> Result<Self, InputError> {
        let letters = match entry.get() {
            Some(OneOrMany::One(letters)) => letters,
            Some(OneOrMany::Many(items)) => items.concat(),
            None => return Err(entry.error("must be piece letters, like \"IOT\"")),
        };
        // This is a set of pieces, so `[SZ]` has only one meaning.
        let letters = letters.replace(['\n', '\r', '[', ']'], " ").parse::<Sequence>();
        let letters = letters.map_err(|error| entry.error(&format!("is not valid: {}", error.cause())))?;
        let mut pieces = letters.pieces().to_vec();
        pieces.sort();
        match pieces.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(entry.error(&format!("has {} twice", pair[0]))),
            None => Ok(pieces),
        }
    }

    fn write(&self) -> String {
        format!("\"{}\"", self.iter().map(|piece| piece.letter()).collect::<String>())
    }
}

impl Setting for Gravity {
    fn read(entry: &Entry<'_>, limits: Limits) -> Result<Self, InputError> {
        match entry.text() {
            Ok(text) if name::same(&text, "guideline") => Ok(Gravity::Guideline),
            Ok(text) if name::same(&text, "nes") => Ok(Gravity::Nes),
            _ => Decimal::read(entry, limits).map(Gravity::Seconds).map_err(|error| {
                error.map_cause(|cause| format!("{cause} (seconds per row), \"guideline\" or \"nes\""))
            }),
        }
    }

    fn write(&self) -> String {
        match self {
            Gravity::Seconds(seconds) => seconds.write(),
            Gravity::Guideline => "\"guideline\"".to_owned(),
            Gravity::Nes => "\"nes\"".to_owned(),
        }
    }
}

/// Settings that are one of a few words. The words after a `|` are synonyms.
macro_rules! words {
    ($($type:ident { $($variant:ident = $word:literal $(| $other:literal)*),* })*) => {$(
        impl Setting for $type {
            fn read(entry: &Entry<'_>, _: Limits) -> Result<Self, InputError> {
                let typed = &entry.word().ok_or_else(|| entry.error("must be one word"))?;
                $($(if name::same(typed, $other) {
                    return Ok($type::$variant);
                })*)*
                name::choose(&entry.key.to_lowercase(), typed, [$(($word, $type::$variant)),*])
            }

            fn write(&self) -> String {
                format!("\"{}\"", match self { $($type::$variant => $word),* })
            }
        }
    )*};
}

words! {
    Randomizer { Uniform = "uniform", Bag = "bag" | "7bag" | "seven_bag", Nes = "nes", History = "history" | "tgm" }
    Hold { None = "none" | "false" | "no" | "off", Once = "once" | "true" | "yes" | "on", Swap = "swap" }
    Movement { Drop = "drop", Reachable = "reachable", Timed = "timed" }
    System { Pivot = "pivot", SixPiece = "six-piece", Box = "box", Push = "push", Srs = "srs", SrsPlus = "srs-plus" | "srs+", Nes = "nes" }
    Holes { PerLock = "per_lock", PerAttack = "per_attack", Changing = "changing" }
    Turns { Usual = "usual", Clockwise = "clockwise", Both = "both" }
    TopOut {
        AfterClear = "after_clear",
        BeforeClear = "before_clear",
        TopRowAfterClear = "top_row_after_clear",
        TopRowBeforeClear = "top_row_before_clear",
        BlockedSpawn = "blocked_spawn",
        Overlap = "overlap"
    }
    Levels { Fixed = "fixed" | "none" | "false", Rising = "rising" | "true", Nes = "nes" }
    Multiplier { None = "none" | "false", Level = "level", Nes = "nes" }
}
