//! Weights as TOML.

use std::path::Path;

use super::{AnyFeature, CustomFeature, Feature, Weights, weights};
use crate::input::file::{TYPED_FILE_LIMIT, load_file};
use crate::input::toml_file::{Entry, Schema};
use crate::input::{InputError, InputWarning, name};

const FORMAT: u32 = 1;

/// Top-level keys that describe a file and do not change play.
pub(super) const NOTES: [&str; 7] = ["format", "name", "title", "description", "source", "author", "date"];

impl Weights {
    /// How a weights file is written. Its `keys` are filled in when a file is read.
    pub(crate) const SCHEMA: Schema<'static> = Schema {
        name: "weights files",
        example: ["[weights]", "holes = -4"],
        keys: &[],
        newest_format: FORMAT,
    };

    /// Reads TOML with a `[weights]` table of `feature_name = number`.
    ///
    /// It knows only the built-in features. [`Registry::find`](crate::Registry::find) reads files with custom ones.
    pub fn parse(text: &str) -> Result<Weights, InputError> {
        let mut warnings = Vec::new();
        let mut weights = Weights::parse_with_warnings(text, &[], &mut warnings)?;
        weights.file_warnings = warnings;
        Ok(weights)
    }

    pub(crate) fn parse_with_warnings(
        text: &str,
        custom: &[CustomFeature],
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Weights, InputError> {
        let builtin = Feature::ALL.iter().map(|feature| feature.name());
        let keys: Vec<&str> = builtin.chain(custom.iter().map(CustomFeature::name)).collect();
        let schema = Schema { keys: &keys, ..Weights::SCHEMA };
        let weights = schema.read(text, warnings, |entries| from_entries(entries, custom))?;
        if weights.is_empty() {
            return Err(InputError::new(format!("there are no weights in it; {}", Weights::SCHEMA.advice())));
        }
        Weights::from_terms(weights)
    }

    /// Reads a weights file of at most 1 MiB. [`warnings`](Self::warnings) includes any about the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Weights, InputError> {
        Weights::load_with_custom(path.as_ref(), &[])
    }

    /// Like [`load`](Self::load), for a file that may also name these features.
    pub(crate) fn load_with_custom(path: &Path, custom: &[CustomFeature]) -> Result<Weights, InputError> {
        let mut warnings = Vec::new();
        let mut weights = load_file(path, TYPED_FILE_LIMIT, &mut warnings, |text, warnings| {
            Weights::parse_with_warnings(text, custom, warnings)
        })?;
        weights.file_warnings = warnings;
        Ok(weights)
    }

    /// Like [`load`](Self::load), but adds the warnings about the file to `warnings`, as typed values.
    pub fn load_with_warnings(
        path: impl AsRef<Path>,
        warnings: &mut Vec<InputWarning>,
    ) -> Result<Weights, InputError> {
        load_file(path.as_ref(), TYPED_FILE_LIMIT, warnings, |text, warnings| {
            Weights::parse_with_warnings(text, &[], warnings)
        })
    }

    /// The text of a weights file. Without custom features, [`Weights::parse`] reads it back to the same weights.
    pub fn to_toml(&self) -> String {
        let mut lines: String =
            self.terms().map(|(feature, weight)| format!("{feature} = {weight:?}\n")).collect();
        if lines.is_empty() {
            lines = format!("{} = 0\n", Feature::Holes);
        }
        format!("format = {FORMAT}\n\n[weights]\n{lines}")
    }
}

fn from_entries(
    entries: &[Entry<'_>],
    custom: &[CustomFeature],
) -> Result<Vec<(AnyFeature, f64)>, InputError> {
    let is_feature = |entry: &Entry<'_>| AnyFeature::find(&entry.key, custom).is_ok();
    let mut weights = Vec::new();
    for entry in entries {
        if name::same(&entry.key, "weights") {
            for entry in entry.table()? {
                add(&mut weights, &entry, custom)?;
            }
        } else if entry.is_table() && !is_feature(entry) {
            entry.key_among("table", [("weights", ()), ("about", ())])?;
            if let Some(misplaced) = entry.table()?.into_iter().find(is_feature) {
                return Err(
                    misplaced.error("is under [about], where it would be ignored; move it under [weights]")
                );
            }
        } else if !NOTES.iter().any(|note| name::same(&entry.key, note)) {
            // The `[weights]` heading is easy to forget, and a feature's name can mean nothing else.
            add(&mut weights, entry, custom)?;
        }
    }
    Ok(weights)
}

fn add(
    weights: &mut Vec<(AnyFeature, f64)>,
    entry: &Entry<'_>,
    custom: &[CustomFeature],
) -> Result<(), InputError> {
    let feature = AnyFeature::find(&entry.key, custom).map_err(|error| error.at_line(entry.line))?;
    if weights.iter().any(|(other, _)| *other == feature) {
        return Err(entry.error("is given twice"));
    }
    let number = entry.word().and_then(|digits| digits.replace('_', "").parse().ok());
    let weight = number.ok_or_else(|| entry.error("must be a number, such as -4 or 0.5"))?;
    weights::check(&feature, weight).map_err(|error| error.at_line(entry.line))?;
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
    fn an_error_names_its_line() {
        for (text, message) in [
            ("[weights]\nhols = -4", "line 2: unknown feature \"hols\"; did you mean \"holes\"?"),
            ("[wieghts]\nholes = -4", "line 1: unknown table \"wieghts\"; did you mean \"weights\"?"),
            ("[weights]\n\nholes = nan", "line 3: the weight of holes is NaN"),
            ("[weights]\nholes = -1e300", "line 2: the weight of holes is -1e300"),
            ("[weights]\nholes = true", "line 2: \"holes\" must be a number"),
            ("holes = 1\n[weights]\nholes = 2", "line 3: \"holes\" is given twice"),
            ("format = 2\n[weights]\nnew = 1", "line 1: its format is 2, and this release reads up to 1"),
            ("[weights]\nholes = 1\n[about]\ncliffs = 2", "line 4: \"cliffs\" is under [about]"),
            (
                "total_height = -1",
                "line 1: unknown feature \"total_height\"; did you mean \"aggregate_height\"?",
            ),
            ("[weights]", "there are no weights"),
        ] {
            let error = Weights::parse(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
