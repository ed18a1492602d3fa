//! Timed movement without kicks, for all columns at once.
//!
//! Only gravity changes the pivot's row, so at any moment the piece is on the same row whatever taps were
//! made. All its possible places fit in one bit mask of columns per state.

use super::{Schedule, Start};
use crate::engine::rotation::RotationState;
use crate::engine::shape::Shape;
use crate::engine::{Board, Placement, Placements, Position};

/// For each state, a bit for each column of the pivot. A piece with fewer than four states has them
/// repeated, so that a turn is always a rotation of the array.
type Columns = [u32; 4];

/// The bit of column 0. A pivot can be in the left wall.
const MARGIN: i8 = 4;

/// The number of rows that the bottom of a piece can be on. It spawns no higher than the tallest board.
const BOTTOMS: usize = 48;

/// Every place where the piece can lock.
#[inline]
pub(super) fn landings(position: &Position<'_>, start: Start) -> Landed {
    if position.rules().settings().last_input {
        flood::<true>(position, start)
    } else {
        flood::<false>(position, start)
    }
}

fn flood<const LAST_INPUT: bool>(position: &Position<'_>, start: Start) -> Landed {
    let (rotation, first) = (position.rules().rotation(), start.falling);
    let schedule = Schedule { first_tap: start.frame, ..Schedule::of(position) };
    let distinct = rotation.system.table().states(first.piece);
    let (mut states, mut free, mut reached) = ([distinct[0]; 4], [[0; BOTTOMS]; 4], [0; 4]);
    for i in 0..4 {
        states[i] = distinct[i % distinct.len()];
        find_room(position.board(), states[i].shape(), &mut free[i]);
        reached[i] = u32::from(i % distinct.len() == usize::from(first.state)) << (first.x + MARGIN);
    }
    let room_of = |i: usize, y: i8| {
        let (left, bottom) = states[i].corner;
        // A row under the floor wraps round to an index past the end.
        u32::from(*free[i].get(usize::from((y + bottom) as u8)).unwrap_or(&0)) << (MARGIN - left)
    };

    let mut landed = Landed { first_shape: Shape::indices(first.piece).start, columns: 0, rows: [0; 64] };
    let (mut y, mut fall, mut taps) = (first.y, start.falls + 1, 0);
    let mut room = [room_of(0, y), room_of(1, y), room_of(2, y), room_of(3, y)];
    // The places that did not need the latest tap, so that a tap is due there, and those after a last input.
    let (mut due, mut finished) = ([0; 4], [0; 4]);
    while reached != [0; 4] || LAST_INPUT && finished != [0; 4] {
        let taps_before_fall = schedule.taps_before(fall);
        // On a row that has a tap on the beat, that tap reaches all that a last input does.
        if LAST_INPUT && taps == taps_before_fall && schedule.first_frame_before(fall).is_some() {
            let late = tap(due, room, rotation.both_ways);
            finished = std::array::from_fn(|i| finished[i] | late[i]);
        }
        for _ in std::mem::replace(&mut taps, taps_before_fall)..taps_before_fall {
            due = reached;
            reached = tap(reached, room, rotation.both_ways);
            if reached == due {
                break;
            }
        }
        for i in 0..4 {
            room[i] = room_of(i, y - 1);
            landed.add(states[i], (reached[i] | finished[i]) & !room[i], y);
            reached[i] &= room[i];
            due[i] &= room[i];
            finished[i] &= room[i];
        }
        (y, fall) = (y - 1, fall + 1);
    }
    landed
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

/// For each row of a shape's bottom, a bit for each column of its left edge where it fits.
#[inline]
fn find_room(board: &Board, shape: &Shape, free: &mut [u16; BOTTOMS]) {
    free.fill(board.full_row() >> (shape.width - 1));
    for (x, y) in shape.cells {
        for (free, row) in free.iter_mut().zip(&board.rows()[usize::from(y % 4)..][..BOTTOMS]) {
            *free &= !(row >> x);
        }
    }
}

/// A set of one piece's placements. It lists them in order without sorting.
pub(super) struct Landed {
    first_shape: u8,
    /// Bit `16 * shape + x` for each entry of `rows` that may have any.
    columns: u64,
    rows: [u64; 64],
}

impl Landed {
    /// Adds a state with its pivot on row `y`, in each of these columns.
    #[inline]
    fn add(&mut self, state: RotationState, pivots: u32, y: i8) {
        if pivots != 0 {
            let lefts = u64::from(pivots >> (MARGIN - state.corner.0));
            let columns = lefts << (16 * (state.shape - self.first_shape));
            self.columns |= columns;
            bits(columns).for_each(|at| self.rows[usize::from(at % 64)] |= 1 << (y + state.corner.1));
        }
    }

    pub(super) fn insert(&mut self, placement: Placement) {
        let at = 16 * (placement.shape - self.first_shape) + placement.x;
        self.columns |= 1 << at;
        self.rows[usize::from(at)] |= 1 << placement.y;
    }

    /// Keeps the placements that `other` has too.
    pub(super) fn retain(&mut self, other: &Landed) {
        bits(self.columns).for_each(|at| self.rows[usize::from(at % 64)] &= other.rows[usize::from(at % 64)]);
    }

    /// Adds them in the order that breaks ties.
    pub(super) fn list(&self, found: &mut Placements) {
        for at in bits(self.columns) {
            for y in bits(self.rows[usize::from(at % 64)]) {
                found.push(Placement::new(self.first_shape + at / 16, at % 16, y));
            }
        }
    }
}

/// The numbers of the bits that are set, from the lowest.
#[inline]
fn bits(mut mask: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
