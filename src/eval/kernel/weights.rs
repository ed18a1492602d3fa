//! Integer weights, arranged as the kernel multiplies by them.

use crate::eval::Feature::{self, *};
use crate::eval::feature::ByFeature;
use crate::eval::terrain;

/// Two 16-bit weights in one word, the first in the low half.
pub(super) fn pair(low: i32, high: i32) -> i32 {
    low & 0xffff | high << 16
}

/// Which of the optional steps some weights need.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::eval) struct Needs {
    /// Hole depth, rows with holes or diversity.
    pub(super) detail: bool,
    /// The heights, their sum or their differences, before or after lines clear.
    pub(super) outline: bool,
    /// Any feature of the board before lines clear. This implies `outline`.
    pub(super) uncleared: bool,
    pub(in crate::eval) terrain: bool,
}

impl Needs {
    /// Dellacherie's six features, and the nine of the DT bots. Each has a kernel compiled for it alone.
    pub(in crate::eval) const SIX: Needs =
        Needs { detail: false, outline: false, uncleared: false, terrain: false };
    pub(in crate::eval) const NINE: Needs = Needs { detail: true, ..Needs::SIX };

    pub(super) fn of(features: &[Feature]) -> Self {
        let any_of = |group: &[Feature]| group.iter().any(|feature| features.contains(feature));
        let uncleared = any_of(&[UnclearedHeight, UnclearedHoles, UnclearedBumpiness]);
        Self {
            detail: any_of(&[HoleDepth, RowsWithHoles, PatternDiversity]),
            outline: any_of(&[AggregateHeight, Bumpiness, MaxHeight]) || uncleared,
            uncleared,
            terrain: any_of(&terrain::FEATURES),
        }
    }
}

#[derive(Clone)]
pub(in crate::eval) struct KernelWeights {
    pub(in crate::eval) needs: Needs,
    pub(super) changes: ChangeWeights,
    /// For the board that a placement leaves.
    pub(super) cleared: BoardWeights,
    /// For the board before lines clear, if any feature looks at it.
    pub(super) uncleared: Option<BoardWeights>,
    /// For the board before the move: the features whose changes [`ChangeWeights`] weighs.
    pub(super) baseline: BoardWeights,
    /// What every drop that clears nothing adds: its own four cells of height.
    pub(super) per_piece: i32,
    pub(super) half_row: i32,
    pub(super) eroded_cell: i32,
    pub(super) line: i32,
    pub(super) terrain: [i32; terrain::FEATURES.len()],
    /// Whether the change that any drop makes fits the kernel's 24 bits. Only several features at
    /// full size that all move together can overflow them.
    pub(in crate::eval) fit: bool,
}

/// Pairs of weights for a drop that clears nothing, where a feature and its uncleared version agree.
#[derive(Clone)]
pub(super) struct ChangeWeights {
    pub(super) half_rows_and_row_runs: i32,
    pub(super) column_runs_and_gaps: i32,
    pub(super) wells_and_hole_depth: i32,
    pub(super) hole_rows_and_diversity: i32,
    pub(super) bumpiness_and_max_height: i32,
    pub(super) terrain: [i32; terrain::FEATURES.len() / 2],
}

/// The number of pairs in [`ChangeWeights`].
pub(super) const CHANGE_PAIRS: usize = 5 + terrain::FEATURES.len() / 2;

impl ChangeWeights {
    /// All the pairs, in the order of the fields.
    pub(super) fn pairs(&self) -> Vec<i32> {
        let mut pairs = vec![
            self.half_rows_and_row_runs,
            self.column_runs_and_gaps,
            self.wells_and_hole_depth,
            self.hole_rows_and_diversity,
            self.bumpiness_and_max_height,
        ];
        pairs.extend(self.terrain);
        pairs
    }
}

/// Weights for a whole board. Those that multiply a vector are in both halves of their word.
#[derive(Clone, Default)]
pub(super) struct BoardWeights {
    pub(super) row_runs: i32,
    pub(super) column_runs: i32,
    pub(super) holes: i32,
    pub(super) wells: i32,
    pub(super) hole_depth: i32,
    pub(super) height: i32,
    pub(super) bumpiness: i32,
    pub(super) per_row_transition: i32,
    pub(super) per_column_transition: i32,
    pub(super) per_hole_row: i32,
    pub(super) per_distinct_step: i32,
    pub(super) per_stack_row: i32,
}

impl BoardWeights {
    fn new(weight: &ByFeature<i32>) -> Self {
        let twice = |weight| pair(weight, weight);
        Self {
            row_runs: twice(2 * weight[RowTransitions]),
            column_runs: twice(2 * weight[ColumnTransitions]),
            holes: twice(weight[Holes]),
            wells: twice(weight[CumulativeWells]),
            hole_depth: twice(weight[HoleDepth]),
            height: twice(weight[AggregateHeight]),
            bumpiness: twice(weight[Bumpiness]),
            per_row_transition: weight[RowTransitions],
            per_column_transition: weight[ColumnTransitions],
            per_hole_row: weight[RowsWithHoles],
            per_distinct_step: weight[PatternDiversity],
            per_stack_row: weight[MaxHeight],
        }
    }
}

impl KernelWeights {
    pub(in crate::eval) fn new(weight: &ByFeature<i32>) -> Self {
        let versions =
            [(AggregateHeight, UnclearedHeight), (Holes, UnclearedHoles), (Bumpiness, UnclearedBumpiness)];
        let (mut uncleared, mut merged) = (ByFeature::default(), *weight);
        for (feature, before_clear) in versions {
            uncleared[feature] = weight[before_clear];
            merged[feature] += weight[before_clear];
        }
        // A lane measures these two as whole values, not as changes.
        let mut baseline = merged;
        (baseline[PatternDiversity], baseline[MaxHeight]) = (0, 0);

        // Each weight, with the largest amount that a lane can have.
        let terms = [
            (merged[LandingHeight], 59),
            (2 * merged[RowTransitions], 4),
            (2 * merged[ColumnTransitions], 3),
            (merged[Holes] + merged[AggregateHeight], 84),
            (merged[CumulativeWells], 127),
            (merged[HoleDepth], 4),
            (merged[RowsWithHoles], 30),
            (merged[PatternDiversity], 5),
            (merged[Bumpiness], 127),
            (merged[MaxHeight], 32),
        ];
        let terrain = terrain::FEATURES.map(|feature| weight[feature]);
        let terrain_terms = terrain.into_iter().zip(terrain::MAX_VALUES);
        let pair_at = |i: usize| pair(terms[i].0, terms[i + 1].0);
        let used: Vec<_> = Feature::ALL.iter().copied().filter(|&feature| weight[feature] != 0).collect();
        let uncleared = (uncleared != ByFeature::default()).then(|| BoardWeights::new(&uncleared));
        Self {
            needs: Needs::of(&used),
            changes: ChangeWeights {
                half_rows_and_row_runs: pair_at(0),
                column_runs_and_gaps: pair_at(2),
                wells_and_hole_depth: pair_at(4),
                hole_rows_and_diversity: pair_at(6),
                bumpiness_and_max_height: pair_at(8),
                terrain: std::array::from_fn(|i| pair(terrain[2 * i], terrain[2 * i + 1])),
            },
            cleared: BoardWeights::new(weight),
            uncleared,
            baseline: BoardWeights::new(&baseline),
            per_piece: 4 * merged[AggregateHeight],
            half_row: weight[LandingHeight],
            eroded_cell: weight[ErodedCells],
            terrain,
            line: weight[LinesCleared],
            fit: terms.iter().all(|&(weight, _)| i16::try_from(weight).is_ok())
                && terms
                    .into_iter()
                    .chain(terrain_terms)
                    .map(|(weight, most)| weight.abs() * most)
                    .sum::<i32>()
                    < (1 << 23) - 1,
        }
    }
}
