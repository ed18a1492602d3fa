//! Timed movement without kicks, for all columns at once.
//!
//! Nothing but gravity changes the pivot's row, so at any moment every course that the piece may have
//! taken has it on the same row. All of them fit in one bit mask of columns for each state.

use super::Schedule;
use crate::engine::rotation::{Falling, State};
use crate::engine::{Board, Placements, Position};

/// For each state, a bit for each column of the pivot. A piece with fewer than four states has them
/// repeated, so that a turn is always a rotation of the array.
type Columns = [u32; 4];

/// The bit of column 0. A pivot can be in the left wall.
const MARGIN: i8 = 4;

/// Adds every place where the piece can lock, in no order and perhaps twice.
pub(super) fn landings(position: &Position<'_>, spawn: Falling, found: &mut Placements) {
    let (rotation, board, schedule) = (position.rules().rotation(), position.board(), Schedule::of(position));
    let distinct = rotation.system.table().states(spawn.piece);
    let states: [State; 4] = std::array::from_fn(|i| distinct[i % distinct.len()]);
    let room_at = |y: i8| states.map(|state| room(board, state, y));

    let mut reached: Columns =
        std::array::from_fn(|i| u32::from(i % distinct.len() == 0) << (spawn.x + MARGIN));
    let (mut y, mut room, mut taps) = (spawn.y, room_at(spawn.y), 0);
    while reached != [0; 4] {
        let taps_before_fall = schedule.taps_before((spawn.y - y) as u64 + 1);
        for _ in std::mem::replace(&mut taps, taps_before_fall)..taps_before_fall {
            let further = tap(reached, room, rotation.both_ways);
            if std::mem::replace(&mut reached, further) == further {
                break;
            }
        }

        // No cell is more than three rows below its pivot, so above that one row is like the next.
        if y - 4 < board.stack_height() as i8 {
            room = room_at(y - 1);
        }
        for state in 0..distinct.len() {
            let mut landed = reached[state] & !room[state];
            while landed != 0 {
                let x = landed.trailing_zeros() as i8 - MARGIN;
                found.push(rotation.placement(Falling { state: state as u8, x, y, ..spawn }));
                landed &= landed - 1;
            }
        }
        reached = std::array::from_fn(|i| reached[i] & room[i]);
        y -= 1;
    }
}

/// What one tap adds: a shift or none, and then a turn or none.
#[inline]
fn tap(reached: Columns, room: Columns, both_ways: bool) -> Columns {
    let shifted: Columns =
        std::array::from_fn(|i| reached[i] | (reached[i] << 1 | reached[i] >> 1) & room[i]);
    std::array::from_fn(|i| {
        let turned = shifted[(i + 3) % 4] | if both_ways { shifted[(i + 1) % 4] } else { 0 };
        shifted[i] | turned & room[i]
    })
}

/// The columns where a state fits with its pivot on row `y`.
#[inline]
fn room(board: &Board, state: State, y: i8) -> u32 {
    let (shape, Ok(bottom)) = (state.shape(), usize::try_from(y + state.corner.1)) else { return 0 };
    let blocked =
        shape.cells.iter().fold(0, |blocked, &(x, y)| blocked | board.row(bottom + usize::from(y)) >> x);
    u32::from(board.full_row() >> (shape.width - 1) & !blocked) << (MARGIN - state.corner.0)
}
