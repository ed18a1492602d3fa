use std::fmt;

use super::feature::ByFeature;
use super::kernel::KernelWeights;
use super::{AnyFeature, CustomFeature, Feature, Features, scoring};
use crate::input::{InputError, InputWarning, name};

/// Integer weights stay below this in absolute value.
const INTEGER_LIMIT: f64 = (1 << 14) as f64;
const MAX_WEIGHT: f64 = 1e12;
/// At least one weight must be this large, unless all are 0.
const MIN_LARGEST_WEIGHT: f64 = 1e-12;

/// A weight for each feature. A placement's value is the weighted sum, and higher is better.
///
/// The sum is computed in integers, so that it is the same on every machine. To get them, the weight of
/// landing height is first halved, because that feature is counted in half rows. All weights are then
/// multiplied by the same power of two and rounded, with halves away from zero. The power is the largest
/// that keeps every rounded weight below 16,384 in absolute value.
///
/// The weight of a [`CustomFeature`] counts when that power is chosen, but it is not rounded. Its product with the
/// feature's value is rounded instead.
///
/// ```
/// use tetris_sim::{Feature, Weights};
///
/// let weights = Weights::new([(Feature::Holes, -4.0), (Feature::LandingHeight, -1.0)])?;
/// assert_eq!(weights, Weights::parse("[weights]\nholes = -4\nlanding_height = -1")?);
/// assert_eq!(weights.scale(), 2048.0);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone)]
pub struct Weights {
    pub(super) kernel: KernelWeights,
    pub(super) integers: ByFeature<i32>,
    given: ByFeature<f64>,
    /// Sorted by name. No weight is 0.
    custom: Vec<(CustomFeature, f64)>,
    /// Whether the kernel for drops gives the whole value: the weights fit it, and it has all their features.
    pub(super) is_kernel_only: bool,
    /// Whether any of the [`scoring`] features has a weight.
    pub(super) has_scoring: bool,
    scale: f64,
    /// The warnings about the file that the weights were loaded from.
    pub(crate) file_warnings: Vec<InputWarning>,
}

impl Weights {
    /// Weights for these features, and 0 for the rest. Each must be finite and between -10¹² and 10¹².
    pub fn new(weights: impl IntoIterator<Item = (Feature, f64)>) -> Result<Weights, InputError> {
        let terms = weights.into_iter().map(|(feature, weight)| (AnyFeature::Builtin(feature), weight));
        Weights::from_terms(terms.collect())
    }

    /// The same weights, with this weight for a custom feature. It replaces that of a feature with the same name.
    ///
    /// ```
    /// use tetris_sim::{CustomFeature, Weights};
    ///
    /// let left_height = CustomFeature::new("left_height", |board| board.heights()[0].into());
    /// let weights = Weights::builtin("dt20")?.with_custom(left_height, -0.5)?;
    /// assert!(weights.to_toml().ends_with("left_height = -0.5\n"));
    /// # Ok::<(), tetris_sim::InputError>(())
    /// ```
    pub fn with_custom(self, feature: CustomFeature, weight: f64) -> Result<Weights, InputError> {
        feature.check_name()?;
        let terms = self.terms().chain([(AnyFeature::Custom(feature), weight)]).collect();
        Ok(Weights { file_warnings: self.file_warnings, ..Weights::from_terms(terms)? })
    }

    /// If a feature is given twice, the later weight is used.
    pub(crate) fn from_terms(terms: Vec<(AnyFeature, f64)>) -> Result<Weights, InputError> {
        let (mut given, mut custom) = (ByFeature::default(), Vec::<(CustomFeature, f64)>::new());
        for (feature, weight) in terms {
            check(&feature, weight)?;
            match feature {
                AnyFeature::Builtin(feature) => given[feature] = weight,
                AnyFeature::Custom(feature) => {
                    custom.retain(|(other, _)| !name::same(other.name(), feature.name()));
                    custom.push((feature, weight));
                }
            }
        }
        custom.retain(|&(_, weight)| weight != 0.0);
        custom.sort_by(|a, b| a.0.name().cmp(b.0.name()));

        let per_step = |feature: Feature| given[feature] / feature.steps_per_unit();
        let all =
            Feature::ALL.iter().map(|&feature| per_step(feature)).chain(custom.iter().map(|term| term.1));
        let scale = scale_for(all.map(f64::abs).fold(0.0, f64::max))?;
        let mut integers = ByFeature::default();
        for &feature in Feature::ALL {
            integers[feature] = (per_step(feature) * scale).round() as i32;
        }
        let kernel = KernelWeights::new(&integers);
        let has_scoring = scoring::FEATURES.into_iter().any(|feature| integers[feature] != 0);
        Ok(Weights {
            is_kernel_only: kernel.fit && custom.is_empty() && !has_scoring,
            has_scoring,
            kernel,
            integers,
            given,
            custom,
            scale,
            file_warnings: Vec::new(),
        })
    }

    /// The weight as it was given.
    pub fn get(&self, feature: Feature) -> f64 {
        self.given[feature]
    }

    /// The effective weight after rounding, in the units that it was given in.
    pub fn rounded(&self, feature: Feature) -> f64 {
        f64::from(self.integers[feature]) * feature.steps_per_unit() / self.scale
    }

    /// The weighted sum of a placement's built-in features, by the [`rounded`](Self::rounded) weights.
    pub fn value(&self, features: &Features) -> f64 {
        features.iter().map(|(feature, value)| self.rounded(feature) * value).sum()
    }

    /// The built-in features whose weight is not 0, with their weights as given.
    pub fn iter(&self) -> impl Iterator<Item = (Feature, f64)> {
        Feature::ALL
            .iter()
            .map(|&feature| (feature, self.given[feature]))
            .filter(|&(_, weight)| weight != 0.0)
    }

    /// The custom features whose weight is not 0, with their weights, in the order of their names.
    pub fn custom(&self) -> impl ExactSizeIterator<Item = (&CustomFeature, f64)> {
        self.custom.iter().map(|(feature, weight)| (feature, *weight))
    }

    #[inline(always)]
    pub(crate) fn has_custom(&self) -> bool {
        !self.custom.is_empty()
    }

    /// Every feature whose weight is not 0, with its weight as given.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (AnyFeature, f64)> {
        let builtin = self.iter().map(|(feature, weight)| (AnyFeature::Builtin(feature), weight));
        builtin.chain(self.custom().map(|(feature, weight)| (AnyFeature::Custom(feature.clone()), weight)))
    }

    /// The weight of any feature, as it was given.
    pub(crate) fn of(&self, feature: &AnyFeature) -> f64 {
        self.terms().find(|(other, _)| other == feature).map_or(0.0, |(_, weight)| weight)
    }

    /// What this value of a feature adds to a placement's value, after rounding. It is NaN if that is too large.
    pub(crate) fn term(&self, feature: &AnyFeature, value: f64) -> f64 {
        match feature {
            AnyFeature::Builtin(feature) => self.rounded(*feature) * value,
            AnyFeature::Custom(_) => self
                .scaled_term(self.of(feature), value)
                .map_or(f64::NAN, |term| f64::from(term) / self.scale),
        }
    }

    /// The power of two that the weights were multiplied by. Divide a value by it to get back to
    /// the units of the weights.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The warnings about the file, if the weights came from one, and a message for each weight that is so
    /// much smaller than the largest that it rounds to 0.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<String> = self.file_warnings.iter().map(InputWarning::to_string).collect();
        for (feature, _) in self.iter().filter(|&(feature, _)| self.integers[feature] == 0) {
            warnings.push(format!(
                "the weight of {feature} is so small compared with the largest that it rounds to 0"
            ));
        }
        warnings
    }

    /// The scaled weights as text. Weights with the same identity and the same custom features play the same moves.
    pub(crate) fn identity(&self) -> String {
        let used = Feature::ALL.iter().filter(|&&feature| self.integers[feature] != 0);
        let builtin = used.map(|&feature| format!("{feature}={}", self.integers[feature]));
        let custom =
            self.custom().map(|(feature, weight)| format!("{}={:?}", feature.name(), weight * self.scale));
        builtin.chain(custom).collect::<Vec<_>>().join(",")
    }
}

pub(super) fn check(feature: &AnyFeature, weight: f64) -> Result<(), InputError> {
    if weight.abs() <= MAX_WEIGHT {
        return Ok(());
    }
    Err(InputError::new(format!(
        "the weight of {feature} is {weight:e}; it must be a number from -1e12 to 1e12"
    )))
}

fn scale_for(largest: f64) -> Result<f64, InputError> {
    if largest == 0.0 {
        return Ok(1.0);
    }
    if largest < MIN_LARGEST_WEIGHT {
        return Err(InputError::new("every weight is smaller than 1e-12; scale them up"));
    }
    let mut scale = (1u64 << 60) as f64;
    while (largest * scale).round() >= INTEGER_LIMIT {
        scale /= 2.0;
    }
    Ok(scale)
}

impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        self.given == other.given && self.custom == other.custom
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.terms().map(|(feature, weight)| (feature.to_string(), weight))).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Feature::*;

    fn identity(weights: &[(Feature, f64)]) -> String {
        Weights::new(weights.iter().copied()).unwrap().identity()
    }

    #[test]
    fn whole_weights_stay_exact_and_landing_height_is_halved() {
        assert_eq!(identity(&[(LandingHeight, -1.0), (Holes, -4.0)]), "landing_height=-1024,holes=-8192");
    }

    #[test]
    fn a_weight_that_would_round_up_to_the_limit_takes_the_next_scale_down() {
        assert_eq!(identity(&[(Holes, 16383.4), (Bumpiness, -2.5)]), "holes=16383,bumpiness=-3");
        assert_eq!(identity(&[(Holes, 16383.5)]), "holes=8192");
    }

    #[test]
    fn a_weight_that_rounds_to_zero_is_reported() {
        let weights = Weights::new([(Holes, -1e6), (Bumpiness, -1.0)]).unwrap();
        assert!(matches!(&weights.warnings()[..], [only] if only.contains("bumpiness")));
    }

    #[test]
    fn weights_that_are_not_usable_numbers_are_rejected() {
        for weight in [f64::NAN, f64::INFINITY, -1e13, 1e-300] {
            assert!(Weights::new([(Holes, weight)]).is_err(), "{weight}");
        }
    }
}
