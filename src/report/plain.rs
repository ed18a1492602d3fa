//! A document as plain text, for a terminal.

use super::document::{Block, Document};
use crate::input::printable::printable;

pub(super) fn write(document: &Document) -> String {
    let mut paragraphs = Vec::new();
    if !document.subtitle.is_empty() {
        paragraphs.push(line("", &document.subtitle));
    }
    paragraphs.extend(document.lead.iter().chain(&document.body).map(block));
    let both_warn = |a: &Block, b: &Block| matches!((a, b), (Block::Warning(_), Block::Warning(_)));
    paragraphs.extend(document.summary.chunk_by(both_warn).map(|blocks| blocks.iter().map(block).collect()));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(_) | Block::Caption(_) | Block::Chart(_) => String::new(),
        Block::Lines(lines) | Block::Notes(lines) => lines.iter().map(|text| line("", text)).collect(),
        Block::Verdict { sentence, evidence, .. } => {
            line("", sentence) + &evidence.iter().map(|text| line("  ", text)).collect::<String>()
        }
        Block::Warning(warning) => line("Warning: ", warning),
        Block::Table(table) | Block::CollapsedTable { table, .. } => table.aligned(),
    }
}

fn line(prefix: &str, text: &str) -> String {
    format!("{prefix}{}\n", printable(text))
}
