//! Counting placement sequences, to check a generator and to time it.

use super::reachable::count_reachable_after;
use super::rotation::Rotation;
use super::rules::Movement;
use super::{Piece, Position};

/// How many ways there are to place the first piece of `queue`, the first two, and so on, without hold.
///
/// Placements with the same cells count once. If `spins` is set and the rules have T-spins, a T counts once
/// for each way that it can get there: no spin, mini and full. A placement that ends the game counts, but
/// nothing follows it. Nothing is cached, so each piece takes about 25 times as long as all the pieces
/// before it.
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
    count(position, queue, spins, &mut nodes);
    nodes
}

fn count(position: &Position<'_>, queue: &[Piece], spins: bool, nodes: &mut [u64]) {
    let [piece, later @ ..] = queue else { return };
    let rules = position.rules();
    let rotation = Rotation { spins: spins && rules.has_spins(), ..rules.rotation() };
    // A clutch makes the spawn depend on the clear before it, which the flood does not know.
    let floods = rules.settings().movement == Movement::Reachable && !rules.settings().clutch;

    let placements = position.placements(*piece);
    for same_cells in placements.chunk_by(|a, b| !spins && a.with_spin(b.spin()) == *b) {
        let placement = same_cells[0];
        nodes[0] += 1;
        match *later {
            [] => {}
            // The last piece's placements are counted in the flood's maps, and not listed.
            [last] if floods && position.survives(placement) => {
                let cpu = rules.instruction_set();
                nodes[1] += count_reachable_after(position.board(), placement, rotation, last, cpu) as u64;
            }
            _ => {
                let mut next = *position;
                next.play_unchecked(placement);
                count(&next, later, spins, &mut nodes[1..]);
            }
        }
    }
}
