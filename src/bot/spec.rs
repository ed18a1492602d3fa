//! Bot specs such as `beam:nodes=10k`, and bot files, which contain one spec.

use crate::eval::Weights;
use crate::input::toml_file::{self, Schema};
use crate::input::{InputError, InputWarning, name};

const FORMAT: u32 = 1;
const MAX_LENGTH: usize = 4096;

pub(crate) fn check_length(spec: &str) -> Result<(), InputError> {
    if spec.len() > MAX_LENGTH {
        return Err(InputError::too_large(format!("a bot spec may have at most {MAX_LENGTH} bytes")));
    }
    Ok(())
}

/// The command of a `tbp:COMMAND` spec.
pub(crate) fn external_command(spec: &str) -> Option<&str> {
    let (kind, command) = spec.split_once(':')?;
    name::same(kind.trim(), "tbp").then_some(command)
}

/// The `FILE:NAME` of a `py:FILE:NAME` spec, and the parameters after it.
pub(crate) fn python_target(spec: &str) -> Option<(&str, &str)> {
    let (_, rest) = spec.split_once(':').filter(|(kind, _)| name::same(kind.trim(), "py"))?;
    // A path may have colons of its own, so the file's extension shows where it ends.
    let name_start = rest.to_ascii_lowercase().find(".py:")? + ".py:".len();
    let name_end = rest[name_start..].find(':').map_or(rest.len(), |length| name_start + length);
    Some((rest[..name_end].trim(), rest.get(name_end + 1..).unwrap_or_default()))
}

/// Whether playing the bot runs code that the spec names. A spec from a file must never do that.
pub(crate) fn runs_code(spec: &str) -> bool {
    external_command(spec).is_some() || python_target(spec).is_some()
}

/// The part of a spec that names the bot, and its parameters.
pub(crate) fn split(spec: &str) -> (&str, &str) {
    match python_target(spec) {
        Some((_, typed)) => (spec[..spec.len() - typed.len()].trim_end_matches(':'), typed),
        None => spec.split_once(':').unwrap_or((spec, "")),
    }
}

/// Adds the `key=value,...` pairs in `typed` to `spec`. They replace any pairs that have the same key.
pub(crate) fn with_parameters(spec: &str, typed: &str) -> String {
    let (bot, own) = split(spec);
    let is_replaced = |pair: &str| pairs(typed).any(|other| name::same(key(other), key(pair)));
    let all: Vec<&str> = pairs(own).filter(|pair| !is_replaced(pair)).chain(pairs(typed)).collect();
    if all.is_empty() { bot.to_owned() } else { format!("{bot}:{}", all.join(",")) }
}

pub(crate) fn pairs(typed: &str) -> impl Iterator<Item = &str> {
    typed.split([',', ';']).map(str::trim).filter(|pair| !pair.is_empty())
}

fn key(pair: &str) -> &str {
    pair.split_once('=').map_or(pair, |(key, _)| key)
}

/// The text of a bot file for `spec`. If there are several parameters, each gets its own line.
pub(crate) fn to_toml(spec: &str) -> String {
    let (bot, typed) = spec.split_once(':').unwrap_or((spec, ""));
    let needs_escapes = spec.contains(|c: char| c.is_control() || c == '"' || c == '\\');
    if needs_escapes || runs_code(spec) || pairs(typed).count() < 2 {
        return format!("format = {FORMAT}\nbot = {}\n", toml_file::string(spec));
    }
    let lines: String = pairs(typed).map(|pair| format!("{pair},\n")).collect();
    format!("format = {FORMAT}\nbot = \"\"\"{bot}:\n{lines}\"\"\"\n")
}

/// The spec in a bot file and its line, or `None` if the file has no `bot` key and so may be weights.
pub(super) fn from_toml(
    text: &str,
    warnings: &mut Vec<InputWarning>,
) -> Result<Option<(String, u64)>, InputError> {
    // A file with a syntax error is more often meant as weights, so the error describes those.
    let schema = Schema { keys: &["bot"], newest_format: FORMAT, ..Weights::SCHEMA };
    let mut title_warnings = Vec::new();
    let spec = schema.read(text, &mut title_warnings, |entries| {
        let Some(bot) = toml_file::find(entries, "bot") else { return Ok(None) };
        for entry in entries {
            entry.key_among("key", [("format", ()), ("bot", ())])?;
        }
        Ok(Some((bot.text()?, bot.line)))
    })?;
    if spec.is_some() {
        warnings.append(&mut title_warnings);
    }
    Ok(spec)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_parameters_replace_those_of_the_same_name() {
        assert_eq!(
            with_parameters("beam: Well-Depth=1; width=2", "well_depth=3"),
            "beam:width=2,well_depth=3"
        );
        assert_eq!(with_parameters("beam", ""), "beam");
    }

    #[test]
    fn a_spec_comes_back_from_its_file() {
        let spec = r#"mine:book=C:\a "b".txt"#;
        assert_eq!(from_toml(&to_toml(spec), &mut Vec::new()), Ok(Some((spec.to_owned(), 2))));
    }
}
