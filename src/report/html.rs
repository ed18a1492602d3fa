//! A document as one page, with no script and nothing to fetch.

use maud::{Markup, PreEscaped, html};

use super::document::{Block, Document};
use super::table::Table;
use crate::input::printable::printable;

/// How every page starts. It tells an earlier page, which may be overwritten, from any other file.
pub(crate) const START: &str = "<!doctype html>\n<!-- tetris-sim compare, format 1 -->\n";

pub(super) fn write(document: &Document) -> String {
    let (title, subtitle) = (printable(&document.title), printable(&document.subtitle));
    let page = html! {
        (PreEscaped(START))
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) ": " (subtitle) }
            style { (PreEscaped(include_str!("style.css"))) }
            main {
                h1 { (title) }
                p.aside { (subtitle) }
                @for part in document.lead.iter().chain(&document.summary).chain(&document.body) { "\n" (block(part)) }
            }
        }
        "\n"
    };
    page.into_string()
}

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Heading(text) => h2 { (printable(text)) },
            Block::Caption(text) => p.aside { (printable(text)) },
            Block::Lines(lines) => @for line in lines { p { (printable(line)) } },
            Block::Notes(lines) => @for line in lines { p.note { (printable(line)) } },
            Block::Verdict { sentence, evidence, significant } => p.verdict.decided[*significant] {
                strong { (printable(sentence)) } " " (printable(&evidence.join(" ")))
            },
            Block::Warning(text) => p.warning { strong { "Warning." } " " (printable(text)) },
            Block::Table(cells) => (table(cells)),
            Block::CollapsedTable { label, table: cells } => details {
                summary { (printable(label)) }
                (table(cells))
            },
            Block::Chart(chart) => (chart),
        }
    }
}

fn table(table: &Table) -> Markup {
    let class = |column| table.is_text(column).then_some("words");
    html! {
        div.scroll {
            table {
                tr { @for (column, text) in table.headings.iter().enumerate() { th class=[class(column)] { (printable(text)) } } }
                @for row in &table.rows {
                    "\n"
                    tr { @for (column, text) in row.iter().enumerate() { td class=[class(column)] { (printable(text)) } } }
                }
            }
        }
    }
}
