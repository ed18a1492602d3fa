//! Plain tables: aligned columns, with no borders and no control codes.

use std::io::{self, IsTerminal};

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use ratatui::crossterm::terminal;

use crate::input::printable::printable;

const GAP: u16 = 2;

/// The rows under the header, each line ended. Columns are right-aligned where `is_figure` says so.
pub(super) fn render(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
    is_figure: impl Fn(usize) -> bool,
) -> String {
    build(header, rows, is_figure).trim_fmt() + "\n"
}

/// Names beside their meanings, which are wrapped to the terminal, or else to 80 columns.
pub(super) fn glossary(header: [&str; 2], rows: impl IntoIterator<Item = [String; 2]>) -> String {
    let screen = io::stdout().is_terminal().then(terminal::size).and_then(Result::ok);
    let width = screen.map_or(80, |(columns, _)| columns.clamp(60, 100));
    let mut table = build(&header, rows.into_iter().map(Vec::from), |_| false);
    // The last column's padding is trimmed off.
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width + GAP);
    table.trim_fmt() + "\n"
}

fn build(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
    is_figure: impl Fn(usize) -> bool,
) -> Table {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header);
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (i, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, GAP));
        if is_figure(i) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
}
