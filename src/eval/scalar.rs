//! The scalar back end: one `u64` per column. It runs on any CPU and any board.
//!
//! Each board feature is a sum or a union over the columns, and a column's share depends only on
//! it and its two neighbours. So a placement that clears nothing needs only the shares near it.

use super::Feature::{self, *};
use super::kernel::Needs;
use super::{Features, Weights, terrain};
use crate::engine::{Board, Placement};

const WALL: u64 = u64::MAX;

/// The board's columns from index 1, with a wall on each side.
#[derive(Clone, Copy)]
struct Columns {
    cells: [u64; Board::MAX_WIDTH + 2],
    width: usize,
}

/// Where measurements go: into [`Features`], or straight into a weighted sum.
trait Accumulator {
    /// Whether anything but the six Dellacherie features is wanted.
    const DETAIL: bool;
    fn wants_terrain(&self) -> bool;
    fn add(&mut self, feature: Feature, amount: i32);
}

impl Accumulator for Features {
    const DETAIL: bool = true;

    fn wants_terrain(&self) -> bool {
        true
    }

    fn add(&mut self, feature: Feature, amount: i32) {
        self.0[feature] += amount;
    }
}

struct Sum<'a, const DETAIL: bool> {
    weights: &'a Weights,
    value: i32,
}

impl<const DETAIL: bool> Accumulator for Sum<'_, DETAIL> {
    const DETAIL: bool = DETAIL;

    #[inline(always)]
    fn wants_terrain(&self) -> bool {
        DETAIL && self.weights.kernel.needs.terrain
    }

    #[inline(always)]
    fn add(&mut self, feature: Feature, amount: i32) {
        self.value += self.weights.integers[feature] * amount;
    }
}

/// The features that are unions over the columns, not sums.
#[derive(Clone, Copy, Default)]
struct Unions {
    cells: u64,
    hole_rows: u64,
    /// Bit `step + 2` for each step from -2 to 2.
    steps: u32,
}

impl Unions {
    #[inline(always)]
    fn with(self, other: Unions) -> Unions {
        Unions {
            cells: self.cells | other.cells,
            hole_rows: self.hole_rows | other.hole_rows,
            steps: self.steps | other.steps,
        }
    }

    #[inline(always)]
    fn add_to<T: Accumulator>(self, totals: &mut T) {
        if T::DETAIL {
            totals.add(MaxHeight, height(self.cells));
            totals.add(RowsWithHoles, count(self.hole_rows));
            totals.add(PatternDiversity, count(self.steps.into()));
        }
    }
}

/// Which side of the line clear a board is on. One that clears nothing is on both.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Uncleared,
    Cleared,
    Both,
}

#[inline(always)]
fn count(cells: u64) -> i32 {
    cells.count_ones() as i32
}

#[inline(always)]
fn height(column: u64) -> i32 {
    (u64::BITS - column.leading_zeros()) as i32
}

#[inline(always)]
fn holes_of(column: u64) -> u64 {
    !column & u64::MAX.checked_shr(column.leading_zeros()).unwrap_or(0)
}

impl Columns {
    #[inline(always)]
    fn of(board: &Board) -> Columns {
        let mut cells = [WALL; Board::MAX_WIDTH + 2];
        for (x, column) in cells[1..=board.width()].iter_mut().enumerate() {
            *column = board.column(x);
        }
        Columns { cells, width: board.width() }
    }

    /// Puts a placement in, or takes it out again.
    #[inline(always)]
    fn toggle(&mut self, placement: Placement) {
        for (column, cells) in self.cells[placement.x() + 1..].iter_mut().zip(placement.shape().columns()) {
            *column ^= u64::from(*cells) << placement.y;
        }
    }

    #[inline(always)]
    fn remove_rows(&mut self, mut rows: u64) {
        while rows != 0 {
            let below = (1 << (height(rows) - 1)) - 1;
            self.cells[1..=self.width]
                .iter_mut()
                .for_each(|column| *column = *column & below | *column >> 1 & !below);
            rows &= below;
        }
    }

    #[inline(always)]
    fn measure_terrain<T: Accumulator>(&self, totals: &mut T) {
        if totals.wants_terrain() {
            let heights = self.cells.map(|column| height(column) as u16);
            let hole_tops = self.cells.map(|column| height(holes_of(column)) as u16);
            let amounts = terrain::measure(&heights[1..=self.width], &hole_tops[1..]);
            for (feature, amount) in terrain::FEATURES.into_iter().zip(amounts) {
                totals.add(feature, amount);
            }
        }
    }

    /// Adds column `x`'s share of the sums, and returns its share of the unions.
    #[inline(always)]
    fn measure_column<T: Accumulator>(&self, x: usize, stage: Stage, totals: &mut T) -> Unions {
        let [left, column, right] = *self.cells[x..].first_chunk().expect("a column has two neighbours");
        let holes = holes_of(column);
        let step = if x == 0 { None } else { Some(height(column) - height(left)) };
        if T::DETAIL && stage != Stage::Cleared {
            totals.add(UnclearedHeight, height(column));
            totals.add(UnclearedHoles, count(holes));
            totals.add(UnclearedBumpiness, step.map_or(0, i32::abs));
        }
        if stage == Stage::Uncleared {
            return Unions::default();
        }
        // A run of empty cells has a transition at each end.
        totals.add(RowTransitions, 2 * count(left & !column));
        totals.add(ColumnTransitions, 1 + 2 * count(column >> 1 & !column));
        totals.add(Holes, count(holes));
        let mut wells = left & right & !column;
        while wells != 0 {
            totals.add(CumulativeWells, count(wells));
            wells = wells >> 1 & !column;
        }
        if !T::DETAIL {
            return Unions::default();
        }
        totals.add(HoleDepth, count(column & column.wrapping_add(1)));
        totals.add(AggregateHeight, height(column));
        totals.add(Bumpiness, step.map_or(0, i32::abs));
        let steps = step.map_or(0, |step| 1 << ((step + 2) as u32).min(5) & 31);
        Unions { cells: column, hole_rows: holes, steps }
    }
}

/// Adds what does not depend on the columns, for a placement that fills `filled` of its rows.
#[inline(always)]
fn measure_move(board: &Board, placement: Placement, filled: u8, totals: &mut impl Accumulator) {
    totals.add(LandingHeight, placement.half_rows_up());
    totals.add(LinesCleared, filled.count_ones() as i32);
    totals.add(ErodedCells, placement.shape().eroded_cells(filled));
    // The left wall starts a run in all 64 rows, but only the visible ones count when empty.
    totals.add(RowTransitions, 2 * (board.height() as i32 - 64));
}

#[inline(always)]
fn measure_whole_board<T: Accumulator>(
    board: &Board,
    mut columns: Columns,
    placement: Placement,
    totals: &mut T,
) {
    let filled = board.rows_filled_by(placement);
    measure_move(board, placement, filled, totals);
    columns.toggle(placement);
    for x in 0..columns.width {
        columns.measure_column(x, Stage::Uncleared, totals);
    }
    columns.remove_rows(u64::from(filled) << placement.y);
    let mut unions = Unions::default();
    for x in 0..columns.width {
        unions = unions.with(columns.measure_column(x, Stage::Cleared, totals));
    }
    unions.add_to(totals);
    columns.measure_terrain(totals);
}

/// The features of a placement that fits, except the [`scoring`](super::scoring) ones.
pub(super) fn features(board: &Board, placement: Placement) -> Features {
    let mut features = Features::default();
    measure_whole_board(board, Columns::of(board), placement, &mut features);
    features
}

/// Writes the value of each placement. They must fit.
#[inline(always)]
pub(super) fn score_list(board: &Board, placements: &[Placement], weights: &Weights, values: &mut [i32]) {
    if weights.kernel.needs != Needs::SIX {
        score_near::<true>(board, placements, weights, values);
    } else {
        score_near::<false>(board, placements, weights, values);
    }
}

#[inline(always)]
fn score_near<const DETAIL: bool>(
    board: &Board,
    placements: &[Placement],
    weights: &Weights,
    values: &mut [i32],
) {
    let (mut columns, width) = (Columns::of(board), board.width());

    // The shares of the columns left of each `x`, and of those from `x` on.
    let mut before = [(0, Unions::default()); Board::MAX_WIDTH + 1];
    let mut after = before;
    for x in 0..width {
        let mut sum = Sum::<DETAIL> { weights, value: 0 };
        let unions = columns.measure_column(x, Stage::Both, &mut sum);
        after[x] = (sum.value, unions);
        before[x + 1] = (before[x].0 + sum.value, before[x].1.with(unions));
    }
    for x in (0..width).rev() {
        after[x] = (after[x].0 + after[x + 1].0, after[x].1.with(after[x + 1].1));
    }

    for (&placement, value) in placements.iter().zip(values) {
        let mut sum = Sum::<DETAIL> { weights, value: 0 };
        if board.rows_filled_by(placement) == 0 {
            let near = placement.x().saturating_sub(1)..width.min(placement.x() + placement.width() + 1);
            let (left, right) = (before[near.start], after[near.end]);
            let mut unions = left.1.with(right.1);
            sum.value = left.0 + right.0;
            columns.toggle(placement);
            for x in near {
                unions = unions.with(columns.measure_column(x, Stage::Both, &mut sum));
            }
            columns.measure_terrain(&mut sum);
            columns.toggle(placement);
            unions.add_to(&mut sum);
            measure_move(board, placement, 0, &mut sum);
        } else {
            measure_whole_board(board, columns, placement, &mut sum);
        }
        *value = sum.value;
    }
}
