//! The flood fill: every place that a piece can reach, for the whole board at once.
//!
//! 1. For each state, find where the piece fits, and where it would rest.
//! 2. Start from the spawn. Over a low stack, start from all that is open to the sky.
//! 3. Move everything reached so far to the left, to the right and down.
//! 4. Turn everything reached so far, and go back to 3.
//!
//! It ends when nothing is new, or sooner when every resting place has been reached.

use super::lanes::Lanes;
use super::map::Map;
use super::plan::{FloodPlan, PlanSource, TURN_ROWS};
use super::push::pushed;
use crate::engine::Placement;

/// A mask of the kick tests to follow has bit `i` set for test `i`.
pub(super) const ALL_TESTS: u8 = u8::MAX;

/// One flood in progress. The arrays have a map for each state.
pub(super) struct Flood<P, L> {
    source: P,
    /// The cells that are free.
    pub(super) free: Map<L>,
    pub(super) fits: [Map<L>; 4],
    pub(super) reached: [Map<L>; 4],
}

impl<P: PlanSource, L: Lanes> Flood<P, L> {
    /// Finds where the piece fits: where none of its four cells is solid.
    #[inline(always)]
    pub(super) fn new(source: P, filled: Map<L>, width: usize) -> Self {
        let plan = source.plan();
        let free = (!filled).left_of(width);
        let mut fits = [free.empty(); 4];
        unrolled!(for s in [0 1 2 3] below plan.states => {
            let [a, b, c, d] = plan.cells[s];
            let collides = free.solid_at(a) | free.solid_at(b) | free.solid_at(c) | free.solid_at(d);
            fits[s] = (!collides).left_of(width - a.0.max(b.0).max(c.0).max(d.0) as usize);
        });
        Flood { source, free, fits, reached: [free.empty(); 4] }
    }

    /// Starts from every state and column in the top row.
    #[inline(always)]
    pub(super) fn start_from_the_sky(&mut self) {
        unrolled!(for s in [0 1 2 3] below self.plan().states => {
            self.reached[s] = self.fits[s].open_to_the_sky();
        });
    }

    /// Starts from one place, and keeps every cell below `ceiling`.
    #[inline(always)]
    pub(super) fn start_from(&mut self, spawn: Placement, ceiling: usize) {
        self.keep_below(ceiling);
        self.reached[0] = self.fits[0].in_column(spawn.x()).in_row(spawn.y()).fall(self.fits[0]);
    }

    /// Removes the places where a cell of the piece would be in row `ceiling` or above it.
    #[inline(always)]
    pub(super) fn keep_below(&mut self, ceiling: usize) {
        for s in 0..self.plan().states {
            let (_, top) = self.plan().cells[s][3];
            self.fits[s] = self.fits[s].below(ceiling.saturating_sub(top as usize));
        }
    }

    /// Floods until every resting place is reached, or until nothing new is found. If `exhaustive` is set,
    /// it stops only when nothing new is found.
    #[inline(always)]
    pub(super) fn run(&mut self, exhaustive: bool) {
        self.slide(2);
        while exhaustive || !self.unreached_resting_places().is_empty() {
            let before = self.reached;
            self.turn();
            self.slide(1);
            let mut new = self.free.empty();
            unrolled!(for s in [0 1 2 3] below self.plan().states => {
                new |= self.reached[s] & !before[s];
            });
            if new.is_empty() {
                break;
            }
        }
    }

    /// Whether a turn could have taken the piece out through the top of the maps.
    #[inline(always)]
    pub(super) fn is_near_the_top(&self) -> bool {
        let [a, b, c, d] = self.reached;
        let anywhere = a | b | c | d;
        !(anywhere & !anywhere.below(L::BITS - TURN_ROWS)).is_empty()
    }

    /// Where a piece in state `s` fits, but would not one row lower.
    #[inline(always)]
    pub(super) fn resting_places(&self, s: usize) -> Map<L> {
        self.fits[s] & !self.fits[s].up(1)
    }

    /// The resting places that have been reached, for each shape in order.
    #[inline(always)]
    pub(super) fn reached_resting_places(&self) -> [Map<L>; 4] {
        let mut by_shape = [self.free.empty(); 4];
        unrolled!(for s in [0 1 2 3] below self.plan().shapes => {
            by_shape[self.plan().shape_of[s]] = self.resting_places(s) & self.reached_in_the_shape_of(s);
        });
        by_shape
    }

    #[inline(always)]
    fn unreached_resting_places(&self) -> Map<L> {
        let mut unreached = self.free.empty();
        unrolled!(for s in [0 1 2 3] below self.plan().shapes => {
            unreached |= self.resting_places(s) & !self.reached_in_the_shape_of(s);
        });
        unreached
    }

    /// An I, an S or a Z has the same cells after half a turn, though it kicks differently.
    #[inline(always)]
    fn reached_in_the_shape_of(&self, s: usize) -> Map<L> {
        if self.plan().shapes == 2 { self.reached[s] | self.reached[s ^ 2] } else { self.reached[s] }
    }

    /// Repeatedly moves one column to either side and then down as far as possible. With a constant plan,
    /// turns are cheap, so a fixed number of steps (`enough`) costs less than testing when to stop.
    #[inline(always)]
    fn slide(&mut self, enough: usize) {
        unrolled!(for s in [0 1 2 3] below self.plan().states => {
            let fits = self.fits[s];
            for _ in 0..if P::IS_CONSTANT { enough } else { usize::MAX } {
                let before = self.reached[s];
                self.reached[s] = (before | (before.right(1) | before.right(-1)) & fits).fall(fits);
                if !P::IS_CONSTANT && (self.reached[s] & !before).is_empty() {
                    break;
                }
            }
        });
    }

    /// One turn each way from each state.
    #[inline(always)]
    fn turn(&mut self) {
        if self.plan().states == 1 {
            return;
        }
        // The turns from states 0 and 2 do not wait for each other, nor do those from 1 and 3.
        unrolled!(for s in [0 2 1 3] below self.plan().states => {
            unrolled!(for way in [0 1] below self.ways() => {
                let turned = self.turned(s, way, ALL_TESTS);
                self.reached[self.plan().turns[s][way].to] |= turned;
            });
        });
    }

    /// How many ways a piece may turn.
    #[inline(always)]
    pub(super) fn ways(&self) -> usize {
        self.source.ways()
    }

    #[inline(always)]
    pub(super) fn plan(&self) -> &'static FloodPlan {
        self.source.plan()
    }

    /// Where the pieces reached in state `from` are after a turn that took one of the `wanted` tests.
    ///
    /// Each test takes the pieces that it has room for, and leaves the rest to the next:
    ///
    /// ```text
    ///   waiting     room for test 1    taken by test 1    left for test 2
    ///   # # # .        . # # #            . # # .            # . . .
    /// ```
    #[inline(always)]
    pub(super) fn turned(&self, from: usize, way: usize, wanted: u8) -> Map<L> {
        let turn = &self.plan().turns[from][way];
        let (mut waiting, fits) = (self.reached[from], self.fits[turn.to]);
        if self.plan().south_turns_as_north && self.ways() >= 2 && way < 2 {
            match from {
                0 => waiting |= self.reached[2].up(1),
                2 => return fits.empty(),
                _ => {}
            }
        }
        if !P::IS_CONSTANT
            && let Some(corners) = &self.plan().push
        {
            let turned =
                pushed(self.free, waiting, corners[from], corners[turn.to], &self.plan().cells[turn.to]);
            return if wanted & 1 == 1 { turned & fits } else { fits.empty() };
        }
        let (mut room, mut moved) = ([fits; 3], [fits.empty(); 3]);
        for side in 0..turn.sideways_count {
            room[side] = fits.right(-turn.sideways[side]);
        }
        for test in 0..turn.test_count {
            let (side, rows) = turn.tests[test];
            if wanted >> test & 1 == 1 {
                moved[side] |= waiting.up(rows);
            }
            waiting = waiting & !room[side].up(-rows);
        }
        let mut turned = fits.empty();
        for side in 0..turn.sideways_count {
            turned |= moved[side].right(turn.sideways[side]);
        }
        turned & fits
    }
}
