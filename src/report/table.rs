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

    /// As plain text, with a line end after each row.
    pub(crate) fn aligned(&self) -> String {
        self.layout().trim_fmt() + "\n"
    }

    fn layout(&self) -> comfy_table::Table {
        let escaped = |cells: &Vec<String>| cells.iter().map(|cell| printable(cell)).collect::<Vec<_>>();
        let mut table = comfy_table::Table::new();
        table.load_preset(presets::NOTHING).set_header(escaped(&self.headings));
        table.add_rows(self.rows.iter().map(escaped));
        for (i, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, GAP));
            if !self.is_text(i) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table
    }
}

/// Builds a table one column at a time, with a row for each item.
pub(super) struct Columns<'a, T> {
    items: Vec<&'a T>,
    table: Table,
}

impl<'a, T> Columns<'a, T> {
    pub(super) fn new(items: Vec<&'a T>) -> Self {
        Self { table: Table::new(&[""; 0], &[], vec![Vec::new(); items.len()]), items }
    }

    pub(super) fn numbers(&mut self, heading: &str, cell: &dyn Fn(&T) -> String) {
        self.table.headings.push(heading.to_owned());
        self.table.rows.iter_mut().zip(&self.items).for_each(|(row, item)| row.push(cell(item)));
    }

    pub(super) fn text(&mut self, heading: &str, cell: &dyn Fn(&T) -> String) {
        self.table.text_columns.push(self.table.headings.len());
        self.numbers(heading, cell);
    }

    pub(super) fn into_table(self) -> Table {
        self.table
    }
}

/// Names beside their meanings, which are wrapped to `width` columns.
pub(crate) fn glossary(header: [&str; 2], rows: impl IntoIterator<Item = [String; 2]>, width: u16) -> String {
    let mut table = Table::new(&header, &[0, 1], rows.into_iter().map(Vec::from)).layout();
    // The last column's padding is trimmed off.
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width + GAP);
    table.trim_fmt() + "\n"
}
