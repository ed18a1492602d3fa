//! Rule sets as text: a file to edit, and a fingerprint.

use super::parse::FORMAT;
use super::settings::{Hold, Settings, Turns};
use super::{Rules, keys};
use crate::engine::Fingerprint;
use crate::input::toml_file;

impl Rules {
    /// Every setting as a commented TOML file, which [`Rules::parse`] reads back.
    ///
    /// The keys that the first release does not know are commented out if they have their default values. So
    /// rules that do not use them can still be read by that release, and by a bot that was built with it.
    pub fn to_toml(&self) -> String {
        let defaults = Settings::default();
        let description = toml_file::string(&self.description);
        let mut text = format!("format = {FORMAT}\ndescription = {description}\n");
        for (heading, keys) in keys::GROUPS {
            text += &format!("\n## {heading}\n");
            for key in keys {
                let (help, value) = (key.help.replace('\n', "\n# "), (key.write)(&self.settings));
                let is_unused = !keys::is_in_first_release(heading) && value == (key.write)(&defaults);
                text += &format!("\n# {help}\n{}{} = {value}\n", if is_unused { "# " } else { "" }, key.name);
            }
        }
        text
    }

    /// The value of the `rules_id` column. Rule sets that give bots the same games share it, whatever their names.
    ///
    /// It covers only the differences from the defaults, so that adding a key does not change it.
    pub(crate) fn id(&self) -> String {
        let settings = normalized_for_bots(&self.settings);
        fingerprint(&settings, |key| (key.matters)(&settings)).with_prefix('r')
    }

    /// The same for the score ranking of human players, for whom every setting matters.
    pub(crate) fn ranking_id(&self) -> String {
        fingerprint(&self.settings, |_| true).with_prefix('h')
    }
}

fn fingerprint(settings: &Settings, matters: impl Fn(&keys::Key) -> bool) -> Fingerprint {
    let defaults = Settings::default();
    let mut differences: Vec<String> = keys::all()
        .filter(|key| matters(key) && (key.write)(settings) != (key.write)(&defaults))
        .map(|key| format!("{} = {}\n", key.name, (key.write)(settings)))
        .collect();
    differences.sort();
    Fingerprint::of(&differences.concat())
}

/// Replaces the values that a bot cannot tell apart with a single one.
fn normalized_for_bots(settings: &Settings) -> Settings {
    Settings {
        hold: if settings.hold == Hold::None { Hold::None } else { Hold::Once },
        turns: if settings.turns_both_ways() { Turns::Both } else { Turns::Clockwise },
        top_out: settings.top_out_in_effect(),
        ..settings.clone()
    }
}
