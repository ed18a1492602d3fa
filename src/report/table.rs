//! Plain tables: aligned columns, with no borders and no control codes.

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

use crate::input::printable::printable;

const GAP: u16 = 2;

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
) -> Table {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header);
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (i, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, GAP));
        if is_numeric(i) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
}
