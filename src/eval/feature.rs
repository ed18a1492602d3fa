use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use crate::input::{InputError, name};

macro_rules! features {
    ($($variant:ident $name:literal $meaning:literal,)*) => {
        /// A number that describes a placement or the board that it leaves.
        ///
        /// Board features are measured after lines clear, unless their name says otherwise.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = $meaning] $variant,)*
        }

        impl Feature {
            /// Every feature. Later releases add to the end.
            pub const ALL: &[Feature] = &[$(Feature::$variant),*];

            /// Its key in a weights file.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// Its definition, in one sentence.
            pub fn description(self) -> &'static str {
                [$($meaning),*][self as usize]
            }
        }
    };
}

features! {
    LandingHeight "landing_height" "Mean of the piece's lowest and highest y, before lines clear.",
    ErodedCells "eroded_cells" "Lines cleared, times the piece's cells in those lines.",
    RowTransitions "row_transitions" "Changes between filled and empty along the rows; walls are filled.",
    ColumnTransitions "column_transitions" "Changes between filled and empty up the columns; the floor is filled and the space above is empty.",
    Holes "holes" "Empty cells with a filled cell anywhere above.",
    CumulativeWells "cumulative_wells" "For each empty cell between two filled ones: 1, plus the empty run below it.",
    HoleDepth "hole_depth" "Filled cells above their column's lowest hole.",
    RowsWithHoles "rows_with_holes" "Rows that contain a hole.",
    PatternDiversity "pattern_diversity" "How many of -2, -1, 0, 1, 2 occur as steps between neighbouring columns.",
    LinesCleared "lines_cleared" "Lines that the piece clears.",
    UnclearedHeight "uncleared_height" "The sum of the column heights, before lines clear.",
    UnclearedHoles "uncleared_holes" "Holes, before lines clear.",
    UnclearedBumpiness "uncleared_bumpiness" "Bumpiness, before lines clear.",
    AggregateHeight "aggregate_height" "The sum of the column heights.",
    Bumpiness "bumpiness" "The sum of the height differences of neighbouring columns.",
    MaxHeight "max_height" "The height of the tallest column.",
    FlatSteps "flat_steps" "Neighbouring columns of the same height.",
    Cliffs "cliffs" "Neighbouring columns whose heights differ by 3 or more.",
    CliffExcess "cliff_excess" "The amount by which neighbouring heights differ beyond 5 rows, summed, up to 127.",
    DeepWells "deep_wells" "Columns 3 or more rows below both neighbours, which only an I can fill; walls count as high.",
    BlockedSz "blocked_sz" "How many of S and Z have no drop without a gap.",
    BlockedJl "blocked_jl" "How many of J and L have no drop without a gap.",
    ScarceSz "scarce_sz" "How many of S and Z have fewer than two drops without a gap.",
    ScarceJl "scarce_jl" "For each of J and L: three minus the number of steps that it can stand upright on, if positive.",
    EdgeHeight "edge_height" "The sum of the heights of the two columns at the walls.",
    MinHeight "min_height" "The height of the lowest column.",
    HasHoles "has_holes" "1 if there is any hole.",
    TopHole "top_hole" "One more than the y of the highest hole, or 0.",
    HoleLids "hole_lids" "Filled cells above each column's highest hole, up to 2 per column.",
    DigCells "dig_cells" "Empty cells in the rows that must clear to open the highest holes, up to 127.",
    Tetrises "tetrises" "1 if the piece clears four lines.",
    BurnedLines "burned_lines" "Lines that the piece clears, unless they are four.",
    TetrisReady "tetris_ready" "1 if an upright I, dropped straight down, could clear four lines.",
    ReadyRows "ready_rows" "Lines that an upright I would clear in the lowest column.",
    RightColumnCells "right_column_cells" "Filled cells in the rightmost column.",
    StackBumpiness "stack_bumpiness" "Bumpiness without the rightmost column.",
    InnerWells "inner_wells" "Deep wells, if the rightmost column counts as a wall.",
    LeftWallReachable "left_wall_reachable" "1 if the rules let an upright I land on top of the leftmost column, at the level after the move.",
    RightWallReachable "right_wall_reachable" "The same for the rightmost column.",
}

impl Feature {
    /// The number of integer steps in one unit of this feature. Landing height moves in half rows.
    pub(crate) fn steps_per_unit(self) -> f64 {
        if self == Feature::LandingHeight { 2.0 } else { 1.0 }
    }

    /// Our name for a feature that papers and other bots call `synonym`. It is only suggested, never
    /// assumed, because their definition may differ from ours.
    pub(crate) fn name_for_synonym(synonym: &str) -> Option<&'static str> {
        const SYNONYMS: [(Feature, &[&str]); 6] = [
            (Feature::AggregateHeight, &["total_height", "sum_height", "height_sum", "sum_of_heights"]),
            (Feature::LinesCleared, &["lines", "complete_lines", "cleared_lines", "rows_cleared"]),
            (Feature::ErodedCells, &["eroded_piece_cells"]),
            (Feature::CumulativeWells, &["wells", "well_sums", "board_wells"]),
            (Feature::Bumpiness, &["roughness"]),
            (Feature::MaxHeight, &["pile_height", "stack_height"]),
        ];
        let found = SYNONYMS.iter().find(|(_, names)| names.iter().any(|name| name::same(name, synonym)));
        found.map(|(feature, _)| feature.name())
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Feature {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if let Some(&feature) = Feature::ALL.iter().find(|feature| name::same(feature.name(), text)) {
            return Ok(feature);
        }
        let known: Vec<&str> = Feature::ALL.iter().map(|feature| feature.name()).collect();
        Err(name::unknown_with_suggestion("feature", text, &known, Feature::name_for_synonym(text)))
    }
}

/// One value for each feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ByFeature<T>([T; Feature::ALL.len()]);

impl<T: Copy + Default> Default for ByFeature<T> {
    fn default() -> Self {
        Self([T::default(); _])
    }
}

impl<T> Index<Feature> for ByFeature<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, feature: Feature) -> &T {
        &self.0[feature as usize]
    }
}

impl<T> IndexMut<Feature> for ByFeature<T> {
    #[inline(always)]
    fn index_mut(&mut self, feature: Feature) -> &mut T {
        &mut self.0[feature as usize]
    }
}

/// Every feature of one placement, from [`Evaluator::features`](crate::Evaluator::features).
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Features(pub(super) ByFeature<i32>);

impl Features {
    /// The feature's value: a whole number, or a half for landing height.
    pub fn get(&self, feature: Feature) -> f64 {
        f64::from(self.0[feature]) / feature.steps_per_unit()
    }

    /// Each feature with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Feature, f64)> {
        Feature::ALL.iter().map(|&feature| (feature, self.get(feature)))
    }
}

impl fmt::Debug for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(feature, value)| (feature.name(), value))).finish()
    }
}
