//! Parsing the fields of a row into values.

use std::num::NonZeroU64;

use super::header::{Column, Header};
use super::notation::{self, Notation};
use super::records::Fields;
use crate::engine::{GarbageRate, Pace, Totals};
use crate::input::{InputError, format, name};
use crate::results::escape::unescape;
use crate::results::{COLUMNS, End, FORMAT, GameResult, Side};

/// The columns that stay the same for one bot throughout a run.
///
/// Text that the file lacks is empty, and a number that it lacks is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Labels {
    pub bot: String,
    pub bot_id: String,
    pub rules: String,
    pub rules_id: String,
    pub sequence_id: String,
    pub board_id: String,
    /// Zero if the file lacks it, since the first release had no garbage rate.
    pub garbage_rate: GarbageRate,
    pub width: Option<u64>,
    pub height: Option<u64>,
    /// `Some(None)` where the file says that there was no cap.
    pub max_pieces: Option<Option<u64>>,
    /// Only a row of a versus game has one.
    pub side: Option<Side>,
}

macro_rules! column {
    ($name:literal) => {
        const { Column::named($name) }
    };
}

/// The columns that [`Cells::labels`] reads.
const LABEL_COLUMNS: [Column; 15] = [
    column!("bot"),
    column!("bot_id"),
    column!("rules"),
    column!("rules_id"),
    column!("sequence_id"),
    column!("width"),
    column!("height"),
    column!("max_pieces"),
    column!("format"),
    column!("opponent"),
    column!("garbage"),
    column!("seat"),
    column!("board_id"),
    column!("garbage_rate"),
    column!("pace"),
];

/// The unparsed fields of [`LABEL_COLUMNS`], end to end. Rows with equal raw labels have equal [`Labels`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct RawLabels {
    bytes: Vec<u8>,
    ends: [u32; LABEL_COLUMNS.len()],
}

/// One row's fields, by column.
pub(super) struct Cells<'a> {
    /// The value of each of [`COLUMNS`], without the spaces around it. It is empty if the file lacks the column.
    values: [&'a [u8]; COLUMNS.len()],
    notation: &'a mut Notation,
}

impl<'a> Cells<'a> {
    #[inline(always)]
    pub fn new(header: &Header, fields: &'a Fields, notation: &'a mut Notation) -> Self {
        let mut cells = Self { values: [&[]; COLUMNS.len()], notation };
        for (column, field) in header.columns.iter().zip(fields.iter()) {
            if let Some(column) = column {
                cells.values[column.index()] = field;
            }
        }
        cells
    }

    pub fn raw_labels(&self) -> RawLabels {
        let mut bytes = Vec::with_capacity(128);
        let ends = LABEL_COLUMNS.map(|column| {
            bytes.extend(self.bytes(column));
            bytes.len() as u32
        });
        RawLabels { bytes, ends }
    }

    /// Whether [`raw_labels`](Self::raw_labels) would equal `raw`, without allocating.
    pub fn has_labels(&self, raw: &RawLabels) -> bool {
        let mut start = 0;
        LABEL_COLUMNS.iter().zip(raw.ends).all(|(&column, end)| {
            let expected = &raw.bytes[start..end as usize];
            start = end as usize;
            // `memcmp` can be very slow for an empty slice, whose pointer is not a mapped address.
            let found = self.bytes(column);
            if expected.is_empty() { found.is_empty() } else { found == expected }
        })
    }

    pub fn check_format(&mut self) -> Result<(), InputError> {
        self.optional(column!("format"))?.map_or(Ok(()), |stated| format::check(stated, FORMAT))
    }

    pub fn labels(&mut self) -> Result<Labels, InputError> {
        self.check_format()?;
        let id =
            |column| if self.is_missing(column) { String::new() } else { self.text(column).to_lowercase() };
        let uncapped = self.bytes(column!("max_pieces")).eq_ignore_ascii_case(b"none");
        Ok(Labels {
            bot: self.required_text(column!("bot"))?,
            bot_id: id(column!("bot_id")),
            rules: self.text(column!("rules")),
            rules_id: id(column!("rules_id")),
            sequence_id: id(column!("sequence_id")),
            board_id: id(column!("board_id")),
            garbage_rate: self.garbage_rate()?,
            width: self.optional(column!("width"))?,
            height: self.optional(column!("height"))?,
            max_pieces: if uncapped { Some(None) } else { self.optional(column!("max_pieces"))?.map(Some) },
            side: if self.is_versus() { Some(self.side()?) } else { None },
        })
    }

    fn garbage_rate(&self) -> Result<GarbageRate, InputError> {
        let column = column!("garbage_rate");
        if self.is_missing(column) {
            Ok(GarbageRate::default())
        } else {
            GarbageRate::parse(&self.text(column))
        }
    }

    /// Two versus columns are needed, because a user may have added one of the same name to a run.
    fn is_versus(&self) -> bool {
        let columns = [column!("opponent"), column!("seat"), column!("garbage")];
        columns.into_iter().filter(|&column| !self.is_missing(column)).count() > 1
    }

    fn side(&mut self) -> Result<Side, InputError> {
        let words = [("on", true), ("off", false), ("true", true), ("false", false)];
        let pace = column!("pace");
        Ok(Side {
            pace: (!self.is_missing(pace)).then(|| Pace::parse(&self.text(pace))).transpose()?,
            opponent: self.required_text(column!("opponent"))?,
            garbage: self.choice(column!("garbage"), words)?,
            seat: match self.number(column!("seat"))? {
                seat @ 0..=1 => seat as usize,
                _ => return Err(InputError::new("the column \"seat\" must be 0 or 1")),
            },
        })
    }

    pub fn result(&self) -> Result<GameResult, InputError> {
        self.choice(column!("result"), GameResult::ALL.map(|result| (result.name(), result)))
    }

    fn choice<T: Copy, const N: usize>(
        &self,
        column: Column,
        words: [(&str, T); N],
    ) -> Result<T, InputError> {
        match words.iter().find(|(word, _)| word.as_bytes() == self.bytes(column)) {
            Some(&(_, meaning)) => Ok(meaning),
            None if self.is_missing(column) => Err(empty(column.name())),
            None => name::choose(column.name(), &self.text(column), words),
        }
    }

    pub fn seed(&mut self) -> Result<u64, InputError> {
        self.number(column!("seed"))
    }

    pub fn totals(&mut self) -> Result<Totals, InputError> {
        Ok(Totals {
            pieces: self.number(column!("pieces"))?,
            lines: self.number(column!("lines"))?,
            score: self.number(column!("score"))?,
            clears: [
                self.optional(column!("singles"))?.unwrap_or(0),
                self.optional(column!("doubles"))?.unwrap_or(0),
                self.optional(column!("triples"))?.unwrap_or(0),
                self.optional(column!("tetrises"))?.unwrap_or(0),
            ],
            attack: self.optional(column!("attack"))?.unwrap_or(0),
            peak_height: self.optional(column!("peak_height"))?.into(),
            t_spins: self.optional(column!("t_spins"))?.into(),
            perfect_clears: self.optional(column!("perfect_clears"))?.into(),
            garbage_cleared: self.optional(column!("garbage_cleared"))?.into(),
            frames: self.optional(column!("frames"))?.unwrap_or(0),
            score_at_level_19: self.optional(column!("score_at_level_19"))?.and_then(NonZeroU64::new),
            score_at_level_29: self.optional(column!("score_at_level_29"))?.and_then(NonZeroU64::new),
        })
    }

    /// "NaN" counts as missing, except for a failure, whose reason it may really be.
    #[inline]
    pub fn detail(&self, end: End) -> String {
        let absent = !end.is_failure() && self.is_missing(column!("detail"));
        if absent { String::new() } else { self.text(column!("detail")) }
    }

    /// Why the game ended, and the file's own word if this release does not know it.
    ///
    /// Later releases may add words. An unknown word that ends in `limit` counts as a cap, and any other
    /// as a loss. One that looks like a misspelling of a known word is an error.
    pub fn end(&self) -> Result<(End, Option<String>), InputError> {
        let bytes = self.bytes(column!("end"));
        if let Some(&end) = End::ALL.iter().find(|end| end.name().as_bytes() == bytes) {
            return Ok((end, None));
        }
        let word = self.text(column!("end")).to_lowercase();
        let is_misspelled =
            |end: &End| end.name().starts_with(&word) || strsim::osa_distance(end.name(), &word) <= 2;
        match name::choose("end", &word, End::ALL.iter().map(|&end| (end.name(), end))) {
            Ok(end) => Ok((end, None)),
            Err(_) if self.is_missing(column!("end")) => Err(empty("end")),
            Err(error) if !is_word(&word) || End::ALL.iter().any(is_misspelled) => Err(error),
            Err(_) if word.ends_with("limit") => Ok((End::PieceLimit, Some(word))),
            Err(_) => Ok((End::TopOut, Some(word))),
        }
    }

    #[inline(always)]
    fn number(&mut self, column: Column) -> Result<u64, InputError> {
        self.optional(column)?.ok_or_else(|| empty(column.name()))
    }

    #[inline(always)]
    fn optional(&mut self, column: Column) -> Result<Option<u64>, InputError> {
        match notation::plain(self.bytes(column)) {
            Some(number) => Ok(Some(number)),
            None if self.is_missing(column) => Ok(None),
            None => self.formatted_number(column).map(Some),
        }
    }

    #[cold]
    fn formatted_number(&mut self, column: Column) -> Result<u64, InputError> {
        let text = String::from_utf8_lossy(self.bytes(column));
        self.notation.parse(&text).or_else(|_| {
            // The rest of the row may show which thousands separator the file uses.
            for other in [column!("pieces"), column!("lines"), column!("score")] {
                self.notation.learn(&self.text(other));
            }
            let in_column = |cause: &str| format!("in the column \"{}\", {cause}", column.name());
            self.notation.parse(&text).map_err(|error| error.map_cause(in_column))
        })
    }

    /// Whether a cell is empty, or holds what pandas and R write for an empty one.
    fn is_missing(&self, column: Column) -> bool {
        matches!(self.bytes(column), b"" | b"NA" | b"NaN" | b"nan" | b"<NA>")
    }

    fn required_text(&self, column: Column) -> Result<String, InputError> {
        let text = self.text(column);
        if text.is_empty() { Err(empty(column.name())) } else { Ok(text) }
    }

    fn text(&self, column: Column) -> String {
        unescape(&String::from_utf8_lossy(self.bytes(column))).to_owned()
    }

    fn bytes(&self, column: Column) -> &'a [u8] {
        self.values[column.index()]
    }
}

fn empty(column: &str) -> InputError {
    InputError::new(format!("the column \"{column}\" has no value"))
}

fn is_word(text: &str) -> bool {
    text.len() <= 40 && text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_- ".contains(&byte))
}
