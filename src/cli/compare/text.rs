//! A comparison as plain text, for a terminal.

use std::fmt;

use super::comparison::Comparison;
use super::game::Metric;
use super::tables::{self, PAIRS_IN_PROSE, Table};
use super::wording::Reading;
use crate::cli::table;

/// The verdicts and warnings come last, where they stay on the screen.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut blocks = vec![format!("{}\n", self.title()), aligned(tables::ranking(self))];
        blocks.extend(Metric::ALL.map(|metric| aligned(tables::as_played(self, metric))));
        blocks.push(tables::legend(self).iter().map(|line| format!("{line}\n")).collect());
        let readings = Reading::all(self);
        if readings.len() > PAIRS_IN_PROSE {
            blocks.push(aligned(tables::pairs(&readings)));
        } else {
            blocks.extend(
                readings
                    .iter()
                    .map(|pair| format!("{}\n  {}\n", pair.sentence(), pair.grounds().join("\n  "))),
            );
        }
        blocks.push(self.warnings.iter().map(|warning| format!("Warning: {warning}\n")).collect());
        blocks.retain(|block| !block.is_empty());
        f.write_str(&blocks.join("\n"))
    }
}

fn aligned(Table { headings, words, rows }: Table) -> String {
    let headings: Vec<_> = headings.iter().map(String::as_str).collect();
    table::render(&headings, rows, |column| !words.contains(&column))
}
