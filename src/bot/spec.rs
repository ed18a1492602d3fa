//! Specs as text, and the file that holds one.

use crate::input::document;
use crate::input::{InputError, name};

const FORMAT: u32 = 1;
const LONGEST: usize = 4096;

pub(crate) fn check_length(spec: &str) -> Result<(), InputError> {
    if spec.len() > LONGEST {
        return Err(InputError::too_large(format!("a bot spec may have at most {LONGEST} bytes")));
    }
    Ok(())
}

/// The command of a `tbp:COMMAND` spec.
pub(crate) fn outside_command(spec: &str) -> Option<&str> {
    let (kind, command) = spec.split_once(':')?;
    name::same(kind.trim(), "tbp").then_some(command)
}

/// `spec` with the `key=value,...` of `typed`, which replace any of its own with the same key.
pub(crate) fn with_parameters(spec: &str, typed: &str) -> String {
    let (bot, own) = spec.split_once(':').unwrap_or((spec, ""));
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

/// A bot file: TOML that stands for a spec. Several parameters get a line each.
pub(crate) fn to_toml(spec: &str) -> String {
    let (bot, typed) = spec.split_once(':').unwrap_or((spec, ""));
    let needs_escapes = spec.contains(|c: char| c.is_control() || c == '"' || c == '\\');
    if needs_escapes || pairs(typed).count() < 2 {
        return format!("format = {FORMAT}\nbot = {}\n", document::string(spec));
    }
    let lines: String = pairs(typed).map(|pair| format!("{pair},\n")).collect();
    format!("format = {FORMAT}\nbot = \"\"\"{bot}:\n{lines}\"\"\"\n")
}

/// The spec of a bot file with its line, or `None` for a file with no `bot` key.
pub(super) fn from_toml(text: &str) -> Result<Option<(String, u64)>, InputError> {
    let document = document::parse(text, &["bot"])?;
    document::check_format(&document, FORMAT)?;
    let Some(bot) = document.iter().find(|entry| name::same(&entry.key, "bot")) else { return Ok(None) };
    for entry in &document {
        entry.key_among("key", [("format", ()), ("bot", ())])?;
    }
    Ok(Some((bot.text()?.to_owned(), bot.line)))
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
        assert_eq!(from_toml(&to_toml(spec)), Ok(Some((spec.to_owned(), 2))));
    }
}
