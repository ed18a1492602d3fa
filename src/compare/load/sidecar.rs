//! What the manifest beside a CSV adds to it. A comparison also works without one.

use std::path::Path;

use super::normalized_name;
use crate::compare::identity::{Identity, RuleFacts};
use crate::compare::setting::Setting;
use crate::compare::speed::Timing;
use crate::engine::Rules;
use crate::input::InputWarning;
use crate::input::printable::printable;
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
        let versus = self.manifest.as_ref().and_then(|manifest| manifest.settings.versus.as_ref());
        versus.is_some_and(|versus| versus.until_decided)
    }

    /// Who played the rows that have these labels.
    pub fn identity(&self, labels: &Labels) -> Identity {
        let own = self.manifest.as_ref().filter(|manifest| manifest.settings.rules_id == labels.rules_id);
        let rules = match own.and(self.rules.as_ref()) {
            Some(rules) => rules.into(),
            None => preset_named(&labels.rules).as_ref().map(RuleFacts::from).unwrap_or_default(),
        };
        let mut bots = own.iter().flat_map(|manifest| &manifest.settings.bots);
        let bot = bots.find(|bot| bot.bot == labels.bot && bot.bot_id == labels.bot_id);
        let timing = own.zip(bot).and_then(|(manifest, bot)| {
            Some(Timing {
                time: *manifest.times.bots.get(&bot.bot)?,
                machines: manifest.times.machines.clone(),
            })
        });
        Identity {
            name: normalized_name(&labels.bot),
            id: printable(&labels.bot_id),
            spec: bot.map(|bot| bot.spec.clone()).unwrap_or_default(),
            parameters: bot.map(|bot| bot.parameters.clone()).unwrap_or_default(),
            setting: Setting::from(labels),
            rules,
            timing,
        }
    }
}

/// The rules that a name such as `nes:start_level=9` stands for. A name in a CSV never opens a file.
fn preset_named(name: &str) -> Option<Rules> {
    let (preset, settings) = name.split_once(':').unwrap_or((name, ""));
    let rules = Rules::preset(preset).ok()?;
    Some(rules.clone().with_settings(settings.split_terminator(',')).unwrap_or(rules))
}
