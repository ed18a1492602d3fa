//! The search space: a vector of named parameters, and the bot that each vector stands for.

use super::{external, feature_scales, initial_covariance};
use crate::bot::{Player, Registry, spec};
use crate::cancel::Cancel;
use crate::engine::{Goal, Rules};
use crate::error::Error;
use crate::eval::{AnyFeature, Weights};
use crate::input::printable::quoted;
use crate::input::{InputError, InputWarning, WarningKind, name};
use crate::tbp::{self, CommandTemplate, ExternalBot};

/// The bot whose features are tuned when none are named.
const DEFAULT_FEATURES: &str = "dt10";
/// The bot that the spec of tuned weights names.
const WEIGHTS_BOT: &str = "heuristic";
/// When starting from zero, only the ratios of the weights matter. This scale makes them easy to read.
const DEFAULT_EFFECT: f64 = 5.0;

/// What the user asked to tune.
#[derive(Clone, Debug, Default)]
pub(super) struct Selection {
    /// The spec to start from. Without one, all weights start at 0.
    pub bot: Option<String>,
    /// Names of features, specs that stand for their bots' features, or `all`.
    pub features: Vec<String>,
    /// Names of the bot's parameters, or `all`.
    pub parameters: Vec<String>,
    /// Units to use in place of the automatic ones.
    pub units: Vec<(String, f64)>,
    pub from_zero: bool,
    /// How the bot is run, if it is external.
    pub external_options: tbp::Options,
}

/// One value that is tuned: the weight of a feature, or a real-valued parameter of the bot.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// The name of the feature or of the bot's parameter.
    pub name: String,
    /// The value that the search starts from.
    pub start: f64,
    /// The size of a meaningful change. The optimizer works on the value divided by this.
    pub unit: f64,
}

#[derive(Debug)]
pub(super) struct Space<'a> {
    registry: &'a Registry,
    parameters: Vec<Parameter>,
    base: Base,
    /// The problems in the file of the starting bot.
    pub file_warnings: Vec<InputWarning>,
}

/// The bot that the values are applied to.
#[derive(Debug)]
enum Base {
    /// The weights that are fixed, and the features whose weights are tuned.
    Weights(Vec<(AnyFeature, f64)>, Vec<AnyFeature>),
    Spec(String),
    External(CommandTemplate, tbp::Options),
}

impl<'a> Space<'a> {
    pub fn new(registry: &'a Registry, rules: &Rules, selection: &Selection) -> Result<Self, Error> {
        let mut space = match &selection.bot {
            Some(spec) if ExternalBot::is_spec(spec) => Self::of_command(registry, spec, selection)?,
            _ => Self::of_registered_bot(registry, rules, selection)?,
        };
        for (typed, unit) in &selection.units {
            let names =
                space.parameters.iter().enumerate().map(|(i, parameter)| (parameter.name.as_str(), i));
            let at = name::choose("parameter to tune", typed, names)?;
            space.parameters[at].unit = *unit;
        }
        if selection.from_zero {
            space.parameters.iter_mut().for_each(|parameter| parameter.start = 0.0);
        }
        Ok(space)
    }

    fn of_command(registry: &'a Registry, spec: &str, selection: &Selection) -> Result<Self, InputError> {
        let template = CommandTemplate::parse(spec)?;
        if !selection.features.is_empty() {
            return Err(InputError::new(
                "an external bot has no feature weights; tune its parameters instead",
            ));
        }
        let all = selection.parameters.iter().all(|typed| typed.trim().is_empty());
        let parameters = bot_parameters(template.parameters(), &selection.parameters, all)?;
        let base = Base::External(template, selection.external_options.clone());
        Ok(Self { registry, parameters, base, file_warnings: Vec::new() })
    }

    fn of_registered_bot(
        registry: &'a Registry,
        rules: &Rules,
        selection: &Selection,
    ) -> Result<Self, Error> {
        let bot = match &selection.bot {
            Some(spec) => registry.find(spec)?,
            None => registry.with_weights(&Weights::new([])?)?,
        };
        let whole_bot = selection.features.is_empty() && selection.parameters.is_empty();
        let features = match bot.weights() {
            Some(_) if whole_bot && selection.bot.is_none() => {
                features_of(&Weights::builtin(DEFAULT_FEATURES)?)
            }
            Some(weights) if whole_bot => features_of(weights),
            None if !selection.features.is_empty() => {
                let cause =
                    format!("bot {} has no feature weights; tune its parameters instead", quoted(bot.name()));
                return Err(InputError::new(cause).into());
            }
            _ => named_features(registry, &bot, &selection.features)?,
        };
        let weights = bot.weights().map_or_else(Vec::new, |weights| weights.terms().collect());
        let (tuned, fixed): (Vec<_>, Vec<_>) =
            weights.into_iter().partition(|(feature, _)| features.contains(feature));

        let mut parameters =
            weight_parameters(rules, &features, if tuned.is_empty() { &fixed } else { &tuned })?;
        parameters.extend(bot_parameters(bot.numbers(), &selection.parameters, whole_bot)?);
        if parameters.is_empty() {
            return Err(
                InputError::new(format!("bot {} has no parameters to tune", quoted(bot.name()))).into()
            );
        }
        let only_weights = |weights| registry.with_weights(weights).is_ok_and(|plain| plain.id() == bot.id());
        let base = if bot.weights().is_some_and(only_weights) {
            Base::Weights(fixed, features)
        } else {
            Base::Spec(bot.spec().to_owned())
        };
        // The bot's own warnings are about its starting values, which tuning replaces.
        let file_warnings =
            bot.warnings().into_iter().filter(|warning| warning.kind() != WarningKind::Bot).collect();
        Ok(Self { registry, parameters, base, file_warnings })
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn start(&self) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.start).collect()
    }

    pub fn starts_from_zero(&self) -> bool {
        self.parameters.iter().all(|parameter| parameter.start == 0.0)
    }

    /// Whether the bot is fully described by its weights.
    pub fn is_weights(&self) -> bool {
        matches!(self.base, Base::Weights(..))
    }

    pub fn is_external(&self) -> bool {
        matches!(self.base, Base::External(..))
    }

    /// Whether doubling every value gives the same bot.
    pub(super) fn is_scale_free(&self) -> bool {
        matches!(&self.base, Base::Weights(fixed, tuned) if fixed.is_empty() && tuned.len() > 1)
    }

    /// The covariance of the first candidates, if it can be estimated from the starting weights.
    pub(super) fn covariance(&self, rules: &Rules) -> Result<Option<Vec<Vec<f64>>>, Error> {
        let Base::Weights(fixed, tuned) = &self.base else { return Ok(None) };
        // The estimate comes from games without garbage, which say little about digging.
        if self.starts_from_zero() || matches!(rules.goal(), Some(Goal::Garbage(_))) {
            return Ok(None);
        }
        let start = weights(fixed, tuned, &self.start())?;
        let units: Vec<f64> = self.parameters.iter().map(|parameter| parameter.unit).collect();
        initial_covariance::covariance(rules, &start, tuned, &units)
    }

    /// The parameter values at a point of the optimizer.
    pub(super) fn values(&self, point: &[f64]) -> Vec<f64> {
        point.iter().zip(&self.parameters).map(|(x, parameter)| rounded(x * parameter.unit)).collect()
    }

    /// The bot with these values, or an error if it rejects them. An external bot is started here.
    pub fn player(&self, values: &[f64], rules: &Rules, cancel: &Cancel) -> Result<Player, Error> {
        match &self.base {
            Base::Weights(fixed, tuned) => Ok(self.registry.with_weights(&weights(fixed, tuned, values)?)?),
            Base::Spec(base) => Ok(self.registry.find(&self.with_values(base, values))?),
            Base::External(template, options) => {
                template.fill(&self.named(values)).start(rules, options, cancel)
            }
        }
    }

    /// If the bot is external, a player for each point that starts no process until it plays.
    pub fn external_players(
        &self,
        points: &[Vec<f64>],
        threads: usize,
        cancel: &Cancel,
    ) -> Option<Vec<Player>> {
        let Base::External(template, options) = &self.base else { return None };
        let bots = points.iter().map(|values| template.fill(&self.named(values))).collect();
        Some(external::players(bots, options, threads, cancel))
    }

    /// Each value with the name of its parameter.
    pub fn named(&self, values: &[f64]) -> Vec<(String, f64)> {
        self.parameters.iter().map(|parameter| parameter.name.clone()).zip(values.iter().copied()).collect()
    }

    /// The text of a file that describes the same bot as [`player`](Self::player).
    pub fn file(&self, values: &[f64]) -> Result<String, InputError> {
        match &self.base {
            Base::Weights(fixed, tuned) => Ok(weights(fixed, tuned, values)?.to_toml()),
            Base::Spec(_) | Base::External(..) => Ok(spec::to_toml(&self.spec(values)?)),
        }
    }

    /// A spec for the same bot as [`player`](Self::player).
    pub fn spec(&self, values: &[f64]) -> Result<String, InputError> {
        match &self.base {
            Base::Weights(fixed, tuned) => weights_spec(&weights(fixed, tuned, values)?),
            Base::Spec(base) => Ok(self.with_values(base, values)),
            Base::External(template, _) => Ok(template.fill(&self.named(values)).spec().to_owned()),
        }
    }

    fn with_values(&self, base: &str, values: &[f64]) -> String {
        let pairs = self.named(values).into_iter().map(|(name, value)| format!("{name}={value:?}"));
        spec::with_parameters(base, &pairs.collect::<Vec<_>>().join(","))
    }
}

/// Rounds to five significant digits, which is more precision than the evaluator uses for a weight.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.4e}").parse().unwrap_or(value)
}

fn weights(fixed: &[(AnyFeature, f64)], tuned: &[AnyFeature], values: &[f64]) -> Result<Weights, InputError> {
    Weights::from_terms(
        fixed.iter().cloned().chain(tuned.iter().cloned().zip(values.iter().copied())).collect(),
    )
}

/// A spec that needs no file: a built-in weights bot, with every one of its weights replaced.
fn weights_spec(weights: &Weights) -> Result<String, InputError> {
    let mut features = [features_of(&Weights::builtin(WEIGHTS_BOT)?), features_of(weights)].concat();
    sort_features(&mut features);
    let pairs: Vec<_> =
        features.iter().map(|feature| format!("{feature}={:?}", weights.of(feature))).collect();
    Ok(format!("{WEIGHTS_BOT}:{}", pairs.join(",")))
}

fn features_of(weights: &Weights) -> Vec<AnyFeature> {
    weights.terms().map(|(feature, _)| feature).collect()
}

fn sort_features(features: &mut Vec<AnyFeature>) {
    features.sort_by(|a, b| a.order().cmp(&b.order()));
    features.dedup_by(|a, b| a.name() == b.name());
}

/// The features are sorted and deduplicated, so that the order of the names does not change the result.
fn named_features(
    registry: &Registry,
    bot: &Player,
    names: &[String],
) -> Result<Vec<AnyFeature>, InputError> {
    let own = bot.weights().into_iter().flat_map(Weights::custom).map(|(feature, _)| feature);
    let custom: Vec<_> = own.chain(registry.features()).cloned().collect();
    let mut features = Vec::new();
    for typed in names.iter().map(|typed| typed.trim()).filter(|typed| !typed.is_empty()) {
        match AnyFeature::find(typed, &custom) {
            _ if name::same(typed, "all") => {
                features.extend(AnyFeature::all(&custom).filter(|it| !it.is_for_scoring()))
            }
            Ok(feature) => features.push(feature),
            Err(unknown) => match registry.find(typed) {
                Ok(bot) => features.extend(features_of(bot.weights().ok_or(unknown)?)),
                Err(error) => return Err(if error.file().is_some() { error } else { unknown }),
            },
        }
    }
    sort_features(&mut features);
    Ok(features)
}

/// One unit of any weight changes the value of a placement about as much as a typical one of `weights` does.
fn weight_parameters(
    rules: &Rules,
    features: &[AnyFeature],
    weights: &[(AnyFeature, f64)],
) -> Result<Vec<Parameter>, Error> {
    if features.is_empty() {
        return Ok(Vec::new());
    }
    let mut measured: Vec<_> =
        features.iter().chain(weights.iter().map(|(feature, _)| feature)).cloned().collect();
    sort_features(&mut measured);
    let deviations = feature_scales::deviations(rules, &measured)?;
    let deviation =
        |feature: &AnyFeature| deviations[measured.partition_point(|other| other.order() < feature.order())];
    let effects = weights.iter().map(|(feature, weight)| weight * deviation(feature));
    let count = features.len().max(weights.len()) as f64;
    let effect = (effects.map(|effect| effect * effect).sum::<f64>() / count).sqrt();
    let effect = if effect > 0.0 { effect } else { DEFAULT_EFFECT };
    let parameter = |feature: &AnyFeature| Parameter {
        name: feature.name().to_owned(),
        start: weights.iter().find(|(other, _)| other == feature).map_or(0.0, |&(_, weight)| weight),
        unit: effect / deviation(feature),
    };
    Ok(features.iter().map(parameter).collect())
}

/// The unit of a parameter is its absolute value. If that is 0, it is the median absolute value of the others.
fn bot_parameters(
    numbers: &[(String, f64)],
    names: &[String],
    all: bool,
) -> Result<Vec<Parameter>, InputError> {
    let all = all || names.iter().any(|typed| name::same(typed, "all"));
    let is_named = |key: &str| names.iter().any(|typed| name::same(typed, key));
    for typed in names.iter().filter(|typed| !name::same(typed, "all") && !typed.trim().is_empty()) {
        name::choose("real-valued parameter", typed, numbers.iter().map(|(key, _)| (key.as_str(), ())))?;
    }
    let mut sizes: Vec<f64> =
        numbers.iter().map(|(_, value)| value.abs()).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    let median = sizes.get(sizes.len() / 2).copied().unwrap_or(1.0);
    let parameter = |(key, value): &(String, f64)| Parameter {
        name: key.clone(),
        start: *value,
        unit: if *value == 0.0 { median } else { value.abs() },
    };
    Ok(numbers.iter().filter(|(key, _)| all || is_named(key)).map(parameter).collect())
}
