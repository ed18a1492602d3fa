//! Measuring boards, sixteen at once: a lane for each board, and a vector for each column.
//!
//! It is compiled for each kind of CPU by being inlined whole, so it loops with `for` and has no closures.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::slots::Slots;
use super::tastes::OfBoard::{self, *};

pub(super) const LANES: usize = 16;
pub(super) const MAX_WIDTH: usize = 16;
/// How far below the top `danger` and `spawn_danger` start.
pub(super) const DANGER_ROWS: u32 = 12;
const SPAWN_DANGER_ROWS: u32 = 6;
/// Neither is counted further, which keeps their squares small.
pub(super) const MAX_DANGER: u32 = 24;

pub(super) type Lanes<S> = u32x16<S>;
/// The columns from index 1, with room for a wall on each side.
pub(super) type Columns<S> = [Lanes<S>; MAX_WIDTH + 2];

/// Sixteen boards, of 32 rows each.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Boards {
    pub(super) columns: [[u32; LANES]; MAX_WIDTH],
    /// The rows that lie under these, out of sight.
    pub(super) lift: [u32; LANES],
    /// 1 where a T is in hold or comes next.
    pub(super) has_t: [u32; LANES],
}

/// What all the boards of a search share.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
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
pub(super) fn under_the_top<S: Simd>(mut column: Lanes<S>) -> Lanes<S> {
    for rows in [1, 2, 4, 8, 16] {
        column |= column >> rows;
    }
    column
}

/// Each term of each board.
#[inline(always)]
pub(super) fn measure<S: Simd>(cpu: S, boards: &Boards, frame: Frame) -> [Lanes<S>; OfBoard::COUNT] {
    let (zero, width) = (Lanes::splat(cpu, 0), frame.width.min(MAX_WIDTH));
    let mut terms = [zero; OfBoard::COUNT];
    let mut columns: Columns<S> = [!zero; _];
    let (mut all, mut middle) = (zero, zero);
    for x in 0..width {
        columns[x + 1] = Lanes::load_array_ref(cpu, &boards.columns[x]);
        all |= columns[x + 1];
        if x + 2 >= width / 2 && x < width / 2 + 2 {
            middle |= columns[x + 1];
        }
    }

    // Danger is that of the real board: a spin that is only planned clears nothing yet.
    let lift = Lanes::load_array_ref(cpu, &boards.lift);
    for (term, cells, rows) in [(Danger, all, DANGER_ROWS), (SpawnDanger, middle, SPAWN_DANGER_ROWS)] {
        let over =
            (under_the_top(cells).count_ones() + lift + rows).saturating_sub(frame.height).min(MAX_DANGER);
        terms[term as usize] = over * over;
    }

    let slots =
        if frame.spins { Slots::find_and_fill(cpu, &mut columns[..width + 2]) } else { Slots::none(cpu) };
    terms[Notch as usize] = slots.notch;
    terms[Slot as usize] = slots.slot;
    terms[SlotRows as usize] = slots.slot_rows;
    terms[DoubleReady as usize] = slots.slot_rows >> 1;
    terms[TallSlot as usize] = slots.tall_slot;
    terms[TallSlotRows as usize] = slots.tall_slot_rows;
    terms[SlotWithT as usize] =
        (slots.slot_rows + slots.tall_slot_rows) * Lanes::load_array_ref(cpu, &boards.has_t);

    let mut covered: Columns<S> = [!zero; _];
    for x in 1..=width {
        covered[x] = under_the_top(columns[x]);
    }
    measure_cells(cpu, &columns[..width + 2], &covered, &mut terms);
    measure_surface(cpu, &covered[..width + 2], &mut terms);
    terms
}

#[inline(always)]
fn measure_cells<S: Simd>(
    cpu: S,
    columns: &[Lanes<S>],
    covered: &Columns<S>,
    terms: &mut [Lanes<S>; OfBoard::COUNT],
) {
    let (zero, last) = (Lanes::splat(cpu, 0), columns.len() - 2);
    let (mut hole_rows, mut cover_rows, mut gap, mut two_gaps) = (zero, zero, zero, zero);
    for x in 1..=last {
        let (column, holes) = (columns[x], covered[x] & !columns[x]);
        terms[Holes as usize] += holes.count_ones();
        terms[Overhangs as usize] += (holes & !(covered[x - 1] & covered[x + 1])).count_ones();
        terms[HoleRuns as usize] += (holes & column >> 1).count_ones();
        terms[RowRuns as usize] += (columns[x - 1] & !column).count_ones();
        hole_rows |= holes;
        // Adding 1 carries through the solid part, and leaves the cells above the lowest gap.
        cover_rows |= column & (column + 1);
        two_gaps |= gap & !column;
        gap |= !column;
    }
    terms[RowRuns as usize] = terms[RowRuns as usize].saturating_sub(32);
    terms[HoleRows as usize] = hole_rows.count_ones();
    terms[CoverRows as usize] = (cover_rows & !hole_rows).count_ones();
    terms[ReadyRows as usize] = (!two_gaps & !hole_rows).count_ones().min(4);
    terms[TetrisReady as usize] = terms[ReadyRows as usize] >> 2;

    let up_to_top_hole = under_the_top(hole_rows);
    let top_hole = up_to_top_hole ^ up_to_top_hole >> 1;
    for &column in &columns[1..=last] {
        terms[TopCover as usize] +=
            (top_hole & !column).simd_eq(0).select(zero, column & !up_to_top_hole).count_ones();
    }
}

#[inline(always)]
fn measure_surface<S: Simd>(cpu: S, covered: &[Lanes<S>], terms: &mut [Lanes<S>; OfBoard::COUNT]) {
    let (zero, last) = (Lanes::splat(cpu, 0), covered.len() - 2);
    let mut heights: Columns<S> = [zero + 32; _];
    // The height and then the column, so that the least is the first of the lowest columns.
    let mut lowest = !zero;
    for x in 1..=last {
        heights[x] = covered[x].count_ones();
        lowest = lowest.min(heights[x] << 8 | x as u32);
        terms[Bulk as usize] += heights[x];
        terms[Height as usize] = terms[Height as usize].max(heights[x]);
    }
    let well = lowest & 255;
    let from_wall = (well - 1).min(zero + last as u32 - well);
    terms[WellAtWall as usize] = any(from_wall) ^ 1;
    terms[WellNearWall as usize] = any(from_wall ^ 1) ^ 1;

    let mut previous = zero;
    for x in 1..=last {
        let rim = heights[x - 1].min(heights[x + 1]);
        let height = well.simd_eq(x as u32).select(rim, heights[x]);
        terms[Wells as usize] += any(rim.saturating_sub(height + 1));
        if x > 1 {
            let step = height.max(previous) - height.min(previous);
            terms[Bumpiness as usize] += step;
            terms[Cliffs as usize] += step.saturating_sub(2);
            terms[Flats as usize] += any(step) ^ 1;
        }
        previous = height;
    }
    // Filling the well in made one flat step.
    terms[Flats as usize] = terms[Flats as usize].saturating_sub(1).min(2);
}

/// The weighted sum of the terms of each board.
#[inline(always)]
pub(super) fn weigh<S: Simd>(
    cpu: S,
    boards: &Boards,
    frame: Frame,
    weights: &[i32; OfBoard::COUNT],
) -> [i32; LANES] {
    let mut sum = Lanes::splat(cpu, 0);
    for (term, &weight) in measure(cpu, boards, frame).iter().zip(weights) {
        sum += *term * weight as u32;
    }
    sum.cast_signed().to_array()
}
