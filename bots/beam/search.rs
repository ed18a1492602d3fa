//! The beam search. Each turn expands the best nodes of the turn before, until it has used its share of the
//! node budget.
//!
//! The budget counts evaluated moves. Nothing depends on a clock, so a view always gets the same move.

use fearless_simd::dispatch;

use super::super::cpu::simd_level;
use super::candidates::{Candidate, Candidates};
use super::clock::DropFrames;
use super::expand::{Children, Context, Parent};
use super::node::Node;
use super::weights::{BeamWeights, ONE_LINE};
use crate::{Move, Rules, View};

/// Most nodes have at least this many moves, so a beam of `budget / TYPICAL_MOVES` nodes uses up a budget.
const TYPICAL_MOVES: usize = 40;
/// Extra candidates to keep, in case the best ones lose when they are played.
const SPARE_CANDIDATES: usize = 3;
/// The first turn keeps at least this many candidates, because its best moves may all lose.
const MIN_FIRST_CANDIDATES: usize = 256;
/// The penalty for each turn by which a sequence ends early.
const LOSS_PENALTY: i32 = -1000 * ONE_LINE as i32;

pub(super) struct Search {
    weights: BeamWeights,
    drops: DropFrames,
    nodes: usize,
    children: Children,
    candidates: Candidates,
}

impl Search {
    pub(super) fn new(weights: BeamWeights, nodes: usize, rules: &Rules) -> Self {
        let drops = if weights.is_timed { DropFrames::new(rules) } else { DropFrames::default() };
        Self { weights, drops, nodes, children: Children::default(), candidates: Candidates::default() }
    }

    /// The first move of the best sequence, or `None` if every move loses.
    pub(super) fn best_move(&mut self, view: &View<'_>) -> Option<Move> {
        self.run(view, None).map(|(first, _)| first)
    }

    /// The value of the best sequence that starts with `first`.
    pub(super) fn value_of(&mut self, view: &View<'_>, first: Move) -> i32 {
        self.run(view, Some(first)).map_or(20 * LOSS_PENALTY, |(_, value)| value)
    }

    fn run(&mut self, view: &View<'_>, first_move: Option<Move>) -> Option<(Move, i32)> {
        let context = Context::new(view, &self.weights, &self.drops);
        let level = simd_level(view.evaluator());
        let has_hold = view.rules().has_hold();
        // A first hold uses up a piece. Sequences are compared at equal length, so `beam` stops all of them
        // one piece early. `beam2` lets a sequence that has held end with the held piece.
        let stops_early = has_hold && view.held().is_none() && !self.weights.is_timed;
        let turns = (context.queue.len() - usize::from(stops_early)).max(1);
        let (mut beam, mut nodes_left, mut best) = (vec![Node::root(view)], self.nodes, None);
        for turn in 0..turns {
            let turns_left = turns - 1 - turn;
            let share = nodes_left / (turns_left + 1);
            let capacity = nodes_left.checked_div(turns_left * TYPICAL_MOVES).unwrap_or(0) + SPARE_CANDIDATES;
            self.candidates.start(if turn == 0 { capacity.max(MIN_FIRST_CANDIDATES) } else { capacity });

            let may_hold = if turn == 0 { view.piece_after_hold().is_some() } else { has_hold };
            let only = if turn == 0 { first_move } else { None };
            let (children, candidates, mut spent) = (&mut self.children, &mut self.candidates, 0);
            for (node, index) in beam.iter().zip(0..) {
                let parent = Parent { node, index, may_hold, only, turns_left };
                spent += dispatch!(level, cpu => children.evaluate(cpu, &context, &parent, candidates));
                if spent > share {
                    break;
                }
            }
            nodes_left = nodes_left.saturating_sub(spent);

            let (value, next) = play_candidates(self.candidates.finish(), &beam);
            let Some(first) = next.first().and_then(|node| node.first) else { break };
            best = Some((first, value.saturating_add(LOSS_PENALTY * turns_left as i32)));
            if first_move.is_none() && next.iter().all(|node| node.first == Some(first)) {
                break;
            }
            beam = next;
        }
        best
    }
}

/// Plays the candidates. Returns the value of the best one that does not lose, and the nodes of all that do
/// not.
fn play_candidates<'r>(candidates: &[Candidate], parents: &[Node<'r>]) -> (i32, Vec<Node<'r>>) {
    let (mut best, mut beam, mut buried) = (None, Vec::with_capacity(candidates.len()), None);
    for &Candidate { value, parent, last, state, .. } in candidates {
        let parent = &parents[parent as usize];
        let mut node = Node { position: parent.position, state, first: parent.first.or(Some(last)) };
        if node.position.play(last.placement()).is_err() || node.position.is_topped_out() {
            continue;
        }
        if node.is_buried() {
            buried.get_or_insert(node);
        } else {
            best.get_or_insert(value);
            beam.push(node);
        }
    }
    // The garbage may not really block the spawn, so a buried node is better than none.
    if best.is_none() {
        beam.extend(buried);
    }
    (best.unwrap_or(LOSS_PENALTY), beam)
}
