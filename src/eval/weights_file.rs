//! Weights as TOML.

use std::path::Path;

use super::{Feature, Weights, weights};
use crate::input::document::{self, Entry, Value};
use crate::input::file::{TYPED_FILE_LIMIT, load_file};
use crate::input::name;
use crate::input::{InputError, InputWarning};

const FORMAT: u32 = 1;

impl Weights {
    /// Reads TOML with a `[weights]` table of `feature_name = number`.
    pub fn parse(text: &str) -> Result<Weights, InputError> {
        let keys: Vec<&str> = Feature::ALL.iter().map(|feature| feature.name()).collect();
        let document = document::parse(text, &keys)?;
        document::check_format(&document, FORMAT)?;
        let mut weights = Vec::new();
        for entry in &document {
            match (&entry.value, entry.key.parse::<Feature>()) {
                _ if name::same(&entry.key, "weights") => {
                    entry.table()?.iter().try_for_each(|entry| add(&mut weights, entry))?;
                }
                // The heading is easy to forget, and a feature's name can mean nothing else.
                (_, Ok(_)) => add(&mut weights, entry)?,
                (Value::Table(notes), _) => {
                    entry.key_among("table", [("weights", ()), ("about", ())])?;
                    if let Some(stray) = notes.iter().find(|note| note.key.parse::<Feature>().is_ok()) {
                        return Err(stray
                            .refuse("is under [about], where it would not count; move it under [weights]"));
                    }
                }
                _ if NOTES.iter().any(|note| name::same(&entry.key, note)) => {}
                _ => add(&mut weights, entry)?,
            }
        }
        if weights.is_empty() {
            return Err(InputError::new(
                "there are no weights in it; it needs a [weights] table of feature = number",
            ));
        }
        Weights::new(weights)
    }

    /// Reads a weights file of at most 1 MiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Weights, InputError> {
        Weights::load_with_warnings(path, &mut Vec::new())
    }

    /// Like [`load`](Self::load), and adds any warnings about the file to `warnings`.
    pub fn load_with_warnings(
        path: impl AsRef<Path>,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Weights, InputError> {
        load_file(path.as_ref(), TYPED_FILE_LIMIT, warnings, |text, _| Weights::parse(text))
    }

    /// TOML that [`Weights::parse`] reads back to the same weights.
    pub fn to_toml(&self) -> String {
        let mut lines: String =
            self.iter().map(|(feature, weight)| format!("{feature} = {weight:?}\n")).collect();
        if lines.is_empty() {
            lines = format!("{} = 0\n", Feature::Holes);
        }
        format!("format = {FORMAT}\n\n[weights]\n{lines}")
    }
}

/// Top-level keys that describe a file and do not change play.
const NOTES: [&str; 7] = ["format", "name", "title", "description", "source", "author", "date"];

fn add(weights: &mut Vec<(Feature, f64)>, entry: &Entry) -> Result<(), InputError> {
    let feature: Feature = entry.key.parse().map_err(|error: InputError| error.at_line(entry.line))?;
    if weights.iter().any(|&(other, _)| other == feature) {
        return Err(entry.refuse("is given twice"));
    }
    let number = entry.value.digits().and_then(|digits| digits.replace('_', "").parse().ok());
    let weight = number.ok_or_else(|| entry.refuse("must be a number, such as -4 or 0.5"))?;
    weights::check(feature, weight).map_err(|error| error.at_line(entry.line))?;
    weights.push((feature, weight));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_read_the_same_however_they_were_typed() {
        let clean = Weights::new([(Feature::Holes, -4.0), (Feature::HoleDepth, 0.5)]).unwrap();
        for text in [
            &clean.to_toml(),
            "My second try\n\n[Weights]\nHOLES = -4;\nhole depth = .5",
            "name = \"mine\"\nholes = -4e0\nhole-depth = \"0.5\"",
            "weights = { holes = -4, hole_depth = +0.5 }\n[about]\nanything = 1",
        ] {
            assert_eq!(Weights::parse(text).as_ref(), Ok(&clean), "{text}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, message) in [
            ("[weights]\nhols = -4", "line 2: unknown feature \"hols\"; did you mean \"holes\"?"),
            ("[wieghts]\nholes = -4", "line 1: unknown table \"wieghts\"; did you mean \"weights\"?"),
            ("[weights]\n\nholes = nan", "line 3: the weight of holes is NaN"),
            ("[weights]\nholes = -1e300", "line 2: the weight of holes is -1e300"),
            ("[weights]\nholes = true", "line 2: \"holes\" must be a number"),
            ("holes = 1\n[weights]\nholes = 2", "line 3: \"holes\" is given twice"),
            ("format = 2\n[weights]\nnew = 1", "line 1: its format is 2, and this release reads up to 1"),
            ("[weights]\nholes = 1\n[about]\ncliffs = 2", "line 4: \"cliffs\" is under [about]"),
            ("[weights]", "there are no weights"),
        ] {
            let error = Weights::parse(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
