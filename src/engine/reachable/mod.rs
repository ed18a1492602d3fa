//! The `reachable` movement: each resting place that key presses can reach from the spawn.
//!
//! One flood fill (see [`flood`]) serves every rotation system and board. This file picks the
//! narrowest lanes that hold the rows in play, and the CPU's vector instructions.

// Loops count, so that the compiler can see their bounds and unroll them.
#![allow(clippy::needless_range_loop)]

/// A loop over those of the listed numbers that are below a bound. Under a constant plan `P` it is
/// written out, so that the plan folds into the code and the maps stay in registers. Debug builds keep
/// the loop, which compiles faster.
macro_rules! unrolled {
    (for $i:ident in [$($round:literal)*] below $bound:expr => $body:block) => {
        if const { P::IS_CONSTANT && !cfg!(debug_assertions) } {
            $(if $round < $bound {
                let $i: usize = $round;
                $body
            })*
        } else {
            for $i in 0..$bound $body
        }
    };
}

mod flood;
mod lanes;
mod map;
mod plan;
mod push;
mod question;
mod spins;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd, u16x16, u32x16};

use self::flood::Flood;
use self::lanes::Lanes;
use self::plan::{AnyPlan, PlanSource, SrsPlan, TURN_ROWS};
use self::question::Question;
use self::spins::Slots;
use super::drops::is_drop;
use super::rotation::{Rotation, System};
use super::{Board, Piece, Placement, Placements};

/// Every placement of `piece` that key presses can reach, in order. None if the spawn is blocked.
#[inline]
pub(crate) fn reachable(board: &Board, rotation: Rotation, piece: Piece) -> Placements {
    let mut list = Placements::default();
    ask(Level::new(), &mut Search { board, rotation, piece, question: Question::List(&mut list) });
    list
}

/// How many [`reachable`] gives.
#[inline]
pub(crate) fn count_reachable(board: &Board, rotation: Rotation, piece: Piece) -> usize {
    ask(Level::new(), &mut Search { board, rotation, piece, question: Question::Count })
}

/// Whether [`reachable`] gives `placement`, with its spin. A plain drop on a low stack needs no flood.
#[inline]
pub(crate) fn is_reachable(board: &Board, rotation: Rotation, placement: Placement) -> bool {
    let (piece, question) = (placement.piece(), Question::Find(placement));
    sky_is_open(board, rotation) && is_drop(board, placement)
        || board.fits(placement) && ask(Level::new(), &mut Search { board, rotation, piece, question }) == 1
}

/// Whether the stack is so far below the spawn that a piece can take any state and column above it,
/// at any height from which a turn could take it into the stack, and never meet the ceiling there.
#[inline]
fn sky_is_open(board: &Board, rotation: Rotation) -> bool {
    let highest_turn = board.stack_height() + TURN_ROWS - 1;
    // A piece that turns at its spawn reaches no more than four rows down.
    highest_turn + 4 <= board.height()
        && highest_turn + TURN_ROWS + 4 <= rotation.ceiling(board)
        && usize::from(rotation.hidden_rows) >= rotation.system.least_hidden_rows()
}

/// One call of the generator.
struct Search<'a> {
    board: &'a Board,
    rotation: Rotation,
    piece: Piece,
    question: Question<'a>,
}

#[inline]
fn ask(level: Level, search: &mut Search) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = level.as_avx2() {
        return search.on(cpu);
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(cpu) = level.as_neon() {
        return search.on(cpu);
    }
    search.without_vectors()
}

impl Search<'_> {
    #[inline]
    fn on<S: Simd>(&mut self, cpu: S) -> usize {
        let Search { board, rotation, .. } = *self;
        let low = board.stack_height() + TURN_ROWS <= 16 && sky_is_open(board, rotation);
        if !(low && rotation.system == System::Srs && rotation.both_ways) {
            return self.by_any_plan(cpu);
        }
        match self.piece {
            Piece::I => self.by_srs::<S, 0>(cpu),
            Piece::O => self.by_srs::<S, 1>(cpu),
            Piece::T => self.by_srs::<S, 2>(cpu),
            Piece::S => self.by_srs::<S, 3>(cpu),
            Piece::Z => self.by_srs::<S, 4>(cpu),
            Piece::J => self.by_srs::<S, 5>(cpu),
            Piece::L => self.by_srs::<S, 6>(cpu),
        }
    }

    /// The common case, SRS over a low stack, is compiled for each piece with its plan as a constant.
    #[inline]
    fn by_srs<S: Simd, const PIECE: usize>(&mut self, cpu: S) -> usize {
        cpu.vectorize(
            #[inline(always)]
            move || self.flood::<_, u16x16<S>>(cpu, SrsPlan::<PIECE>, None).expect("the sky has no ceiling"),
        )
    }

    #[inline(never)]
    fn by_any_plan<S: Simd>(&mut self, cpu: S) -> usize {
        let Some((spawn, rows)) = self.start() else { return 0 };
        let plan = AnyPlan::new(self.rotation, self.piece);
        let mut answer = None;
        if rows <= 16 {
            answer = cpu.vectorize(
                #[inline(always)]
                || self.flood::<_, u16x16<S>>(cpu, plan, spawn),
            );
        }
        if rows <= 32 && answer.is_none() {
            answer = cpu.vectorize(
                #[inline(always)]
                || self.flood::<_, u32x16<S>>(cpu, plan, spawn),
            );
        }
        answer.unwrap_or_else(|| self.without_vectors())
    }

    #[inline(never)]
    fn without_vectors(&mut self) -> usize {
        let Some((spawn, _)) = self.start() else { return 0 };
        let plan = AnyPlan::new(self.rotation, self.piece);
        self.flood::<_, [u64; 16]>((), plan, spawn).expect("64 rows reach any ceiling")
    }

    #[inline]
    fn start(&self) -> Option<(Option<Placement>, usize)> {
        let Search { board, rotation, piece, .. } = *self;
        if sky_is_open(board, rotation) {
            return Some((None, board.stack_height() + TURN_ROWS));
        }
        let spawn = rotation.placement(rotation.spawn(board, piece)?);
        let in_play = board.stack_height().max(spawn.y() + 1) + TURN_ROWS;
        Some((Some(spawn), in_play.min(rotation.ceiling(board))))
    }

    /// Floods from `spawn`, or else from the sky. `None` if kicks took the piece so high that it might
    /// have left the rows that `L` holds.
    #[inline(always)]
    fn flood<P: PlanSource, L: Lanes>(
        &mut self,
        cpu: L::Cpu,
        source: P,
        spawn: Option<Placement>,
    ) -> Option<usize> {
        let (plan, ceiling) = (source.plan(), self.rotation.ceiling(self.board));
        let mut flood = Flood::<P, L>::new(cpu, self.board, source);
        match spawn {
            Some(spawn) => flood.start_from(spawn, ceiling),
            None => flood.start_from_the_sky(),
        }
        let slots = if P::MAY_SPIN && plan.piece == Piece::T && self.rotation.spins {
            Slots::find(&flood)
        } else {
            None
        };
        // A slot may be reached first without a spin, and only later with one.
        flood.run(slots.is_some());

        if spawn.is_some() && ceiling > L::BITS {
            let [a, b, c, d] = flood.reached;
            let anywhere = a | b | c | d;
            if !(anywhere & !anywhere.below(L::BITS - TURN_ROWS)).is_empty() {
                return None;
            }
        }
        Some(match slots {
            Some(slots) if P::MAY_SPIN => self.question.answer(plan.first_shape, slots.sort(&flood, spawn)),
            _ => self.question.answer(plan.first_shape, [flood.reached_rests()]),
        })
    }
}
