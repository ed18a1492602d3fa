//! Finding the row that names the columns.

use super::fields::Fields;
use crate::input::{InputError, name};
use crate::results::COLUMNS;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// One of [`COLUMNS`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Column(usize);

impl Column {
    /// Meant for constants, where a name that is no column stops the build.
    pub const fn named(name: &str) -> Self {
        let mut index = 0;
        while !COLUMNS[index].eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self(index)
    }

    pub fn name(self) -> &'static str {
        COLUMNS[self.0]
    }
}

/// A file without one of these is refused. Any other column may be absent.
pub(super) const REQUIRED: [&str; 6] = ["bot", "seed", "pieces", "lines", "score", "end"];

/// How many of [`COLUMNS`] the first release wrote for a run. It never grows, since `--resume` and `merge`
/// must take that release's files.
const ALWAYS_WRITTEN: usize = 20;

/// Where the columns are.
pub(super) struct Header {
    pub separator: u8,
    /// The number of fields, known or not.
    pub width: usize,
    /// The titles that are none of [`COLUMNS`].
    pub unknown: Vec<String>,
    places: [Option<usize>; COLUMNS.len()],
    repeated: Option<&'static str>,
}

impl Header {
    /// Reads a line as a header, with the separator that finds the most required columns.
    pub fn best_reading(line: &[u8]) -> Self {
        let readings = SEPARATORS.map(|separator| Self::read(line, separator));
        readings.into_iter().min_by_key(|header| header.missing().len()).expect("there are separators")
    }

    fn read(line: &[u8], separator: u8) -> Self {
        let mut fields = Fields::default();
        fields.split(line, separator);
        let mut header = Self {
            separator,
            width: fields.count(),
            unknown: Vec::new(),
            places: [None; COLUMNS.len()],
            repeated: None,
        };
        for place in (0..fields.count()).filter(|&place| !fields.bytes(place).is_empty()) {
            let title = fields.text(place);
            match COLUMNS.iter().position(|column| name::same(column, title.trim())) {
                Some(column) if header.places[column].replace(place).is_some() => {
                    header.repeated = Some(COLUMNS[column]);
                }
                Some(_) => {}
                None => header.unknown.push(title.into_owned()),
            }
        }
        header
    }

    /// The required columns that it lacks.
    pub fn missing(&self) -> Vec<&'static str> {
        REQUIRED.into_iter().filter(|name| self.place(Column::named(name)).is_none()).collect()
    }

    /// The first column that it lacks, of those that a row needs to be written again.
    pub fn first_absent(&self) -> Option<&'static str> {
        self.places[..ALWAYS_WRITTEN].iter().position(Option::is_none).map(|column| COLUMNS[column])
    }

    /// Refuses a header in which a name could mean either of two columns.
    pub fn unambiguous(self) -> Result<Self, InputError> {
        match self.repeated {
            Some(name) => Err(InputError::new(format!("two columns are called \"{name}\""))),
            None => Ok(self),
        }
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.places[column.0]
    }

    /// The number of fields up to the last column that we know.
    pub fn known_width(&self) -> usize {
        self.places.iter().flatten().max().map_or(0, |last| last + 1)
    }
}
