//! A comparison as plain text, for a terminal.

use std::fmt;

use super::comparison::Comparison;
use super::game::Metric;
use super::tables::{self, PAIRS_IN_PROSE};
use super::wording::Reading;

/// The verdicts and warnings come last, where they stay on the screen.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut blocks = vec![format!("{}\n", self.title()), tables::ranking(self).aligned()];
        blocks.extend(Metric::ALL.map(|metric| tables::as_played(self, metric).aligned()));
        blocks.push(tables::legend(self).iter().map(|line| format!("{line}\n")).collect());
        let readings = Reading::all(self);
        if readings.len() > PAIRS_IN_PROSE {
            blocks.push(tables::pairs(&readings).aligned());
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
