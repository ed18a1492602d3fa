//! Judging every move that can follow one line.
//!
//! Few moves clear a line. Any other only adds four cells to the board that it came from, so it is
//! judged without being played.

use fearless_simd::{Simd, SimdBase};

use super::line::{Line, State};
use super::shape::{self, Boards, Frame, LANES, Lanes, MAX_WIDTH};
use super::shortlist::{Candidate, Shortlist};
use super::tastes::Tastes;
use crate::{Board, Clear, Move, Piece, Placement, View};

/// A search sees this many rows under the top of the stack, and eight more above it.
const ROWS_IN_SIGHT: usize = 24;

/// A board's key is the sum of its columns, each times one of these.
const COLUMN_KEYS: [u64; MAX_WIDTH] = {
    let (mut keys, mut x) = ([0x2545_f491_4f6c_dd1d_u64; MAX_WIDTH], 1);
    while x < MAX_WIDTH {
        keys[x] = (keys[x - 1] ^ keys[x - 1] >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1;
        x += 1;
    }
    keys
};

/// What stays the same through one search.
pub(super) struct Setting<'a> {
    tastes: &'a Tastes,
    /// The pieces that are sure to come, the current one first.
    pub(super) queue: Vec<Piece>,
    frame: Frame,
    /// The lowest row in sight.
    floor: usize,
}

impl<'a> Setting<'a> {
    pub(super) fn new(view: &View<'_>, tastes: &'a Tastes) -> Self {
        let (rules, last_in_bag) = (view.rules(), view.bag().count() == 1);
        let queue =
            [view.piece()].into_iter().chain(view.preview()).chain(view.bag().filter(|_| last_in_bag));
        Self {
            tastes,
            queue: queue.collect(),
            frame: Frame { width: rules.width(), height: rules.height() as u32, spins: rules.has_spins() },
            floor: view.board().stack_height().saturating_sub(ROWS_IN_SIGHT),
        }
    }

    /// The columns in sight.
    #[inline(always)]
    fn columns(&self, board: &Board) -> [u32; MAX_WIDTH] {
        let mut columns = [0; MAX_WIDTH];
        for (x, column) in columns.iter_mut().enumerate() {
            *column = (board.column(x) >> self.floor) as u32;
        }
        columns
    }
}

/// One line that is to be extended, and how.
pub(super) struct Parent<'a> {
    pub(super) line: &'a Line<'a>,
    pub(super) index: u32,
    pub(super) may_hold: bool,
    /// If given, no other move is tried.
    pub(super) only: Option<Move>,
    /// After this one.
    pub(super) turns_left: usize,
}

/// What the moves of one piece that clear nothing have in common, or what one that clears has alone.
#[derive(Clone, Copy)]
struct Outcome {
    state: State,
    worth: i32,
    key: u64,
    has_t: bool,
}

/// The moves that follow one line, each with its board in a lane.
#[derive(Default)]
pub(super) struct Brood {
    /// With the index of its outcome.
    moves: Vec<(Move, u16)>,
    outcomes: Vec<Outcome>,
    boards: Vec<Boards>,
}

impl Brood {
    /// Offers each move to the shortlist, and returns how many there were.
    #[inline(always)]
    pub(super) fn judge<S: Simd>(
        &mut self,
        cpu: S,
        setting: &Setting<'_>,
        parent: &Parent<'_>,
        shortlist: &mut Shortlist,
    ) -> usize {
        self.gather(cpu, setting, parent);
        for (moves, boards) in self.moves.chunks(LANES).zip(&self.boards) {
            let values = shape::weigh(cpu, boards, setting.frame, &setting.tastes.board);
            for (lane, (&(last, outcome), value)) in moves.iter().zip(values).enumerate() {
                let outcome = &self.outcomes[usize::from(outcome)];
                let value = value.saturating_add(outcome.worth);
                if shortlist.has_room_for(value) {
                    let mut key = outcome.key;
                    for (column, times) in boards.columns.iter().zip(COLUMN_KEYS).take(setting.frame.width) {
                        key = key.wrapping_add(times.wrapping_mul(column[lane].into()));
                    }
                    shortlist.offer(Candidate {
                        value,
                        key,
                        parent: parent.index,
                        last,
                        state: outcome.state,
                    });
                }
            }
        }
        self.moves.len()
    }

    #[inline(always)]
    fn gather<S: Simd>(&mut self, cpu: S, setting: &Setting<'_>, parent: &Parent<'_>) {
        self.moves.clear();
        self.outcomes.clear();
        let (position, start) = (&parent.line.position, parent.line.exposed(setting.tastes));
        let columns = setting.columns(position.board());
        for hold in [false, true] {
            let Some((piece, state)) = start.take(&setting.queue, hold) else { continue };
            if hold && !parent.may_hold {
                break;
            }
            let placements = position.placements(piece);
            // A piece that cannot spawn cannot be held either.
            if placements.is_empty() && !position.rules().is_drop_movement() {
                break;
            }
            let quiet = state.after(piece, &Clear::default(), parent.turns_left, setting.tastes);
            let quiet = self.add_outcome(setting, quiet, position.back_to_back(), 0);
            for &placement in placements.iter() {
                let chosen = if hold { Move::after_hold(placement) } else { placement.into() };
                if parent.only.is_some_and(|only| only != chosen) {
                    continue;
                }
                let cells = placement.cells();
                if !fills_a_row(position.board(), placement, &cells) {
                    let (boards, lane) = self.add_move(cpu, setting, chosen, quiet, &columns);
                    for (x, y) in cells {
                        boards.columns[x % MAX_WIDTH][lane] |=
                            1u32.unbounded_shl(y.wrapping_sub(setting.floor) as u32);
                    }
                    continue;
                }
                let mut next = *position;
                let Ok(clear) = next.play(placement) else { continue };
                let state = state.after(piece, &clear, parent.turns_left, setting.tastes);
                let outcome = self.add_outcome(setting, state, next.back_to_back(), next.combo());
                let (boards, lane) = self.add_move(cpu, setting, chosen, outcome, &columns);
                for (lanes, column) in
                    boards.columns.iter_mut().zip(setting.columns(next.board())).take(setting.frame.width)
                {
                    lanes[lane] = column;
                }
            }
        }
    }

    #[inline(always)]
    fn add_outcome(&mut self, setting: &Setting<'_>, state: State, back_to_back: bool, combo: u32) -> u16 {
        self.outcomes.push(Outcome {
            state,
            worth: state.worth(back_to_back, combo, setting.tastes),
            key: state.key(back_to_back, combo).wrapping_mul(0x94d0_49bb_1331_11eb).rotate_left(32),
            has_t: [state.held, setting.queue.get(usize::from(state.used)).copied()]
                .contains(&Some(Piece::T)),
        });
        (self.outcomes.len() - 1) as u16
    }

    /// Gives the move a lane, which starts with the parent's `columns`.
    #[inline(always)]
    fn add_move<S: Simd>(
        &mut self,
        cpu: S,
        setting: &Setting<'_>,
        chosen: Move,
        outcome: u16,
        columns: &[u32; MAX_WIDTH],
    ) -> (&mut Boards, usize) {
        let (block, lane) = (self.moves.len() / LANES, self.moves.len() % LANES);
        if lane == 0 {
            self.boards.resize_with(self.boards.len().max(block + 1), Boards::default);
            for (lanes, &column) in self.boards[block].columns.iter_mut().zip(columns) {
                Lanes::splat(cpu, column).store_array(lanes);
            }
        }
        self.moves.push((chosen, outcome));
        let (boards, outcome) = (&mut self.boards[block], &self.outcomes[usize::from(outcome)]);
        boards.lift[lane] = u32::from(outcome.state.lift) + setting.floor as u32;
        boards.has_t[lane] = outcome.has_t.into();
        (boards, lane)
    }
}

#[inline(always)]
fn fills_a_row(board: &Board, placement: Placement, cells: &[(usize, usize); 4]) -> bool {
    // The piece's four rows, 16 bits each.
    let mut piece = 0u64;
    for &(x, y) in cells {
        piece |= 1 << (16 * (y - placement.y()) + x);
    }
    let (full, mut found) = (u16::MAX >> (16 - board.width()), false);
    for row in 0..4 {
        found |= board.row(placement.y() + row) | (piece >> (16 * row)) as u16 == full;
    }
    found
}
