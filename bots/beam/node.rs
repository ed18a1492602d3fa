//! A node of the search: the position after a sequence of moves, and the reward for those moves.

use super::clock::Clock;
use super::features::{DANGER_ROWS, MAX_DANGER};
use super::weights::PlayFeature::*;
use super::weights::TimedFeature::{Charge, Pending};
use super::weights::{BeamWeights, ONE_LINE};
use crate::{Clear, Move, Piece, Position, Spin, View};

/// Attack from one clear and pending garbage are capped at this. More would not change a decision.
const MAX_LINES: u32 = 100;

/// A sequence of moves that has been played, and can be searched further.
pub(super) struct Node<'r> {
    pub(super) position: Position<'r>,
    pub(super) state: NodeState,
    /// The first move of the sequence. The root has none.
    pub(super) first: Option<Move>,
}

/// The state of a node, apart from its position.
#[derive(Clone, Copy)]
pub(super) struct NodeState {
    pub(super) reward: i32,
    /// How many of the known pieces are played or held.
    pub(super) used: u8,
    pub(super) held: Option<Piece>,
    pending: u8,
    /// The frames since the start of the search.
    frame: u16,
    /// The rows of garbage that have entered. Their holes are unknown, so they are not on the board.
    pub(super) garbage_rows: u8,
}

impl<'r> Node<'r> {
    pub(super) fn root(view: &View<'r>) -> Self {
        let pending = view.pending_garbage().min(MAX_LINES) as u8;
        let state = NodeState { reward: 0, used: 0, held: view.held(), pending, frame: 0, garbage_rows: 0 };
        Self { position: *view.position(), state, first: None }
    }

    /// The state that the next move starts from. It includes a penalty for the height of this stack.
    #[inline(always)]
    pub(super) fn start_state(&self, weights: &BeamWeights) -> NodeState {
        let board = self.position.board();
        let top = board.stack_height() as u32 + u32::from(self.state.garbage_rows);
        let over = (top + DANGER_ROWS).saturating_sub(board.height() as u32).min(MAX_DANGER) as i32;
        NodeState { reward: self.state.reward + weights.times(Exposure, over * over), ..self.state }
    }

    /// Whether the garbage that has entered would lift the stack into the spawn.
    pub(super) fn is_buried(&self) -> bool {
        let board = self.position.board();
        let middle = &board.heights()[board.width() / 2 - 2..][..4];
        self.state.garbage_rows > 0
            && middle.iter().any(|&height| usize::from(height + self.state.garbage_rows) > board.height())
    }
}

impl NodeState {
    /// The piece to place with or without a hold, and the state after taking it.
    #[inline(always)]
    pub(super) fn take(self, queue: &[Piece], hold: bool) -> Option<(Piece, NodeState)> {
        let (current, used) = (*queue.get(usize::from(self.used))?, self.used + 1);
        match self.held {
            _ if !hold => Some((current, NodeState { used, ..self })),
            Some(held) if held == current => None,
            Some(held) => Some((held, NodeState { used, held: Some(current), ..self })),
            None => Some((
                *queue.get(usize::from(used))?,
                NodeState { used: used + 1, held: Some(current), ..self },
            )),
        }
    }

    /// The held piece, once the known pieces have run out. Any piece that comes next can be swapped for it.
    #[inline(always)]
    pub(super) fn take_last(self, queue: &[Piece]) -> Option<(Piece, NodeState)> {
        let held = self.held.filter(|_| usize::from(self.used) == queue.len())?;
        Some((held, NodeState { used: self.used + 1, held: None, ..self }))
    }

    /// The state after `piece` has locked with this `clear`, when the search has `turns_left` more turns.
    /// `route` is the frames that its keys took.
    #[inline(always)]
    pub(super) fn after(
        self,
        piece: Piece,
        clear: &Clear,
        route: u32,
        turns_left: usize,
        clock: &Clock<'_>,
        weights: &BeamWeights,
    ) -> NodeState {
        let attack = u32::from(clear.attack).min(MAX_LINES);
        let pending = u32::from(self.pending).saturating_sub(attack);
        let cost = clock.cost(route, clear);
        let (garbage_frame, next_frame) = clock.advance(self.frame.into(), cost);
        let entering = clock.entering(pending, garbage_frame, clear);
        let (tetris, spun) = (clear.lines == 4, clear.lines > 0 && clear.spin != Spin::None);
        let is_small_spin = spun && (clear.lines == 1 || clear.spin == Spin::Mini);
        let reward = attack as i32 * (ONE_LINE as i32 + weights.times(EarlyAttack, turns_left as i32))
            + weights.times(Burn, if tetris || spun { 0 } else { clear.lines })
            + weights.times(Tetris, tetris)
            + weights.times(SmallSpin, is_small_spin)
            + weights.frames(cost)
            + weights.times(PerfectClear, clear.perfect && attack > 0)
            + weights.times(WastedT, piece == Piece::T && !spun)
            + weights.times(WastedI, piece == Piece::I && !tetris)
            + weights.times(Garbage, entering as i32);
        NodeState {
            reward: self.reward.saturating_add(reward),
            pending: (pending - entering) as u8,
            frame: next_frame.min(u16::MAX.into()) as u16,
            garbage_rows: self.garbage_rows + entering as u8,
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn with_extra_reward(self, extra: i32) -> NodeState {
        NodeState { reward: self.reward.saturating_add(extra), ..self }
    }

    /// The value of ending the search in this state, not counting the board.
    #[inline(always)]
    pub(super) fn value(self, difficult_clears: u32, combo: u32, weights: &BeamWeights) -> i32 {
        self.reward.saturating_add(
            weights.times(BackToBack, difficult_clears > 0)
                + weights.timed(Charge, difficult_clears.saturating_sub(1).min(MAX_LINES) as i32)
                + weights.timed(Pending, self.pending)
                + weights.times(Combo, combo.min(5) as i32)
                + weights.times(HeldT, self.held == Some(Piece::T))
                + weights.times(HeldI, self.held == Some(Piece::I)),
        )
    }

    /// A key that differs whenever two states can have different futures, apart from their time.
    #[inline(always)]
    pub(super) fn key(self, difficult_clears: u32, combo: u32) -> u64 {
        let held = self.held.map_or(0, |piece| piece as u8 + 1);
        u64::from_le_bytes([
            self.used,
            held,
            self.pending,
            self.garbage_rows,
            difficult_clears as u8,
            combo as u8,
            0,
            0,
        ])
    }
}
