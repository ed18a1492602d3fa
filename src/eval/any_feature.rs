//! Built-in and custom features alike, for the code that names, lists or tunes them.

use std::fmt;

use super::custom::FeatureFailure;
use super::custom_terms::BoardsAfter;
use super::{CustomFeature, Evaluator, Feature};
use crate::engine::{Placement, Position};
use crate::input::{InputError, name};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AnyFeature {
    Builtin(Feature),
    Custom(CustomFeature),
}

impl AnyFeature {
    /// The built-in features, and then `custom`.
    pub(crate) fn all(custom: &[CustomFeature]) -> impl Iterator<Item = AnyFeature> {
        Feature::ALL.iter().copied().map(Self::Builtin).chain(custom.iter().cloned().map(Self::Custom))
    }

    /// The feature called `typed`, or an error that suggests the closest name.
    pub(crate) fn find(typed: &str, custom: &[CustomFeature]) -> Result<Self, InputError> {
        Self::all(custom).find(|feature| name::same(feature.name(), typed)).ok_or_else(|| {
            let builtin = Feature::ALL.iter().map(|feature| feature.name());
            let known: Vec<&str> = builtin.chain(custom.iter().map(CustomFeature::name)).collect();
            name::unknown_with_suggestion("feature", typed, &known, Feature::name_for_synonym(typed))
        })
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Builtin(feature) => feature.name(),
            Self::Custom(feature) => feature.name(),
        }
    }

    /// Whether it is one of the [`scoring`](super::scoring) features, which no kernel has.
    pub(crate) fn is_for_scoring(&self) -> bool {
        matches!(self, Self::Builtin(feature) if super::scoring::FEATURES.contains(feature))
    }

    pub(crate) fn as_custom(&self) -> Option<&CustomFeature> {
        match self {
            Self::Builtin(_) => None,
            Self::Custom(feature) => Some(feature),
        }
    }

    /// The key of the order in which weights are listed: the built-in features, and then the others by name.
    pub(crate) fn order(&self) -> (usize, &str) {
        match self {
            Self::Builtin(feature) => (*feature as usize, ""),
            Self::Custom(feature) => (Feature::ALL.len(), feature.name()),
        }
    }
}

impl fmt::Display for AnyFeature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Evaluator {
    /// A row for each placement, with the value of each of `features`. A placement that overlaps the stack
    /// has no row.
    pub(crate) fn feature_rows(
        self,
        position: &Position<'_>,
        placements: &[Placement],
        features: &[AnyFeature],
    ) -> Result<Vec<Vec<f64>>, FeatureFailure> {
        let (mut rows, mut boards) = (Vec::new(), BoardsAfter::default());
        for &placement in placements {
            let Some(builtin) = self.features(position, placement) else { continue };
            let value = |feature: &AnyFeature| match feature {
                AnyFeature::Builtin(feature) => builtin.get(*feature),
                AnyFeature::Custom(_) => f64::NAN,
            };
            rows.push(features.iter().map(value).collect::<Vec<f64>>());
            boards.extend(self, position.board(), &[placement]);
        }
        let mut values = vec![0.0; rows.len()];
        for (column, feature) in features.iter().enumerate() {
            if let AnyFeature::Custom(feature) = feature {
                feature.measure(self, boards.as_slice(), &mut values)?;
                rows.iter_mut().zip(&values).for_each(|(row, &value)| row[column] = value);
            }
        }
        Ok(rows)
    }
}
