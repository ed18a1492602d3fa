//! Who played, and under which conditions.

use std::collections::BTreeMap;

use super::setting::Setting;
use super::speed::Timing;
use crate::engine::{Piece, Rules};

#[derive(Clone, Debug, Default)]
pub(super) struct Identity {
    /// Unique in the comparison, and safe to print.
    pub name: String,
    /// Empty if unknown.
    pub id: String,
    /// Empty if unknown.
    pub spec: String,
    /// Its parameters with their defaults, as far as they are known.
    pub parameters: BTreeMap<String, String>,
    pub setting: Setting,
    pub rules: RuleFacts,
    pub timing: Option<Timing>,
}

/// What is known about the rules. Each fact is false if the rules are unknown.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RuleFacts {
    /// Whether the game gets harder as it goes on, so that no death rate can be extrapolated.
    pub gravity_rises: bool,
    pub has_goal: bool,
    pub has_no_tetrises: bool,
    pub has_nes_levels: bool,
}

impl RuleFacts {
    /// What is known from either of two files with the same rules.
    pub fn join(self, other: Self) -> Self {
        Self {
            gravity_rises: self.gravity_rises || other.gravity_rises,
            has_goal: self.has_goal || other.has_goal,
            has_no_tetrises: self.has_no_tetrises || other.has_no_tetrises,
            has_nes_levels: self.has_nes_levels || other.has_nes_levels,
        }
    }
}

impl From<&Rules> for RuleFacts {
    fn from(rules: &Rules) -> Self {
        Self {
            gravity_rises: rules.play_changes_with_level(),
            has_goal: rules.goal().is_some(),
            has_no_tetrises: !rules.pieces().contains(&Piece::I),
            has_nes_levels: rules.has_nes_levels(),
        }
    }
}
