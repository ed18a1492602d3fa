//! How a drop that clears no line changes the features.
//!
//! The reasoning is that of [`kernel::changes`](crate::eval::kernel::changes). Here every lane has the
//! same drop, so its shape is a constant, and no geometry has to be looked up.

use super::WIDTH;
use super::rows::Rows;
use super::surface::{Column, Surface, WALLS};
use super::whole_board::{Measures, bumpiness, measure_terrain};
use crate::engine::shape::{SHAPES, Shape};
use crate::eval::kernel::changes::too_deep;
use crate::eval::kernel::surface::{count_steps, step_bit};
use crate::eval::kernel::vector::Bytes;
use crate::eval::kernel::weights::{CHANGE_PAIRS, Needs};
use crate::eval::{Feature, terrain};

/// One drop, in every lane.
#[derive(Clone, Copy)]
pub(super) struct Changes<V> {
    /// One more than the drop's highest row.
    pub(super) top: V,
    /// 255 where the amounts are right. Elsewhere the drop clears a line or makes a deep well.
    pub(super) exact: V,
    /// Signed, and in the order of [`ChangeWeights::pairs`](crate::eval::kernel::weights::ChangeWeights::pairs).
    pub(super) pairs: [[V; 2]; CHANGE_PAIRS],
}

/// A shape, in the form that the compiler folds into the code.
#[derive(Clone, Copy)]
struct Outline {
    width: usize,
    height: usize,
    /// Column `i` covers the rows `bottoms[i]..tops[i]`.
    bottoms: [u8; 4],
    tops: [u8; 4],
    /// Row `r` covers the columns `lefts[r]..rights[r]`.
    lefts: [usize; 4],
    rights: [usize; 4],
}

impl Outline {
    const fn of(shape: &Shape) -> Self {
        let (mut lefts, mut rights, mut r) = ([0; 4], [0; 4], 0);
        while r < shape.height as usize {
            lefts[r] = shape.rows[r].trailing_zeros() as usize;
            rights[r] = shape.rows[r].ilog2() as usize + 1;
            r += 1;
        }
        let (width, height) = (shape.width as usize, shape.height as usize);
        Self { width, height, bottoms: shape.bottoms, tops: shape.tops, lefts, rights }
    }

    /// How far row `r` is above the piece's top cell in this one of [`Landing::columns`]. It is 0 if the piece
    /// has no cell there, or if the row is not above it.
    #[inline(always)]
    fn rows_above(&self, column: usize, r: usize) -> u8 {
        if column < WALLS || column >= WALLS + self.width {
            return 0;
        }
        (r as u8 + 1).saturating_sub(self.tops[column - WALLS])
    }
}

/// Measures the drops of a shape, from left to right.
#[inline(always)]
pub(super) fn measure<const N: usize, V: Bytes<N>, const P: usize>(
    shape: u8,
    surface: &Surface<N, V, P>,
    drops: &mut [Changes<V>; WIDTH],
) {
    macro_rules! by_shape {
        ($($index:literal)*) => {
            match shape {
                $($index => measure_shape::<N, V, P, $index>(surface, drops),)*
                _ => unreachable!("there are 19 shapes"),
            }
        };
    }
    by_shape!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
}

#[inline(always)]
fn measure_shape<const N: usize, V: Bytes<N>, const P: usize, const SHAPE: usize>(
    surface: &Surface<N, V, P>,
    drops: &mut [Changes<V>; WIDTH],
) {
    V::out_of_line(
        #[inline(always)]
        move || {
            let shape = const { &Outline::of(&SHAPES[SHAPE]) };
            // The landing rows at which one of the piece's rows completes a line.
            let mut clears_at = Rows::none();
            for r in (0..shape.height).rev() {
                clears_at = clears_at.down() | surface.nearly_full[shape.rights[r] - shape.lefts[r]];
            }
            for x in 0..WIDTH + 1 - shape.width {
                let landing = Landing::find(shape, &surface.columns[x..][..shape.width + 2 * WALLS]);
                let (drop, y) = (&mut drops[x], landing.y);
                drop.top = y.add(V::splat(shape.height as u8));
                let sides = landing.probe_sides();
                let clears_nothing = (clears_at & Rows::shifted(1, y)).is_empty();
                drop.exact = clears_nothing.without(too_deep(sides.new_wells));
                drop.pairs[0] = [y.add(drop.top).sub(V::splat(1)), sides.row_runs];
                drop.pairs[1] = landing.gaps();
                drop.pairs[2][0] = sides.new_wells.sub(sides.old_wells);
                if surface.detail {
                    drop.pairs[2][1] = landing.hole_depth();
                    drop.pairs[3] = [landing.new_hole_rows(), landing.diversity()];
                }
            }
        },
    );
}

/// A shape that has come to rest on row `y`.
struct Landing<'a, const N: usize, V, const P: usize> {
    shape: &'a Outline,
    /// The piece's columns, with [`WALLS`] more on each side.
    columns: &'a [Column<N, V, P>],
    y: V,
    /// For each of the piece's columns, 255 if there is no gap under it.
    flush: [V; 4],
}

/// The changes that depend on the cells beside the piece.
struct Sides<V> {
    /// The change in the number of runs of empty cells along the rows.
    row_runs: V,
    /// The depths of the well cells that the piece makes, up to 255.
    new_wells: V,
    /// The depth that it takes from the well cells that were there.
    old_wells: V,
}

impl<'a, const N: usize, V: Bytes<N>, const P: usize> Landing<'a, N, V, P> {
    #[inline(always)]
    fn find(shape: &'a Outline, columns: &'a [Column<N, V, P>]) -> Self {
        // In each column, the row on which the piece would land if the others were empty.
        let mut rests = [V::splat(0); 4];
        for i in 0..shape.width {
            rests[i] = columns[WALLS + i].height.sub(V::splat(shape.bottoms[i]));
        }
        let (mut y, mut flush) = (rests[0], [V::splat(u8::MAX); 4]);
        for i in 1..shape.width {
            y = y.max_signed(rests[i]);
        }
        for i in 0..shape.width {
            flush[i] = rests[i].equals(y);
        }
        Self { shape, columns, y, flush }
    }

    /// The number of columns that have a gap under the piece, and the number of cells in the gaps.
    #[inline(always)]
    fn gaps(&self) -> [V; 2] {
        let (mut columns, mut cells) = (V::splat(self.shape.width as u8), V::splat(0));
        for i in 0..self.shape.width {
            let rest = self.columns[WALLS + i].height.sub(V::splat(self.shape.bottoms[i]));
            (columns, cells) = (columns.add(self.flush[i]), cells.add(self.y.sub(rest)));
        }
        [columns, cells]
    }

    /// Every cell of the piece is above a hole, except those that sit flush on a solid column.
    #[inline(always)]
    fn hole_depth(&self) -> V {
        let mut depth = V::splat(4);
        for i in 0..self.shape.width {
            let cells = V::splat(self.shape.tops[i] - self.shape.bottoms[i]);
            depth = depth.sub(cells.and(self.flush[i].and(self.columns[WALLS + i].solid)));
        }
        depth
    }

    /// The rows that get their first hole.
    #[inline(always)]
    fn new_hole_rows(&self) -> V {
        let (mut rows, mut above_planes) = (Rows::none(), V::splat(0));
        if self.shape.width == 1 {
            return V::splat(0);
        }
        for i in 0..self.shape.width {
            let bottom = self.shape.bottoms[i];
            rows = rows | self.columns[WALLS + i].sky_without_holes.without(Rows::upwards_of(self.y, bottom));
            // Only the hook of J or L can leave a gap above the planes.
            if bottom == 2 {
                above_planes = self.y.saturating_sub(V::splat(8 * P as u8 - bottom));
            }
        }
        rows.count().add(above_planes)
    }

    /// The number of distinct small steps on the new surface. This is the whole number, not a change.
    #[inline(always)]
    fn diversity(&self) -> V {
        let Outline { width, tops, .. } = *self.shape;
        let (left, right) = (&self.columns[WALLS - 1], &self.columns[WALLS + width]);
        let mut own_steps = 0;
        for i in 1..width {
            own_steps |= 1 << (2 + tops[i] - tops[i - 1]);
        }
        let step_up = step_bit(self.y.sub(left.height).add(V::splat(tops[0])));
        let step_down = step_bit(right.height.sub(self.y).sub(V::splat(tops[width - 1])));
        count_steps(
            left.steps_beyond[0].or(step_up).or(V::splat(own_steps)).or(step_down).or(right.steps_beyond[1]),
        )
    }

    /// Probes each row of the piece at both ends.
    ///
    /// ```text
    /// f n S n f .     n: the near cell, f: the far one.
    /// f n S S n f     A row gains a run of empty cells for each empty n, and loses one.
    /// . f n S n f     An empty n with a filled f becomes a well cell.
    /// ```
    #[inline(always)]
    fn probe_sides(&self) -> Sides<V> {
        let (shape, zero) = (self.shape, V::splat(0));
        let mut sides =
            Sides { row_runs: zero.sub(V::splat(shape.height as u8)), new_wells: zero, old_wells: zero };
        // Written out, because the compiler does not reliably unroll a loop with so large a body.
        self.probe_row(0, &mut sides);
        self.probe_row(1, &mut sides);
        self.probe_row(2, &mut sides);
        self.probe_row(3, &mut sides);
        // An upright I also takes 4 from the depth of each well cell above it.
        if shape.width == 1 {
            let between = self.columns[WALLS - 1].cells & self.columns[WALLS + 1].cells;
            let above = (between & Rows::upwards_of(self.y, 4)).count();
            sides.old_wells = sides.old_wells.add(above.add(above).add(above.add(above)));
        }
        sides
    }

    #[inline(always)]
    fn probe_row(&self, r: usize, sides: &mut Sides<V>) {
        if r >= self.shape.height {
            return;
        }
        let (left, right) = (WALLS + self.shape.lefts[r], WALLS + self.shape.rights[r]);
        let row = Row::new(self.y, r);
        let left_open = self.probe(&row, [left - 1, left - 2], 0, sides);
        let right_open = self.probe(&row, [right, right + 1], 1, sides);
        // A single cell between two filled ones fills a well cell.
        if right - left == 1 {
            let depth = row.top.sub(self.columns[left].height);
            sides.old_wells = sides.old_wells.add(depth.without(left_open.or(right_open)));
        }
    }

    /// Probes one end of a row, and returns 255 where the near cell is empty. `side` is 0 for the left.
    #[inline(always)]
    fn probe(&self, row: &Row<N, V, P>, [near, far]: [usize; 2], side: usize, sides: &mut Sides<V>) -> V {
        let column = &self.columns[near];
        let (empty, depth) = match self.shape.rows_above(near, row.index) {
            0 => (
                row.is_missing_from(column.cells),
                row.top.sub(column.height).max_signed(column.hole_well_depth),
            ),
            depth => (V::splat(u8::MAX), V::splat(depth)),
        };
        sides.row_runs = sides.row_runs.sub(empty);
        if self.shape.rows_above(far, row.index) == 0 {
            let well = depth.without(row.is_missing_from(column.flanked[side]));
            sides.new_wells = sides.new_wells.saturating_add(well);
        }
        empty
    }
}

/// One row of a piece that has landed.
struct Row<const N: usize, V, const P: usize> {
    /// Counted from the bottom of the piece.
    index: usize,
    /// One more than its `y`.
    top: V,
    /// The piece's four rows. They differ modulo 8, so overlaying the planes keeps them apart.
    window: Rows<N, V, P>,
    /// This row's bit once the planes are overlaid. Above the planes, it is that of the top row.
    bit: V,
}

impl<const N: usize, V: Bytes<N>, const P: usize> Row<N, V, P> {
    #[inline(always)]
    fn new(y: V, index: usize) -> Self {
        let top = y.add(V::splat(index as u8 + 1));
        if P == 1 {
            let bits = V::table(&[0, 1, 2, 4, 8, 16, 32, 64, 128, 128, 128, 128, 0, 0, 0, 0]);
            return Self { index, top, window: Rows::all(), bit: bits.lookup(top) };
        }
        let bits = V::table(&[128, 1, 2, 4, 8, 16, 32, 64, 0, 0, 0, 0, 0, 0, 0, 0]);
        let bit = bits.lookup(top.min_unsigned(V::splat(8 * P as u8)).and(V::splat(7)));
        Self { index, top, window: Rows::shifted(15, y), bit }
    }

    #[inline(always)]
    fn is_missing_from(&self, rows: Rows<N, V, P>) -> V {
        (rows & self.window).overlaid().and(self.bit).equals(V::splat(0))
    }
}

/// Adds the features that depend on all the column heights to the drops of a shape.
pub(super) fn measure_heights<const N: usize, V: Bytes<N>>(
    shape: &Shape,
    baseline: &Measures<N, V>,
    stack_height: &V,
    needs: Needs,
    drops: &mut [Changes<V>],
) {
    V::out_of_line(
        #[inline(always)]
        move || {
            let mut columns = baseline.columns;
            for (x, drop) in drops.iter_mut().enumerate() {
                let y = drop.top.sub(V::splat(shape.height));
                for i in 0..usize::from(shape.width).min(4) {
                    let (underside, top) =
                        (y.add(V::splat(shape.bottoms[i])), y.add(V::splat(shape.tops[i])));
                    columns[x + i] = baseline.columns[x + i].under_piece(underside, top);
                }
                let [_, _, _, _, outline, terrain @ ..] = &mut drop.pairs;
                *outline = [
                    bumpiness(&columns).sub(baseline.get(Feature::Bumpiness)),
                    stack_height.max_signed(drop.top),
                ];
                if needs.terrain {
                    let amounts = terrain.as_flattened_mut().first_chunk_mut::<{ terrain::FEATURES.len() }>();
                    measure_terrain(&columns, amounts.expect("the last pairs are the terrain's"));
                }
                columns[x] = baseline.columns[x];
            }
        },
    );
}
