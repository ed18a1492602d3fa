//! Measuring the features of whole boards.

use super::boards::Boards;
use super::packed::{CELLS_PER_ROW, LANDING_HEIGHT};
use super::rows::Rows;
use super::{ROWS, WIDTH};
use crate::eval::Feature::{self, *};
use crate::eval::kernel::surface::{count_steps, step_bit};
use crate::eval::kernel::terrain::{Column, Scan};
use crate::eval::kernel::vector::Bytes;
use crate::eval::kernel::weights::Needs;
use crate::eval::terrain;

/// Whether the batch kernel knows a feature. Weights that use any other are played one game at a time.
pub(super) fn can_measure(feature: Feature) -> bool {
    feature <= DigCells
}

/// The features of `N` boards. Those that the weights do not need are left as they were.
pub(super) struct Measures<const N: usize, V> {
    /// Unsigned, and by feature. Row transitions are those of a board with 24 rows.
    amounts: [V; Feature::ALL.len()],
    /// Only `cumulative_wells` can exceed a byte. This is its high byte.
    pub(super) wells_high_byte: V,
    pub(super) columns: [Column<V>; WIDTH],
    needs: Needs,
    /// Counting wells takes a round for each row of the deepest, so it is skipped where possible.
    needs_wells: bool,
}

impl<const N: usize, V: Bytes<N>> Measures<N, V> {
    /// Buffers for measuring at least these features.
    pub(super) fn new(features: &[Feature]) -> Self {
        let (needs, needs_wells) = (Needs::of(features), features.contains(&CumulativeWells));
        let zero = V::splat(0);
        let columns = [Column { height: zero, hole_top: zero }; WIDTH];
        Self { amounts: [zero; _], wells_high_byte: zero, columns, needs, needs_wells }
    }

    #[inline(always)]
    pub(super) fn get(&self, feature: Feature) -> V {
        self.amounts[feature as usize]
    }

    #[inline(always)]
    fn set(&mut self, feature: Feature, amount: V) {
        self.amounts[feature as usize] = amount;
    }

    /// Measures what the [`changes`](super::changes) of a drop are added to. The features that are
    /// measured anew for each drop stay 0.
    pub(super) fn measure_baseline<const P: usize>(&mut self, boards: &Boards<N, V>) {
        self.measure_cells::<P>(boards);
        if self.needs.outline {
            V::out_of_line(
                #[inline(always)]
                move || {
                    // The piece's own four cells.
                    self.set(AggregateHeight, self.get(AggregateHeight).add(V::splat(4)));
                    self.keep_as_uncleared();
                },
            );
        }
    }

    /// Clears the full rows of boards that have a drop laid over them, and measures that drop.
    pub(super) fn measure_drops(&mut self, boards: &mut Boards<N, V>, planes: usize) {
        match planes {
            1 => self.clear_and_measure::<1>(boards),
            2 => self.clear_and_measure::<2>(boards),
            _ => self.clear_and_measure::<3>(boards),
        }
        self.measure_heights();
    }

    fn clear_and_measure<const P: usize>(&mut self, boards: &mut Boards<N, V>) {
        if self.needs.uncleared {
            self.measure_cells::<P>(boards);
            self.keep_as_uncleared();
        }
        self.clear_lines::<P>(boards);
        self.measure_cells::<P>(boards);
    }

    #[inline(always)]
    fn keep_as_uncleared(&mut self) {
        self.set(UnclearedHeight, self.get(AggregateHeight));
        self.set(UnclearedHoles, self.get(Holes));
        self.set(UnclearedBumpiness, self.get(Bumpiness));
    }

    /// Removes the full rows, and measures the features of the move itself.
    fn clear_lines<const P: usize>(&mut self, boards: &mut Boards<N, V>) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let mut full = Rows::<N, V, P>::all();
                for x in 0..WIDTH {
                    full = full & boards.column(x);
                }
                // The full rows are among the piece's four, so they differ modulo 4.
                let bits = full.overlaid().or(full.overlaid().high_nibble()).and(V::splat(15));
                let (lines, per_row) = (bits.count_ones(), boards.bytes[CELLS_PER_ROW]);
                let twos = bits.and(per_row.high_nibble()).count_ones();
                let cells = lines.add(bits.and(per_row).count_ones()).add(twos).add(twos);

                let mut eroded = V::splat(0);
                while full.overlaid().any() {
                    eroded = eroded.add(cells.without(full.is_empty()));
                    let below = full.below_lowest();
                    for x in 0..WIDTH {
                        let column = boards.column(x);
                        boards.set_column(x, column & below | column.down().without(below));
                    }
                    full = full.down().without(below);
                }
                self.set(LandingHeight, boards.bytes[LANDING_HEIGHT]);
                self.set(LinesCleared, lines);
                self.set(ErodedCells, eroded);
            },
        );
    }

    /// Measures [`columns`](Self::columns), and the features whose changes the lanes can follow.
    fn measure_cells<const P: usize>(&mut self, boards: &Boards<N, V>) {
        V::out_of_line(
            #[inline(always)]
            move || {
                // With the condition outside the loop, the six usual features get a loop of their own.
                if self.needs.detail {
                    self.measure_columns::<P>(boards, true);
                } else {
                    self.measure_columns::<P>(boards, false);
                }
                if self.needs.terrain {
                    for (x, column) in self.columns.iter_mut().enumerate() {
                        let holes = !(boards.column::<P>(x) | Rows::upwards_of(column.height, 0));
                        column.hole_top = holes.height();
                    }
                }
                if self.needs.outline {
                    self.set(Bumpiness, bumpiness(&self.columns));
                }
                self.measure_rows::<P>(boards);
            },
        );
    }

    #[inline(always)]
    fn measure_columns<const P: usize>(&mut self, boards: &Boards<N, V>, detail: bool) {
        let [mut heights, mut filled, mut solid, mut hole_runs] = [V::splat(0); 4];
        let mut hole_rows = Rows::none();
        for x in 0..WIDTH {
            let cells = boards.column::<P>(x);
            let height = cells.height();
            let below_surface = !Rows::upwards_of(height, 0);
            let holes = below_surface.without(cells);
            self.columns[x].height = height;
            heights = heights.add(height);
            filled = filled.add(cells.count());
            hole_runs = hole_runs.add((holes.up() & cells).count());
            if detail {
                solid = solid.add(cells.lowest_missing());
                hole_rows = hole_rows | holes;
            }
        }
        // A run of holes has a transition at each end, and each column has one more at its top.
        self.set(ColumnTransitions, hole_runs.add(hole_runs).add(V::splat(WIDTH as u8)));
        self.set(Holes, heights.sub(filled));
        self.set(AggregateHeight, heights);
        if detail {
            self.set(HoleDepth, filled.sub(solid));
            self.set(RowsWithHoles, hole_rows.count());
        }
    }

    /// Measures row transitions and wells. Two neighbouring columns never both have a well cell in
    /// one row, or the start of a run of empty cells, so each pair of columns is counted at once.
    #[inline(always)]
    fn measure_rows<const P: usize>(&mut self, boards: &Boards<N, V>) {
        let mut row_runs = V::splat((ROWS - 8 * P) as u8);
        let [mut wells, mut empty] = [[Rows::<N, V, P>::none(); WIDTH]; 2];
        for pair in 0..WIDTH / 2 {
            let x = 2 * pair;
            let (first, second) = (boards.column(x), boards.column(x + 1));
            let left = if x > 0 { boards.column(x - 1) } else { Rows::all() };
            let right = if x + 2 < WIDTH { boards.column(x + 2) } else { Rows::all() };
            row_runs = row_runs.add((left.without(first) | first.without(second)).count());
            (wells[x], wells[x + 1]) = (left & second, first & right);
            (empty[x], empty[x + 1]) = (!first, !second);
        }
        self.set(RowTransitions, row_runs.add(row_runs));
        if !self.needs_wells {
            return;
        }

        // Round `k` counts the well cells that are at the top of `k` or more empty cells.
        let (mut low_byte, mut high_byte) = (V::splat(0), V::splat(0));
        loop {
            let mut count = V::splat(0);
            for pair in 0..WIDTH / 2 {
                let x = 2 * pair;
                count = count.add((wells[x] & empty[x] | wells[x + 1] & empty[x + 1]).count());
                empty[x] = empty[x] & empty[x].up();
                empty[x + 1] = empty[x + 1] & empty[x + 1].up();
            }
            // A count is below 128, so the sum has wrapped if its top bit went from set to clear.
            let sum = low_byte.add(count);
            high_byte = high_byte.sub(V::splat(0).greater_signed(low_byte.without(sum)));
            low_byte = sum;
            if !count.any() {
                break;
            }
        }
        self.set(CumulativeWells, low_byte);
        self.wells_high_byte = high_byte;
    }

    /// Measures the remaining features, which depend only on [`columns`](Self::columns).
    fn measure_heights(&mut self) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let (mut steps, mut max_height) = (V::splat(0), self.columns[0].height);
                for x in 1..WIDTH {
                    let height = self.columns[x].height;
                    steps = steps.or(step_bit(height.sub(self.columns[x - 1].height)));
                    max_height = max_height.max_signed(height);
                }
                self.set(PatternDiversity, count_steps(steps));
                self.set(MaxHeight, max_height);
                if self.needs.terrain {
                    let mut amounts = [V::splat(0); _];
                    measure_terrain(&self.columns, &mut amounts);
                    for (feature, amount) in terrain::FEATURES.into_iter().zip(amounts) {
                        self.set(feature, amount);
                    }
                }
            },
        );
    }
}

#[inline(always)]
pub(super) fn bumpiness<const N: usize, V: Bytes<N>>(columns: &[Column<V>; WIDTH]) -> V {
    let mut sum = V::splat(0);
    for x in 1..WIDTH {
        sum = sum.add(columns[x].height.sub(columns[x - 1].height).abs());
    }
    sum
}

pub(super) fn measure_terrain<const N: usize, V: Bytes<N>>(
    columns: &[Column<V>; WIDTH],
    amounts: &mut [V; terrain::FEATURES.len()],
) {
    V::out_of_line(
        #[inline(always)]
        move || {
            let mut scan = Scan::new();
            for (x, &column) in columns.iter().enumerate() {
                scan.add(x, column);
            }
            *amounts = scan.finish(columns);
        },
    );
}
