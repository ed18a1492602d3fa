//! A document as Markdown.

use super::document::{Block, Document};
use super::table::Table;
use crate::input::printable::printable;

pub(super) fn write(document: &Document) -> String {
    let separator = if document.title.is_empty() || document.subtitle.is_empty() { "" } else { ": " };
    let mut paragraphs =
        vec![format!("## {}{separator}{}", escape(&document.title), escape(&document.subtitle))];
    // A heading is written only once its section has something to show.
    let mut heading = None;
    for block in document.lead.iter().chain(&document.summary).chain(&document.body) {
        let shown = match block {
            Block::Heading(text) => {
                heading = Some(format!("### {}", escape(text)));
                continue;
            }
            Block::Caption(_) | Block::Chart(_) => continue,
            Block::Lines(lines) | Block::Notes(lines) => {
                lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n\n")
            }
            Block::Verdict { sentence, evidence, .. } => {
                format!("**{}** {}", escape(sentence), escape(&evidence.join(" "))).trim_end().to_owned()
            }
            Block::Warning(warning) => format!("> **Warning:** {}", escape(warning)),
            Block::Table(cells) | Block::CollapsedTable { table: cells, .. } => table(cells),
        };
        if !shown.is_empty() {
            paragraphs.extend(heading.take());
            paragraphs.push(shown);
        }
    }
    paragraphs.join("\n\n") + "\n"
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let text = |cells: &Vec<String>| line(cells.iter().map(|cell| escape(cell)).collect());
    let alignment = |column| if table.is_text(column) { ":--" } else { "--:" }.to_owned();
    let head = [text(&table.headings), line((0..table.headings.len()).map(alignment).collect())];
    head.into_iter().chain(table.rows.iter().map(text)).collect::<Vec<_>>().join("\n")
}

/// Keeps a bot's name from becoming markup, a link, a formula or the end of a cell.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(text).chars() {
        if "\\`*_[]<>|~&$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
