use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::eval::{AnyFeature, CustomFeature, Feature, Weights};
use crate::input::number::{parse_count, parse_flag};
use crate::input::printable::quoted;
use crate::input::{InputError, InputWarning, name};

/// The `key=value` pairs of a bot spec such as `mine:depth=2,greed=0.5`.
///
/// A bot asks for each parameter that it has. It is an error to type one that the bot does not ask for.
///
/// ```
/// use tetris_sim::Registry;
///
/// let mut registry = Registry::builtin();
/// registry.register("deep", "lookahead, under another name", |params| {
///     let depth = params.count("pieces", 3, 1..=4)?;
///     Ok(Registry::builtin().find(&format!("lookahead:depth={depth}"))?.factory().clone())
/// });
/// assert!(registry.find("deep:pieces=2").is_ok());
/// assert!(registry.find("deep:pieces=9").is_err() && registry.find("deep:peices=2").is_err());
/// ```
#[derive(Debug, Default)]
pub struct Params {
    /// The pairs that were typed and that the bot has not asked for yet.
    typed: Vec<(String, String)>,
    /// Each key asked for, with its default as text.
    asked: Vec<(String, String)>,
    /// The effective values, which are part of the bot's identity.
    values: BTreeMap<String, String>,
    takes_weights: bool,
    /// The registry's custom features.
    features: Vec<CustomFeature>,
    /// The typed keys that are names of those features.
    typed_features: Vec<String>,
    /// The ids of the custom features that have a weight, which are part of the bot's identity.
    pub(super) feature_ids: Vec<String>,
    pub(super) tunable: Tunable,
    /// The warnings about the files that the base weights came from.
    pub(super) file_warnings: Vec<InputWarning>,
}

/// The effective values that a tuner can vary.
#[derive(Clone, Debug, Default)]
pub(super) struct Tunable {
    pub(super) numbers: Vec<(String, f64)>,
    pub(super) weights: Option<Weights>,
}

impl Params {
    /// No typed pairs, in a registry with these custom features.
    pub(super) fn new(features: &[CustomFeature]) -> Params {
        Params { features: features.to_vec(), ..Params::default() }
    }

    pub(super) fn parse(text: &str, features: &[CustomFeature]) -> Result<Params, InputError> {
        let mut params = Params::new(features);
        for pair in super::spec::pairs(text) {
            let (key, value) = pair.split_once('=').ok_or_else(|| {
                InputError::new(format!("cannot read the parameter {}; write key=value", quoted(pair)))
            })?;
            if params.typed.iter().any(|(other, _)| name::same(other, key)) {
                return Err(InputError::new(format!("the parameter {} is given twice", quoted(key.trim()))));
            }
            if features.iter().any(|feature| name::same(feature.name(), key)) {
                params.typed_features.push(key.trim().to_owned());
            }
            params.typed.push((key.trim().to_owned(), value.trim().to_owned()));
        }
        Ok(params)
    }

    pub(crate) fn features(&self) -> &[CustomFeature] {
        &self.features
    }

    /// A whole number in `range`, which may be typed like `10k`.
    pub fn count(&mut self, key: &str, default: u64, range: RangeInclusive<u64>) -> Result<u64, InputError> {
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        self.value(key, default, &wanted, |typed| {
            parse_count(typed).ok().filter(|count| range.contains(count))
        })
    }

    /// A finite number. `tetris-sim tune` can tune it.
    pub fn number(&mut self, key: &str, default: f64) -> Result<f64, InputError> {
        let number = self.value(key, default, "a number", finite)?;
        self.tunable.numbers.push((key.to_owned(), number));
        Ok(number)
    }

    /// `true` or `false`, which may be typed `yes`, `no`, `on`, `off`, `1` or `0`.
    pub fn flag(&mut self, key: &str, default: bool) -> Result<bool, InputError> {
        self.value(key, default, "true or false", parse_flag)
    }

    /// Any text without a comma or a semicolon.
    pub fn text(&mut self, key: &str, default: &str) -> String {
        let text = self.take(key, default).unwrap_or_else(|| default.to_owned());
        self.values.insert(key.to_owned(), text.clone());
        text
    }

    /// `base`, with any weights that were typed by their feature's name, as in `dt20:holes=-1`. The
    /// registry's [custom features](crate::Registry::register_feature) can be named too.
    pub fn weights(&mut self, base: &Weights) -> Result<Weights, InputError> {
        self.takes_weights = true;
        self.file_warnings.extend_from_slice(&base.file_warnings);
        let mut terms: Vec<_> = base.terms().collect();
        // The base may have a custom feature that is not registered.
        let custom: Vec<_> =
            base.custom().map(|(feature, _)| feature).chain(&self.features).cloned().collect();
        for feature in AnyFeature::all(&custom) {
            if let Some(typed) = self.remove(feature.name()) {
                let weight =
                    finite(&typed).ok_or_else(|| invalid_value(feature.name(), "a number", &typed))?;
                terms.push((feature, weight));
            }
        }
        let weights = Weights::from_terms(terms)?;
        self.feature_ids.extend(weights.custom().map(|(feature, _)| feature.id()));
        self.values.insert("weights".to_owned(), weights.identity());
        self.tunable.weights = Some(weights.clone());
        Ok(weights)
    }

    fn value<T: ToString>(
        &mut self,
        key: &str,
        default: T,
        wanted: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, InputError> {
        let value = match self.take(key, &default.to_string()) {
            Some(typed) => parse(&typed).ok_or_else(|| invalid_value(key, wanted, &typed))?,
            None => default,
        };
        self.values.insert(key.to_owned(), value.to_string());
        Ok(value)
    }

    fn take(&mut self, key: &str, default: &str) -> Option<String> {
        self.asked.push((key.to_owned(), default.to_owned()));
        self.remove(key)
    }

    fn remove(&mut self, key: &str) -> Option<String> {
        let at = self.typed.iter().position(|(typed, _)| name::same(typed, key))?;
        Some(self.typed.remove(at).1)
    }

    /// The effective values, or an error if the bot never asked for a key that was typed.
    pub(super) fn finish(self) -> Result<BTreeMap<String, String>, InputError> {
        let is_asked = |typed: &&String| self.asked.iter().any(|(key, _)| name::same(key, typed));
        if let Some(key) = self.typed_features.iter().find(is_asked).filter(|_| self.takes_weights) {
            return Err(InputError::new(format!(
                "{} is both a parameter of this bot and a custom feature; rename the feature",
                quoted(key)
            )));
        }
        let Some((unknown, _)) = self.typed.first() else {
            return Ok(self.values);
        };
        let builtin = Feature::ALL.iter().map(|feature| feature.name());
        let features =
            builtin.chain(self.features.iter().map(CustomFeature::name)).filter(|_| self.takes_weights);
        let known: Vec<&str> = self.asked.iter().map(|(key, _)| key.as_str()).chain(features).collect();
        let suggestion = if self.takes_weights { Feature::name_for_synonym(unknown) } else { None };
        Err(name::unknown_with_suggestion("parameter", unknown, &known, suggestion))
    }

    /// The keys that the bot asked for and their defaults, for the list of bots.
    pub(super) fn summary(&self) -> String {
        let asked = self.asked.iter().map(|(key, default)| format!("{key}={default}"));
        asked.chain(self.takes_weights.then(|| "FEATURE=WEIGHT".to_owned())).collect::<Vec<_>>().join(",")
    }
}

fn finite(typed: &str) -> Option<f64> {
    typed.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite())
}

fn invalid_value(key: &str, wanted: &str, typed: &str) -> InputError {
    InputError::new(format!("the parameter {key} must be {wanted}, not {}", quoted(typed)))
}
