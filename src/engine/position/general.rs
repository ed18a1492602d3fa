//! Placing a piece under any rules. None of this is inlined, which keeps the fast path for plain drops
//! small.

use super::{IllegalMove, Position};
use crate::engine::attack::{Circumstances, add_attack};
use crate::engine::drops::{drops, is_drop};
use crate::engine::reachable::{is_reachable, reachable};
use crate::engine::rotation::{Falling, Rotation};
use crate::engine::rules::{Movement, TopOut};
use crate::engine::{Clear, Piece, Placement, Placements, Spin, scoring, timed};

/// With this many empty visible rows, any piece can spawn, turn and cross the board above the stack.
const OPEN_ROWS: usize = 4;

/// How likely a placement is to end the game. Lower is safer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Risk {
    tops_out: bool,
    /// The chance that the next spawn is blocked, times the number of pieces in the rules.
    blocked: usize,
}

impl Risk {
    pub(crate) const NONE: Risk = Risk { tops_out: false, blocked: 0 };
}

impl Position<'_> {
    /// The rotation of the rules. Under `clutch`, a blocked spawn may move up if the last piece cleared lines.
    #[inline]
    fn rotation(&self) -> Rotation {
        let rotation = self.rules.rotation();
        let lift = if self.combo() > 0 { rotation.hidden_rows } else { 0 };
        Rotation { spawn_lift: rotation.spawn_lift.map(|_| lift), ..rotation }
    }

    /// Where `piece` appears, unless that is blocked.
    pub(crate) fn spawn(&self, piece: Piece) -> Option<Falling> {
        let (rotation, board) = (self.rotation(), &self.board);
        let usual = rotation.at_spawn(board, piece);
        if self.rules.is_drop_movement() {
            // A drop starts above the stack, so over a tall stack the piece spawns high enough to make
            // every drop.
            let lowest = rotation.system.table().states(piece).iter().map(|state| state.corner.1).min()?;
            Some(Falling { y: usual.y.max(board.stack_height() as i8 - lowest), ..usual })
        } else if self.rules.top_out() == TopOut::Overlap {
            Some(usual)
        } else {
            rotation.spawn(board, piece)
        }
    }

    /// The risk of a legal placement. `next` is the following piece, if that is known. A drop has no risk.
    pub(crate) fn risk(&self, placement: Placement, next: Option<Piece>) -> Risk {
        let top = self.board.stack_height().max(placement.y() + placement.height());
        if self.rules.is_drop_movement() || top + OPEN_ROWS <= self.board.height() {
            return Risk::NONE;
        }
        let mut after = *self;
        after.lock(placement);
        let pieces = next.as_ref().map_or(self.rules.pieces(), std::slice::from_ref);
        let blocked = pieces.iter().filter(|&&piece| after.rotation().spawn(&after.board, piece).is_none());
        Risk {
            tops_out: after.topped_out,
            blocked: blocked.count() * self.rules.pieces().len() / pieces.len(),
        }
    }

    #[inline(never)]
    pub(super) fn placements_in_general(&self, piece: Piece) -> Placements {
        match self.rules.settings().movement {
            _ if self.topped_out => Placements::default(),
            Movement::Timed => match self.planned {
                Some(planned) if planned.piece() == piece => timed::adjustments(self, planned),
                _ => timed::placements(self, piece),
            },
            _ => reachable(&self.board, self.rotation(), piece, self.rules.instruction_set()),
        }
    }

    #[inline(never)]
    pub(super) fn can_place_in_general(&self, piece: Piece) -> bool {
        match self.rules.settings().movement {
            _ if self.topped_out => false,
            Movement::Drop => drops(&self.board, piece).any(|drop| self.survives(drop)),
            Movement::Reachable | Movement::Timed => self.spawn(piece).is_some(),
        }
    }

    #[inline(never)]
    pub(super) fn play_in_general(&mut self, placement: Placement) -> Result<Clear, IllegalMove> {
        self.check(placement)?;
        Ok(self.lock(placement))
    }

    /// Accepts exactly the [`placements`](Self::placements).
    pub(in crate::engine) fn check(&self, placement: Placement) -> Result<(), IllegalMove> {
        let board = &self.board;
        let legal = match self.rules.settings().movement {
            _ if self.topped_out => false,
            Movement::Drop => is_drop(board, placement) && self.survives(placement),
            Movement::Reachable => {
                is_reachable(board, self.rotation(), placement, self.rules.instruction_set())
            }
            Movement::Timed => self.placements(placement.piece()).contains(&placement),
        };
        if legal { Ok(()) } else { Err(self.why_illegal(placement)) }
    }

    /// Whether an upright I can be placed on top of column `x`.
    pub(crate) fn takes_upright_i(&self, x: usize) -> bool {
        let y = usize::from(self.board.heights()[x]);
        let Some(upright) = Placement::from_cells([0, 1, 2, 3].map(|up| (x, y + up))) else { return false };
        let settings = self.rules.settings();
        let is_quick =
            settings.movement == Movement::Timed && settings.has_simple_turns() && !self.topped_out;
        is_quick && timed::clears_the_stack(self, upright) == Some(true) || self.check(upright).is_ok()
    }

    /// Locks a piece wherever it is, clears lines, scores them and tests for a top-out.
    #[inline(never)]
    pub(crate) fn lock(&mut self, placement: Placement) -> Clear {
        let settings = self.rules.settings();
        self.planned = None;
        if !self.survives_in_general(placement) {
            (self.topped_out, self.plain) = (true, false);
            if !matches!(self.rules.top_out(), TopOut::AfterClear | TopOut::TopRowAfterClear) {
                self.board.lock(placement);
                return Clear::default();
            }
        }
        let garbage_cleared = self.board.lowest_rows_filled_by(placement, self.garbage_rows);
        self.garbage_rows -= garbage_cleared;
        let lines = self.board.place(placement);
        let perfect = self.board.stack_height() == 0;
        let mut clear = Clear { lines, spin: placement.spin(), perfect, ..Clear::default() };
        let broken_chain =
            if settings.rewards_chains() { self.chains.extend(settings, &mut clear) } else { 0 };
        if lines > 0 || clear.spin != Spin::None {
            let level_before = self.level();
            self.lines += u64::from(lines);
            clear.score = scoring::points(settings, &clear, level_before, self.level());
            let (clears_garbage, overtime) = (garbage_cleared > 0, self.overtime);
            add_attack(settings, &mut clear, Circumstances { broken_chain, clears_garbage, overtime });
        }
        clear
    }

    /// Pushes the stack up by one row of garbage that is empty in column `hole`. A `hole` beyond the wall
    /// means the last column. The game is lost if this pushes a cell higher than the rules allow.
    ///
    /// ```
    /// # use tetris_sim::{Position, Rules};
    /// let rules = Rules::default();
    /// let mut position = Position::new(&rules);
    /// position.raise(2);
    /// assert_eq!(position.board().to_string(), "##.#######\n");
    /// ```
    pub fn raise(&mut self, hole: usize) {
        if self.topped_out {
            return;
        }
        self.planned = None;
        self.board.raise(hole.min(self.board.width() - 1));
        self.garbage_rows = self.garbage_rows.saturating_add(1).min(self.board.stack_height() as u8);
        let height = self.board.height();
        let rows_allowed = match self.rules.top_out() {
            TopOut::AfterClear | TopOut::BeforeClear => height,
            TopOut::TopRowAfterClear | TopOut::TopRowBeforeClear => height - 1,
            TopOut::BlockedSpawn | TopOut::Overlap => height + usize::from(self.rules.rotation().hidden_rows),
        };
        if self.board.stack_height() > rows_allowed {
            (self.topped_out, self.plain) = (true, false);
        }
    }

    #[inline(never)]
    pub(super) fn survives_in_general(&self, placement: Placement) -> bool {
        let (top, height) = (placement.y() + placement.height(), self.board.height());
        let fits_once_cleared = |rows: usize| {
            top.max(self.board.stack_height()) <= rows || {
                let mut board = self.board;
                board.place(placement);
                board.stack_height() <= rows
            }
        };
        match self.rules.top_out() {
            TopOut::AfterClear => fits_once_cleared(height),
            TopOut::BeforeClear => top <= height,
            TopOut::TopRowAfterClear => fits_once_cleared(height - 1),
            TopOut::TopRowBeforeClear => top < height,
            TopOut::BlockedSpawn => placement.y() < height || !self.rules.settings().lock_out,
            TopOut::Overlap => self.board.fits(placement),
        }
    }
}
