//! Sorting the games by piece and by stack height.

use super::PLANES;
use super::packed::PackedBoard;
use crate::engine::Piece;

/// The buckets of each piece. There is one per number of planes, rounded up to a power of two.
const PER_PIECE: usize = 4;
const BUCKETS: usize = 8 * PER_PIECE;

/// The number of planes that hold a board's stack with one empty row above it.
#[inline(always)]
pub(super) fn surface_planes(board: &PackedBoard) -> usize {
    board.stack_height() / 8 + 1
}

/// The ids of the games, in a bucket for each piece and number of planes.
#[derive(Default)]
pub(in crate::eval) struct Buckets {
    /// Each bucket has `capacity` entries of this, which is enough for all the games.
    ids: Vec<u32>,
    capacity: usize,
    /// The index after each bucket's last id.
    ends: [usize; BUCKETS],
    /// The stack height of each game. Saving it during the sort costs less than reading the boards again.
    pub(super) stack_heights: Vec<u8>,
}

impl Buckets {
    #[inline(never)]
    pub(super) fn sort(&mut self, boards: &[PackedBoard], pieces: impl Iterator<Item = Piece>) {
        if self.capacity < boards.len() {
            // An odd number of cache lines, so that the buckets do not compete for one cache set.
            self.capacity = boards.len().next_power_of_two().max(32) + 16;
            self.ids = vec![0; BUCKETS * self.capacity];
        }
        self.stack_heights.resize(boards.len(), 0);
        let (ids, stack_heights) = (&mut self.ids[..], &mut self.stack_heights[..boards.len()]);
        let mut ends: [usize; BUCKETS] = std::array::from_fn(|bucket| bucket * self.capacity);
        for (id, (board, piece)) in boards.iter().zip(pieces).enumerate() {
            let bucket = (piece as usize * PER_PIECE + surface_planes(board) - 1) % BUCKETS;
            stack_heights[id] = board.stack_height() as u8;
            let end = ends[bucket];
            (ids[end], ends[bucket]) = (id as u32, end + 1);
        }
        // The lower buckets of a piece are appended to its tallest one.
        for piece in Piece::ALL {
            let (lowest, tallest) = (piece as usize * PER_PIECE, tallest_bucket(piece));
            for bucket in (lowest..tallest).rev() {
                let lower = bucket * self.capacity..ends[bucket];
                ids.copy_within(lower.clone(), ends[tallest]);
                ends[tallest] += lower.len();
            }
        }
        self.ends = ends;
    }

    /// The games that have this piece to play. The tallest stacks come first, so that lower ones fill the
    /// spare lanes of a tall group.
    pub(super) fn games_with(&self, piece: Piece) -> &[u32] {
        &self.ids[tallest_bucket(piece) * self.capacity..self.ends[tallest_bucket(piece)]]
    }
}

fn tallest_bucket(piece: Piece) -> usize {
    piece as usize * PER_PIECE + PLANES - 1
}
