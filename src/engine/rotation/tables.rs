//! The rotation systems. Pieces are in the order I, O, T, S, Z, J, L.

use super::table::{Cells, Kicks, Offset, States, Table};

/// The SRS shapes facing north, around their centres.
const I: Cells = [(-1, 0), (0, 0), (1, 0), (2, 0)];
const O: Cells = [(0, 0), (1, 0), (0, 1), (1, 1)];
const T: Cells = [(-1, 0), (0, 0), (1, 0), (0, 1)];
const S: Cells = [(-1, 0), (0, 0), (0, 1), (1, 1)];
const Z: Cells = [(-1, 1), (0, 1), (0, 0), (1, 0)];
const J: Cells = [(-1, 0), (0, 0), (1, 0), (-1, 1)];
const L: Cells = [(-1, 0), (0, 0), (1, 0), (1, 1)];

const JLSTZ_OFFSETS: [&[Offset]; 4] = [
    &[(0, 0); 5],
    &[(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    &[(0, 0); 5],
    &[(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const I_OFFSETS: [&[Offset]; 4] = [
    &[(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
    &[(-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)],
    &[(-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)],
    &[(0, 1), (0, 1), (0, 1), (0, -1), (0, 2)],
];
const O_OFFSETS: [&[Offset]; 4] = [&[(0, 0)], &[(0, -1)], &[(-1, -1)], &[(-1, 0)]];

const SRS_TABLE: Table = Table {
    pieces: [
        States::turning(I, (0, 0)),
        States::turning(O, (0, 0)),
        States::turning(T, (0, 0)),
        States::turning(S, (0, 0)),
        States::turning(Z, (0, 0)),
        States::turning(J, (0, 0)),
        States::turning(L, (0, 0)),
    ],
    spawn: (4, -1),
    second_spawn: true,
    kicks: Kicks::Offsets(&[
        I_OFFSETS,
        O_OFFSETS,
        JLSTZ_OFFSETS,
        JLSTZ_OFFSETS,
        JLSTZ_OFFSETS,
        JLSTZ_OFFSETS,
        JLSTZ_OFFSETS,
    ]),
    i_kicks: None,
};

pub(super) static SRS: Table = SRS_TABLE;

pub(super) static SRS_PLUS: Table = Table {
    i_kicks: Some(&[
        [[(1, 0), (-2, 0), (-2, -1), (1, 2)], [(-1, 0), (2, 0), (2, -1), (-1, 2)]],
        [[(-1, 0), (2, 0), (-1, 2), (2, -1)], [(-1, 0), (2, 0), (-1, -2), (2, 1)]],
        [[(2, 0), (-1, 0), (2, 1), (-1, -2)], [(-2, 0), (1, 0), (-2, 1), (1, -2)]],
        [[(1, 0), (-2, 0), (1, -2), (-2, 1)], [(1, 0), (-2, 0), (1, 2), (-2, -1)]],
    ]),
    ..SRS_TABLE
};

/// The tests after the first for a half turn from each state, as in TETR.IO.
pub(super) const HALF_TURN_KICKS: [[Offset; 5]; 4] = [
    [(0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)],
    [(1, 0), (1, 2), (1, 1), (0, 2), (0, 1)],
    [(0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0)],
    [(-1, 0), (-1, 2), (-1, 1), (0, 2), (0, 1)],
];
pub(super) const I_HALF_TURN_KICKS: [[Offset; 1]; 4] = [[(0, 1)], [(1, 0)], [(0, -1)], [(-1, 0)]];

pub(super) static PIVOT: Table = Table {
    pieces: [
        States::listed(&[[(0, 1), (0, 0), (0, -1), (0, -2)], [(-2, 0), (-1, 0), (0, 0), (1, 0)]]),
        States::listed(&[[(-1, 0), (0, 0), (-1, -1), (0, -1)]]),
        States::turning([(0, 1), (-1, 0), (0, 0), (0, -1)], (0, 0)),
        States::listed(&[[(0, 1), (0, 0), (1, 0), (1, -1)], [(0, 0), (1, 0), (-1, -1), (0, -1)]]),
        States::listed(&[[(1, 1), (0, 0), (1, 0), (0, -1)], [(-1, 0), (0, 0), (0, -1), (1, -1)]]),
        States::turning([(0, 1), (0, 0), (0, -1), (-1, -1)], (0, 0)),
        States::turning([(-1, 1), (0, 1), (0, 0), (0, -1)], (0, 0)),
    ],
    spawn: (4, 0),
    second_spawn: false,
    kicks: Kicks::None,
    i_kicks: None,
};

pub(super) static SIX_PIECE: Table = Table {
    pieces: [
        States::listed(&[[(-2, 0), (-1, 0), (0, 0), (1, 0)], [(-1, 2), (-1, 1), (-1, 0), (-1, -1)]]),
        States::listed(&[[(-1, 0), (0, 0), (-1, -1), (0, -1)]]),
        // The original has no T. Rules that deal one get a T that turns as J and L do.
        States::listed(&[
            [(0, 0), (-1, -1), (0, -1), (1, -1)],
            [(0, 1), (0, 0), (1, 0), (0, -1)],
            [(-1, 0), (0, 0), (1, 0), (0, -1)],
            [(0, 1), (-1, 0), (0, 0), (0, -1)],
        ]),
        States::listed(&[[(0, 0), (1, 0), (-1, -1), (0, -1)], [(-1, 1), (-1, 0), (0, 0), (0, -1)]]),
        States::listed(&[[(-1, 0), (0, 0), (0, -1), (1, -1)], [(1, 1), (1, 0), (0, 0), (0, -1)]]),
        States::listed(&[
            [(-1, 0), (-1, -1), (0, -1), (1, -1)],
            [(1, 1), (0, 1), (0, 0), (0, -1)],
            [(-1, 0), (0, 0), (1, 0), (1, -1)],
            [(0, 1), (0, 0), (0, -1), (-1, -1)],
        ]),
        States::listed(&[
            [(1, 0), (-1, -1), (0, -1), (1, -1)],
            [(0, 1), (0, 0), (0, -1), (1, -1)],
            [(-1, 0), (0, 0), (1, 0), (-1, -1)],
            [(-1, 1), (0, 1), (0, 0), (0, -1)],
        ]),
    ],
    spawn: (5, -1),
    second_spawn: false,
    kicks: Kicks::None,
    i_kicks: None,
};

/// The middle of a 4x4 box and that of its top left 3x3, in half cells from its top left cell.
const MIDDLE_OF_4X4: Offset = (3, -3);
const MIDDLE_OF_3X3: Offset = (2, -2);

/// `cells` with their centre in this row and column of a box, whose top left cell is the pivot.
const fn in_box(mut cells: Cells, row: i8, column: i8) -> Cells {
    let mut i = 0;
    while i < 4 {
        cells[i] = (cells[i].0 + column, cells[i].1 - row);
        i += 1;
    }
    cells
}

pub(super) static BOX: Table = Table {
    pieces: [
        States::turning(in_box(I, 1, 1), MIDDLE_OF_4X4),
        States::listed(&[in_box(O, 2, 1)]),
        States::turning(in_box(T, 2, 1), MIDDLE_OF_4X4),
        States::turning(in_box(S, 2, 1), MIDDLE_OF_4X4),
        States::turning(in_box(Z, 2, 1), MIDDLE_OF_4X4),
        States::turning(in_box(J, 2, 1), MIDDLE_OF_4X4),
        States::turning(in_box(L, 2, 1), MIDDLE_OF_4X4),
    ],
    spawn: (3, 0),
    second_spawn: false,
    kicks: Kicks::None,
    i_kicks: None,
};

pub(super) static PUSH: Table = Table {
    pieces: [
        States::turning(in_box(I, 1, 1), MIDDLE_OF_4X4),
        States::listed(&[in_box(O, 1, 1)]),
        States::turning(in_box(T, 1, 1), MIDDLE_OF_3X3),
        States::turning(in_box(S, 1, 1), MIDDLE_OF_3X3),
        States::turning(in_box(Z, 1, 1), MIDDLE_OF_3X3),
        States::turning(in_box(J, 1, 1), MIDDLE_OF_3X3),
        States::turning(in_box(L, 1, 1), MIDDLE_OF_3X3),
    ],
    spawn: (3, -1),
    second_spawn: false,
    kicks: Kicks::Push,
    i_kicks: None,
};

/// As in the cartridge, where `y` grows downwards.
pub(super) static NES: Table = Table {
    pieces: [
        States::listed_downwards([[(-2, 0), (-1, 0), (0, 0), (1, 0)], [(0, -2), (0, -1), (0, 0), (0, 1)]]),
        States::listed_downwards([[(-1, 0), (0, 0), (-1, 1), (0, 1)]]),
        States::listed_downwards([
            [(-1, 0), (0, 0), (1, 0), (0, 1)],
            [(0, -1), (-1, 0), (0, 0), (0, 1)],
            [(-1, 0), (0, 0), (1, 0), (0, -1)],
            [(0, -1), (0, 0), (1, 0), (0, 1)],
        ]),
        States::listed_downwards([[(0, 0), (1, 0), (-1, 1), (0, 1)], [(0, -1), (0, 0), (1, 0), (1, 1)]]),
        States::listed_downwards([[(-1, 0), (0, 0), (0, 1), (1, 1)], [(1, -1), (0, 0), (1, 0), (0, 1)]]),
        States::listed_downwards([
            [(-1, 0), (0, 0), (1, 0), (1, 1)],
            [(0, -1), (0, 0), (-1, 1), (0, 1)],
            [(-1, -1), (-1, 0), (0, 0), (1, 0)],
            [(0, -1), (1, -1), (0, 0), (0, 1)],
        ]),
        States::listed_downwards([
            [(-1, 0), (0, 0), (1, 0), (-1, 1)],
            [(-1, -1), (0, -1), (0, 0), (0, 1)],
            [(1, -1), (-1, 0), (0, 0), (1, 0)],
            [(0, -1), (0, 0), (0, 1), (1, 1)],
        ]),
    ],
    spawn: (5, -1),
    second_spawn: false,
    kicks: Kicks::None,
    i_kicks: None,
};
