//! Tables, and their plain form: aligned columns, with no borders and no control codes.

use comfy_table::{CellAlignment, ContentArrangement, presets};

use crate::input::printable::printable;

const GAP: u16 = 2;

/// The heading of a column of confidence intervals.
pub(crate) const INTERVAL: &str = "95% interval";

/// Cells of text, which each writer lays out in its own way.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(super) headings: Vec<String>,
    /// The columns that hold text. The others hold numbers, and align to the right.
    text_columns: Vec<usize>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(
        headings: &[impl AsRef<str>],
        text_columns: &[usize],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            headings: headings.iter().map(|heading| heading.as_ref().to_owned()).collect(),
            text_columns: text_columns.to_vec(),
            rows: rows.into_iter().collect(),
        }
    }

    pub(super) fn is_text(&self, column: usize) -> bool {
        self.text_columns.contains(&column)
    }

    /// As plain text.
    pub(crate) fn aligned(&self) -> String {
        let headings: Vec<_> = self.headings.iter().map(String::as_str).collect();
        render(&headings, self.rows.iter().cloned(), |column| !self.is_text(column))
    }
}

/// The rows under the header, each line ended. Columns are right-aligned where `is_numeric` says so.
pub(crate) fn render(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
    is_numeric: impl Fn(usize) -> bool,
) -> String {
    build(header, rows, is_numeric).trim_fmt() + "\n"
}

/// Names beside their meanings, which are wrapped to `width` columns.
pub(crate) fn glossary(header: [&str; 2], rows: impl IntoIterator<Item = [String; 2]>, width: u16) -> String {
    let mut table = build(&header, rows.into_iter().map(Vec::from), |_| false);
    // The last column's padding is trimmed off.
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width + GAP);
    table.trim_fmt() + "\n"
}

fn build(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
    is_numeric: impl Fn(usize) -> bool,
) -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    table.load_preset(presets::NOTHING).set_header(header.iter().map(|heading| printable(heading)));
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (i, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, GAP));
        if is_numeric(i) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
}
