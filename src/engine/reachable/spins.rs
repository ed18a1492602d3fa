//! Spins for a whole board: the three-corner rule and the immobile rule on maps.

use super::flood::Flood;
use super::lanes::Lanes;
use super::map::Map;
use super::plan::PlanSource;
use crate::engine::rotation::{Corners, LAST_TEST};
use crate::engine::shape::SHAPES;
use crate::engine::{Piece, Placement};

/// The resting places where a turn is a spin, for each state.
pub(super) struct Slots<L> {
    pub(super) all: [Map<L>; 4],
    /// Those of a T that have three solid corners. In the others, the piece cannot move.
    three_corners: [Map<L>; 4],
    both_front_corners: [Map<L>; 4],
}

impl<L: Lanes> Slots<L> {
    /// The slots of the board, if it has any.
    #[inline(always)]
    pub(super) fn find<P: PlanSource>(flood: &Flood<P, L>, all_spins: bool) -> Option<Self> {
        let (plan, free, none) = (flood.plan(), flood.free, [flood.free.empty(); 4]);
        let mut slots = Slots { all: none, three_corners: none, both_front_corners: none };
        unrolled!(for s in [0 1 2 3] below plan.states => {
            if plan.piece == Piece::T {
                let Corners { front, back } = Corners::of(&SHAPES[usize::from(plan.first_shape) + plan.shape_of[s]]);
                let (a, b) = (free.solid_at(front[0]), free.solid_at(front[1]));
                let (c, d) = (free.solid_at(back[0]), free.solid_at(back[1]));
                slots.three_corners[s] = flood.resting_places(s) & (a & b & (c | d) | c & d & (a | b));
                slots.both_front_corners[s] = a & b;
            }
            slots.all[s] = slots.three_corners[s];
            if all_spins {
                let fits = flood.fits[s];
                slots.all[s] |= flood.resting_places(s) & !(fits.right(1) | fits.right(-1) | fits.up(-1));
            }
        });
        let [a, b, c, d] = slots.all;
        (!(a | b | c | d).is_empty()).then_some(slots)
    }

    /// Classifies the resting places of a finished flood by the last move into them. The result has one
    /// map per shape for each of no spin, a mini spin and a full spin. One place can be in all three.
    #[inline(always)]
    pub(super) fn classify<P: PlanSource>(
        &self,
        flood: &Flood<P, L>,
        spawn: Option<Placement>,
    ) -> [[Map<L>; 4]; 3] {
        let [mini, full] = self.spins(flood);
        let mut no_spin = [flood.free.empty(); 4];
        unrolled!(for s in [0 1 2 3] below flood.plan().states => {
            let (reached, slot) = (flood.reached[s], self.all[s]);
            let mut without_a_turn = reached.right(1) | reached.right(-1) | reached.up(-1);
            if let (0, Some(spawn)) = (s, spawn) {
                without_a_turn |= reached.in_column(spawn.x()).in_row(spawn.y());
            }
            no_spin[flood.plan().shape_of[s]] |= flood.resting_places(s) & reached & (without_a_turn | !slot);
        });
        [no_spin, mini, full]
    }

    /// The slots that are one turn away from a reached place: one map per shape for the mini spins, and
    /// one for the full spins.
    #[inline(always)]
    pub(super) fn spins<P: PlanSource>(&self, flood: &Flood<P, L>) -> [[Map<L>; 4]; 2] {
        let (plan, empty) = (flood.plan(), flood.free.empty());
        let (mut by_early_test, mut by_last_test) = ([empty; 4], [empty; 4]);
        unrolled!(for s in [0 1 2 3] below plan.states => {
            unrolled!(for way in [0 1] below flood.ways() => {
                let to = plan.turns[s][way].to;
                // No test of a half turn makes a spin full.
                let last_test = if way < 2 { 1 << LAST_TEST } else { 0 };
                by_early_test[to] |= flood.turned(s, way, !last_test);
                by_last_test[to] |= flood.turned(s, way, last_test);
            });
        });

        let [mut mini, mut full] = [[empty; 4]; 2];
        unrolled!(for s in [0 1 2 3] below plan.states => {
            let (shape, slot, front) = (plan.shape_of[s], self.three_corners[s], self.both_front_corners[s]);
            mini[shape] |= slot & by_early_test[s] & !front | self.all[s] & !slot & (by_early_test[s] | by_last_test[s]);
            full[shape] |= slot & (by_early_test[s] & front | by_last_test[s]);
        });
        [mini, full]
    }
}
