//! The inputs of the network: which of a few thousand patterns a board and its stage show.

use super::stack::{HEIGHT, Stack, WIDTH};
use super::stage::{SPEEDS, Stage};

// The first input of each group. The factors after it are the ranges of the previous group's indices.

/// By speed, reaction, column and height.
const HEIGHTS: usize = 0;
/// By column, and the next two steps in height.
const STEPS: usize = HEIGHTS + SPEEDS.len() * 2 * WIDTH * (HEIGHT + 1);
/// For a column's highest run of holes: by column, cells above, length, and how open each side is.
const HOLE_SHAPES: usize = STEPS + (WIDTH - 2) * 9 * 9;
/// By column, and the row of its highest hole.
const HOLE_PLACES: usize = HOLE_SHAPES + WIDTH * 4 * 3 * 3 * 3;
/// By column, and its holes below that run.
const LOWER_HOLES: usize = HOLE_PLACES + WIDTH * HEIGHT;
/// By the lowest column, and the rows in which only it is empty.
const WELL: usize = LOWER_HOLES + WIDTH * 3;
/// For each of the four rows from the bottom of the well: by its empty cells, and whether one is a hole.
const WELL_ROWS: usize = WELL + WIDTH * 9;
const ROWS_WITH_HOLES: usize = WELL_ROWS + 4 * WIDTH * 2;
/// The empty cells in the row of the highest hole.
const TOP_HOLE_ROW: usize = ROWS_WITH_HOLES + HEIGHT;
/// The empty cells in the rows that must clear to open that hole.
const DIG_CELLS: usize = TOP_HOLE_ROW + WIDTH;
const BAND: usize = DIG_CELLS + 41;
/// By what comes next, which is a speed or the end, and the lines until then.
const COUNTDOWN: usize = BAND + Stage::BANDS;
const LAST_DIGIT: usize = COUNTDOWN + (SPEEDS.len() + 1) * COUNTDOWN_LINES;

pub(super) const COUNT: usize = LAST_DIGIT + 10;
const COUNTDOWN_LINES: usize = 16;

/// The inputs that are 1. All others are 0.
pub(super) struct Inputs {
    active: [u16; 64],
    count: usize,
}

impl Inputs {
    /// The game must not be over.
    #[inline(always)]
    pub(super) fn of(stack: &Stack, stage: Stage) -> Self {
        let mut inputs = Self { active: [0; _], count: 0 };
        let heights = stack.columns.map(top);
        inputs.add_surface(&heights, stage);
        let hole_rows = inputs.add_holes(stack, &heights);
        inputs.add_well(stack, &heights, hole_rows);
        if hole_rows != 0 {
            inputs.add_digging(stack, hole_rows);
        }
        inputs.add_stage(stage);
        inputs
    }

    #[inline(always)]
    pub(super) fn active(&self) -> &[u16] {
        &self.active[..self.count]
    }

    #[inline(always)]
    fn add(&mut self, input: usize) {
        self.active[self.count] = input as u16;
        self.count += 1;
    }

    #[inline(always)]
    fn add_surface(&mut self, heights: &[usize; WIDTH], stage: Stage) {
        let table = 2 * stage.speed() + usize::from(stage.reacts);
        for (x, height) in heights.iter().enumerate() {
            self.add(HEIGHTS + (table * WIDTH + x) * (HEIGHT + 1) + height);
        }
        let step = |x: usize| (heights[x + 1] + 4).saturating_sub(heights[x]).min(8);
        for x in 0..WIDTH - 2 {
            self.add(STEPS + (x * 9 + step(x)) * 9 + step(x + 1));
        }
    }

    /// Returns a bit for each row that has a hole.
    #[inline(always)]
    fn add_holes(&mut self, stack: &Stack, heights: &[usize; WIDTH]) -> u32 {
        let mut hole_rows = 0;
        for (x, &column) in stack.columns.iter().enumerate() {
            let holes = !column & ((1 << heights[x]) - 1);
            if holes == 0 {
                continue;
            }
            hole_rows |= holes;
            let roof = top(holes);
            let (cover, run) = (heights[x] - roof, (holes << (32 - roof)).leading_ones() as usize);
            let opening =
                |side: usize| heights.get(side).map_or(0, |&height| roof.saturating_sub(height).min(2));
            let shape = (x * 4 + cover.min(4) - 1) * 3 + run.min(3) - 1;
            self.add(HOLE_SHAPES + (shape * 3 + opening(x.wrapping_sub(1))) * 3 + opening(x + 1));
            self.add(HOLE_PLACES + x * HEIGHT + roof - 1);
            let lower = holes.count_ones() as usize - run;
            if lower > 0 {
                self.add(LOWER_HOLES + x * 3 + lower.min(3) - 1);
            }
        }
        hole_rows
    }

    #[inline(always)]
    fn add_well(&mut self, stack: &Stack, heights: &[usize; WIDTH], hole_rows: u32) {
        let well = (1..WIDTH).fold(0, |well, x| if heights[x] <= heights[well] { x } else { well });
        let others = (0..WIDTH).fold(u32::MAX, |all, x| if x == well { all } else { all & stack.columns[x] });
        let bottom = heights[well];
        self.add(WELL + well * 9 + ((others >> bottom).trailing_ones() as usize).min(8));
        for up in 0..4 {
            let (empty, has_hole) = (stack.empty_cells_in_row(bottom + up), hole_rows >> (bottom + up) & 1);
            self.add(WELL_ROWS + (up * WIDTH + empty - 1) * 2 + has_hole as usize);
        }
    }

    #[inline(always)]
    fn add_digging(&mut self, stack: &Stack, hole_rows: u32) {
        let row = top(hole_rows) - 1;
        self.add(ROWS_WITH_HOLES + hole_rows.count_ones() as usize - 1);
        self.add(TOP_HOLE_ROW + stack.empty_cells_in_row(row) - 1);
        let open_in_row = stack.columns.iter().filter(|&&column| column >> row & 1 == 0);
        let covers = open_in_row.fold(0, |all, column| all | column) >> row << row;
        let cells: u32 = stack.columns.iter().map(|column| (covers & !column).count_ones()).sum();
        self.add(DIG_CELLS + cells.min(40) as usize);
    }

    #[inline(always)]
    fn add_stage(&mut self, stage: Stage) {
        self.add(BAND + stage.band());
        self.add(LAST_DIGIT + usize::from(stage.lines % 10));
        let next = SPEEDS.get(stage.speed() + 1).map_or(stage.end(), |speed| speed.0);
        let kind = if stage.is_short && next == stage.end() { SPEEDS.len() } else { stage.speed() };
        let left = usize::from(next - stage.lines);
        if left <= COUNTDOWN_LINES {
            self.add(COUNTDOWN + kind * COUNTDOWN_LINES + left - 1);
        }
    }
}

/// One more than the highest bit that is set, or 0.
#[inline(always)]
fn top(cells: u32) -> usize {
    (u32::BITS - cells.leading_zeros()) as usize
}
