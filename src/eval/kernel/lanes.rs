//! What each lane needs to know about its drop, worked out once for each board width.

use std::sync::OnceLock;

use super::vector::{NOWHERE, PerLane};
use crate::engine::drops::drops;
use crate::engine::{Board, Piece, Placement};
use crate::eval::scores::SLOTS;

/// The lanes of every piece on every board width, each built when first used.
pub(in crate::eval) struct LaneCache<const N: usize>(
    [[OnceLock<Box<PieceLanes<N>>>; 7]; Board::MAX_WIDTH + 1],
);

impl<const N: usize> LaneCache<N> {
    pub(in crate::eval) const fn new() -> Self {
        Self([const { [const { OnceLock::new() }; 7] }; Board::MAX_WIDTH + 1])
    }

    #[inline(always)]
    pub(super) fn get(&self, width: usize, piece: Piece) -> &PieceLanes<N> {
        self.0[width][piece as usize].get_or_init(|| Box::new(PieceLanes::new(width, piece)))
    }
}

/// One piece's drops, spread over passes of `N` lanes.
///
/// A drop's *slot* is its place in the order that breaks ties. Its *lane* is where it sits among the
/// bytes of the passes, chosen so that widening the bytes puts the drops back in slot order.
pub(super) struct PieceLanes<const N: usize> {
    pub(super) first_pass: Pass<N>,
    pub(super) later_passes: Box<[Pass<N>]>,
    pub(super) count: usize,
    /// By slot, each with a `y` of 0.
    pub(super) drops: [Placement; SLOTS],
    pub(super) slot_of_lane: [u8; SLOTS],
}

/// `N` drops. The arrays are by column or by row of the piece, and by side: left, then right.
#[repr(C, align(64))]
pub(super) struct Pass<const N: usize> {
    /// 255 where a lane has a drop.
    pub(super) used: PerLane<N>,
    /// The piece's height.
    pub(super) height: PerLane<N>,
    /// Of the eight columns around the piece, those from 8 up, each as bit `x % 8`.
    pub(super) high_columns: PerLane<N>,
    /// The runs of empty cells that the piece adds to its rows if no probe is filled.
    pub(super) row_runs: PerLane<N>,
    pub(super) columns: [PieceColumn<N>; 4],
    pub(super) rows: [PieceRow<N>; 4],
    pub(super) edges: [Edge<N>; 2],
    /// The board's column under the piece's bottom left cell.
    pub(super) stem: PerLane<N>,
    /// The steps between the piece's own tops: as bits `step + 2`, and as the sum of their sizes.
    pub(super) own_steps: PerLane<N>,
    pub(super) own_bumpiness: PerLane<N>,
    /// For each column of the board, how far the piece's top there is below its fourth row's, or 255.
    pub(super) headroom: [PerLane<N>; Board::MAX_WIDTH],
    /// The same for the underside of the piece.
    pub(super) legroom: [PerLane<N>; Board::MAX_WIDTH],
}

pub(super) struct PieceColumn<const N: usize> {
    /// The board's column, or [`NOWHERE`] if the piece is narrower.
    pub(super) x: PerLane<N>,
    pub(super) bottom: PerLane<N>,
    /// 255 unless the piece is narrower.
    pub(super) used: PerLane<N>,
    pub(super) cells: PerLane<N>,
}

pub(super) struct PieceRow<const N: usize> {
    /// The two bytes of the board's row that this row of the piece would complete.
    pub(super) completes: [PerLane<N>; 2],
    pub(super) probes: [Probe<N>; 2],
    /// 255 if this row and all below it are one cell wide.
    pub(super) in_stem: PerLane<N>,
}

/// The cell beside one end of a row of the piece, and the cell beyond it, as bits `x % 8`. A wall has no bit.
pub(super) struct Probe<const N: usize> {
    pub(super) near: PerLane<N>,
    pub(super) near_and_far: PerLane<N>,
    /// What those two bits are when the near cell becomes a well: only the far one filled.
    pub(super) well: PerLane<N>,
    /// The near cell's column, or [`NOWHERE`] if it is a wall or the piece lies below the cell.
    pub(super) x: PerLane<N>,
    /// The depth of that well if it is a hole, or stands on the piece.
    pub(super) least_depth: PerLane<N>,
}

/// One side of the piece, where its top meets the old surface.
pub(super) struct Edge<const N: usize> {
    /// The column beside the piece, or [`NOWHERE`] at a wall.
    pub(super) x: PerLane<N>,
    /// 255 unless there is a wall.
    pub(super) open: PerLane<N>,
    /// The piece's own top on this side.
    pub(super) top: PerLane<N>,
    /// The column beside the piece, or its own at a wall: the steps beyond it stay as they are.
    pub(super) last_changed: PerLane<N>,
}

impl<const N: usize> PieceLanes<N> {
    /// Turns a bit for each lane into a bit for each slot.
    #[inline(always)]
    pub(super) fn slots_of(&self, mut lanes: u64) -> u64 {
        let mut slots = 0;
        while lanes != 0 {
            slots |= 1 << self.slot_of_lane[lanes.trailing_zeros() as usize];
            lanes &= lanes - 1;
        }
        slots
    }

    #[cold]
    fn new(width: usize, piece: Piece) -> Self {
        let board = Board::new(width, 4).expect("the width is that of a board");
        let all: Vec<Placement> = drops(&board, piece).collect();
        let mut slot_of_lane = [0; SLOTS];
        for slot in 0..SLOTS {
            let (pass, vector, word) = (slot / N, slot % N / (N / 4), slot % (N / 4));
            let lane = pass * N + word / 4 * 16 + vector * 4 + word % 4;
            slot_of_lane[lane] = slot as u8;
        }
        let pass = |pass: usize| {
            let lane =
                |i: usize| all.get(usize::from(slot_of_lane[pass * N + i])).map(|&drop| Lane { drop, width });
            Pass::new(&std::array::from_fn(lane), if is_small(piece, all.len()) { 3 } else { 4 })
        };
        Self {
            first_pass: pass(0),
            later_passes: (1..all.len().div_ceil(N)).map(pass).collect(),
            count: all.len(),
            drops: std::array::from_fn(|slot| *all.get(slot).unwrap_or(&all[0])),
            slot_of_lane,
        }
    }
}

impl<const N: usize> Pass<N> {
    fn new(lanes: &[Option<Lane>; N], size: u8) -> Self {
        use std::array::from_fn;
        let each = |of: &dyn Fn(Lane) -> u8| PerLane(lanes.map(|lane| lane.map_or(0, of)));
        let flag = |of: &dyn Fn(Lane) -> bool| each(&|lane| if of(lane) { 255 } else { 0 });
        let column = |of: &dyn Fn(Lane) -> Option<usize>| each(&|lane| of(lane).map_or(NOWHERE, |x| x as u8));
        let probe = |row, side| Probe {
            near: each(&|lane| bit(lane.beside(row, side, 1))),
            near_and_far: each(&|lane| bit(lane.beside(row, side, 1)) | bit(lane.beside(row, side, 2))),
            well: each(&|lane| lane.beside(row, side, 1).map_or(255, |_| bit(lane.beside(row, side, 2)))),
            x: column(&|lane| lane.probed_column(row, side)),
            least_depth: each(&|lane| lane.depth_on_piece(row, side).unwrap_or(1)),
        };
        Self {
            used: flag(&|_| true),
            height: each(&|lane| lane.drop.height() as u8),
            high_columns: each(&Lane::high_columns),
            // A probed row that the piece lacks is found filled on both sides.
            row_runs: each(&|lane| 2 * size - lane.drop.height() as u8),
            columns: from_fn(|i| PieceColumn {
                x: column(&|lane| lane.cells(i).map(|_| lane.drop.x() + i)),
                bottom: each(&|lane| lane.cells(i).map_or(0, |cells| cells.trailing_zeros() as u8)),
                used: flag(&|lane| lane.cells(i).is_some()),
                cells: each(&|lane| lane.cells(i).map_or(0, |cells| cells.count_ones() as u8)),
            }),
            rows: from_fn(|row| PieceRow {
                completes: from_fn(|byte| each(&|lane| lane.completes(row).to_le_bytes()[byte])),
                probes: from_fn(|side| probe(row, side)),
                in_stem: flag(&|lane| (0..=row).all(|row| lane.row(row).count_ones() == 1)),
            }),
            edges: from_fn(|side| Edge {
                x: column(&|lane| lane.beside_all(side)),
                open: flag(&|lane| lane.beside_all(side).is_some()),
                top: each(&|lane| lane.tops()[side * (lane.drop.width() - 1)]),
                last_changed: column(&|lane| lane.beside_all(side).or(Some(side * (lane.width - 1)))),
            }),
            headroom: from_fn(|x| each(&|lane| lane.drop.shape().headroom_at(lane.drop.x)[x])),
            legroom: from_fn(|x| each(&|lane| lane.legroom(x))),
            stem: each(&|lane| lane.row(0).trailing_zeros() as u8),
            own_steps: each(&|lane| lane.own_steps().fold(0, |bits, step| bits | 1 << (step + 2))),
            own_bumpiness: each(&|lane| lane.own_steps().map(i8::unsigned_abs).sum()),
        }
    }
}

/// Whether a piece fits in three columns and rows, and has no more drops than on a 10-wide board.
#[inline(always)]
pub(super) fn is_small(piece: Piece, drops: usize) -> bool {
    piece != Piece::I && drops <= 34
}

fn bit(x: Option<usize>) -> u8 {
    x.map_or(0, |x| 1 << (x % 8))
}

/// The geometry of one drop. Rows and columns count from the piece's own corner.
#[derive(Clone, Copy)]
struct Lane {
    drop: Placement,
    width: usize,
}

impl Lane {
    fn row(self, row: usize) -> u16 {
        self.drop.shape().rows[row] << self.drop.x
    }

    fn cells(self, column: usize) -> Option<u16> {
        self.drop.shape().columns().get(column).copied()
    }

    fn legroom(self, x: usize) -> u8 {
        let cells = x.checked_sub(self.drop.x()).and_then(|column| self.cells(column));
        cells.map_or(255, |cells| 4 - cells.trailing_zeros() as u8)
    }

    fn tops(self) -> &'static [u8] {
        &self.drop.shape().tops[..self.drop.width()]
    }

    fn own_steps(self) -> impl Iterator<Item = i8> {
        self.tops().windows(2).map(|pair| pair[1] as i8 - pair[0] as i8)
    }

    /// For a row that the piece lacks, this is a full row, which no board holds.
    fn completes(self, row: usize) -> u16 {
        u16::MAX >> (16 - self.width) & !self.row(row)
    }

    fn high_columns(self) -> u8 {
        let first = self.drop.x().saturating_sub(2);
        (first..first + 8).filter(|&x| x >= 8).fold(0, |bits, x| bits | bit(Some(x)))
    }

    /// The column at `distance` from one end of `cells`, unless it is in a wall.
    fn column_beside(self, cells: u16, side: usize, distance: usize) -> Option<usize> {
        let (left, right) = (cells.trailing_zeros() as usize, cells.checked_ilog2()? as usize);
        [left.checked_sub(distance), Some(right + distance)][side].filter(|&x| x < self.width)
    }

    fn beside(self, row: usize, side: usize, distance: usize) -> Option<usize> {
        self.column_beside(self.row(row), side, distance)
    }

    fn beside_all(self, side: usize) -> Option<usize> {
        self.column_beside((0..4).fold(0, |all, row| all | self.row(row)), side, 1)
    }

    /// How far above the piece a probe is, if the piece lies below it.
    fn depth_on_piece(self, row: usize, side: usize) -> Option<u8> {
        let column = self.beside(row, side, 1)?.checked_sub(self.drop.x())?;
        (row as u8).checked_sub(*self.tops().get(column)?).map(|above| above + 1)
    }

    fn probed_column(self, row: usize, side: usize) -> Option<usize> {
        self.beside(row, side, 1).filter(|_| self.depth_on_piece(row, side).is_none())
    }
}
