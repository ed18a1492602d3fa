//! Reading TOML that people write by hand, with a line number in every error.
//!
//! The `toml` crate parses the text, and serde converts each value. The keys are not struct fields,
//! because they match in any letter case and an unknown one gets a suggestion.

mod repair;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::number::parse_flag;
use super::printable::quoted;
use super::{ErrorKind, InputError, InputWarning, format, name};

/// The maximum depth of nested lists, tables and dotted keys. Our own formats use two levels.
const MAX_DEPTH: usize = 32;
const MAX_KEYS: usize = 256;

/// Describes one kind of TOML file.
pub(crate) struct Schema<'a> {
    /// What these files are called in an error, such as `weights files`.
    pub(crate) name: &'a str,
    /// Two lines of a valid file, for the error about a file in another language.
    pub(crate) example: [&'a str; 2],
    /// The keys that the file may have. A line that sets one is never taken for a title.
    pub(crate) keys: &'a [&'a str],
    /// The highest value of the `format` key that this release can read.
    pub(crate) newest_format: u32,
}

impl Schema<'_> {
    /// Parses `text`, checks its format, and calls `read` with the top-level entries in their order.
    pub(crate) fn read<T>(
        &self,
        text: &str,
        warnings: &mut Vec<InputWarning>,
        read: impl FnOnce(&[Entry<'_>]) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        let source = self.source(text, warnings)?;
        read(&self.entries(&source, text)?)
    }

    /// A sentence that shows how the file is written.
    pub(crate) fn advice(&self) -> String {
        let [first, second] = self.example;
        format!("{} are TOML, as in these two lines: `{first}` and `{second}`", self.name)
    }

    /// Valid TOML is used as it is. Other text is repaired, if its meaning is clear.
    fn source(&self, text: &str, warnings: &mut Vec<InputWarning>) -> Result<TomlText, InputError> {
        if offset_past_depth_limit(text).is_none() && DeTable::parse(text).is_ok() {
            return Ok(TomlText::new(text.to_owned()));
        }
        if serde_json::from_str::<serde_json::Value>(text)
            .is_ok_and(|json| json.is_object() || json.is_array())
        {
            return Err(InputError::new(format!("this is JSON, but {}", self.advice())));
        }
        let source = TomlText::new(repair::repair(text, self.keys, warnings));
        if let Some(offset) = offset_past_depth_limit(&source.text) {
            let cause = format!("lists and tables are nested past the limit of {MAX_DEPTH} levels");
            return Err(InputError::too_large(cause).at_line(source.line_at(offset)));
        }
        Ok(source)
    }

    fn entries<'a>(&self, source: &'a TomlText, original: &str) -> Result<Vec<Entry<'a>>, InputError> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            let line = source.line_at(error.span().map_or(0, |span| span.start));
            let typed = original.lines().nth(line as usize - 1).unwrap_or_default().trim();
            let cause = format!("cannot read {}: {}", quoted(typed), self.explain(typed, &error));
            InputError::new(cause).at_line(line).with_source(error)
        })?;
        let entries = source.entries(table.get_ref())?;
        // The format comes first, because a newer one may have keys that this release does not know.
        if let Some(entry) = find(&entries, "format") {
            let stated = entry.word().and_then(|digits| digits.parse().ok());
            let stated = stated.ok_or_else(|| entry.error("must be a whole number, 1 or more"))?;
            format::check(stated, self.newest_format).map_err(|error| error.at_line(entry.line))?;
        }
        Ok(entries)
    }

    /// Says what is wrong with a line that has a syntax error.
    fn explain(&self, line: &str, error: &toml::de::Error) -> String {
        let code = line.split('#').next().unwrap_or_default();
        let key = code.split('=').next().unwrap_or_default();
        let has_decimal_comma = !code.contains(['"', '\'', '['])
            && code.as_bytes().windows(3).any(|bytes| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']));
        if key.contains([':', '{']) || key.starts_with('-') {
            format!("it looks like JSON or YAML, but {}", self.advice())
        } else if has_decimal_comma {
            "write numbers with a decimal point and no comma".to_owned()
        } else {
            error.message().to_owned()
        }
    }
}

/// The entry with this key, in any letter case.
pub(crate) fn find<'e, 'a>(entries: &'e [Entry<'a>], key: &str) -> Option<&'e Entry<'a>> {
    entries.iter().find(|entry| name::same(&entry.key, key))
}

/// Text as a TOML string on one line. TOML accepts JSON's escapes, and needs one more, for DEL.
pub(crate) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Where the nesting exceeds [`MAX_DEPTH`]. The parser limits brackets and dotted keys separately, so
/// together they can still go thousands of levels deep and overflow the stack.
fn offset_past_depth_limit(text: &str) -> Option<usize> {
    let (mut outer_depths, mut depth) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                if depth > MAX_DEPTH {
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

/// The text that the parser reads, with the offsets of its line ends.
struct TomlText {
    text: String,
    line_ends: Vec<usize>,
}

impl TomlText {
    const fn empty() -> Self {
        Self { text: String::new(), line_ends: Vec::new() }
    }

    fn new(text: String) -> Self {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { text, line_ends }
    }

    fn line_at(&self, offset: usize) -> u64 {
        self.line_ends.partition_point(|&end| end < offset) as u64 + 1
    }

    fn entries<'a>(&'a self, table: &DeTable<'a>) -> Result<Vec<Entry<'a>>, InputError> {
        let mut entries: Vec<Entry<'a>> = Vec::new();
        for (key, value) in table {
            let line = self.line_at(key.span().start);
            let entry =
                Entry { key: key.get_ref().to_string(), line, value: scalars_as_text(value), source: self };
            if let Some(first) = find(&entries, &entry.key) {
                return Err(entry.error(&format!("is also given on line {}", first.line)));
            }
            if entries.len() == MAX_KEYS {
                let error = entry.error(&format!("is past the limit of {MAX_KEYS} keys in a table"));
                return Err(error.with_kind(ErrorKind::TooLarge));
            }
            entries.push(entry);
        }
        Ok(entries)
    }
}

/// Makes `8` the same as `"8"`, so that a value is parsed in one way whether it comes from a file or from
/// the command line. It also keeps the digits of `10.000`, which is ambiguous as a count.
fn scalars_as_text<'a>(value: &Spanned<DeValue<'a>>) -> Spanned<DeValue<'a>> {
    let converted = match value.get_ref() {
        DeValue::Integer(number) => DeValue::String(number.to_string().into()),
        DeValue::Float(number) => DeValue::String(number.to_string().into()),
        DeValue::Boolean(flag) => DeValue::String(flag.to_string().into()),
        DeValue::Datetime(date) => DeValue::String(date.to_string().into()),
        DeValue::Array(items) => DeValue::Array(items.iter().map(scalars_as_text).collect()),
        other => other.clone(),
    };
    Spanned::new(value.span(), converted)
}

/// One `key = value`, or one table.
pub(crate) struct Entry<'a> {
    pub(crate) key: String,
    pub(crate) line: u64,
    value: Spanned<DeValue<'a>>,
    source: &'a TomlText,
}

/// A value that may be one word or a list of them.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl<'a> Entry<'a> {
    /// An entry that was typed on the command line, and so has no line.
    pub(crate) fn from_argument(key: &str, value: &'a str) -> Self {
        static NO_SOURCE: TomlText = TomlText::empty();
        let value = Spanned::new(0..0, DeValue::String(value.into()));
        Self { key: key.to_owned(), line: 0, value, source: &NO_SOURCE }
    }

    /// An error that starts with the key, as in `"width" must be a number`.
    pub(crate) fn error(&self, problem: &str) -> InputError {
        let error = InputError::new(format!("{} {problem}", quoted(&self.key)));
        if self.line == 0 { error } else { error.at_line(self.line) }
    }

    /// The choice that the key names. `kind` says what the keys are.
    pub(crate) fn key_among<'n, T>(
        &self,
        kind: &str,
        choices: impl IntoIterator<Item = (&'n str, T)>,
    ) -> Result<T, InputError> {
        name::choose(kind, &self.key, choices).map_err(|error| error.at_line(self.line))
    }

    /// The value, if it has the shape of `T`. Every single value is a `String`, including a number.
    pub(crate) fn get<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(self.value.clone().into_deserializer()).ok()
    }

    pub(crate) fn text(&self) -> Result<String, InputError> {
        self.get().ok_or_else(|| self.error("must be text in quotes"))
    }

    /// A single word or number, without the spaces around it.
    pub(crate) fn word(&self) -> Option<String> {
        Some(self.get::<String>()?.trim().to_owned())
    }

    pub(crate) fn flag(&self) -> Result<bool, InputError> {
        self.word().and_then(|word| parse_flag(&word)).ok_or_else(|| self.error("must be true or false"))
    }

    pub(crate) fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// The entries of the value, which must be a table.
    pub(crate) fn table(&self) -> Result<Vec<Entry<'a>>, InputError> {
        self.source.entries(self.value.get_ref().as_table().ok_or_else(|| self.error("must be a table"))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCHEMA: Schema<'_> = Schema {
        name: "test files",
        example: ["[t]", "holes = 1"],
        keys: &["holes", "hole_depth"],
        newest_format: 1,
    };

    /// The last value in the text, its line, and the lines of the warnings.
    fn last_value(text: &str) -> Result<(String, u64, Vec<u64>), InputError> {
        let mut warnings = Vec::new();
        let (value, line) = SCHEMA.read(text, &mut warnings, |entries| {
            let last = entries.last().unwrap();
            let table = last.table().unwrap_or_default();
            let entry = table.last().unwrap_or(last);
            Ok((entry.text()?, entry.line))
        })?;
        Ok((value, line, warnings.iter().filter_map(InputWarning::line).collect()))
    }

    #[test]
    fn text_that_is_nearly_toml_reads_like_toml_and_keeps_its_line_numbers() {
        for (text, value, line) in [
            ("[t]\nholes = -0.5", "-0.5", 2),
            ("My tuned bot\n\n[t]\nholes = \u{2212}0.5; # why", "-0.5", 4),
            ("```toml\n[t]\nholes = 1\n```", "1", 3),
            ("[t]\nhole depth = \"2\";", "2", 2),
            ("[t]\nhole depth = -.5,", "-.5", 2),
            ("Hole depth: -4", "-4", 1),
            ("My bot\nbot = \"\"\"beam:\nholes=1,\n\"\"\"", "beam:\nholes=1,\n", 2),
        ] {
            assert_eq!(last_value(text), Ok((value.to_owned(), line, vec![])), "{text}");
        }
    }

    #[test]
    fn a_mistyped_setting_is_an_error_and_not_a_title() {
        for first in ["widht: 8", "Holes - 4", "hole depth -4 (penalty)"] {
            assert_eq!(last_value(&format!("{first}\nheight = 9")).unwrap_err().line(), Some(1), "{first}");
        }
    }

    #[test]
    fn a_title_that_could_be_a_setting_gets_a_warning() {
        for title in ["Widht 8", "Hols: -4 (penalty)", "Hole depth off", "total height -0.5;"] {
            assert_eq!(
                last_value(&format!("My bot\n{title}\nheight = 9")),
                Ok(("9".into(), 3, vec![2])),
                "{title}"
            );
        }
    }

    #[test]
    fn a_key_given_twice_in_two_spellings_is_an_error() {
        let error = last_value("hole_depth = 1\nHole-Depth = 2").unwrap_err();
        assert_eq!(error.to_string(), "line 2: \"Hole-Depth\" is also given on line 1");
    }

    #[test]
    fn a_decimal_comma_gets_its_own_message() {
        let error = last_value("a = 1\nholes = -4,5").unwrap_err().to_string();
        assert!(error.starts_with("line 2") && error.contains("decimal point"), "{error}");
    }
}
