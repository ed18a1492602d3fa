//! Transposing packed boards into lanes, and back.

use super::packed::{PLANE_STARTS, PackedBoard};
use super::rows::Rows;
use super::{PLANES, WIDTH};
use crate::eval::kernel::vector::Bytes;

/// `N` boards. Vector `i` holds byte `i` of every [`PackedBoard`].
pub(super) struct Boards<const N: usize, V> {
    pub(super) bytes: [V; 32],
}

impl<const N: usize, V: Bytes<N>> Boards<N, V> {
    pub(super) fn new() -> Self {
        Self { bytes: [V::splat(0); 32] }
    }

    /// Loads at least the notes and the lowest `planes` planes of `board(lane)` into each lane.
    #[inline(always)]
    pub(super) fn load<'a>(&mut self, planes: usize, board: impl Fn(usize) -> &'a PackedBoard + Copy) {
        for (half, bytes) in self.bytes.as_chunks_mut().0[..halves_for(planes)].iter_mut().enumerate() {
            V::out_of_line(
                #[inline(always)]
                move || {
                    let mut blocks = [V::splat(0); 16];
                    for (i, blocks) in blocks.iter_mut().enumerate() {
                        *blocks = V::load_blocks(
                            #[inline(always)]
                            |block| &board(16 * block + i).0[half % 2],
                        );
                    }
                    *bytes = transpose(blocks);
                },
            );
        }
    }

    /// The reverse of [`load`](Self::load), for boards that have nothing above the lowest `planes` planes.
    pub(super) fn store(&self, planes: usize, out: &mut StoredBoards<N>) {
        V::out_of_line(
            #[inline(always)]
            move || {
                for (half, out) in out.0.iter_mut().enumerate() {
                    if half < halves_for(planes) {
                        let blocks = transpose(self.bytes.as_chunks().0[half]);
                        for i in 0..16 {
                            out[i] = blocks[i].to_array();
                        }
                    } else {
                        *out = [[0; N]; 16];
                    }
                }
            },
        );
    }

    /// The number of planes that have a cell in any lane. All planes must have been loaded.
    #[inline(always)]
    pub(super) fn planes_in_use(&self) -> usize {
        for plane in (1..PLANES).rev() {
            let mut cells = V::splat(0);
            for x in 0..WIDTH {
                cells = cells.or(self.bytes[PLANE_STARTS[plane] + x]);
            }
            if cells.any() {
                return plane + 1;
            }
        }
        1
    }

    #[inline(always)]
    pub(super) fn column<const P: usize>(&self, x: usize) -> Rows<N, V, P> {
        let mut cells = Rows::none();
        for p in 0..P {
            cells.0[p] = self.bytes[PLANE_STARTS[p] + x];
        }
        cells
    }

    #[inline(always)]
    pub(super) fn set_column<const P: usize>(&mut self, x: usize, cells: Rows<N, V, P>) {
        for p in 0..P {
            self.bytes[PLANE_STARTS[p] + x] = cells.0[p];
        }
    }
}

/// Boards that have been transposed back. Half `h` of lane `16 * b + i` is block `b` of `[h][i]`.
#[repr(align(64))]
pub(super) struct StoredBoards<const N: usize>([[[u8; N]; 16]; 2]);

impl<const N: usize> StoredBoards<N> {
    pub(super) fn new() -> Self {
        Self([[[0; N]; 16]; 2])
    }

    #[inline(always)]
    pub(super) fn copy_lane(&self, lane: usize, board: &mut PackedBoard) {
        for half in 0..2 {
            board.0[half] = self.0[half][lane % 16].as_chunks().0[lane / 16];
        }
    }
}

/// How many 16-byte halves of a packed board hold this many planes.
#[inline(always)]
fn halves_for(planes: usize) -> usize {
    planes.min(2)
}

/// Transposes each block of 16 vectors by 16 lanes.
#[inline(always)]
fn transpose<const N: usize, V: Bytes<N>>(vectors: [V; 16]) -> [V; 16] {
    interleave(interleave(interleave(interleave(vectors))))
}

#[inline(always)]
fn interleave<const N: usize, V: Bytes<N>>(vectors: [V; 16]) -> [V; 16] {
    let mut interleaved = vectors;
    for i in 0..8 {
        [interleaved[2 * i], interleaved[2 * i + 1]] = vectors[i].zip(vectors[i + 8]);
    }
    interleaved
}
