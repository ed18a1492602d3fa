//! Counting placement sequences, to check a generator and to time it.

use super::reachable::{count_reachable, reachable};
use super::rotation::Rotation;
use super::rules::{Movement, TopOut};
use super::{Board, Piece, Placement, Placements, Position};

/// How many ways there are to place the first piece of `queue`, the first two, and so on, without hold.
///
/// Placements with the same cells count once. With `spins`, a T counts once for each of none, mini and
/// full that it can be, under rules that know spins. A placement that ends the game counts, and has no
/// sequel. Nothing is cached: each position's placements are generated anew.
///
/// ```
/// use tetris_sim::{Piece, Position, Rules, perft};
///
/// let rules = Rules::preset("guideline")?;
/// assert_eq!(perft(&Position::new(&rules), &[Piece::I, Piece::O, Piece::L], false), [17, 153, 5266]);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
pub fn perft(position: &Position<'_>, queue: &[Piece], spins: bool) -> Vec<u64> {
    let mut nodes = vec![0; queue.len()];
    let rules = position.rules();
    if queue.is_empty() || position.is_topped_out() {
        return nodes;
    }
    if rules.settings().movement == Movement::Reachable && rules.top_out() == TopOut::BlockedSpawn {
        let rotation = Rotation { spins: spins && rules.has_spins(), ..rules.rotation() };
        count_boards(position.board(), rotation, queue, &mut nodes);
    } else {
        count_positions(position, spins, queue, &mut nodes);
    }
    nodes
}

fn count_boards(board: &Board, rotation: Rotation, queue: &[Piece], nodes: &mut [u64]) {
    let placements = reachable(board, rotation, queue[0]);
    nodes[0] += placements.len() as u64;
    if queue.len() == 1 {
        return;
    }
    for placement in &placements {
        let mut next = *board;
        next.place(placement);
        if let [_, last] = *queue {
            nodes[1] += count_reachable(&next, rotation, last) as u64;
        } else {
            count_boards(&next, rotation, &queue[1..], &mut nodes[1..]);
        }
    }
}

fn count_positions(position: &Position<'_>, spins: bool, queue: &[Piece], nodes: &mut [u64]) {
    let placements = position.placements(queue[0]);
    for alike in placements.chunk_by(|a, b| !spins && a.with_spin(b.spin()) == *b) {
        nodes[0] += 1;
        if queue.len() > 1 {
            let mut next = *position;
            next.play_unchecked(alike[0]);
            count_positions(&next, spins, &queue[1..], &mut nodes[1..]);
        }
    }
}
