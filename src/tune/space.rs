//! What is tuned: a vector of named numbers, and the bot that each such vector means.

use super::{close_calls, scales};
use crate::bot::{Player, Registry, spec};
use crate::engine::Rules;
use crate::eval::{Feature, Weights};
use crate::input::printable::quoted;
use crate::input::{InputError, name};

/// The bot whose features are tuned when none are named.
const NINE_FEATURES: &str = "dt10";
/// From zero only the ratios of weights matter. This size makes them easy to read.
const USUAL_EFFECT: f64 = 5.0;

/// What the user asked to tune.
#[derive(Clone, Copy, Default)]
pub(crate) struct Choice<'a> {
    /// The spec to start from, or else weights that are all 0.
    pub bot: Option<&'a str>,
    /// Names of features, specs that stand for their bots' features, or `all`.
    pub features: &'a [String],
    /// Names of the bot's parameters, or `all`.
    pub parameters: &'a [String],
    /// Units to use in place of the automatic ones.
    pub units: &'a [(String, f64)],
    pub from_zero: bool,
}

/// One number to tune. The search sees it divided by its unit.
#[derive(Clone, Debug)]
pub(crate) struct Dimension {
    pub name: String,
    pub start: f64,
    pub unit: f64,
}

pub(crate) struct Space<'a> {
    registry: &'a Registry,
    dimensions: Vec<Dimension>,
    base: Base,
}

/// What the numbers are written over.
enum Base {
    /// These weights stay as they are, and the features in the list are tuned.
    Weights(Vec<(Feature, f64)>, Vec<Feature>),
    Spec(String),
}

impl<'a> Space<'a> {
    pub fn new(registry: &'a Registry, rules: &Rules, choice: Choice<'_>) -> Result<Self, InputError> {
        let bot = match choice.bot {
            Some(spec) => registry.find(spec)?,
            None => registry.with_weights(&Weights::new([])?)?,
        };
        let whole_bot = choice.features.is_empty() && choice.parameters.is_empty();
        let features = match bot.weights() {
            Some(_) if whole_bot && choice.bot.is_none() => features_of(&Weights::builtin(NINE_FEATURES)?),
            Some(weights) if whole_bot => features_of(weights),
            None if !choice.features.is_empty() => {
                let cause =
                    format!("bot {} has no feature weights; choose with --params", quoted(bot.name()));
                return Err(InputError::new(cause));
            }
            _ => named_features(registry, choice.features)?,
        };
        let weights = bot.weights().map_or_else(Vec::new, |weights| weights.iter().collect());
        let (tuned, fixed): (Vec<_>, Vec<_>) =
            weights.iter().partition(|(feature, _)| features.contains(feature));

        let mut dimensions =
            feature_dimensions(rules, &features, if tuned.is_empty() { &fixed } else { &tuned });
        dimensions.extend(parameter_dimensions(&bot, choice.parameters, whole_bot)?);
        if dimensions.is_empty() {
            return Err(InputError::new(format!("bot {} has no numbers to tune", quoted(bot.name()))));
        }
        for (typed, unit) in choice.units {
            let names = dimensions.iter().enumerate().map(|(i, dimension)| (dimension.name.as_str(), i));
            let at = name::choose("number to tune", typed, names)?;
            dimensions[at].unit = *unit;
        }
        if choice.from_zero {
            dimensions.iter_mut().for_each(|dimension| dimension.start = 0.0);
        }
        let only_weights = |weights| registry.with_weights(weights).is_ok_and(|plain| plain.id() == bot.id());
        let base = match bot.weights().is_some_and(only_weights) {
            true => Base::Weights(fixed, features),
            false => Base::Spec(bot.spec().to_owned()),
        };
        Ok(Self { registry, dimensions, base })
    }

    pub fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    pub fn start(&self) -> Vec<f64> {
        self.dimensions.iter().map(|dimension| dimension.start).collect()
    }

    pub fn starts_from_zero(&self) -> bool {
        self.dimensions.iter().all(|dimension| dimension.start == 0.0)
    }

    /// Whether the bot is no more than its weights.
    pub fn is_weights(&self) -> bool {
        matches!(self.base, Base::Weights(..))
    }

    /// Whether doubling every number gives the same bot.
    pub(super) fn is_scale_free(&self) -> bool {
        matches!(&self.base, Base::Weights(fixed, tuned) if fixed.is_empty() && tuned.len() > 1)
    }

    /// How the first candidates should vary together, where the starting weights can tell.
    pub(super) fn covariance(&self, rules: &Rules) -> Option<Vec<Vec<f64>>> {
        let Base::Weights(fixed, tuned) = &self.base else { return None };
        let start = weights(fixed, tuned, &self.start()).ok().filter(|_| !self.starts_from_zero())?;
        let units: Vec<f64> = self.dimensions.iter().map(|dimension| dimension.unit).collect();
        close_calls::covariance(rules, &start, tuned, &units)
    }

    /// The numbers that a point of the search stands for.
    pub(super) fn values(&self, point: &[f64]) -> Vec<f64> {
        point.iter().zip(&self.dimensions).map(|(x, dimension)| tidy(x * dimension.unit)).collect()
    }

    /// The bot with these numbers, unless it refuses them.
    pub fn player(&self, values: &[f64]) -> Result<Player, InputError> {
        match &self.base {
            Base::Weights(fixed, tuned) => self.registry.with_weights(&weights(fixed, tuned, values)?),
            Base::Spec(base) => self.registry.find(&self.spec(base, values)),
        }
    }

    /// A file for `--bot` that means the same as [`player`](Self::player).
    pub fn file(&self, values: &[f64]) -> Result<String, InputError> {
        match &self.base {
            Base::Weights(fixed, tuned) => Ok(weights(fixed, tuned, values)?.to_toml()),
            Base::Spec(base) => Ok(spec::to_toml(&self.spec(base, values))),
        }
    }

    fn spec(&self, base: &str, values: &[f64]) -> String {
        let pairs =
            self.dimensions.iter().zip(values).map(|(number, value)| format!("{}={value:?}", number.name));
        spec::with_parameters(base, &pairs.collect::<Vec<_>>().join(","))
    }
}

/// To five significant digits, which is finer than weights count.
pub(super) fn tidy(value: f64) -> f64 {
    format!("{value:.4e}").parse().unwrap_or(value)
}

fn weights(fixed: &[(Feature, f64)], tuned: &[Feature], values: &[f64]) -> Result<Weights, InputError> {
    Weights::new(fixed.iter().copied().chain(tuned.iter().copied().zip(values.iter().copied())))
}

fn features_of(weights: &Weights) -> Vec<Feature> {
    weights.iter().map(|(feature, _)| feature).collect()
}

/// Each once and in their usual order, so that the order of typing does not change the result.
fn named_features(registry: &Registry, names: &[String]) -> Result<Vec<Feature>, InputError> {
    let mut features = Vec::new();
    for typed in names.iter().map(|typed| typed.trim()).filter(|typed| !typed.is_empty()) {
        match typed.parse() {
            _ if name::same(typed, "all") => features.extend(Feature::ALL),
            Ok(feature) => features.push(feature),
            Err(unknown) => match registry.find(typed) {
                Ok(bot) => features.extend(features_of(bot.weights().ok_or(unknown)?)),
                Err(error) => return Err(if error.file().is_some() { error } else { unknown }),
            },
        }
    }
    features.sort();
    features.dedup();
    Ok(features)
}

/// A unit of any of them moves a placement's value about as much as a typical one of `weights` does.
fn feature_dimensions(rules: &Rules, features: &[Feature], weights: &[(Feature, f64)]) -> Vec<Dimension> {
    let deviations = scales::deviations(rules);
    let effects = weights.iter().map(|&(feature, weight)| weight * deviations[feature as usize]);
    let count = features.len().max(weights.len()) as f64;
    let effect = (effects.map(|effect| effect * effect).sum::<f64>() / count).sqrt();
    let effect = if effect > 0.0 { effect } else { USUAL_EFFECT };
    let dimension = |&feature: &Feature| Dimension {
        name: feature.name().to_owned(),
        start: weights.iter().find(|(other, _)| *other == feature).map_or(0.0, |&(_, weight)| weight),
        unit: effect / deviations[feature as usize],
    };
    features.iter().map(dimension).collect()
}

/// Each one's unit is its own size, or the median size of the others where it is 0.
fn parameter_dimensions(bot: &Player, names: &[String], all: bool) -> Result<Vec<Dimension>, InputError> {
    let all = all || names.iter().any(|typed| name::same(typed, "all"));
    let is_named = |key: &str| names.iter().any(|typed| name::same(typed, key));
    for typed in names.iter().filter(|typed| !name::same(typed, "all") && !typed.trim().is_empty()) {
        name::choose(
            "real-valued parameter",
            typed,
            bot.numbers().iter().map(|(key, _)| (key.as_str(), ())),
        )?;
    }
    let mut sizes: Vec<f64> =
        bot.numbers().iter().map(|(_, value)| value.abs()).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    let usual = sizes.get(sizes.len() / 2).copied().unwrap_or(1.0);
    let dimension = |(key, value): &(String, f64)| Dimension {
        name: key.clone(),
        start: *value,
        unit: if *value == 0.0 { usual } else { value.abs() },
    };
    Ok(bot.numbers().iter().filter(|(key, _)| all || is_named(key)).map(dimension).collect())
}
