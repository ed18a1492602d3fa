//! The search: each turn extends the best lines of the turn before, until its share of the nodes is spent.
//!
//! A node is one move judged. Nothing depends on a clock, so a view always gets the same move.

use fearless_simd::{Level, dispatch};

use super::brood::{Brood, Parent, Setting};
use super::line::Line;
use super::shortlist::{Candidate, Shortlist};
use super::tastes::{ONE_LINE, Tastes};
use crate::{Move, View};

/// Few lines have fewer moves after them, so a shortlist of nodes over this is long enough.
const FEW_MOVES: usize = 40;
/// Kept besides, in case the best lines lose once they are played out.
const SPARE_LINES: usize = 3;
/// The first turn keeps this many at least, since its best moves may be ones that lose.
const EVERY_MOVE: usize = 256;
/// What a line is charged for each turn that it falls short of the others.
const LOST: i32 = -1000 * ONE_LINE as i32;

pub(super) struct Search {
    tastes: Tastes,
    nodes: usize,
    pub(super) cpu: Level,
    brood: Brood,
    shortlist: Shortlist,
}

impl Search {
    pub(super) fn new(tastes: Tastes, nodes: usize) -> Self {
        Self { tastes, nodes, cpu: Level::new(), brood: Brood::default(), shortlist: Shortlist::default() }
    }

    /// The first move of the best line, unless every move loses.
    pub(super) fn best_move(&mut self, view: &View<'_>) -> Option<Move> {
        self.run(view, None).map(|(first, _)| first)
    }

    /// The value of the best line that starts with `first`.
    pub(super) fn value_of(&mut self, view: &View<'_>, first: Move) -> i32 {
        self.run(view, Some(first)).map_or(20 * LOST, |(_, value)| value)
    }

    fn run(&mut self, view: &View<'_>, only: Option<Move>) -> Option<(Move, i32)> {
        let setting = Setting::new(view, &self.tastes);
        let has_hold = view.rules().has_hold();
        // A first hold uses up a piece, and lines are compared at equal length.
        let turns = (setting.queue.len() - usize::from(has_hold && view.held().is_none())).max(1);
        let (mut lines, mut nodes_left, mut best) = (vec![Line::empty(view)], self.nodes, None);
        for turn in 0..turns {
            let turns_left = turns - 1 - turn;
            let share = nodes_left / (turns_left + 1);
            let room = nodes_left.checked_div(turns_left * FEW_MOVES).unwrap_or(0) + SPARE_LINES;
            self.shortlist.start(if turn == 0 { room.max(EVERY_MOVE) } else { room });

            let may_hold = if turn == 0 { view.piece_after_hold().is_some() } else { has_hold };
            let (brood, shortlist, mut spent) = (&mut self.brood, &mut self.shortlist, 0);
            for (line, index) in lines.iter().zip(0..) {
                let parent = Parent { line, index, may_hold, only: only.filter(|_| turn == 0), turns_left };
                spent += dispatch!(self.cpu, cpu => brood.judge(cpu, &setting, &parent, shortlist));
                if spent > share {
                    break;
                }
            }
            nodes_left = nodes_left.saturating_sub(spent);

            let (value, next) = play_out(self.shortlist.finish(), &lines);
            let Some(first) = next.first().and_then(|line| line.first) else { break };
            best = Some((first, value.saturating_add(LOST * turns_left as i32)));
            if only.is_none() && next.iter().all(|line| line.first == Some(first)) {
                break;
            }
            lines = next;
        }
        best
    }
}

/// The lines of the candidates that do not lose, and the value of the first.
fn play_out<'r>(candidates: &[Candidate], parents: &[Line<'r>]) -> (i32, Vec<Line<'r>>) {
    let (mut best, mut lines, mut buried) = (None, Vec::with_capacity(candidates.len()), None);
    for &Candidate { value, parent, last, state, .. } in candidates {
        let parent = &parents[parent as usize];
        let mut line = Line { position: parent.position, state, first: parent.first.or(Some(last)) };
        if line.position.play(last.placement()).is_err() || line.position.is_topped_out() {
            continue;
        }
        if line.is_buried() {
            buried.get_or_insert(line);
        } else {
            best.get_or_insert(value);
            lines.push(line);
        }
    }
    // Garbage only probably blocks the spawn, so such a line is better than none.
    lines.extend(buried.filter(|_| best.is_none()));
    (best.unwrap_or(LOST), lines)
}
