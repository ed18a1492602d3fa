//! Setting up a flood: the CPU instructions, the narrowest lanes that fit the stack, and where to start.

use fearless_simd::{Level, Simd, u16x16, u32x16};

use super::flood::Flood;
use super::instruction_set::InstructionSet;
use super::lanes::{Lanes, RING_GAP, Vector};
use super::map::Map;
use super::plan::{AnyPlan, PlanSource, SrsPlan, TURN_ROWS, turn_rows};
use super::query::Query;
use super::spins::Slots;
use crate::engine::rotation::{Rotation, System};
use crate::engine::{Board, Piece, Placement};

/// Whether the flood can start from "the sky": every place above the stack. That needs a stack so far below
/// the spawn that the piece can reach every state and column at every height from which a turn could enter
/// the stack, without touching the ceiling.
#[inline]
pub(super) fn sky_is_open(board: &Board, stack: usize, rotation: Rotation) -> bool {
    let highest_turn = stack + TURN_ROWS - 1;
    // A piece is at most four rows tall, and one that turns at its spawn is within the top four rows.
    highest_turn + 4 <= board.height()
        && highest_turn + TURN_ROWS + 4 <= rotation.ceiling(board)
        && usize::from(rotation.hidden_rows)
            >= rotation.system.least_hidden_rows() + usize::from(rotation.spawn_offset)
}

/// One call of the generator.
pub(super) struct Search<'a> {
    pub(super) board: &'a Board,
    /// A placement to make on the board beforehand.
    pub(super) first: Option<Placement>,
    pub(super) rotation: Rotation,
    pub(super) piece: Piece,
    pub(super) query: Query<'a>,
}

impl Search<'_> {
    /// Answers the query.
    pub(super) fn run(&mut self, InstructionSet(level): InstructionSet) -> usize {
        if self.is_low_srs() {
            match level {
                #[cfg(target_arch = "x86_64")]
                Some(Level::Avx512(cpu)) => return self.low_srs(cpu),
                #[cfg(target_arch = "x86_64")]
                Some(Level::Avx2(cpu)) => return self.low_srs(cpu),
                #[cfg(target_arch = "aarch64")]
                Some(Level::Neon(cpu)) => return self.low_srs(cpu),
                _ => {}
            }
        }
        self.in_general(level)
    }

    /// Whether this is the common case: SRS from the sky, in a ring of 16-bit lanes.
    #[inline]
    fn is_low_srs(&self) -> bool {
        let Search { board, first, rotation, .. } = *self;
        let stack = board.stack_height().max(first.map_or(0, |first| first.y() + first.height()));
        (rotation.system, rotation.both_ways, rotation.half_turns, rotation.all_spins)
            == (System::Srs, true, false, false)
            && stack + turn_rows(self.piece) <= 16
            && board.width() + RING_GAP <= 16
            && sky_is_open(board, stack, rotation)
            && first.is_none_or(|first| board.rows_filled_by(first) == 0)
    }

    /// The common case is compiled for each piece, with its plan as a constant.
    #[inline]
    fn low_srs<S: Simd>(&mut self, cpu: S) -> usize {
        match self.piece {
            Piece::I => self.low_srs_of(cpu, SrsPlan::<{ Piece::I as usize }>),
            Piece::O => self.low_srs_of(cpu, SrsPlan::<{ Piece::O as usize }>),
            Piece::T => self.low_srs_of(cpu, SrsPlan::<{ Piece::T as usize }>),
            Piece::S => self.low_srs_of(cpu, SrsPlan::<{ Piece::S as usize }>),
            Piece::Z => self.low_srs_of(cpu, SrsPlan::<{ Piece::Z as usize }>),
            Piece::J => self.low_srs_of(cpu, SrsPlan::<{ Piece::J as usize }>),
            Piece::L => self.low_srs_of(cpu, SrsPlan::<{ Piece::L as usize }>),
        }
    }

    #[inline]
    fn low_srs_of<S: Simd, P: PlanSource>(&mut self, cpu: S, plan: P) -> usize {
        cpu.vectorize(
            #[inline(always)]
            move || {
                let mut columns = Vector::<u16x16<S>, true>::load(cpu, self.board);
                if let Some(first) = self.first {
                    columns = columns.or(Vector::of_placement(cpu, first));
                }
                self.flood(plan, columns, None).expect("a flood from the sky stays in its rows")
            },
        )
    }

    /// Tries lanes of 16 rows, then of 32, then of 64.
    #[inline(never)]
    fn in_general(&mut self, level: Option<Level>) -> usize {
        let Search { rotation, piece, .. } = *self;
        let mut board = *self.board;
        if let Some(first) = self.first {
            board.place(first);
        }
        let stack = board.stack_height();
        let (spawn, rows) = if sky_is_open(&board, stack, rotation) {
            (None, stack + TURN_ROWS)
        } else {
            let Some(spawn) = rotation.spawn(&board, piece) else { return 0 };
            let spawn = rotation.placement(spawn);
            (Some(spawn), rotation.ceiling(&board).min(stack.max(spawn.y() + 1) + TURN_ROWS))
        };

        let plan = AnyPlan::new(rotation, piece);
        #[cfg(target_arch = "x86_64")]
        let cpu = level.and_then(Level::as_avx2);
        #[cfg(target_arch = "aarch64")]
        let cpu = level.and_then(Level::as_neon);
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(answer) = cpu.and_then(|cpu| self.in_vectors(cpu, plan, &board, spawn, rows)) {
            return answer;
        }
        self.flood(plan, <[u64; 16]>::load((), &board), spawn).expect("64 rows reach any ceiling")
    }

    fn in_vectors<S: Simd>(
        &mut self,
        cpu: S,
        plan: AnyPlan,
        board: &Board,
        spawn: Option<Placement>,
        rows: usize,
    ) -> Option<usize> {
        let mut answer = None;
        if rows <= 16 {
            answer = cpu.vectorize(
                #[inline(always)]
                || self.flood(plan, Vector::<u16x16<S>, false>::load(cpu, board), spawn),
            );
        }
        if rows <= 32 && answer.is_none() {
            answer = cpu.vectorize(
                #[inline(always)]
                || self.flood(plan, Vector::<u32x16<S>, false>::load(cpu, board), spawn),
            );
        }
        answer
    }

    /// Floods the board with these `columns`, from `spawn`, or from the sky if there is none. Returns
    /// `None` if kicks took the piece so high that it might have left the rows that `L` holds.
    #[inline(always)]
    fn flood<P: PlanSource, L: Lanes>(
        &mut self,
        source: P,
        columns: L,
        spawn: Option<Placement>,
    ) -> Option<usize> {
        let (plan, ceiling) = (source.plan(), self.rotation.ceiling(self.board));
        let mut flood = Flood::new(source, Map::of(columns), self.board.width());
        match spawn {
            None => flood.start_from_the_sky(),
            Some(spawn) => flood.start_from(spawn, ceiling),
        }
        let all_spins = !P::IS_CONSTANT && self.rotation.all_spins;
        let may_spin = P::MAY_SPIN && self.rotation.may_spin(plan.piece);
        let slots = if may_spin { Slots::find(&flood, all_spins) } else { None };
        // A slot may be reached first without a spin, and only later with one.
        flood.run(slots.is_some());

        if spawn.is_some() && ceiling > L::BITS && flood.is_near_the_top() {
            return None;
        }
        Some(match slots {
            Some(slots) if P::MAY_SPIN => self.query.answer(plan.first_shape, slots.classify(&flood, spawn)),
            _ => self.query.answer(plan.first_shape, [flood.reached_resting_places()]),
        })
    }
}
