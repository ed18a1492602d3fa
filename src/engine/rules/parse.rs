//! Rule sets from TOML, and single settings from `key=value`.

use super::keys::{self, Key};
use super::settings::Settings;
use super::{Rules, conflicts};
use crate::input::document::{self, Entry, Value};
use crate::input::printable::quoted;
use crate::input::{InputError, name};

/// The version in the `format` key.
pub(super) const FORMAT: u32 = 1;

/// What a key of a file stands for.
#[derive(Clone, Copy)]
enum Meaning {
    Format,
    Base,
    Description,
    Setting(&'static Key),
}

pub(super) fn rules(name: &str, text: &str) -> Result<Rules, InputError> {
    let known: Vec<&str> = keys::all().map(|key| key.name).chain(["base"]).collect();
    let entries = document::parse(text, &known)?;
    if entries.is_empty() {
        return Err(InputError::new("there are no settings in it"));
    }
    let given = |key: &str| entries.iter().find(|entry| name::same(&entry.key, key));
    document::check_format(&entries, FORMAT)?;
    let mut settings = match given("base") {
        Some(base) => Rules::preset(base.text()?).map_err(|error| error.at_line(base.line))?.settings,
        None => Settings::default(),
    };

    let mut description = "";
    let about_the_file =
        [("format", Meaning::Format), ("base", Meaning::Base), ("description", Meaning::Description)];
    for entry in &entries {
        if let Value::Table(_) = entry.value {
            return Err(entry.refuse("is a table, and a rules file has none: put its keys at the top level"));
        }
        let setting_keys = keys::all().map(|key| (key.name, Meaning::Setting(key)));
        match entry.key_among("key", about_the_file.into_iter().chain(setting_keys))? {
            Meaning::Format | Meaning::Base => {}
            Meaning::Description => description = entry.text()?,
            Meaning::Setting(key) => {
                (key.read)(&mut settings, entry).map_err(|error| error.at_line(entry.line))?
            }
        }
    }

    conflicts::check(&settings).map_err(|conflict| {
        let line = conflict.keys.into_iter().filter_map(given).map(|entry| entry.line).max();
        line.into_iter().fold(InputError::new(conflict.cause), InputError::at_line)
    })?;
    Rules::assemble(name.to_owned(), description.to_owned(), settings)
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
            .map_err(|error| InputError::new(format!("cannot set {}: {}", quoted(typed), error.cause())))?;
        changed.push(key);
    }
    conflicts::check(&settings).map_err(|conflict| InputError::new(conflict.cause))?;

    // One order and one spelling, so that the same settings get the same name.
    for key in keys::all().filter(|key| changed.iter().any(|changed| changed.name == key.name)) {
        name.push(if split_overrides(&name).is_some() { ',' } else { ':' });
        name += &format!("{}={}", key.name, (key.write)(&settings).replace(['"', ' '], ""));
    }
    Rules::assemble(name, description, settings)
}

/// The two parts of `name:key=value,...`.
pub(crate) fn split_overrides(spec: &str) -> Option<(&str, &str)> {
    spec.rsplit_once(':').filter(|(_, overrides)| overrides.contains('=') && !overrides.contains(['/', '\\']))
}

/// Splits at the commas that a `key=` follows. The others are inside values.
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
    let value = Value::Text(value.trim().trim_matches(['"', '\'']).to_owned());
    (key.read)(settings, &Entry { key: key.name.to_owned(), value, line: 0 })?;
    Ok(key)
}
