//! A comparison as Markdown, for a pull request or a CI summary.

use super::comparison::Comparison;
use super::game::Metric;
use super::tables::{self, PAIRS_IN_PROSE, Table};
use super::wording::Reading;
use crate::cli::versus::{Block, Report};

pub(super) fn render(comparison: &Comparison) -> String {
    let mut blocks = vec![format!("## {}", escape(&comparison.title())), table(&tables::ranking(comparison))];
    let readings = Reading::all(comparison);
    if readings.len() > PAIRS_IN_PROSE {
        blocks.push(table(&tables::pairs(&readings)));
    } else {
        let paragraph = |pair: &Reading| {
            format!("**{}** {}", escape(&pair.sentence()), escape(&pair.grounds().join(" ")))
        };
        blocks.extend(readings.iter().map(paragraph));
    }
    blocks.extend(comparison.warnings.iter().map(|warning| format!("> **Warning:** {}", escape(warning))));
    blocks.push("### As played".to_owned());
    blocks.extend(Metric::ALL.map(|metric| table(&tables::as_played(comparison, metric))));
    blocks.extend(tables::legend(comparison).into_iter().map(escape));
    blocks.join("\n\n") + "\n"
}

pub(super) fn render_versus(report: &Report, title: &str) -> String {
    let mut blocks = vec![format!("## Versus: {}", escape(title))];
    for block in report.blocks() {
        match block {
            Block::Table(cells) => blocks.push(table(&cells)),
            Block::Lines(lines) => blocks.extend(lines.iter().map(|line| escape(line))),
        }
    }
    blocks.join("\n\n") + "\n"
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let text = |cells: &Vec<String>| line(cells.iter().map(|cell| escape(cell)).collect());
    let rule =
        (0..table.headings.len()).map(|column| if table.words.contains(&column) { ":--" } else { "--:" });
    let head = [text(&table.headings), line(rule.map(String::from).collect())];
    head.into_iter().chain(table.rows.iter().map(text)).collect::<Vec<_>>().join("\n")
}

/// Keeps a bot's name from becoming markup, a link, a formula or the end of a cell.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if "\\`*_[]<>|~&$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
