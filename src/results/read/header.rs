//! Finding the header row, which names the columns.

use super::lines::Lines;
use super::records::Fields;
use crate::input::encoding::check_is_text;
use crate::input::{InputError, InputWarning, WarningKind, name};
use crate::results::{COLUMNS, record};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The maximum number of title lines above the header.
const TITLE_LIMIT: u64 = 100;

/// A file must have these columns. All others are optional.
const REQUIRED: [&str; 6] = ["bot", "seed", "pieces", "lines", "score", "end"];

/// How many of [`COLUMNS`] the first release wrote for a run. It never grows, because `--resume` and `merge`
/// must accept that release's files.
const ALWAYS_WRITTEN: usize = 20;

/// One of [`COLUMNS`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Column(usize);

impl Column {
    /// Use it in a constant, so that an unknown name is a compile error.
    pub const fn named(name: &str) -> Self {
        let mut index = 0;
        while !COLUMNS[index].eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }

    pub fn name(self) -> &'static str {
        COLUMNS[self.0]
    }
}

/// The position of each column in a row.
pub(super) struct Header {
    pub separator: u8,
    /// The number of fields, including unknown columns.
    pub width: usize,
    /// The number of fields up to and including the last known column.
    pub known_width: usize,
    /// The column names that are not in [`COLUMNS`].
    pub unknown: Vec<String>,
    /// The column of each field, if it is a known one.
    pub columns: Vec<Option<Column>>,
    positions: [Option<usize>; COLUMNS.len()],
    duplicate: Option<&'static str>,
}

impl Header {
    /// Reads past any title lines to the header. Without one, the error says what the closest line lacks.
    pub fn find(lines: &mut Lines, warnings: &mut Vec<InputWarning>) -> Result<Self, InputError> {
        let mut titles = Vec::new();
        let mut line = Vec::new();
        let mut error = InputError::new("the file is empty");
        let mut fewest_missing = usize::MAX;
        while lines.number <= TITLE_LIMIT && lines.read(&mut line)? {
            check_is_text(&line)?;
            if line.starts_with(record::TITLE.as_bytes()) {
                return Err(InputError::new("this is a move record, not a results file; give the run's CSV"));
            }
            let header = Self::with_best_separator(&line);
            let missing = header.missing();
            if missing.is_empty() {
                warnings.extend(header.warning_for_rows_among(&titles));
                return header.without_duplicates().map_err(|error| error.at_line(lines.number));
            }
            if missing.len() < fewest_missing && !line.trim_ascii().is_empty() {
                fewest_missing = missing.len();
                error = missing_columns(&missing, lines.number);
            }
            titles.push(line.clone());
        }
        Err(error)
    }

    /// The header on a line in the middle of a file, where two files were joined, if that line is one.
    pub fn repeated(line: &[u8]) -> Result<Option<Self>, InputError> {
        // This quick test keeps a file with many comment lines fast.
        if !line.windows(4).any(|word| word.eq_ignore_ascii_case(b"seed")) {
            return Ok(None);
        }
        let header = Self::with_best_separator(line);
        if header.missing().is_empty() { header.without_duplicates().map(Some) } else { Ok(None) }
    }

    /// Reads a line as a header, with the separator that finds the most required columns.
    fn with_best_separator(line: &[u8]) -> Self {
        let separators = SEPARATORS.into_iter().filter(|separator| line.contains(separator));
        let candidates = separators.map(|separator| Self::parse(line, separator));
        candidates.min_by_key(|header| header.missing().len()).unwrap_or_else(|| Self::parse(line, b','))
    }

    fn parse(line: &[u8], separator: u8) -> Self {
        let fields = Fields::of_line(line, separator);
        let mut header = Self {
            separator,
            width: fields.count(),
            known_width: 0,
            unknown: Vec::new(),
            columns: vec![None; fields.count()],
            positions: [None; COLUMNS.len()],
            duplicate: None,
        };
        for position in (0..fields.count()).filter(|&position| !fields.bytes(position).is_empty()) {
            let title = fields.text(position);
            let Some(column) = COLUMNS.iter().position(|column| name::same(column, title.trim())) else {
                header.unknown.push(title.into_owned());
                continue;
            };
            if header.positions[column].replace(position).is_some() {
                header.duplicate = Some(COLUMNS[column]);
            }
            header.columns[position] = Some(Column(column));
            header.known_width = position + 1;
        }
        header
    }

    /// Sorting a file's lines moves rows above its header, where they would pass for titles.
    fn warning_for_rows_among(&self, titles: &[Vec<u8>]) -> Option<InputWarning> {
        let is_row = |line: &[u8]| {
            let fields = Fields::of_line(line, self.separator);
            let is_number = |name| {
                let position = self.position(Column::named(name));
                position
                    .is_some_and(|position| fields.bytes(position).first().is_some_and(u8::is_ascii_digit))
            };
            is_number("pieces") && is_number("lines")
        };
        let rows: Vec<u64> =
            (1..).zip(titles).filter(|(_, line)| is_row(line)).map(|(line, _)| line).collect();
        let cause = format!(
            "ignored {} of results above the header; move the header to the top",
            crate::text::counted(rows.len() as u64, "row")
        );
        Some(InputWarning::new(WarningKind::IgnoredText, cause).at_line(*rows.first()?))
    }

    /// The required columns that it lacks.
    fn missing(&self) -> Vec<&'static str> {
        REQUIRED.into_iter().filter(|name| self.position(Column::named(name)).is_none()).collect()
    }

    /// The first column that it lacks, among those that are needed to write a row again.
    pub fn first_absent(&self) -> Option<&'static str> {
        self.positions[..ALWAYS_WRITTEN].iter().position(Option::is_none).map(|column| COLUMNS[column])
    }

    fn without_duplicates(self) -> Result<Self, InputError> {
        match self.duplicate {
            Some(name) => Err(InputError::new(format!("two columns are called \"{name}\""))),
            None => Ok(self),
        }
    }

    pub fn position(&self, column: Column) -> Option<usize> {
        self.positions[column.0]
    }
}

fn missing_columns(missing: &[&str], line: u64) -> InputError {
    if missing.len() == REQUIRED.len() {
        return InputError::new(format!("found no header with the columns {}", REQUIRED.join(", ")));
    }
    InputError::new(format!("the header has no column \"{}\"", missing.join("\" or \""))).at_line(line)
}
