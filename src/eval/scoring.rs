//! The features of play for score, which keeps the right column open for tetrises.
//!
//! Two of them depend on the rules' movement, so no kernel has them. They are added to what a back end gives.

use super::Feature::{self, *};
use super::{Features, Scores, Weights};
use crate::engine::{Board, Placement, Position};

/// In the order that [`measure`] gives them.
pub(super) const FEATURES: [Feature; 9] = [
    Tetrises,
    BurnedLines,
    TetrisReady,
    ReadyRows,
    RightColumnCells,
    StackBumpiness,
    InnerWells,
    LeftWallReachable,
    RightWallReachable,
];

/// The features of a placement that fits. The last two are slow to measure, and are 0 unless `with_walls`.
fn measure(position: &Position<'_>, placement: Placement, with_walls: bool) -> [i32; FEATURES.len()] {
    let mut board = *position.board();
    let lines = board.rows_filled_by(placement).count_ones() as i32;
    board.place(placement);
    let right = board.width() - 1;
    let stack = &board.heights()[..right];
    let ready_rows = ready_rows(&board);
    let is_well = |x: usize| {
        let neighbours = [x.checked_sub(1), Some(x + 1)].map(|x| stack.get(x?));
        neighbours.into_iter().flatten().all(|&height| height >= stack[x] + 3)
    };
    let mut walls = [false; 2];
    if with_walls {
        let mut after = *position;
        after.lock(placement);
        walls = [0, right].map(|x| after.takes_upright_i(x));
    }
    [
        (lines == 4).into(),
        lines % 4,
        (ready_rows == 4).into(),
        ready_rows,
        board.column(right).count_ones() as i32,
        stack.windows(2).map(|pair| i32::from(pair[0].abs_diff(pair[1]))).sum(),
        (0..right).filter(|&x| is_well(x)).count() as i32,
        walls[0].into(),
        walls[1].into(),
    ]
}

/// The lines that an upright I would clear in the lowest column. In any other column it would clear no more.
fn ready_rows(board: &Board) -> i32 {
    let columns = board.heights().iter().enumerate();
    let (x, &height) = columns.min_by_key(|column| column.1).expect("a board has columns");
    let rows = board.rows().iter().skip(height.into()).take(4);
    rows.filter(|&&row| row | 1 << x == board.full_row()).count() as i32
}

fn is_about_walls(feature: Feature) -> bool {
    matches!(feature, LeftWallReachable | RightWallReachable)
}

/// Sets these features of a placement that fits.
pub(super) fn complete(features: &mut Features, position: &Position<'_>, placement: Placement) {
    for (feature, amount) in FEATURES.into_iter().zip(measure(position, placement, true)) {
        features.0[feature] = amount;
    }
}

/// Adds their terms to the value of each placement that fits.
#[inline(never)]
pub(super) fn add_terms(position: &Position<'_>, weights: &Weights, scores: &mut Scores) {
    let with_walls = FEATURES.into_iter().any(|it| is_about_walls(it) && weights.integers[it] != 0);
    let weights = FEATURES.map(|feature| weights.integers[feature]);
    scores.adjust(|placement| {
        if !position.board().fits(placement) {
            return 0;
        }
        measure(position, placement, with_walls).into_iter().zip(weights).map(|(a, w)| a * w).sum()
    });
}

/// Sets these features in a table with a row for each move. A move that overlaps the stack keeps its zeros.
pub(crate) fn complete_table<'a>(
    moves: impl Iterator<Item = (&'a Position<'a>, Placement)>,
    columns: &[Feature],
    table: &mut [f32],
) {
    let indices: Vec<_> = columns.iter().map(|column| FEATURES.iter().position(|it| it == column)).collect();
    if indices.iter().all(Option::is_none) {
        return;
    }
    let with_walls = columns.iter().copied().any(is_about_walls);
    for ((position, placement), row) in moves.zip(table.chunks_mut(columns.len())) {
        if position.board().fits(placement) {
            let amounts = measure(position, placement, with_walls);
            for (cell, index) in row.iter_mut().zip(&indices) {
                *cell = index.map_or(*cell, |index| amounts[index] as f32);
            }
        }
    }
}
