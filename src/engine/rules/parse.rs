//! Rule sets from TOML, and single settings from `key=value`.

use super::keys::{self, Key};
use super::settings::Settings;
use super::{Rules, conflicts};
use crate::input::printable::quoted;
use crate::input::toml_file::{self, Entry, Schema};
use crate::input::{InputError, InputWarning, name};

/// The version in the `format` key.
pub(super) const FORMAT: u32 = 1;

/// What a key in a rules file means.
#[derive(Clone, Copy)]
enum FileKey {
    Format,
    Base,
    Description,
    Setting(&'static Key),
}

pub(super) fn rules(name: &str, text: &str) -> Result<Rules, InputError> {
    Rules::parse_with_warnings(name, text, &mut Vec::new())
}

impl Rules {
    /// Like [`parse`](Self::parse), and warns about a title that could have been a setting.
    pub(crate) fn parse_with_warnings(
        name: &str,
        text: &str,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Rules, InputError> {
        let keys: Vec<&str> = keys::all().map(|key| key.name).chain(["base"]).collect();
        let example = ["base = \"guideline\"", "preview = 3"];
        let schema = Schema { name: "rules files", example, keys: &keys, newest_format: FORMAT };
        schema.read(text, warnings, |entries| {
            if entries.is_empty() {
                return Err(InputError::new(format!("there are no settings in it; {}", schema.advice())));
            }
            from_entries(name, entries)
        })
    }
}

fn from_entries(name: &str, entries: &[Entry<'_>]) -> Result<Rules, InputError> {
    let mut settings = match toml_file::find(entries, "base") {
        Some(base) => Rules::preset(&base.text()?).map_err(|error| error.at_line(base.line))?.settings,
        None => Settings::default(),
    };

    let mut description = String::new();
    let about_the_file =
        [("format", FileKey::Format), ("base", FileKey::Base), ("description", FileKey::Description)];
    for entry in entries {
        if entry.is_table() {
            return Err(
                entry.error("is a table, but a rules file has no tables; put its keys at the top level")
            );
        }
        let setting_keys = keys::all().map(|key| (key.name, FileKey::Setting(key)));
        match entry.key_among("key", about_the_file.into_iter().chain(setting_keys))? {
            FileKey::Format | FileKey::Base => {}
            FileKey::Description => description = entry.text()?,
            FileKey::Setting(key) => {
                (key.read)(&mut settings, entry).map_err(|error| error.at_line(entry.line))?
            }
        }
    }

    if let Err(conflict) = conflicts::check(&settings) {
        let in_conflict = conflict.keys.into_iter().filter_map(|key| toml_file::find(entries, key));
        let error = InputError::new(conflict.cause);
        return Err(match in_conflict.map(|entry| entry.line).max() {
            Some(line) => error.at_line(line),
            None => error,
        });
    }
    Rules::assemble(name.to_owned(), description, settings)
}

/// `rules` with each `key=value` applied, and named `name:key=value,...`.
pub(super) fn overridden<'a>(
    rules: Rules,
    overrides: impl IntoIterator<Item = &'a str>,
) -> Result<Rules, InputError> {
    let Rules { mut name, description, mut settings, .. } = rules;
    let mut changed: Vec<&Key> = Vec::new();
    for typed in overrides.into_iter().flat_map(assignments) {
        let key = set(&mut settings, typed)
            .map_err(|error| error.map_cause(|cause| format!("cannot set {}: {cause}", quoted(typed))))?;
        changed.push(key);
    }
    conflicts::check(&settings).map_err(|conflict| InputError::new(conflict.cause))?;

    // The name uses a fixed order and spelling, so that the same settings always get the same name.
    for key in keys::all().filter(|key| changed.iter().any(|changed| changed.name == key.name)) {
        name.push(if split_overrides(&name).is_some() { ',' } else { ':' });
        name += &format!("{}={}", key.name, (key.write)(&settings).replace(['"', ' '], ""));
    }
    Rules::assemble(name, description, settings)
}

/// Splits off the overrides of `name:key=value,...`.
pub(crate) fn split_overrides(spec: &str) -> Option<(&str, &str)> {
    spec.rsplit_once(':').filter(|(_, overrides)| overrides.contains('=') && !overrides.contains(['/', '\\']))
}

/// Splits at each comma that is followed by `key=`. Other commas are inside values.
fn assignments(text: &str) -> impl Iterator<Item = &str> {
    let starts_key =
        move |&at: &usize| text[at + 1..].split(',').next().is_some_and(|next| next.contains('='));
    let mut start = 0;
    text.match_indices(',').map(|(at, _)| at).filter(starts_key).chain([text.len()]).map(move |end| {
        let assignment = &text[start..end];
        start = end + 1;
        assignment
    })
}

fn set(settings: &mut Settings, assignment: &str) -> Result<&'static Key, InputError> {
    let (typed_key, value) =
        assignment.split_once('=').ok_or_else(|| InputError::new("write it as key=value, like preview=2"))?;
    let key = name::choose("key", typed_key.trim(), keys::all().map(|key| (key.name, key)))?;
    (key.read)(settings, &Entry::from_argument(key.name, value.trim().trim_matches(['"', '\''])))?;
    Ok(key)
}
