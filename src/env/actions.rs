//! A fixed numbering of the moves.

use crate::bot::View;
use crate::engine::shape::Shape;
use crate::engine::{Move, Piece, Placement, Rules};
use crate::input::InputError;

const ORIENTATIONS: usize = 4;

/// Numbers the moves under a rule set, so that a number means the same kind of move on every turn.
///
/// A move's number is `((hold * layers + layer) * 4 + orientation) * width + x`. Here `x` is the piece's
/// leftmost column, and the orientations of a piece are in the order that breaks ties.
///
/// With tucks and spins, a piece can rest at several heights in one column and orientation. Layer 0 is the
/// highest of them, and a spin comes before the same cells without it. Drops need only one layer. Other
/// movement has 4 by default, and a move below the last layer has no number.
///
/// ```
/// use tetris_sim::env::Actions;
/// use tetris_sim::{Evaluator, Game, Position, Rules, View};
///
/// let rules = Rules::default();
/// let game = Game::from_sequence(Position::new(&rules), "I".parse()?);
/// let (actions, view) = (Actions::new(&rules), View::new(&game, Evaluator::default()).unwrap());
/// assert_eq!(actions.count(), 40);
/// assert_eq!(actions.find(&view, 12).unwrap().placement().cells(), [(2, 0), (3, 0), (4, 0), (5, 0)]);
/// assert_eq!(actions.find(&view, 19), None);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actions {
    width: usize,
    layers: usize,
    has_hold: bool,
}

impl Actions {
    const DEFAULT_LAYERS: usize = 4;
    const MAX_LAYERS: usize = 64;

    /// The default numbering for these rules.
    pub fn new(rules: &Rules) -> Self {
        let layers = if rules.is_drop_movement() { 1 } else { Self::DEFAULT_LAYERS };
        Self { width: rules.width(), layers, has_hold: rules.has_hold() }
    }

    /// The same with this many layers, from 1 to 64.
    pub fn with_layers(self, layers: usize) -> Result<Self, InputError> {
        if !(1..=Self::MAX_LAYERS).contains(&layers) {
            let cause = format!("the number of layers must be from 1 to {}, not {layers}", Self::MAX_LAYERS);
            return Err(InputError::new(cause));
        }
        Ok(Self { layers, ..self })
    }

    /// How many numbers there are.
    pub fn count(self) -> usize {
        (1 + usize::from(self.has_hold)) * self.per_piece()
    }

    fn per_piece(self) -> usize {
        self.layers * ORIENTATIONS * self.width
    }

    /// The number of each of a turn's legal moves, which are in the order of [`View::moves`].
    pub fn numbers(self, moves: &[Move]) -> impl Iterator<Item = Option<usize>> {
        let column = |chosen: &Move| (chosen.holds(), chosen.placement().shape, chosen.placement().x);
        moves.iter().enumerate().map(move |(index, chosen)| {
            let layer =
                moves[index + 1..].iter().take_while(|higher| column(higher) == column(chosen)).count();
            (layer < self.layers).then(|| self.number(*chosen, layer))
        })
    }

    #[inline]
    fn number(self, chosen: Move, layer: usize) -> usize {
        let placement = chosen.placement();
        let orientation = usize::from(placement.shape - Shape::indices(placement.piece()).start);
        let layer = usize::from(chosen.holds()) * self.layers + layer;
        (layer * ORIENTATIONS + orientation) * self.width + placement.x()
    }

    /// The legal move with this number, if there is one.
    pub fn find(self, view: &View<'_>, number: usize) -> Option<Move> {
        let (holds, within) = match number.checked_sub(self.per_piece()) {
            None => (false, number),
            Some(within) if number < self.count() => (true, within),
            Some(_) => return None,
        };
        let piece = if holds { view.piece_after_hold()? } else { view.piece() };
        let (x, row) = ((within % self.width) as u8, within / self.width);
        let (shape, layer) = (Shape::indices(piece).nth(row % ORIENTATIONS)?, row / ORIENTATIONS);
        let placement = if view.rules().is_drop_movement() {
            drop_at(view, shape, x).filter(|_| layer == 0)?
        } else {
            let placements = view.position().placements(piece);
            placements.iter().rev().copied().filter(|at| (at.shape, at.x) == (shape, x)).nth(layer)?
        };
        Some(if holds { Move::after_hold(placement) } else { placement.into() })
    }

    /// Sets the entry of each legal move to 1. `mask` has a 0 for each number.
    pub(super) fn mark_legal(self, view: &View<'_>, mask: &mut [i8]) {
        if !view.rules().is_drop_movement() {
            return self.numbers(&view.moves()).flatten().for_each(|number| mask[number] = 1);
        }
        let (plain, after_hold) = mask.split_at_mut(self.per_piece());
        self.mark_drops(view, view.piece(), plain);
        if let Some(piece) = view.piece_after_hold() {
            self.mark_drops(view, piece, after_hold);
        }
    }

    #[inline]
    fn mark_drops(self, view: &View<'_>, piece: Piece, mask: &mut [i8]) {
        let board = view.board();
        for (shape, row) in Shape::indices(piece).zip(mask.chunks_exact_mut(self.width)) {
            let size = Placement::new(shape, 0, 0);
            let row = &mut row[..=self.width - size.width()];
            // No top-out rule rejects a drop that leaves the top row empty.
            if board.stack_height() + size.height() < board.height() {
                row.fill(1);
            } else {
                for (x, legal) in (0..).zip(row) {
                    *legal = drop_at(view, shape, x).is_some().into();
                }
            }
        }
    }
}

/// The drop of a shape in a column, if it is legal.
#[inline]
fn drop_at(view: &View<'_>, shape: u8, x: u8) -> Option<Placement> {
    let (board, on_floor) = (view.board(), Placement::new(shape, x, 0));
    if on_floor.x() + on_floor.width() > board.width() {
        return None;
    }
    let drop = Placement::new(shape, x, board.landing_row(on_floor.shape(), x));
    view.position().survives(drop).then_some(drop)
}
