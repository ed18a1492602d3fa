//! What the manifest beside a CSV adds to it. A comparison also works without one.

use std::path::Path;

use crate::engine::Rules;
use crate::input::InputWarning;
use crate::results::manifest::{Manifest, Status};
use crate::results::read::Labels;

/// The manifest and its rules, each if it exists and can be read.
pub(super) struct Sidecar {
    manifest: Option<Manifest>,
    rules: Option<Rules>,
}

impl Sidecar {
    pub fn of(csv: &Path) -> Self {
        let manifest = Manifest::beside(csv).ok().flatten();
        let rules = manifest.as_ref().and_then(|manifest| manifest.settings.rules().ok());
        Self { manifest, rules }
    }

    /// The warnings from reading the manifest.
    pub fn warnings(&self) -> &[InputWarning] {
        self.manifest.as_ref().map_or(&[], |manifest| &manifest.warnings)
    }

    pub fn is_unfinished(&self) -> bool {
        self.manifest.as_ref().is_some_and(|manifest| manifest.status != Status::Complete)
    }

    /// Whether the file holds versus games that were played until the test decided.
    pub fn is_sequential_match(&self) -> bool {
        let versus = self.manifest.as_ref().and_then(|manifest| manifest.settings.versus);
        versus.is_some_and(|versus| versus.until_decided)
    }

    /// Whether a row's rules are known to raise gravity with the level.
    pub fn gravity_rises(&self, labels: &Labels) -> bool {
        match (&self.manifest, &self.rules) {
            (Some(manifest), Some(rules)) if manifest.settings.rules_id == labels.rules_id => {
                rules.play_changes_with_level()
            }
            _ => preset_named(&labels.rules).is_some_and(|rules| rules.play_changes_with_level()),
        }
    }
}

/// The rules that a name such as `nes:start_level=9` stands for. A name in a CSV never opens a file.
fn preset_named(name: &str) -> Option<Rules> {
    let (preset, settings) = name.split_once(':').unwrap_or((name, ""));
    let rules = Rules::preset(preset).ok()?;
    Some(rules.clone().with_settings(settings.split_terminator(',')).unwrap_or(rules))
}
