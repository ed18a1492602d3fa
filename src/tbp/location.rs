//! How the protocol writes a piece and a move.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::{Move, Piece, Placement, Spin};
use crate::input::InputError;

/// A piece, as its letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "char")]
pub(super) struct Letter(pub(super) Piece);

impl TryFrom<String> for Letter {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse().map(Letter)
    }
}

impl From<Letter> for char {
    fn from(letter: Letter) -> char {
        letter.0.letter()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Orientation {
    North,
    East,
    South,
    West,
}

/// Four cells, named by the centre of true SRS rotation, whatever rotation system the rules have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Location {
    #[serde(rename = "type")]
    piece: Letter,
    pub(crate) orientation: Orientation,
    pub(crate) x: i32,
    pub(crate) y: i32,
}

/// A piece's cells around its centre.
fn offsets(piece: Piece, orientation: Orientation) -> [(i32, i32); 4] {
    let north = match piece {
        Piece::I => [(-1, 0), (0, 0), (1, 0), (2, 0)],
        Piece::O => [(0, 0), (1, 0), (0, 1), (1, 1)],
        Piece::T => [(-1, 0), (0, 0), (1, 0), (0, 1)],
        Piece::S => [(-1, 0), (0, 0), (0, 1), (1, 1)],
        Piece::Z => [(-1, 1), (0, 1), (0, 0), (1, 0)],
        Piece::J => [(-1, 0), (0, 0), (1, 0), (-1, 1)],
        Piece::L => [(-1, 0), (0, 0), (1, 0), (1, 1)],
    };
    north.map(|(x, y)| match orientation {
        Orientation::North => (x, y),
        Orientation::East => (y, -x),
        Orientation::South => (-x, -y),
        Orientation::West => (-y, x),
    })
}

impl Location {
    /// The first of the locations that name these cells.
    pub(crate) fn of(placement: Placement) -> Self {
        Self::all_of(placement).next().expect("every shape has an orientation")
    }

    /// Every location that names these cells. T, J and L have one; I, S and Z have two; and O has four.
    pub(super) fn all_of(placement: Placement) -> impl Iterator<Item = Self> {
        let (piece, cells) = (placement.piece(), placement.cells().map(|(x, y)| (x as i32, y as i32)));
        let facing = move |orientation| {
            let mut offsets = offsets(piece, orientation);
            offsets.sort_unstable_by_key(|&(x, y)| (y, x));
            let (x, y) = (cells[0].0 - offsets[0].0, cells[0].1 - offsets[0].1);
            let fits = offsets.map(|(right, up)| (x + right, y + up)) == cells;
            fits.then_some(Self { piece: Letter(piece), orientation, x, y })
        };
        use Orientation::*;
        [North, East, South, West].into_iter().filter_map(facing)
    }

    pub(super) fn piece(self) -> Piece {
        self.piece.0
    }

    /// Its cells, unless some are outside every board.
    pub(super) fn placement(self) -> Option<Placement> {
        let along = |centre: i32, offset| usize::try_from(centre.checked_add(offset)?).ok();
        let [a, b, c, d] = offsets(self.piece(), self.orientation)
            .map(|(right, up)| along(self.x, right).zip(along(self.y, up)));
        Placement::from_cells([a?, b?, c?, d?])
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facing = format!("{:?}", self.orientation).to_lowercase();
        write!(f, "{} {facing} at x={}, y={}", self.piece(), self.x, self.y)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Spin", rename_all = "snake_case")]
enum SpinName {
    None,
    Mini,
    Full,
}

/// A move in a `suggestion` or a `play`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TbpMove {
    pub(super) location: Location,
    #[serde(default, with = "SpinName")]
    pub(super) spin: Spin,
    /// Only in the extension. Without it, a hold that brings the same kind of piece cannot be expressed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) hold: Option<bool>,
}

impl TbpMove {
    pub(super) fn of(play: Move, extended: bool) -> Self {
        let placement = play.placement();
        Self {
            location: Location::of(placement),
            spin: placement.spin(),
            hold: extended.then_some(play.holds()),
        }
    }

    /// The move as it is written, legal or not, when the piece to play is `current`.
    pub(super) fn read(self, current: Piece) -> Option<Move> {
        let placement = self.location.placement()?.with_spin(self.spin);
        let holds = self.hold.unwrap_or(placement.piece() != current);
        Some(if holds { Move::after_hold(placement) } else { placement.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::Orientation::*;
    use super::*;

    fn at(piece: Piece, orientation: Orientation, x: i32, y: i32) -> Location {
        Location { piece: Letter(piece), orientation, x, y }
    }

    #[test]
    fn the_centres_of_i_and_o_are_those_of_the_specification() {
        let square = Placement::from_cells([(4, 0), (5, 0), (4, 1), (5, 1)]);
        for (orientation, x, y) in [(North, 4, 0), (East, 4, 1), (South, 5, 1), (West, 5, 0)] {
            assert_eq!(at(Piece::O, orientation, x, y).placement(), square);
        }
        let flat = Placement::from_cells([(3, 0), (4, 0), (5, 0), (6, 0)]);
        let upright = Placement::from_cells([(3, 0), (3, 1), (3, 2), (3, 3)]);
        for (orientation, x, y, cells) in
            [(North, 4, 0, flat), (South, 5, 0, flat), (East, 3, 2, upright), (West, 3, 1, upright)]
        {
            assert_eq!(at(Piece::I, orientation, x, y).placement(), cells);
        }
    }

    #[test]
    fn every_location_keeps_its_piece_and_its_cells_when_written_again() {
        for piece in Piece::ALL {
            for orientation in [North, East, South, West] {
                let placement = at(piece, orientation, 4, 7).placement().unwrap();
                assert_eq!(
                    (placement.piece(), Location::of(placement).placement()),
                    (piece, Some(placement))
                );
            }
        }
    }

    #[test]
    fn cells_outside_every_board_are_not_a_placement() {
        for (x, y) in [(0, 0), (4, -1), (i32::MAX, 0), (i32::MIN, i32::MAX), (4, 64)] {
            assert_eq!(at(Piece::T, North, x, y).placement(), None);
        }
    }
}
