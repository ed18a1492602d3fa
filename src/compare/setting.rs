//! The conditions of play, which must agree for a comparison to be fair.

use unicode_normalization::UnicodeNormalization;

use crate::engine::{GarbageRate, describe_scenario};
use crate::input::name;
use crate::input::printable::{printable, quoted};
use crate::results::RunLabels;
use crate::results::read::Labels;

/// The cells of the usual board, assumed where a file gives no size.
const USUAL_CELLS: u64 = 200;

/// A field that the file does not have is empty or `None`, and agrees with any value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Setting {
    rules: String,
    rules_id: String,
    size: Option<(u64, u64)>,
    sequence_id: String,
    board_id: String,
    garbage_rate: GarbageRate,
}

impl Setting {
    /// How the two differ, in words, if they do.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let both = |a: &str, b: &str| !a.is_empty() && !b.is_empty();
        let names_differ = both(&self.rules, &other.rules) && !name::same(&self.rules, &other.rules);
        let rules_differ = if both(&self.rules_id, &other.rules_id) {
            self.rules_id != other.rules_id
        } else {
            names_differ
        };
        let mut differences = Vec::new();
        if let Some(((w, h), (other_w, other_h))) = self.size.zip(other.size).filter(|(a, b)| a != b) {
            differences.push(format!("the board sizes differ ({w}x{h} and {other_w}x{other_h})"));
        }
        let (rules, other_rules) = (quoted(&self.rules), quoted(&other.rules));
        if rules_differ && names_differ {
            differences.push(format!("the rules differ ({rules} and {other_rules})"));
        } else if rules_differ && differences.is_empty() {
            let ids = printable(&format!("{} and {}", self.rules_id, other.rules_id));
            differences.push(format!("two different rule sets are called {rules} ({ids})"));
        }
        if self.sequence_id != other.sequence_id {
            differences.push(format!(
                "the pieces differ ({} and {})",
                self.piece_source(),
                other.piece_source()
            ));
        }
        if self.board_id != other.board_id {
            let ids = [self, other]
                .map(|setting| if setting.board_id.is_empty() { "empty" } else { &setting.board_id });
            differences.push(format!("the starting boards differ ({})", printable(&ids.join(" and "))));
        }
        if self.garbage_rate != other.garbage_rate {
            differences
                .push(format!("the garbage rates differ ({} and {})", self.garbage_rate, other.garbage_rate));
        }
        (!differences.is_empty()).then(|| differences.join(", and "))
    }

    /// Fills in the missing fields from a setting that agrees with this one.
    pub fn complete(&mut self, other: &Self) {
        for (text, other) in [(&mut self.rules, &other.rules), (&mut self.rules_id, &other.rules_id)] {
            if text.is_empty() {
                text.clone_from(other);
            }
        }
        self.size = self.size.or(other.size);
    }

    pub fn is_fixed_sequence(&self) -> bool {
        !self.sequence_id.is_empty()
    }

    /// A generous guess at the safe opening, in pieces: enough to fill the board four times.
    pub fn assumed_opening(&self) -> u64 {
        self.size.map_or(USUAL_CELLS, |(width, height)| width.saturating_mul(height))
    }

    /// As in `classic, 10x20`.
    pub fn describe(&self) -> String {
        let parts = [
            (!self.rules.is_empty()).then(|| printable(&self.rules)),
            self.size.map(|(width, height)| format!("{width}x{height}")),
            self.is_fixed_sequence().then(|| self.piece_source()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
            + &printable(&describe_scenario(&self.board_id, self.garbage_rate))
    }

    fn piece_source(&self) -> String {
        if self.is_fixed_sequence() {
            format!("sequence {}", printable(&self.sequence_id))
        } else {
            "dealt by seed".to_owned()
        }
    }
}

impl From<&Labels> for Setting {
    fn from(labels: &Labels) -> Self {
        Self {
            rules: labels.rules.nfc().collect(),
            rules_id: labels.rules_id.clone(),
            size: labels.width.zip(labels.height),
            sequence_id: labels.sequence_id.clone(),
            board_id: labels.board_id.clone(),
            garbage_rate: labels.garbage_rate,
        }
    }
}

impl From<&RunLabels> for Setting {
    fn from(run: &RunLabels) -> Self {
        Self {
            rules: run.rules.clone(),
            rules_id: run.rules_id.clone(),
            size: Some((run.width as u64, run.height as u64)),
            sequence_id: run.sequence_id.clone(),
            board_id: run.board_id.clone(),
            garbage_rate: run.garbage_rate,
        }
    }
}
