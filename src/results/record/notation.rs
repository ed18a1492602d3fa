//! A move as a word: `^T3c14*` is a hold, then T in orientation 3 from column `c` and row 14, as a T-spin.

use crate::engine::shape::Shape;
use crate::engine::{Move, Spin};

pub(super) fn write(chosen: Move, out: &mut Vec<u8>) {
    let placement = chosen.placement();
    let (piece, spin) = (placement.piece(), placement.spin());
    out.extend(chosen.holds().then_some(b'^'));
    out.extend([
        piece.letter() as u8,
        b'0' + placement.shape - Shape::indices(piece).start,
        b'a' + placement.x,
    ]);
    out.extend(itoa::Buffer::new().format(placement.y).as_bytes());
    out.extend(match spin {
        Spin::None => None,
        Spin::Mini => Some(b'~'),
        Spin::Full => Some(b'*'),
    });
}
