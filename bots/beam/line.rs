//! A line of play: where it has led, and what its moves earned on the way.

use super::shape::{DANGER_ROWS, MAX_DANGER};
use super::tastes::OfPlay::*;
use super::tastes::{ONE_LINE, Tastes};
use crate::{Clear, Move, Piece, Position, Spin, View};

/// The most rows of garbage that enter after one lock.
const MAX_GARBAGE: u32 = 10;
/// More attack than this from one clear, or more garbage in all, changes no decision.
const MAX_LINES: u32 = 100;

/// A line that has been played out, to be searched further.
pub(super) struct Line<'r> {
    pub(super) position: Position<'r>,
    pub(super) state: State,
    /// The move that it began with. The empty line has none.
    pub(super) first: Option<Move>,
}

/// What a line has besides its position.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) earned: i32,
    /// How many of the known pieces are played or held.
    pub(super) used: u8,
    pub(super) held: Option<Piece>,
    pending: u8,
    /// Rows of garbage that have entered. Their holes are unknown, so they stay off the board.
    pub(super) lift: u8,
}

impl<'r> Line<'r> {
    pub(super) fn empty(view: &View<'r>) -> Self {
        let pending = view.pending_garbage().min(MAX_LINES) as u8;
        let state = State { earned: 0, used: 0, held: view.held(), pending, lift: 0 };
        Self { position: *view.position(), state, first: None }
    }

    /// The state that its next move starts from, charged for the danger of standing here.
    #[inline(always)]
    pub(super) fn exposed(&self, tastes: &Tastes) -> State {
        let board = self.position.board();
        let top = board.stack_height() as u32 + u32::from(self.state.lift);
        let over = (top + DANGER_ROWS).saturating_sub(board.height() as u32).min(MAX_DANGER) as i32;
        State { earned: self.state.earned + tastes.of(Exposure, over * over), ..self.state }
    }

    /// Whether the garbage that has entered would lift the stack into the spawn.
    pub(super) fn is_buried(&self) -> bool {
        let board = self.position.board();
        let middle = &board.heights()[board.width() / 2 - 2..][..4];
        self.state.lift > 0
            && middle.iter().any(|&height| usize::from(height + self.state.lift) > board.height())
    }
}

impl State {
    /// The piece to place with or without a hold, and the state with that in hand.
    #[inline(always)]
    pub(super) fn take(self, queue: &[Piece], hold: bool) -> Option<(Piece, State)> {
        let (current, used) = (*queue.get(usize::from(self.used))?, self.used + 1);
        match self.held {
            _ if !hold => Some((current, State { used, ..self })),
            Some(held) if held == current => None,
            Some(held) => Some((held, State { used, held: Some(current), ..self })),
            None => {
                Some((*queue.get(usize::from(used))?, State { used: used + 1, held: Some(current), ..self }))
            }
        }
    }

    /// The state once `piece` has locked with this `clear`, with `turns_left` in the line.
    #[inline(always)]
    pub(super) fn after(self, piece: Piece, clear: &Clear, turns_left: usize, tastes: &Tastes) -> State {
        let attack = u32::from(clear.attack).min(MAX_LINES);
        let pending = u32::from(self.pending).saturating_sub(attack);
        let entering = pending.min(MAX_GARBAGE);
        let (tetris, spun) = (clear.lines == 4, clear.lines > 0 && clear.spin != Spin::None);
        let earned = attack as i32 * (ONE_LINE as i32 + tastes.of(Haste, turns_left as i32))
            + tastes.of(Burn, if tetris || spun { 0 } else { clear.lines })
            + tastes.of(Tetris, tetris)
            + tastes.of(SmallSpin, spun && (clear.lines == 1 || clear.spin == Spin::Mini))
            + tastes.of(PerfectClear, clear.perfect && attack > 0)
            + tastes.of(WastedT, piece == Piece::T && !spun)
            + tastes.of(WastedI, piece == Piece::I && !tetris)
            + tastes.of(Garbage, entering as i32);
        State {
            earned: self.earned.saturating_add(earned),
            pending: (pending - entering) as u8,
            lift: self.lift + entering as u8,
            ..self
        }
    }

    /// What it is worth to end a line in this state and with these chains, the board aside.
    #[inline(always)]
    pub(super) fn worth(self, back_to_back: bool, combo: u32, tastes: &Tastes) -> i32 {
        self.earned.saturating_add(
            tastes.of(BackToBack, back_to_back)
                + tastes.of(Combo, combo.min(5) as i32)
                + tastes.of(HeldT, self.held == Some(Piece::T))
                + tastes.of(HeldI, self.held == Some(Piece::I)),
        )
    }

    /// Differs between states and chains that have different futures.
    #[inline(always)]
    pub(super) fn key(self, back_to_back: bool, combo: u32) -> u64 {
        let held = self.held.map_or(0, |piece| piece as u8 + 1);
        u64::from_le_bytes([self.used, held, self.pending, self.lift, back_to_back.into(), combo as u8, 0, 0])
    }
}
