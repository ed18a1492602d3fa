//! What all the drops on a group of boards have in common.

use super::WIDTH;
use super::boards::Boards;
use super::rows::Rows;
use super::whole_board::Measures;
use crate::eval::kernel::surface::{TOO_DEEP, step_bit};
use crate::eval::kernel::vector::Bytes;

/// The columns of wall on each side. A drop looks two cells past each end of its rows.
pub(super) const WALLS: usize = 2;
/// So high that no step to a wall counts as small.
const WALL_HEIGHT: u8 = 100;

#[derive(Clone, Copy)]
pub(super) struct Column<const N: usize, V, const P: usize> {
    pub(super) cells: Rows<N, V, P>,
    /// The empty cells that have a filled cell on their left, and those that have one on their right.
    pub(super) flanked: [Rows<N, V, P>; 2],
    pub(super) height: V,
    /// The depth to assume if one of its holes becomes a well cell: 1, or [`TOO_DEEP`] if it may be more.
    pub(super) hole_well_depth: V,
    /// The rows above the column in which no column has a hole.
    pub(super) sky_without_holes: Rows<N, V, P>,
    /// 255 if it has no hole.
    pub(super) solid: V,
    /// The steps, as [`step_bit`]s, that occur to its left and to its right.
    pub(super) steps_beyond: [V; 2],
}

/// The top row of the `P` planes must be empty. It stands for all the rows above it.
pub(super) struct Surface<const N: usize, V, const P: usize> {
    pub(super) columns: [Column<N, V, P>; WIDTH + 2 * WALLS],
    /// Entry `k` has the rows with at most `k` empty cells.
    pub(super) nearly_full: [Rows<N, V, P>; 5],
    /// Whether the weights need hole depth, rows with holes or diversity.
    pub(super) detail: bool,
    /// If a change could overflow its key, every row counts as nearly full. That sends every drop to be
    /// measured on the whole board.
    keys_fit: bool,
}

impl<const N: usize, V: Bytes<N>, const P: usize> Surface<N, V, P> {
    pub(super) fn new(detail: bool, keys_fit: bool) -> Self {
        let (zero, none) = (V::splat(0), Rows::none());
        let wall = Column {
            cells: Rows::all(),
            flanked: [none; 2],
            height: V::splat(WALL_HEIGHT),
            hole_well_depth: zero,
            sky_without_holes: none,
            solid: zero,
            steps_beyond: [zero; 2],
        };
        Self { columns: [wall; _], nearly_full: [Rows::all(); 5], detail, keys_fit }
    }

    pub(super) fn measure(&mut self, boards: &Boards<N, V>, baseline: &Measures<N, V>) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let (mut nearly_full, mut sky) = ([Rows::all(); 5], [Rows::none(); WIDTH + 2 * WALLS]);
                for x in 0..WIDTH {
                    let (cells, height) = (boards.column(x), baseline.columns[x].height);
                    (self.columns[WALLS + x].cells, self.columns[WALLS + x].height) = (cells, height);
                    sky[WALLS + x] = Rows::upwards_of(height, 0);
                    for k in (1..5).rev() {
                        nearly_full[k] = nearly_full[k] & cells | nearly_full[k - 1];
                    }
                    nearly_full[0] = nearly_full[0] & cells;
                }
                if self.keys_fit {
                    self.nearly_full = nearly_full;
                }

                let mut hole_rows = Rows::none();
                for x in WALLS..WALLS + WIDTH {
                    let (left, right) = (self.columns[x - 1].cells, self.columns[x + 1].cells);
                    let column = &mut self.columns[x];
                    let holes = !(column.cells | sky[x]);
                    // A hole above another hole, which a drop beside it could turn into a well cell.
                    let exposed = holes & holes.up() & (left & sky[x + 1] | right & sky[x - 1]);
                    column.flanked = [left.without(column.cells), right.without(column.cells)];
                    column.hole_well_depth = V::splat(TOO_DEEP).without(exposed.is_empty()).or(V::splat(1));
                    column.solid = holes.is_empty();
                    hole_rows = hole_rows | holes;
                }
                if self.detail {
                    for x in WALLS..WALLS + WIDTH {
                        self.columns[x].sky_without_holes = sky[x].without(hole_rows);
                    }
                    self.measure_steps();
                }
            },
        );
    }

    #[inline(always)]
    fn measure_steps(&mut self) {
        let columns = &mut self.columns[WALLS..][..WIDTH];
        let mut steps = [V::splat(0); WIDTH];
        for x in 1..WIDTH {
            steps[x] = step_bit(columns[x].height.sub(columns[x - 1].height));
        }
        let (mut left, mut right) = (V::splat(0), V::splat(0));
        for x in 1..WIDTH {
            (left, right) = (left.or(steps[x]), right.or(steps[WIDTH - x]));
            columns[x].steps_beyond[0] = left;
            columns[WIDTH - 1 - x].steps_beyond[1] = right;
        }
    }
}
