//! The command of an external bot, with placeholders for the parameters that are tuned.

use super::ExternalBot;
use crate::input::printable::quoted;
use crate::input::{InputError, name};

const MAX_VALUE: f64 = 1e12;

/// A command such as `./bot --holes {holes=-3}`.
///
/// It is split into words before any placeholder is read, and only a number ever replaces one. So a value
/// cannot change the rest of the command.
#[derive(Clone, Debug)]
pub(crate) struct CommandTemplate {
    words: Vec<Vec<Part>>,
    /// The name and the starting value of each parameter, in the order of the command.
    parameters: Vec<(String, f64)>,
}

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    /// `{name=start}`, or `{name}` for a parameter that has its starting value elsewhere.
    Placeholder {
        name: String,
        start: Option<f64>,
    },
}

impl CommandTemplate {
    /// Reads a `tbp:COMMAND` spec that has at least one placeholder.
    pub(crate) fn parse(spec: &str) -> Result<Self, InputError> {
        let bot = ExternalBot::parse(spec)?;
        Self::from_words(bot.command())
            .map_err(|cause| InputError::new(format!("bot {}: {cause}", quoted(spec))))
    }

    fn from_words(command: &[String]) -> Result<Self, String> {
        let words = command.iter().map(|word| parts(word)).collect::<Result<Vec<_>, _>>()?;
        let mut parameters: Vec<(String, f64)> = Vec::new();
        for part in words.iter().flatten() {
            let Part::Placeholder { name, start: Some(start) } = part else { continue };
            match value_of(&parameters, name) {
                None => parameters.push((name.clone(), *start)),
                Some(first) if first == *start => {}
                Some(first) => return Err(format!("{name} has two starting values, {first} and {start}")),
            }
        }
        for part in words.iter().flatten() {
            if let Part::Placeholder { name, .. } = part
                && value_of(&parameters, name).is_none()
            {
                return Err(format!(
                    "{{{name}}} has no starting value; write it like {{{name}=1}}, or write {{{{{name}}}}} to pass \
                     it to the program as text"
                ));
            }
        }
        if parameters.is_empty() {
            return Err(
                "its command has no placeholders, so there is nothing to tune; write each parameter with \
                        its starting value, as in 'tbp:./bot --holes {holes=-3}'"
                    .to_owned(),
            );
        }
        Ok(Self { words, parameters })
    }

    pub(crate) fn parameters(&self) -> &[(String, f64)] {
        &self.parameters
    }

    /// The bot with these values. A parameter that is not in `values` keeps its starting value.
    pub(crate) fn fill(&self, values: &[(String, f64)]) -> ExternalBot {
        let text = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            // `Display` never uses an exponent. Some argument parsers would take `-1e-5` for an option.
            Part::Placeholder { name, .. } => {
                let value = value_of(values, name).or_else(|| value_of(&self.parameters, name));
                value.expect("every parameter has a starting value").to_string()
            }
        };
        let words: Vec<String> = self.words.iter().map(|parts| parts.iter().map(text).collect()).collect();
        let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
        ExternalBot::new(&words[0], &arguments)
    }
}

fn value_of(values: &[(String, f64)], name: &str) -> Option<f64> {
    values.iter().find(|(other, _)| name::same(other, name)).map(|&(_, value)| value)
}

/// Splits a word at its placeholders. Other braces, as in JSON or `${HOME}`, are text.
fn parts(word: &str) -> Result<Vec<Part>, String> {
    let (mut parts, mut text, mut rest) = (Vec::new(), String::new(), word);
    while let Some((before, after)) = rest.split_once('{') {
        text += before;
        rest = after;
        if let Some(escaped) = after.strip_prefix('{').filter(|inner| starts_placeholder(inner)) {
            let (inside, after) = escaped.split_once("}}").map_or((None, escaped), |(a, b)| (Some(a), b));
            text.push('{');
            text.extend(inside.into_iter().flat_map(|inside| [inside, "}"]));
            rest = after;
        } else if text.ends_with('$') || !starts_placeholder(after) {
            text.push('{');
        } else {
            let Some((inside, after)) = after.split_once('}') else {
                return Err(format!(
                    "the placeholder in {} is not closed; write it without spaces, like {{holes=-3}}",
                    quoted(word)
                ));
            };
            parts.extend([Part::Text(std::mem::take(&mut text)), placeholder(inside)?]);
            rest = after;
        }
    }
    parts.push(Part::Text(text + rest));
    Ok(parts)
}

/// Whether the text after a `{` is a name, followed by `=`, by `}` or by the end of the word.
fn starts_placeholder(text: &str) -> bool {
    let text = text.trim_start();
    let after_name =
        text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '-').trim_start();
    text.starts_with(char::is_alphabetic) && (after_name.is_empty() || after_name.starts_with(['=', '}']))
}

/// `inside` is the text between the braces.
fn placeholder(inside: &str) -> Result<Part, String> {
    let Some((name, typed)) = inside.split_once('=') else {
        return Ok(Part::Placeholder { name: inside.trim().to_owned(), start: None });
    };
    let name = name.trim().to_owned();
    match typed.trim().parse::<f64>() {
        Ok(start) if start.abs() <= MAX_VALUE => Ok(Part::Placeholder { name, start: Some(start) }),
        _ => Err(format!(
            "the starting value of {name} must be a number from -1e12 to 1e12, not {}; if this is not a \
             placeholder, double its braces",
            quoted(typed)
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The arguments, with `x` set to -0.00001.
    fn filled(arguments: &str) -> Vec<String> {
        let template = CommandTemplate::parse(&format!("tbp:bot {arguments}")).unwrap();
        let bot = template.fill(&[("x".to_owned(), -1e-5)]);
        assert_eq!(ExternalBot::parse(bot.spec()).as_ref(), Ok(&bot));
        bot.command()[1..].to_vec()
    }

    #[test]
    fn a_placeholder_becomes_a_plain_number_wherever_it_is() {
        assert_eq!(filled("--x={x=1} {X} {y=+2.0},{x=1}"), ["--x=-0.00001", "-0.00001", "2,-0.00001"]);
        assert_eq!(filled(r#"'{"a": {"b": { x = 1 }}}'"#), [r#"{"a": {"b": -0.00001}}"#]);
    }

    #[test]
    fn all_other_text_is_kept() {
        for text in ["${HOME}", "${x=2}", "{}", "{{}}", "{a,b}", "{a: 1}", "a; b $(c) `d` \"é\"", "}{", ""] {
            assert_eq!(filled(&format!("'{text}' {{x=1}}")), [text, "-0.00001"]);
        }
        assert_eq!(filled("{{x}}{x=1} {{a=1,b=2}} {{a"), ["{x}-0.00001", "{a=1,b=2}", "{a"]);
    }

    #[test]
    fn a_placeholder_that_cannot_be_read_is_an_error() {
        for (arguments, message) in [
            ("--holes -3", "has no placeholders"),
            ("{x}", "{x} has no starting value; write it like {x=1}, or write {{x}}"),
            ("{x=1} {X=2}", "X has two starting values, 1 and 2"),
            ("{x=1,5}", "must be a number from -1e12 to 1e12, not \"1,5\""),
            ("{x=nan}", "must be a number"),
            ("{x=}", "must be a number"),
            ("{y=1} {x = 1}", "is not closed"),
        ] {
            let error = CommandTemplate::parse(&format!("tbp:bot {arguments}")).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
