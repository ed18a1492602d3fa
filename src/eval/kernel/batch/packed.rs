//! A board in 32 bytes, and every drop in the same form.

use std::sync::LazyLock;

use super::{PLANES, ROWS, WIDTH};
use crate::engine::shape::{SHAPES, Shape};
use crate::engine::{Board, Piece, Placement, Position, Rules};

/// Where each plane starts. A stack of up to eight rows needs only the first half of the bytes.
pub(super) const PLANE_STARTS: [usize; PLANES] = [0, 12, 22];
/// On a board that is ready for a move: the height of its tallest column.
pub(super) const STACK_HEIGHT: usize = 10;
/// On a board with a drop laid over it: the drop's landing height, in half rows.
pub(super) const LANDING_HEIGHT: usize = 10;
/// On such a board: the drop's cells in each row `y`, less one. The low bit of that number is
/// bit `y % 4`, and its high bit is bit `4 + y % 4`.
pub(super) const CELLS_PER_ROW: usize = 11;

/// A board of 10 columns and up to 24 rows. Each plane has a byte per column, with a bit per row.
///
/// ```text
/// | rows 0 to 7 | two notes | rows 8 to 15 | rows 16 to 23 |
/// 0             10          12             22              32
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct PackedBoard(pub(super) [[u8; 16]; 2]);

impl PackedBoard {
    pub(crate) const EMPTY: Self = Self([[0; 16]; 2]);

    /// `None` if the board does not fit.
    pub(crate) fn pack(board: &Board) -> Option<Self> {
        if board.width() != WIDTH || board.stack_height() > ROWS {
            return None;
        }
        let mut packed = Self::EMPTY;
        for x in 0..WIDTH {
            packed.set_column(x, board.column(x) as u32);
        }
        packed.set_notes([board.stack_height() as u8, 0]);
        Some(packed)
    }

    pub(crate) fn unpack(&self, rules: &Rules) -> Board {
        let mut board = *rules.empty_board();
        for x in 0..WIDTH {
            let mut cells = self.column(x);
            while cells != 0 {
                board.fill(x, cells.trailing_zeros() as usize);
                cells &= cells - 1;
            }
        }
        board
    }

    /// The height of the tallest column.
    #[inline]
    pub(crate) fn stack_height(&self) -> usize {
        self.0[0][STACK_HEIGHT].into()
    }

    /// Whether `piece` has a legal drop, as [`Position::can_place`] says.
    #[inline]
    pub(crate) fn can_place(&self, rules: &Rules, piece: Piece) -> bool {
        self.stack_height() + 2 <= rules.height() || self.can_place_on_tall_stack(rules, piece)
    }

    /// Only the top four rows matter, so this rarely has to unpack the board.
    #[inline(never)]
    fn can_place_on_tall_stack(&self, rules: &Rules, piece: Piece) -> bool {
        // Both are indexed by the depth of a row below the top one.
        let rows: [u16; 4] = std::array::from_fn(|depth| self.row(rules.height() - 1 - depth));
        // The last entry is for the columns that a shape does not have.
        let mut covered = [rows[0], 0, 0, 0, 0];
        (1..4).for_each(|depth| covered[depth] = covered[depth - 1] | rows[depth]);

        let shapes = || Shape::indices(piece).map(|index| &SHAPES[usize::from(index)]);
        let fits_below_the_top = |shape: &Shape| {
            let mut blocked = u16::MAX << (WIDTH as u8 + 1 - shape.width);
            for (x, &bottom) in shape.bottoms.iter().enumerate() {
                blocked |= covered[usize::from((shape.height - 1).wrapping_sub(bottom).min(4))] >> x;
            }
            blocked != u16::MAX
        };
        // A drop that sticks out can only be legal if it fills a row.
        let may_fill_a_row = |depth: usize| {
            let gap = !rows[depth] & ((1 << WIDTH) - 1);
            let matches_gap = |row: &u16| row >> row.trailing_zeros() == gap >> gap.trailing_zeros();
            let rows_at_depth =
                |shape: &'static Shape| &shape.rows[..usize::from(shape.height).saturating_sub(depth + 1)];
            gap != 0 && gap & covered[depth] == 0 && shapes().flat_map(rows_at_depth).any(matches_gap)
        };
        shapes().any(fits_below_the_top)
            || (0..3).any(may_fill_a_row) && self.position(rules).can_place(piece)
    }

    /// Row `y`, with bit `x` set for each filled cell.
    #[inline]
    fn row(&self, y: usize) -> u16 {
        let plane = &self.0.as_flattened()[PLANE_STARTS[y / 8]..][..WIDTH];
        let first_eight = u64::from_le_bytes(*plane.first_chunk().expect("a plane has ten bytes"));
        // The multiplication gathers the lowest bit of each byte in the highest byte.
        let low = (first_eight >> (y % 8) & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        low as u16 | u16::from(plane[8] >> (y % 8) & 1) << 8 | u16::from(plane[9] >> (y % 8) & 1) << 9
    }

    pub(crate) fn position<'r>(&self, rules: &'r Rules) -> Position<'r> {
        Position::with_board(rules, self.unpack(rules)).expect("the board has the size of the rules")
    }

    /// Column `x`, with bit `y` set for each filled cell.
    #[inline]
    fn column(&self, x: usize) -> u32 {
        let [low, middle, high] = PLANE_STARTS.map(|start| self.0.as_flattened()[start + x]);
        u32::from_le_bytes([low, middle, high, 0])
    }

    #[inline]
    fn set_column(&mut self, x: usize, cells: u32) {
        for plane in 0..PLANES {
            let index = PLANE_STARTS[plane] + x;
            self.0[index / 16][index % 16] = (cells >> (8 * plane)) as u8;
        }
    }

    /// Becomes `board` with the cells and the notes of a drop. Full rows are not cleared.
    #[inline(always)]
    pub(super) fn lay(&mut self, board: &PackedBoard, drop: &PackedBoard) {
        *self = board.union(drop);
        self.set_notes(drop.0[0].as_chunks().0[WIDTH / 2]);
    }

    /// Plays a drop that clears no line, and that leaves a stack of this height.
    #[inline(always)]
    pub(super) fn lock(&mut self, drop: &PackedBoard, stack_height: u8) {
        *self = self.union(drop);
        self.set_notes(u16::from(stack_height).to_le_bytes());
    }

    /// The compiler turns this into one vector instruction.
    #[inline(always)]
    fn union(mut self, other: &PackedBoard) -> Self {
        for half in 0..2 {
            let (words, others) = (self.0[half].as_chunks_mut().0, other.0[half].as_chunks().0);
            for i in 0..2 {
                words[i] = (u64::from_ne_bytes(words[i]) | u64::from_ne_bytes(others[i])).to_ne_bytes();
            }
        }
        self
    }

    #[inline(always)]
    fn set_notes(&mut self, notes: [u8; 2]) {
        self.0[0].as_chunks_mut().0[WIDTH / 2] = notes;
    }

    fn of_placement(placement: Placement) -> Self {
        let (shape, mut packed) = (placement.shape(), Self::EMPTY);
        for (x, &cells) in (placement.x()..).zip(shape.columns()) {
            packed.set_column(x, u32::from(cells) << placement.y());
        }
        let mut cells_per_row = 0;
        for (y, row) in (placement.y()..).zip(&shape.rows[..placement.height()]) {
            let extra = row.count_ones() as u8 - 1;
            cells_per_row |= (extra & 1 | extra >> 1 << 4) << (y % 4);
        }
        packed.set_notes([placement.half_rows_up() as u8, cells_per_row]);
        packed
    }
}

/// The length of a row of [`ALL_DROPS`]. The pieces have 162 drops in all. A lane with no drop reads slot 63 of
/// its piece, so a row has room for that too.
const STRIDE: usize = 200;

/// Every placement as a packed board. There is a row for each *top*, which is one more than a drop's highest
/// `y`. In a row, the drops are in the order that breaks ties. The row for top 0 has only empty boards.
static ALL_DROPS: LazyLock<Vec<PackedBoard>> = LazyLock::new(|| {
    let mut drops = vec![PackedBoard::EMPTY; (ROWS + 1) * STRIDE];
    for (index, shape) in SHAPES.iter().enumerate() {
        for x in 0..=WIDTH as u8 - shape.width {
            for y in 0..=ROWS as u8 - shape.height {
                let slot = SHAPE_STARTS[index] + x;
                drops[usize::from(PackedDrops::index(slot, y + shape.height))] =
                    PackedBoard::of_placement(Placement::new(index as u8, x, y));
            }
        }
    }
    drops
});

/// Where each shape starts in a row of [`ALL_DROPS`].
const SHAPE_STARTS: [u8; SHAPES.len()] = {
    let (mut starts, mut shape) = ([0; SHAPES.len()], 1);
    while shape < SHAPES.len() {
        starts[shape] = starts[shape - 1] + WIDTH as u8 + 1 - SHAPES[shape - 1].width;
        shape += 1;
    }
    starts
};

/// The drops of one piece, as packed boards.
#[derive(Clone, Copy)]
pub(super) struct PackedDrops(&'static [PackedBoard]);

impl PackedDrops {
    #[inline]
    pub(super) fn of(piece: Piece) -> Self {
        Self::starting_at(Shape::indices(piece).start)
    }

    #[inline]
    fn starting_at(shape: u8) -> Self {
        Self(&ALL_DROPS[SHAPE_STARTS[usize::from(shape)].into()..])
    }

    /// The index of a drop. Its *slot* is its place among the piece's drops, in the order that breaks ties.
    #[inline(always)]
    pub(super) fn index(slot: u8, top: u8) -> u16 {
        u16::from(top) * STRIDE as u16 + u16::from(slot)
    }

    #[inline(always)]
    pub(super) fn get(self, index: u16) -> &'static PackedBoard {
        &self.0[usize::from(index)]
    }

    /// Any placement between the walls, or `None` if it is too high.
    #[inline]
    pub(super) fn find(placement: Placement) -> Option<&'static PackedBoard> {
        let top = placement.y() + placement.height();
        (top <= ROWS).then(|| Self::starting_at(placement.shape).get(Self::index(placement.x, top as u8)))
    }
}
