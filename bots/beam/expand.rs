//! Expanding a node: generating and evaluating every move that can follow it.
//!
//! Few moves clear a line. Every other move only adds four cells to its parent's board, so it can be
//! evaluated without being played.

use fearless_simd::{Simd, SimdBase};

use super::candidates::{Candidate, Candidates};
use super::clock::{Clock, DropFrames};
use super::features::{self, Boards, LANES, Lanes, Layout, MAX_WIDTH};
use super::node::{Node, NodeState};
use super::weights::BeamWeights;
use crate::{Board, Clear, Move, Piece, Placement, Position, View};

/// A search looks at this many rows below the top of the stack, and at eight rows above it.
const SEARCHED_ROWS: usize = 24;

/// A board's hash is the sum of its columns, each multiplied by one of these.
const COLUMN_KEYS: [u64; MAX_WIDTH] = {
    let (mut keys, mut x) = ([0x2545_f491_4f6c_dd1d_u64; MAX_WIDTH], 1);
    while x < MAX_WIDTH {
        keys[x] = (keys[x - 1] ^ keys[x - 1] >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1;
        x += 1;
    }
    keys
};

/// What stays the same through one search.
pub(super) struct Context<'a> {
    weights: &'a BeamWeights,
    /// The pieces that are known, starting with the current one.
    pub(super) queue: Vec<Piece>,
    clock: Clock<'a>,
    /// The length of a back-to-back chain matters up to this.
    longest_chain: u32,
    layout: Layout,
    /// The lowest row that the search looks at.
    floor: usize,
}

impl<'a> Context<'a> {
    pub(super) fn new(view: &View<'_>, weights: &'a BeamWeights, drops: &'a DropFrames) -> Self {
        let rules = view.rules();
        let mut queue: Vec<Piece> = [view.piece()].into_iter().chain(view.preview()).collect();
        if view.bag().count() == 1 {
            queue.extend(view.bag());
        }
        Self {
            weights,
            queue,
            clock: if weights.is_timed { Clock::of(view, drops) } else { Clock::untimed(view, drops) },
            longest_chain: if weights.is_timed && rules.surge().is_some() { u32::MAX } else { 1 },
            layout: Layout { width: rules.width(), height: rules.height() as u32, spins: rules.has_spins() },
            floor: view.board().stack_height().saturating_sub(SEARCHED_ROWS),
        }
    }

    /// The columns of `board`, from row `floor` up.
    #[inline(always)]
    fn columns(&self, board: &Board) -> [u32; MAX_WIDTH] {
        let mut columns = [0; MAX_WIDTH];
        for (x, column) in columns.iter_mut().enumerate() {
            *column = (board.column(x) >> self.floor) as u32;
        }
        columns
    }
}

/// A node to expand, and the moves that it may make.
pub(super) struct Parent<'a> {
    pub(super) node: &'a Node<'a>,
    pub(super) index: u32,
    pub(super) may_hold: bool,
    /// If given, no other move is tried.
    pub(super) only: Option<Move>,
    /// The turns of the search that come after this one.
    pub(super) turns_left: usize,
}

/// The result of a move, apart from its board. All the moves of one piece that clear no line share one.
#[derive(Clone, Copy)]
struct Outcome {
    state: NodeState,
    value: i32,
    key: u64,
    has_t: bool,
}

/// The moves that follow one node. Each has its board in a SIMD lane.
#[derive(Default)]
pub(super) struct Children {
    /// Each move, the index of its outcome, and by how much its reward differs from that outcome's.
    moves: Vec<(Move, u16, i32)>,
    outcomes: Vec<Outcome>,
    boards: Vec<Boards>,
}

impl Children {
    /// Evaluates every move from `parent` and offers it to `candidates`. Returns the number of moves.
    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(
        &mut self,
        cpu: S,
        context: &Context<'_>,
        parent: &Parent<'_>,
        candidates: &mut Candidates,
    ) -> usize {
        self.generate(cpu, context, parent);
        for (moves, boards) in self.moves.chunks(LANES).zip(&self.boards) {
            let values = features::evaluate(cpu, boards, context.layout, &context.weights.board);
            for (lane, (&(last, outcome, extra), value)) in moves.iter().zip(values).enumerate() {
                let outcome = &self.outcomes[usize::from(outcome)];
                let value = value.saturating_add(outcome.value).saturating_add(extra);
                if candidates.would_keep(value) {
                    let mut key = outcome.key;
                    for (column, times) in boards.columns.iter().zip(COLUMN_KEYS).take(context.layout.width) {
                        key = key.wrapping_add(times.wrapping_mul(column[lane].into()));
                    }
                    candidates.offer(Candidate {
                        value,
                        key,
                        parent: parent.index,
                        last,
                        state: outcome.state.with_extra_reward(extra),
                    });
                }
            }
        }
        self.moves.len()
    }

    #[inline(always)]
    fn generate<S: Simd>(&mut self, cpu: S, context: &Context<'_>, parent: &Parent<'_>) {
        self.moves.clear();
        self.outcomes.clear();
        let (position, start) = (&parent.node.position, parent.node.start_state(context.weights));
        let columns = context.columns(position.board());
        let (clock, weights, typical_route) =
            (&context.clock, context.weights, context.clock.typical_route());
        for hold in [false, true] {
            let last = || start.take_last(&context.queue).filter(|_| hold);
            let Some((piece, state)) = start.take(&context.queue, hold).or_else(last) else { continue };
            if hold && !parent.may_hold {
                break;
            }
            let placements = position.placements(piece);
            // A piece that cannot spawn cannot be held either.
            if placements.is_empty() && !position.rules().is_drop_movement() {
                break;
            }
            let quiet =
                state.after(piece, &Clear::default(), typical_route, parent.turns_left, clock, weights);
            let quiet = self.add_outcome(context, quiet, position, 0);
            for &placement in placements.iter() {
                let chosen = if hold { Move::after_hold(placement) } else { placement.into() };
                if parent.only.is_some_and(|only| only != chosen) {
                    continue;
                }
                let cells = placement.cells();
                let route =
                    if clock.keys_take_time() { clock.route(position.board(), placement, &cells) } else { 0 };
                if !fills_a_row(position.board(), placement, &cells) {
                    let extra = weights.frames(route) - weights.frames(typical_route);
                    let (boards, lane) = self.add_move(cpu, context, (chosen, quiet, extra), &columns);
                    for (x, y) in cells {
                        boards.columns[x % MAX_WIDTH][lane] |=
                            1u32.unbounded_shl(y.wrapping_sub(context.floor) as u32);
                    }
                    continue;
                }
                let mut next = *position;
                let Ok(clear) = next.play(placement) else { continue };
                let state = state.after(piece, &clear, route, parent.turns_left, clock, weights);
                let outcome = self.add_outcome(context, state, &next, next.combo());
                let (boards, lane) = self.add_move(cpu, context, (chosen, outcome, 0), &columns);
                for (lanes, column) in
                    boards.columns.iter_mut().zip(context.columns(next.board())).take(context.layout.width)
                {
                    lanes[lane] = column;
                }
            }
        }
    }

    #[inline(always)]
    fn add_outcome(
        &mut self,
        context: &Context<'_>,
        state: NodeState,
        position: &Position<'_>,
        combo: u32,
    ) -> u16 {
        let chain = position.difficult_clears().min(context.longest_chain);
        self.outcomes.push(Outcome {
            state,
            value: state.value(chain, combo, context.weights),
            key: state.key(chain, combo).wrapping_mul(0x94d0_49bb_1331_11eb).rotate_left(32),
            has_t: [state.held, context.queue.get(usize::from(state.used)).copied()]
                .contains(&Some(Piece::T)),
        });
        (self.outcomes.len() - 1) as u16
    }

    /// Gives the move a lane, which starts with the parent's `columns`.
    #[inline(always)]
    fn add_move<S: Simd>(
        &mut self,
        cpu: S,
        context: &Context<'_>,
        (chosen, outcome, extra): (Move, u16, i32),
        columns: &[u32; MAX_WIDTH],
    ) -> (&mut Boards, usize) {
        let (block, lane) = (self.moves.len() / LANES, self.moves.len() % LANES);
        if lane == 0 {
            self.boards.resize_with(self.boards.len().max(block + 1), Boards::default);
            for (lanes, &column) in self.boards[block].columns.iter_mut().zip(columns) {
                Lanes::splat(cpu, column).store_array(lanes);
            }
        }
        self.moves.push((chosen, outcome, extra));
        let (boards, outcome) = (&mut self.boards[block], &self.outcomes[usize::from(outcome)]);
        boards.rows_below[lane] = u32::from(outcome.state.garbage_rows) + context.floor as u32;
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
