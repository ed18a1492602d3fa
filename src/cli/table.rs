//! Plain tables: aligned columns, with no borders and no control codes.

use comfy_table::{CellAlignment, Table, presets};

use crate::input::printable::printable;

/// The rows under the header, each line ended. Columns are right-aligned where `is_figure` says so.
pub(super) fn render(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
    is_figure: impl Fn(usize) -> bool,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header);
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (i, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if is_figure(i) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
