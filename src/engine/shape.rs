//! The 19 distinct orientations of the seven pieces, in every form that the engine needs.

use std::ops::Range;

use super::Piece;

/// Each drawing has its top row first. A piece's orientations turn anticlockwise, and ties are broken in
/// this order.
const DRAWINGS: [(Piece, &str); 19] = [
    (Piece::I, "#/#/#/#"),
    (Piece::I, "####"),
    (Piece::O, "##/##"),
    (Piece::T, "#./##/#."),
    (Piece::T, ".#./###"),
    (Piece::T, ".#/##/.#"),
    (Piece::T, "###/.#."),
    (Piece::S, "#./##/.#"),
    (Piece::S, ".##/##."),
    (Piece::Z, ".#/##/#."),
    (Piece::Z, "##./.##"),
    (Piece::J, "#../###"),
    (Piece::J, ".#/.#/##"),
    (Piece::J, "###/..#"),
    (Piece::J, "##/#./#."),
    (Piece::L, "###/#.."),
    (Piece::L, "#./#./##"),
    (Piece::L, "..#/###"),
    (Piece::L, "##/.#/.#"),
];

/// Where each piece's orientations start in [`DRAWINGS`].
const FIRST: [u8; 8] = [0, 2, 3, 7, 9, 11, 15, 19];

/// The `bottoms` of a column that the shape does not have: so high that it never lands first.
const NO_COLUMN: u8 = 64;

pub(crate) static SHAPES: [Shape; 19] = {
    let mut shapes = [Shape::from_drawing(Piece::O, "##/##"); 19];
    let mut i = 0;
    while i < shapes.len() {
        shapes[i] = Shape::from_drawing(DRAWINGS[i].0, DRAWINGS[i].1);
        i += 1;
    }
    shapes
};

/// One orientation of a piece, measured from the bottom left corner of its bounding box.
#[derive(Clone, Copy, Debug)]
#[repr(align(256))]
pub(crate) struct Shape {
    pub(crate) piece: Piece,
    pub(crate) width: u8,
    pub(crate) height: u8,
    /// A bit for each `x`, from the bottom row up.
    pub(crate) rows: [u16; 4],
    /// The lowest cell of each column.
    pub(crate) bottoms: [u8; 4],
    /// One more than the highest cell of each column.
    pub(crate) tops: [u8; 4],
    /// `(x, y)`, by row and then from left to right.
    pub(crate) cells: [(u8, u8); 4],
    /// For each subset of its rows: the number of rows, times the shape's cells in them.
    eroded_cells: [u8; 16],
    /// The columns (a bit for each `y`) at 16 to 19, with zeros around them.
    padded_columns: [u16; 32],
    /// The same for `rows`.
    padded_rows: [u16; 32],
    /// How far each of `tops` is below 4, at 16 to 19, with 255 around them.
    padded_headroom: [u8; 32],
}

impl Shape {
    /// The indices in [`SHAPES`] of a piece's orientations.
    #[inline]
    pub(crate) const fn indices(piece: Piece) -> Range<u8> {
        FIRST[piece as usize]..FIRST[piece as usize + 1]
    }

    /// The shape's own columns, a bit for each `y`.
    #[inline]
    pub(crate) fn columns(&self) -> &[u16] {
        &self.padded_columns[16..][..usize::from(self.width)]
    }

    /// The 16 columns of a board that holds only this shape, on the floor at `x`.
    #[inline]
    pub(crate) fn columns_at(&self, x: u8) -> &[u16; 16] {
        self.padded_columns[16 - usize::from(x & 15)..].first_chunk().expect("16 columns are left")
    }

    /// The lowest 16 rows of a board that holds only this shape, at the left wall and at a `y` below 16.
    #[inline]
    pub(crate) fn rows_at(&self, y: u8) -> &[u16; 16] {
        self.padded_rows[16 - usize::from(y & 15)..].first_chunk().expect("16 rows are left")
    }

    /// For each of 16 columns, how far the top of this shape at `x` is below 4. It is 255 in the other
    /// columns.
    #[inline]
    pub(crate) fn headroom_at(&self, x: u8) -> &[u8; 16] {
        self.padded_headroom[16 - usize::from(x & 15)..].first_chunk().expect("16 columns are left")
    }

    /// Lines cleared, times the shape's cells in them. `filled` has a bit for each of its rows that clears.
    #[inline]
    pub(crate) fn eroded_cells(&self, filled: u8) -> i32 {
        self.eroded_cells[usize::from(filled % 16)].into()
    }

    const fn from_drawing(piece: Piece, picture: &str) -> Shape {
        let picture = picture.as_bytes();
        let mut width = 0;
        while width < picture.len() && picture[width] != b'/' {
            width += 1;
        }
        let height = (picture.len() + 1) / (width + 1);
        let mut shape = Shape {
            piece,
            width: width as u8,
            height: height as u8,
            rows: [0; 4],
            bottoms: [NO_COLUMN; 4],
            tops: [0; 4],
            cells: [(0, 0); 4],
            eroded_cells: [0; 16],
            padded_columns: [0; 32],
            padded_rows: [0; 32],
            padded_headroom: [255; 32],
        };
        let (mut at, mut found) = (0, 0);
        while at < width * height {
            let (x, y) = (at % width, at / width);
            if picture[(height - 1 - y) * (width + 1) + x] == b'#' {
                shape.rows[y] |= 1 << x;
                shape.padded_columns[16 + x] |= 1 << y;
                shape.bottoms[x] = shape.padded_columns[16 + x].trailing_zeros() as u8;
                shape.tops[x] = y as u8 + 1;
                shape.padded_rows[16 + y] = shape.rows[y];
                shape.padded_headroom[16 + x] = 4 - shape.tops[x];
                shape.cells[found] = (x as u8, y as u8);
                found += 1;
                let mut rows = 0usize;
                while rows < 16 {
                    shape.eroded_cells[rows] += (rows >> y & 1) as u8 * rows.count_ones() as u8;
                    rows += 1;
                }
            }
            at += 1;
        }
        shape
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_orientation_is_the_one_before_it_turned_anticlockwise() {
        for piece in Piece::ALL {
            let shapes: Vec<_> = Shape::indices(piece).map(|i| &SHAPES[usize::from(i)]).collect();
            for (shape, next) in shapes.iter().zip(shapes.iter().cycle().skip(1)) {
                let mut turned = shape.cells.map(|(x, y)| (shape.height - 1 - y, x));
                turned.sort_by_key(|&(x, y)| (y, x));
                assert_eq!((shape.piece, turned), (piece, next.cells));
            }
        }
    }
}
