//! The notation of a move: `^T3c14*` is a hold, then T in orientation 3 at column `c` and row 14, as a T-spin.

use crate::engine::shape::{SHAPES, Shape};
use crate::engine::{Move, Piece, Placement, Spin};
use crate::input::InputError;
use crate::input::printable::quoted;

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

pub(super) fn read(word: &str) -> Result<Move, InputError> {
    let parse = || {
        let (holds, rest) = word.strip_prefix('^').map_or((false, word), |rest| (true, rest));
        let marks = [('*', Spin::Full), ('~', Spin::Mini)];
        let marked = marks.into_iter().find_map(|(mark, spin)| Some((rest.strip_suffix(mark)?, spin)));
        let (rest, spin) = marked.unwrap_or((rest, Spin::None));
        let (&[piece, orientation, column], row) = rest.as_bytes().split_first_chunk()?;
        let shape =
            Shape::indices(Piece::from_letter(piece.into())?).nth(orientation.checked_sub(b'0')?.into())?;
        let x = usize::from(column.to_ascii_lowercase().checked_sub(b'a')?);
        let y = usize::from(str::from_utf8(row).ok()?.parse::<u8>().ok()?);
        let cells =
            SHAPES[usize::from(shape)].cells.map(|(dx, dy)| (x + usize::from(dx), y + usize::from(dy)));
        let placement = Placement::from_cells(cells)?.with_spin(spin);
        Some(if holds { Move::after_hold(placement) } else { placement.into() })
    };
    parse().ok_or_else(|| InputError::new(format!("{} is not a move, such as T1d0 or ^I0j2", quoted(word))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_is_read_back_in_either_letter_case() {
        for (shape, spin) in
            (0..19).flat_map(|shape| [Spin::None, Spin::Mini, Spin::Full].map(|spin| (shape, spin)))
        {
            let placement = Placement::new(shape, 12, 3 * shape).with_spin(spin);
            for chosen in [placement.into(), Move::after_hold(placement)] {
                let mut word = Vec::new();
                write(chosen, &mut word);
                let word = String::from_utf8(word).unwrap();
                assert_eq!(
                    [&word, &word.to_lowercase(), &word.to_uppercase()].map(|word| read(word)),
                    [(); 3].map(|()| Ok(chosen))
                );
            }
        }
    }

    #[test]
    fn a_word_that_is_not_a_move_on_any_board_is_rejected() {
        for word in ["", "^", "T1d", "O1a0", "X0a0", "I1n0", "I0a200", "T1d0*~", "T1é0", "T1d-1"] {
            assert!(read(word).is_err(), "{word}");
        }
    }
}
