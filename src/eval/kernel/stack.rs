//! Scoring one whole board, with a lane for each column.

use super::vector::Columns;
use super::weights::{BoardWeights, KernelWeights, Needs};
use crate::engine::{Band, Board, Placement};
use crate::eval::terrain;

/// The lowest `16 * BANDS` rows of a board, or a set of cells in them.
#[derive(Clone, Copy)]
pub(super) struct Cells<C, const BANDS: usize>(pub(super) [C; BANDS]);

macro_rules! band_by_band {
    ($($operation:ident),*) => {$(
        #[inline(always)]
        pub(super) fn $operation(mut self, other: Self) -> Self {
            for band in 0..BANDS {
                self.0[band] = self.0[band].$operation(other.0[band]);
            }
            self
        }
    )*};
}

impl<C: Columns, const BANDS: usize> Cells<C, BANDS> {
    band_by_band!(and, or, without);

    /// Every cell of the rows whose bits are set.
    #[inline(always)]
    fn rows(rows: u32) -> Self {
        let mut bands = [C::splat(0); BANDS];
        for (i, band) in bands.iter_mut().enumerate() {
            *band = C::splat((rows >> (16 * i)) as u16);
        }
        Self(bands)
    }

    /// Moves the cells down by 1 to 15 rows.
    #[inline(always)]
    pub(super) fn down(mut self, rows: u32) -> Self {
        for band in 0..BANDS {
            self.0[band] = self.0[band].down(rows);
            if band + 1 < BANDS {
                self.0[band] = self.0[band].or(self.0[band + 1].up(16 - rows));
            }
        }
        self
    }

    /// The cells whose left neighbour is in this set.
    #[inline(always)]
    pub(super) fn on_the_left(mut self) -> Self {
        for band in &mut self.0 {
            *band = band.left_neighbours();
        }
        self
    }

    /// The cells whose right neighbour is in this set.
    #[inline(always)]
    pub(super) fn on_the_right(mut self) -> Self {
        for band in &mut self.0 {
            *band = band.right_neighbours();
        }
        self
    }

    /// The cells, and all below them.
    ///
    /// ```text
    /// . # .      . # .
    /// # . .  ->  # # .
    /// . . #      # # #
    /// ```
    #[inline(always)]
    fn and_below(mut self) -> Self {
        for band in (0..BANDS).rev() {
            let mut cells = self.0[band];
            if band + 1 < BANDS {
                cells = cells.or(self.0[band + 1].up(15));
            }
            for rows in [1, 2, 4, 8] {
                cells = cells.or(cells.down(rows));
            }
            self.0[band] = cells;
        }
        self
    }

    /// The cells above their column's lowest gap. Adding 1 carries through the solid part.
    ///
    /// ```text
    /// c       1 1 0 1 1   (top on the left)
    /// c + 1   1 1 1 0 0
    /// and     1 1 0 0 0
    /// ```
    #[inline(always)]
    fn above_a_gap(mut self) -> Self {
        let mut carry = C::splat(u16::MAX);
        for band in &mut self.0 {
            let plus_one = band.sub(carry);
            carry = carry.and(plus_one.equals(C::splat(0)));
            *band = band.and(plus_one);
        }
        self
    }

    /// How many cells each column has.
    #[inline(always)]
    pub(super) fn count(self) -> C {
        let mut count = self.0[0].count();
        for band in &self.0[1..] {
            count = count.add(band.count());
        }
        count
    }

    /// The bands laid over each other: a column is 0 if it has no cell.
    #[inline(always)]
    pub(super) fn overlaid(self) -> C {
        let mut all = self.0[0];
        for &band in &self.0[1..] {
            all = all.or(band);
        }
        all
    }

    /// A bit for each row that has a cell.
    #[inline(always)]
    fn occupied_rows(self) -> u32 {
        let mut rows = 0;
        for (i, band) in self.0.iter().enumerate() {
            rows |= u32::from(band.union().first()) << (16 * i);
        }
        rows
    }
}

/// A board's filled cells, and where its walls are.
#[derive(Clone, Copy)]
pub(super) struct Stack<C, const BANDS: usize> {
    pub(super) filled: Cells<C, BANDS>,
    /// All ones in the columns between the walls.
    inside: C,
}

impl<C: Columns, const BANDS: usize> Stack<C, BANDS> {
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Self {
        static WINDOW: [[u16; 16]; 2] = [[u16::MAX; 16], [0; 16]];
        let inside = WINDOW.as_flattened()[(16 - board.width()) % 16..].first_chunk().expect("16 are left");
        let mut filled = [C::splat(0); BANDS];
        for (band, cells) in filled.iter_mut().zip(board.bands()) {
            *band = C::load(cells);
        }
        Self { filled: Cells(filled), inside: C::load(inside) }
    }

    #[inline(always)]
    pub(super) fn empty(self) -> Cells<C, BANDS> {
        Cells([self.inside; BANDS]).without(self.filled)
    }

    /// The filled cells and the holes: everything under the surface.
    #[inline(always)]
    pub(super) fn covered(self) -> Cells<C, BANDS> {
        self.filled.and_below()
    }

    /// One more than the `y` of each column's highest hole, or 0.
    #[inline(always)]
    pub(super) fn hole_tops(self) -> Band {
        self.covered().without(self.filled).and_below().count().to_array()
    }

    #[inline(always)]
    pub(super) fn score_list(
        self,
        board: &Board,
        placements: &[Placement],
        weights: &KernelWeights,
        values: &mut [i32],
    ) {
        for (&placement, value) in placements.iter().zip(values) {
            *value = self.value_after(board, placement, weights, weights.needs);
        }
    }

    /// The value of a placement that fits.
    #[inline(always)]
    pub(super) fn value_after(
        self,
        board: &Board,
        placement: Placement,
        weights: &KernelWeights,
        needs: Needs,
    ) -> i32 {
        let filled = board.rows_filled_by(placement);
        let mut value = weights.half_row * placement.half_rows_up()
            + weights.eroded_cell * placement.shape().eroded_cells(filled)
            + weights.line * filled.count_ones() as i32;
        let locked = self.with(placement);
        if let Some(uncleared) = weights.uncleared.as_ref().filter(|_| needs.outline) {
            value += locked.outline_value(uncleared);
        }
        let cleared = locked.without_rows(u32::from(filled) << placement.y);
        if needs.terrain {
            let amounts = terrain::measure(
                &cleared.covered().count().to_array()[..board.width()],
                &cleared.hole_tops(),
            );
            value +=
                amounts.into_iter().zip(weights.terrain).map(|(amount, weight)| amount * weight).sum::<i32>();
        }
        value + cleared.value(board, &weights.cleared, needs)
    }

    #[inline(always)]
    fn with(mut self, placement: Placement) -> Self {
        let (piece, y) = (C::load(placement.shape().columns_at(placement.x)), u32::from(placement.y));
        self.filled.0[0] = self.filled.0[0].or(piece.up(y));
        if BANDS == 2 {
            // One of these shifts wraps to a huge count, and so gives 0.
            let upper = piece.down(16u32.wrapping_sub(y)).or(piece.up(y.wrapping_sub(16)));
            self.filled.0[BANDS - 1] = self.filled.0[BANDS - 1].or(upper);
        }
        self
    }

    /// Takes rows out. Neighbouring rows go in one shift, so this nearly always loops once.
    #[inline(always)]
    fn without_rows(mut self, mut rows: u32) -> Self {
        while rows != 0 {
            let lowest = rows.trailing_zeros();
            let run = (rows >> lowest).trailing_ones();
            let below = (1 << lowest) - 1;
            let kept = Cells::rows(below);
            self.filled = self.filled.and(kept).or(self.filled.down(run).without(kept));
            rows = rows >> run & !below;
        }
        self
    }

    /// The weighted sum of the board features.
    #[inline(always)]
    pub(super) fn value(self, board: &Board, weights: &BoardWeights, needs: Needs) -> i32 {
        let (empty, covered) = (self.empty(), self.covered());
        let holes = covered.without(self.filled);

        // Transitions come in pairs, one at each end of a run of empty cells, so count the runs.
        // The run at the top of a column has only one, and the empty rows above the board have none.
        let row_run_starts = empty.without(empty.on_the_left());
        let column_run_tops = empty.and(self.filled.down(1));

        let mut value = weights.per_row_transition * 2 * (board.height() as i32 - 16 * BANDS as i32)
            + weights.per_column_transition * board.width() as i32;
        let mut sums = C::no_sums();
        sums = row_run_starts.count().weigh(weights.row_runs, sums);
        sums = column_run_tops.count().weigh(weights.column_runs, sums);
        sums = holes.count().weigh(weights.holes, sums);
        sums = well_depths(row_run_starts.without(empty.on_the_right()), empty).weigh(weights.wells, sums);

        if needs.detail {
            sums = self.filled.above_a_gap().count().weigh(weights.hole_depth, sums);
            value += weights.per_hole_row * holes.occupied_rows().count_ones() as i32;
            if weights.per_distinct_step != 0 {
                let heights = covered.count();
                let steps = heights.right_neighbours().sub(heights).add(C::splat(2)).one_hot();
                let distinct = steps.and(self.inside.right_neighbours()).union().first() & 31;
                value += weights.per_distinct_step * distinct.count_ones() as i32;
            }
        }
        if needs.outline {
            sums = self.weigh_outline(covered.count(), weights, sums);
            value += weights.per_stack_row * covered.occupied_rows().count_ones() as i32;
        }
        value + C::total(sums)
    }

    /// The same as [`Stack::value`], where only holes, heights and bumpiness are weighted.
    #[inline(always)]
    fn outline_value(self, weights: &BoardWeights) -> i32 {
        let heights = self.covered().count();
        let sums = heights.sub(self.filled.count()).weigh(weights.holes, C::no_sums());
        C::total(self.weigh_outline(heights, weights, sums))
    }

    #[inline(always)]
    fn weigh_outline(self, heights: C, weights: &BoardWeights, sums: C::Sums) -> C::Sums {
        let steps = heights.right_neighbours().sub(heights).abs().and(self.inside.right_neighbours());
        steps.weigh(weights.bumpiness, heights.weigh(weights.height, sums))
    }
}

/// Lets the well cells sink through the empty ones, and counts them at every step.
///
/// ```text
/// # w #      # . #      # . #
/// # w #  ->  # w #  ->  # . #      2 + 2 + 1
/// . . #      . w #      . w #
/// ```
#[inline(always)]
fn well_depths<C: Columns, const BANDS: usize>(mut wells: Cells<C, BANDS>, empty: Cells<C, BANDS>) -> C {
    let mut depths = C::splat(0);
    loop {
        // Few wells are deeper than this, and a mispredicted exit costs more than a wasted step.
        for _ in 0..C::WELL_STEPS {
            depths = depths.add(wells.count());
            wells = wells.down(1).and(empty);
        }
        if !wells.overlaid().any() {
            return depths;
        }
    }
}
