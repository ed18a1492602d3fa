//! A flood fill that advances one tap or one fall at a time, for `timed` movement with kicks or spins.

use std::array::from_fn;

use super::flood::{ALL_TESTS, Flood};
use super::lanes::Lanes;
use super::map::Map;
use super::plan::AnyPlan;
use super::query::Query;
use super::spins::Slots;
use crate::engine::rotation::Rotation;
use crate::engine::{Board, Piece, Placement, Placements};

/// A set of places: one map for each state of the piece, with all 64 rows.
type Places = [Map<[u64; 16]>; 4];

/// Every place where a piece can be at one moment, and every place where it has been.
pub(crate) struct SteppedFlood {
    /// Its `reached` maps hold the places where the piece can be now.
    flood: Flood<AnyPlan, [u64; 16]>,
    may_spin: bool,
    /// The places at the start of each row since the history was last restarted.
    history: Places,
    /// The places before every fall so far. Taps are optional, so the piece can lock in any of them
    /// that is a resting place.
    visited: Places,
    /// The places entered by a spawn, a shift or a fall. The piece has no spin there.
    entered_without_turn: Places,
    /// The places from which there was time to turn.
    turned_from: Places,
}

impl SteppedFlood {
    /// Starts at `spawn`, which may overlap the stack.
    pub(crate) fn new(board: &Board, rotation: Rotation, spawn: Placement) -> Self {
        let plan = AnyPlan::new(rotation, spawn.piece());
        let mut flood = Flood::new(plan, Map::of(<[u64; 16]>::load((), board)), board.width());
        flood.keep_below(rotation.ceiling(board));
        let empty = flood.free.empty();
        flood.reached[0] = (!empty).in_column(spawn.x()).in_row(spawn.y());
        Self {
            may_spin: rotation.spins && spawn.piece() == Piece::T,
            history: flood.reached,
            visited: [empty; 4],
            entered_without_turn: flood.reached,
            turned_from: [empty; 4],
            flood,
        }
    }

    /// Makes one tap: an optional shift, and then an optional turn. Returns whether it reached a new place.
    pub(crate) fn tap(&mut self) -> bool {
        let (plan, before) = (self.flood.plan(), self.flood.reached);
        for s in 0..plan.states {
            let shifted = (before[s].right(1) | before[s].right(-1)) & self.flood.fits[s];
            self.flood.reached[s] |= shifted;
            self.entered_without_turn[s] |= shifted;
            self.turned_from[s] |= self.flood.reached[s];
        }
        // The turns go to a copy, so that one tap cannot turn twice.
        let mut after = self.flood.reached;
        for s in 0..plan.states {
            for way in 0..self.flood.ways() {
                after[plan.turns[s][way].to] |= self.flood.turned(s, way, ALL_TESTS);
            }
        }
        self.flood.reached = after;
        !is_subset(&after, &before)
    }

    /// Moves the piece down a row. Returns whether it starts this row in a place that is not in the history.
    pub(crate) fn fall(&mut self) -> bool {
        let earlier = self.history;
        for s in 0..self.flood.plan().states {
            self.visited[s] |= self.flood.reached[s];
            self.flood.reached[s] = self.flood.reached[s].up(-1) & self.flood.fits[s];
            self.entered_without_turn[s] |= self.flood.reached[s];
            self.history[s] |= self.flood.reached[s];
        }
        !is_subset(&self.flood.reached, &earlier)
    }

    /// Removes the earlier rows from the history.
    pub(crate) fn restart_history(&mut self) {
        self.history = self.flood.reached;
    }

    /// Whether the piece has locked, whatever taps were made.
    pub(crate) fn has_locked(&self) -> bool {
        self.flood.reached.iter().all(|map| map.is_empty())
    }

    /// Adds every placement where a fall has failed to `list`, in the order that breaks ties.
    pub(crate) fn list_landings(mut self, list: &mut Placements) {
        let (plan, empty) = (self.flood.plan(), self.flood.free.empty());
        let slots = if self.may_spin { Slots::find(&self.flood, false) } else { None };
        self.flood.reached = self.turned_from;
        let (needs_spin, [mini, full]) = match slots {
            Some(slots) => {
                (from_fn(|s| slots.all[s] & !self.entered_without_turn[s]), slots.spins(&self.flood))
            }
            None => ([empty; 4], [[empty; 4]; 2]),
        };
        let mut no_spin = [empty; 4];
        for s in 0..plan.states {
            let can_fall = self.flood.fits[s].up(1);
            no_spin[plan.shape_of[s]] |= self.visited[s] & !can_fall & !needs_spin[s];
        }
        Query::List(list).answer(plan.first_shape, [no_spin, mini, full]);
    }
}

fn is_subset(part: &Places, whole: &Places) -> bool {
    part.iter().zip(whole).all(|(&part, &whole)| (part & !whole).is_empty())
}
