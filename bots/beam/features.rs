//! Computing the features of sixteen boards at once. Each board has a SIMD lane, and each column a vector.
//!
//! This code is compiled for each instruction set by being fully inlined, so it uses `for` loops and no
//! closures.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::slots::Slots;
use super::weights::BoardFeature::{self, *};

pub(super) const LANES: usize = 16;
pub(super) const MAX_WIDTH: usize = 16;
/// How far below the top `danger` and `spawn_danger` start.
pub(super) const DANGER_ROWS: u32 = 12;
const SPAWN_DANGER_ROWS: u32 = 6;
/// Both are capped at this, which keeps their squares small.
pub(super) const MAX_DANGER: u32 = 24;

pub(super) type Lanes<S> = u32x16<S>;
/// The columns from index 1, with room for a wall on each side.
pub(super) type Columns<S> = [Lanes<S>; MAX_WIDTH + 2];

/// Sixteen boards, of 32 rows each.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Boards {
    pub(super) columns: [[u32; LANES]; MAX_WIDTH],
    /// The number of rows below these 32: garbage, and the bottom of a tall stack.
    pub(super) rows_below: [u32; LANES],
    /// 1 where a T is in hold or comes next.
    pub(super) has_t: [u32; LANES],
}

/// What all the boards of a search share.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) height: u32,
    pub(super) spins: bool,
}

/// 1 where any bit is set.
#[inline(always)]
pub(super) fn any<S: Simd>(bits: Lanes<S>) -> Lanes<S> {
    bits.min(1)
}

/// The highest cell of a column, and every row below it.
#[inline(always)]
pub(super) fn fill_down<S: Simd>(mut column: Lanes<S>) -> Lanes<S> {
    for rows in [1, 2, 4, 8, 16] {
        column |= column >> rows;
    }
    column
}

/// Each feature of each board.
#[inline(always)]
pub(super) fn measure<S: Simd>(cpu: S, boards: &Boards, layout: Layout) -> [Lanes<S>; BoardFeature::COUNT] {
    let (zero, width) = (Lanes::splat(cpu, 0), layout.width.min(MAX_WIDTH));
    let mut values = [zero; BoardFeature::COUNT];
    let mut columns: Columns<S> = [!zero; _];
    let (mut all, mut middle) = (zero, zero);
    for x in 0..width {
        columns[x + 1] = Lanes::load_array_ref(cpu, &boards.columns[x]);
        all |= columns[x + 1];
        if x + 2 >= width / 2 && x < width / 2 + 2 {
            middle |= columns[x + 1];
        }
    }

    // Danger is measured before the slot is filled, because a planned spin has not cleared anything yet.
    let rows_below = Lanes::load_array_ref(cpu, &boards.rows_below);
    for (feature, cells, rows) in [(Danger, all, DANGER_ROWS), (SpawnDanger, middle, SPAWN_DANGER_ROWS)] {
        let over =
            (fill_down(cells).count_ones() + rows_below + rows).saturating_sub(layout.height).min(MAX_DANGER);
        values[feature as usize] = over * over;
    }

    let slots =
        if layout.spins { Slots::find_and_fill(cpu, &mut columns[..width + 2]) } else { Slots::none(cpu) };
    values[Notch as usize] = slots.notch;
    values[Slot as usize] = slots.slot;
    values[SlotRows as usize] = slots.slot_rows;
    values[DoubleReady as usize] = slots.slot_rows >> 1;
    values[TallSlot as usize] = slots.tall_slot;
    values[TallSlotRows as usize] = slots.tall_slot_rows;
    values[SlotWithT as usize] =
        (slots.slot_rows + slots.tall_slot_rows) * Lanes::load_array_ref(cpu, &boards.has_t);

    let mut covered: Columns<S> = [!zero; _];
    for x in 1..=width {
        covered[x] = fill_down(columns[x]);
    }
    measure_cells(cpu, &columns[..width + 2], &covered, &mut values);
    measure_surface(cpu, &covered[..width + 2], &mut values);
    values
}

#[inline(always)]
fn measure_cells<S: Simd>(
    cpu: S,
    columns: &[Lanes<S>],
    covered: &Columns<S>,
    values: &mut [Lanes<S>; BoardFeature::COUNT],
) {
    let (zero, last) = (Lanes::splat(cpu, 0), columns.len() - 2);
    let (mut hole_rows, mut cover_rows, mut gap, mut two_gaps) = (zero, zero, zero, zero);
    for x in 1..=last {
        let (column, holes) = (columns[x], covered[x] & !columns[x]);
        values[Holes as usize] += holes.count_ones();
        values[Overhangs as usize] += (holes & !(covered[x - 1] & covered[x + 1])).count_ones();
        values[HoleRuns as usize] += (holes & column >> 1).count_ones();
        values[RowRuns as usize] += (columns[x - 1] & !column).count_ones();
        hole_rows |= holes;
        // Adding 1 carries through the solid part, and leaves the cells above the lowest gap.
        cover_rows |= column & (column + 1);
        two_gaps |= gap & !column;
        gap |= !column;
    }
    values[RowRuns as usize] = values[RowRuns as usize].saturating_sub(32);
    values[HoleRows as usize] = hole_rows.count_ones();
    values[CoverRows as usize] = (cover_rows & !hole_rows).count_ones();
    values[ReadyRows as usize] = (!two_gaps & !hole_rows).count_ones().min(4);
    values[TetrisReady as usize] = values[ReadyRows as usize] >> 2;

    let up_to_top_hole = fill_down(hole_rows);
    let top_hole = up_to_top_hole ^ up_to_top_hole >> 1;
    for &column in &columns[1..=last] {
        values[TopCover as usize] +=
            (top_hole & !column).simd_eq(0).select(zero, column & !up_to_top_hole).count_ones();
    }
}

#[inline(always)]
fn measure_surface<S: Simd>(cpu: S, covered: &[Lanes<S>], values: &mut [Lanes<S>; BoardFeature::COUNT]) {
    let (zero, last) = (Lanes::splat(cpu, 0), covered.len() - 2);
    let mut heights: Columns<S> = [zero + 32; _];
    // The height is in the high bits and the column in the low ones, so the minimum is the leftmost lowest
    // column.
    let mut lowest = !zero;
    for x in 1..=last {
        heights[x] = covered[x].count_ones();
        lowest = lowest.min(heights[x] << 8 | x as u32);
        values[AggregateHeight as usize] += heights[x];
        values[Height as usize] = values[Height as usize].max(heights[x]);
    }
    let well = lowest & 255;
    let from_wall = (well - 1).min(zero + last as u32 - well);
    values[WellAtWall as usize] = any(from_wall) ^ 1;
    values[WellNearWall as usize] = any(from_wall ^ 1) ^ 1;

    let mut previous = zero;
    for x in 1..=last {
        let rim = heights[x - 1].min(heights[x + 1]);
        let height = well.simd_eq(x as u32).select(rim, heights[x]);
        values[Wells as usize] += any(rim.saturating_sub(height + 1));
        if x > 1 {
            let step = height.max(previous) - height.min(previous);
            values[Bumpiness as usize] += step;
            values[Cliffs as usize] += step.saturating_sub(2);
            values[Flats as usize] += any(step) ^ 1;
        }
        previous = height;
    }
    // Filling the well in made one flat step.
    values[Flats as usize] = values[Flats as usize].saturating_sub(1).min(2);
}

/// The weighted sum of the features of each board.
#[inline(always)]
pub(super) fn evaluate<S: Simd>(
    cpu: S,
    boards: &Boards,
    layout: Layout,
    weights: &[i32; BoardFeature::COUNT],
) -> [i32; LANES] {
    let mut sum = Lanes::splat(cpu, 0);
    for (feature, &weight) in measure(cpu, boards, layout).iter().zip(weights) {
        sum += *feature * weight as u32;
    }
    sum.cast_signed().to_array()
}
