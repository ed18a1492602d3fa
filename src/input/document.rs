//! TOML as people type it, with a line number on every value.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::printable::quoted;
use super::{InputError, format, name};

/// The most levels of lists, tables and dotted keys inside each other. Our formats have two.
const DEEPEST: usize = 32;

/// One `key = value`, or one table.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) value: Value,
    pub(crate) line: u64,
}

/// A TOML value. Numbers keep their digits, so that no reader loses precision.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(String),
    Number(String),
    Flag(bool),
    List(Vec<Value>),
    Table(Vec<Entry>),
}

/// The top-level entries of a document, in the order typed.
///
/// `keys` are those that it may have. A line that starts with one is never taken for a title.
pub(crate) fn parse(text: &str, keys: &[&str]) -> Result<Vec<Entry>, InputError> {
    let lines = Lines::of(tidied(text, keys));
    if let Some(offset) = too_deep(&lines.text) {
        let cause = format!("lists and tables are nested past the limit of {DEEPEST} levels");
        return Err(InputError::too_large(cause).at_line(lines.number_at(offset)));
    }
    match DeTable::parse(&lines.text) {
        Ok(table) => entries(table.get_ref(), &lines),
        Err(error) => {
            let line = lines.number_at(error.span().map_or(0, |span| span.start));
            let typed = text.lines().nth(line as usize - 1).unwrap_or_default().trim();
            let decimal_comma = !typed.contains(['"', '\'', '['])
                && typed.as_bytes().windows(3).any(|w| matches!(w, [b'0'..=b'9', b',', b'0'..=b'9']));
            let cause = if decimal_comma {
                "write numbers with a decimal point and no comma"
            } else {
                error.message()
            };
            Err(InputError::new(format!("cannot read {}: {cause}", quoted(typed))).at_line(line))
        }
    }
}

/// Text as a TOML string on one line. JSON's escapes are also TOML's, which has one more control code.
pub(crate) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Refuses a document that a later release wrote. Call it first, since that may have keys unknown here.
pub(crate) fn check_format(entries: &[Entry], newest: u32) -> Result<(), InputError> {
    let Some(entry) = entries.iter().find(|entry| name::same(&entry.key, "format")) else { return Ok(()) };
    let stated = entry.value.digits().and_then(|digits| digits.parse().ok());
    let stated = stated.ok_or_else(|| entry.refuse("must be a whole number from 1"))?;
    format::check(stated, newest).map_err(|error| error.at_line(entry.line))
}

/// Where the nesting passes [`DEEPEST`]. The parser limits brackets and dotted keys each on their own,
/// which together still go thousands deep and overflow the stack.
fn too_deep(text: &str) -> Option<usize> {
    let (mut outer_depths, mut depth) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                if depth > DEEPEST {
                    return Some(token.span().start());
                }
                outer_depths.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => _ = outer_depths.pop(),
            TokenKind::Comma => depth = outer_depths.last().copied().unwrap_or(0),
            TokenKind::Newline if outer_depths.is_empty() => depth = 0,
            _ => {}
        }
    }
    None
}

impl Entry {
    /// An error about this entry.
    pub(crate) fn refuse(&self, why: &str) -> InputError {
        InputError::new(format!("{} {why}", quoted(&self.key))).at_line(self.line)
    }

    /// The choice that the key names. `kind` says what the keys are.
    pub(crate) fn key_among<'a, T>(
        &self,
        kind: &str,
        choices: impl IntoIterator<Item = (&'a str, T)>,
    ) -> Result<T, InputError> {
        name::choose(kind, &self.key, choices).map_err(|error| error.at_line(self.line))
    }

    /// The value, if it is text.
    pub(crate) fn text(&self) -> Result<&str, InputError> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.refuse("must be text in quotes")),
        }
    }

    /// The entries of the value, if it is a table.
    pub(crate) fn table(&self) -> Result<&[Entry], InputError> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.refuse("must be a table")),
        }
    }
}

impl Value {
    /// True or false, or another word for them.
    pub(crate) fn flag(&self) -> Option<bool> {
        match self {
            Value::Flag(flag) => Some(*flag),
            _ => match self.digits()?.to_ascii_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Some(true),
                "false" | "no" | "off" | "0" => Some(false),
                _ => None,
            },
        }
    }

    /// The digits of a number, with or without quotes around it.
    pub(crate) fn digits(&self) -> Option<&str> {
        match self {
            Value::Number(digits) | Value::Text(digits) => Some(digits.trim()),
            _ => None,
        }
    }
}

struct Lines {
    text: String,
    ends: Vec<usize>,
}

impl Lines {
    fn of(text: String) -> Self {
        let ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Self { text, ends }
    }

    fn number_at(&self, offset: usize) -> u64 {
        self.ends.partition_point(|&end| end < offset) as u64 + 1
    }
}

fn entries(table: &DeTable<'_>, lines: &Lines) -> Result<Vec<Entry>, InputError> {
    const MAX_KEYS: usize = 256;
    let mut entries: Vec<Entry> = Vec::new();
    for (key, item) in table {
        let line = lines.number_at(key.span().start);
        let entry = Entry { key: key.get_ref().to_string(), value: value(item, lines)?, line };
        if let Some(first) = entries.iter().find(|other| name::same(&other.key, &entry.key)) {
            return Err(entry.refuse(&format!("is also given on line {}", first.line)));
        }
        if entries.len() == MAX_KEYS {
            return Err(entry.refuse(&format!("is past the limit of {MAX_KEYS} keys in a table")));
        }
        entries.push(entry);
    }
    Ok(entries)
}

fn value(item: &Spanned<DeValue<'_>>, lines: &Lines) -> Result<Value, InputError> {
    Ok(match item.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => Value::Number(number.to_string()),
        DeValue::Float(number) => Value::Number(number.to_string()),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| value(item, lines)).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => Value::Table(entries(table, lines)?),
    })
}

/// Mends what has one meaning but is not TOML, line for line. Valid TOML passes unchanged.
fn tidied(text: &str, keys: &[&str]) -> String {
    if too_deep(text).is_none() && DeTable::parse(text).is_ok() {
        return text.to_owned();
    }
    let mut in_title = true;
    let is_known = |key: &str| keys.iter().any(|known| name::same(known, key.trim()));
    let mend = |line: &str| {
        let mut line = if line.starts_with("```") { String::new() } else { plain_punctuation(line) };
        if line.split_once(':').is_some_and(|(key, _)| is_known(key)) {
            line = line.replacen(':', "=", 1);
        }
        let code = line.split('#').next().unwrap_or_default().trim();
        in_title &= code.is_empty() || is_title(code, keys);
        match code.split_once('=') {
            _ if in_title => String::new(),
            Some((key, value)) if !value.contains(['"', '\'', '[', '{']) => assignment(key.trim(), value),
            Some((key, _)) if key.trim().contains(' ') && is_known(key) => line
                .replacen(key.trim(), &format!("\"{}\"", key.trim()), 1)
                .trim_end()
                .trim_end_matches(';')
                .to_owned(),
            _ => line.trim_end().trim_end_matches(';').to_owned(),
        }
    };
    text.lines().map(mend).collect::<Vec<_>>().join("\n")
}

/// A title holds words. One that could be a mistyped setting is left for the parser to refuse.
fn is_title(line: &str, keys: &[&str]) -> bool {
    let mut words = line.split([' ', '\t', ':']).filter(|word| !word.is_empty());
    let key_like = words.next().is_some_and(|key| key.contains('_') || !key.contains(char::is_uppercase));
    let before_a_number = line.split_once(|c: char| c.is_ascii_digit()).map_or("", |(before, _)| before);
    let known = keys
        .iter()
        .any(|key| name::same(key, before_a_number.trim_end_matches([' ', '\t', '+', '.', ',', ';'])));
    !(known || (key_like && words.count() == 1) || line.contains(['=', '[']))
}

/// Undoes what word processors and web pages do to pasted text.
fn plain_punctuation(line: &str) -> String {
    let plain = |c| match c {
        '\u{2212}' | '\u{2013}' => Some('-'),
        '\u{201c}' | '\u{201d}' => Some('"'),
        '\u{2018}' | '\u{2019}' => Some('\''),
        '\u{a0}' | '\u{3000}' => Some(' '),
        _ if super::is_invisible(c) => None,
        _ => Some(c),
    };
    line.chars().filter_map(plain).collect()
}

/// Mends `row transitions = -.5;` and `hold = True`, and puts quotes around a bare word.
fn assignment(key: &str, value: &str) -> String {
    let key = if key.contains(['"', '\'', '.']) { key.to_owned() } else { format!("\"{key}\"") };
    let value = value.trim().trim_end_matches([';', ',']).trim_end();
    match value.to_ascii_lowercase().as_str() {
        flag @ ("true" | "false") => format!("{key} = {flag}"),
        _ if value.is_empty() || value.contains(',') => format!("{key} = {value}"),
        _ => format!("{key} = '{value}'"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<Entry>, InputError> {
        super::parse(text, &["holes", "hole_depth"])
    }

    fn only_value(text: &str) -> (String, u64) {
        let document = parse(text).unwrap();
        let [entry] = document[0].table().unwrap() else { panic!("{document:?}") };
        (entry.value.digits().unwrap().to_owned(), entry.line)
    }

    #[test]
    fn near_toml_reads_like_toml_and_keeps_its_line_numbers() {
        assert_eq!(only_value("[t]\nholes = -0.5"), ("-0.5".into(), 2));
        assert_eq!(only_value("My tuned bot\n\n[t]\nholes = \u{2212}0.5; # why"), ("-0.5".into(), 4));
        assert_eq!(only_value("```toml\n[t]\nholes = 1\n```"), ("1".into(), 3));
        assert_eq!(only_value("[t]\nhole depth = \"2\";"), ("2".into(), 2));
        assert_eq!(only_value("[t]\nhole depth = -.5,"), ("-.5".into(), 2));
    }

    #[test]
    fn a_mistyped_setting_is_not_taken_for_a_title() {
        for first in ["widht: 8", "Holes - 4", "hole depth -4 (penalty)"] {
            assert_eq!(parse(&format!("{first}\nheight = 9")).unwrap_err().line(), Some(1), "{first}");
        }
        assert_eq!(parse("Hole depth: -4\nheight = 9").unwrap()[0].value.digits(), Some("-4"));
    }

    #[test]
    fn a_key_given_twice_in_two_spellings_is_refused() {
        let error = parse("hole_depth = 1\nHole-Depth = 2").unwrap_err();
        assert_eq!(error.to_string(), "line 2: \"Hole-Depth\" is also given on line 1");
    }

    #[test]
    fn a_decimal_comma_is_named() {
        let error = parse("a = 1\nholes = -4,5").unwrap_err().to_string();
        assert!(error.starts_with("line 2") && error.contains("decimal point"), "{error}");
    }
}
