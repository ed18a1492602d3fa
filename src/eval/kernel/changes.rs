//! Scoring drops that clear nothing as changes to the board's value, with a byte lane for each drop.

use super::lanes::{Pass, Probe};
use super::surface::{Surface, TOO_DEEP, count_steps, floors, level, step_bit};
use super::terrain;
use super::vector::{Bytes, Words};
use super::weights::{ChangeWeights, Needs};
use crate::engine::Board;

/// What one pass found out about its drops.
pub(super) struct Changes<const N: usize, V: Bytes<N>> {
    /// The row that each lands on.
    pub(super) y: V,
    /// 255 where a drop clears a line, or makes a well that is too deep for a lane.
    pub(super) needs_whole_board: V,
    /// For the other drops: 256 times the change in value, in slot order.
    pub(super) scaled: [V::Words; 4],
}

/// Scores one pass of a piece that fits in `SIZE` columns and `SIZE` rows.
#[inline(always)]
pub(super) fn score<const N: usize, V: Bytes<N>, const BANDS: usize, const SIZE: usize>(
    pass: &Pass<N>,
    surface: &Surface<V, BANDS>,
    board: &Board,
    weights: &ChangeWeights,
    needs: Needs,
) -> Changes<N, V> {
    let landing = Landing::<V, SIZE>::find(pass, surface);
    let sides = Sides::probe::<N, BANDS, SIZE>(pass, surface, landing.y);
    let (y, zero) = (landing.y, V::splat(0));
    let top = y.add(V::load(&pass.height));

    let mut sum = WeightedSum::<N, V>([V::Words::splat(0); 4]);
    let (gaps, gapped_columns) = landing.gaps();
    sum.add(y.add(top).sub(V::splat(1)), sides.row_runs, weights.half_rows_and_row_runs);
    sum.add(gapped_columns, gaps, weights.column_runs_and_gaps);
    let mut hole_depth = zero;
    if needs.detail {
        hole_depth = landing.hole_depth(pass, surface);
        let diversity = diversity(pass, surface, edge_steps(pass, surface, y));
        sum.add(landing.hole_rows(surface), diversity, weights.hole_rows_and_diversity);
    }
    if needs.outline {
        let bumpiness = bumpiness(pass, surface, edge_steps(pass, surface, y));
        sum.add(
            bumpiness,
            top.max_signed(V::splat(board.stack_height() as u8)),
            weights.bumpiness_and_max_height,
        );
    }
    if needs.terrain {
        for (&[first, second], weights) in
            terrain::measure(pass, board, &surface.hole_tops, y).as_chunks().0.iter().zip(weights.terrain)
        {
            sum.add(first, second, weights);
        }
    }
    sum.add(sides.wells, hole_depth, weights.wells_and_hole_depth);
    Changes { y, needs_whole_board: sides.needs_whole_board, scaled: sum.0 }
}

struct WeightedSum<const N: usize, V: Bytes<N>>([V::Words; 4]);

impl<const N: usize, V: Bytes<N>> WeightedSum<N, V> {
    /// Adds two signed features. Each goes in the high byte of a 16-bit half, which keeps its sign
    /// and leaves the sum's low byte free for breaking ties.
    #[inline(always)]
    fn add(&mut self, first: V, second: V, weights: i32) {
        let features = V::widen_pairs(first, second);
        for (sum, features) in self.0.iter_mut().zip(features) {
            *sum = sum.add(features.multiply_halves(V::Words::splat(weights)));
        }
    }
}

/// Where the piece comes to rest, and what it leaves under itself.
///
/// ```text
/// . T T T
/// . g T g     The gaps (g) become holes, and each gapped
/// . # # g     column gains one run of empty cells.
/// # # # #
/// ```
struct Landing<V, const SIZE: usize> {
    y: V,
    /// The old height of each column of the piece.
    heights: [V; SIZE],
    gaps: [V; SIZE],
}

impl<V, const SIZE: usize> Landing<V, SIZE> {
    /// The landing row is the greatest, over the piece's columns, of the height less the piece's bottom.
    #[inline(always)]
    fn find<const N: usize, const BANDS: usize>(pass: &Pass<N>, surface: &Surface<V, BANDS>) -> Self
    where
        V: Bytes<N>,
    {
        let (mut heights, mut rests) = ([V::splat(0); SIZE], [V::splat(0); SIZE]);
        for (i, column) in pass.columns[..SIZE].iter().enumerate() {
            heights[i] = surface.heights.lookup(V::load(&column.x));
            rests[i] = heights[i].sub(V::load(&column.bottom));
        }
        let mut y = rests[0];
        for &rest in &rests[1..] {
            y = y.max_signed(rest);
        }
        let mut gaps = rests;
        for (gap, column) in gaps.iter_mut().zip(&pass.columns) {
            *gap = y.sub(*gap).and(V::load(&column.used));
        }
        Self { y, heights, gaps }
    }

    /// The cells in the gaps, and the columns that have one.
    #[inline(always)]
    fn gaps<const N: usize>(&self) -> (V, V)
    where
        V: Bytes<N>,
    {
        let (mut cells, mut columns) = (V::splat(0), V::splat(0));
        for &gap in &self.gaps {
            (cells, columns) = (cells.add(gap), columns.add(gap.min_unsigned(V::splat(1))));
        }
        (cells, columns)
    }

    /// Every cell of the piece is above a hole, except those that sit flush on a solid column.
    #[inline(always)]
    fn hole_depth<const N: usize, const BANDS: usize>(&self, pass: &Pass<N>, surface: &Surface<V, BANDS>) -> V
    where
        V: Bytes<N>,
    {
        let mut depth = V::splat(4);
        for (gap, column) in self.gaps.iter().zip(&pass.columns) {
            let on_solid = surface.solid.lookup(V::load(&column.x)).and(gap.equals(V::splat(0)));
            depth = depth.sub(V::load(&column.cells).and(on_solid));
        }
        depth
    }

    /// The gaps of one piece span an unbroken range of rows. Those in it that had no hole now have one.
    #[inline(always)]
    fn hole_rows<const N: usize, const BANDS: usize>(&self, surface: &Surface<V, BANDS>) -> V
    where
        V: Bytes<N>,
    {
        // With no gap, both ends of the range look up 0.
        let (mut lowest, mut end) = (V::splat(255), V::splat(0));
        for (&gap, &height) in self.gaps.iter().zip(&self.heights) {
            let flush = gap.equals(V::splat(0));
            lowest = lowest.min_unsigned(height.or(flush));
            end = end.max_signed(height.add(gap).without(flush));
        }
        surface.clean_rows_below.at(end).sub(surface.clean_rows_below.at(lowest))
    }
}

/// The changes that depend on the cells beside the piece. Each row of the piece is probed at both ends.
///
/// ```text
/// f n S n f . .     n: the near cell, f: the far one.
/// f n S S n f .     A row gains one run of empty cells, less one for each filled n.
/// . f n S n f .     An empty n with a filled f becomes a well cell.
/// ```
struct Sides<V> {
    row_runs: V,
    wells: V,
    needs_whole_board: V,
}

impl<V> Sides<V> {
    #[inline(always)]
    fn probe<const N: usize, const BANDS: usize, const SIZE: usize>(
        pass: &Pass<N>,
        surface: &Surface<V, BANDS>,
        y: V,
    ) -> Self
    where
        V: Bytes<N>,
    {
        let zero = V::splat(0);
        let (mut row_runs, mut new_wells, mut old_wells, mut needs_whole_board) =
            (V::load(&pass.row_runs), zero, zero, zero);
        let stem_floor = floors(surface.heights).lookup(V::load(&pass.stem));

        for (i, row) in pass.rows[..SIZE].iter().enumerate() {
            let (at, level) = (y.add(V::splat(i as u8)), level(y, i as u8));
            let (low, high) = (surface.rows[0].at(at), surface.rows[1].at(at));
            let clears = low.equals(V::load(&row.completes[0])).and(high.equals(V::load(&row.completes[1])));
            needs_whole_board = needs_whole_board.or(clears);

            // A piece and its probes span at most 8 columns, so they fit in one byte as bits `x % 8`.
            //
            //   x        4 5 6 7 | 8 9 10 11
            //   bit      4 5 6 7 | 0 1  2  3
            //   from     low     | high
            let around = low.xor(low.xor(high).and(V::load(&pass.high_columns)));
            let left = Probed::at(&row.probes[0], around, surface.floors, level, i);
            let right = Probed::at(&row.probes[1], around, surface.floors, level, i);
            row_runs = row_runs.add(left.filled.add(right.filled));
            new_wells = new_wells.saturating_add(left.well.add(right.well));

            // A stem between two filled cells fills a well cell. Only I has a stem of more than two.
            let in_stem = V::load(&row.in_stem);
            if SIZE == 4 || i < 2 {
                old_wells =
                    old_wells.add(stem_floor.add(level).and(in_stem).and(left.filled.and(right.filled)));
            }
            if i == 3 {
                // An upright I also shortens the well above it, if both sides rise past its top.
                // Their depths are negative then, which is large when unsigned.
                let lesser = left.above_floor.min_unsigned(right.above_floor);
                needs_whole_board = needs_whole_board.or(too_deep(lesser).and(in_stem));
            }
        }
        needs_whole_board = needs_whole_board.or(too_deep(new_wells));
        Self { row_runs, wells: new_wells.sub(old_wells), needs_whole_board }
    }
}

/// 255 where a well is too deep for a lane to hold.
#[inline(always)]
pub(super) fn too_deep<const N: usize, V: Bytes<N>>(depth: V) -> V {
    depth.min_unsigned(V::splat(TOO_DEEP)).equals(V::splat(TOO_DEEP))
}

struct Probed<V> {
    /// -1 if the near cell is filled or a wall.
    filled: V,
    /// One more than how far the near cell is above its column's top: 0 or less inside the column.
    above_floor: V,
    /// The depth of the well cell that it becomes, or 0.
    well: V,
}

impl<V> Probed<V> {
    #[inline(always)]
    fn at<const N: usize>(probe: &Probe<N>, around: V, floors: V, level: V, row: usize) -> Self
    where
        V: Bytes<N>,
    {
        let filled = V::load(&probe.near).without(around).equals(V::splat(0));
        let is_well = around.and(V::load(&probe.near_and_far)).equals(V::load(&probe.well));
        let above_floor = floors.lookup(V::load(&probe.x)).add(level);
        // Only the third row can be two above a cell of the piece.
        let least_depth = if row == 2 { V::load(&probe.least_depth) } else { V::splat(1) };
        Self { filled, above_floor, well: above_floor.max_signed(least_depth).and(is_well) }
    }
}

/// The steps from the old surface up onto the piece's left end, and off its right end.
///
/// ```text
///       L
/// # L L L        steps:  kept | edge | own own | edge | kept
/// # # # # # #
/// ```
#[inline(always)]
fn edge_steps<const N: usize, V: Bytes<N>, const BANDS: usize>(
    pass: &Pass<N>,
    surface: &Surface<V, BANDS>,
    y: V,
) -> [V; 2] {
    let [left, right] = &pass.edges;
    [
        y.add(V::load(&left.top).sub(surface.heights.lookup(V::load(&left.x)))),
        surface.heights.lookup(V::load(&right.x)).sub(V::load(&right.top)).sub(y),
    ]
}

/// The number of distinct small steps on the new surface: this is the whole number, not a change.
#[inline(always)]
fn diversity<const N: usize, V: Bytes<N>, const BANDS: usize>(
    pass: &Pass<N>,
    surface: &Surface<V, BANDS>,
    steps: [V; 2],
) -> V {
    let mut bits = V::load(&pass.own_steps);
    for (side, edge) in pass.edges.iter().enumerate() {
        let kept = surface.steps_beyond[side].lookup(V::load(&edge.last_changed));
        bits = bits.or(kept.or(step_bit(steps[side]).and(V::load(&edge.open))));
    }
    count_steps(bits)
}

#[inline(always)]
fn bumpiness<const N: usize, V: Bytes<N>, const BANDS: usize>(
    pass: &Pass<N>,
    surface: &Surface<V, BANDS>,
    steps: [V; 2],
) -> V {
    let [left, right] = &pass.edges;
    let before = surface.bumpiness_before;
    let replaced =
        before.lookup(V::load(&right.last_changed)).sub(before.lookup(V::load(&left.last_changed)));
    let edges = steps[0].abs().and(V::load(&left.open)).add(steps[1].abs().and(V::load(&right.open)));
    V::load(&pass.own_bumpiness).add(edges).sub(replaced)
}
