//! What a game is like after one move.

use crate::bot::View;
use crate::engine::{Clear, Move, Piece, Position};

/// What a player can know about its game after a move, before any garbage enters. See
/// [`Afterstates::states`](super::Afterstates::states).
#[derive(Clone, Copy, Debug)]
pub struct Afterstate<'a> {
    view: View<'a>,
    chosen: Move,
    position: Position<'a>,
    clear: Clear,
}

impl<'a> Afterstate<'a> {
    /// `chosen` must be legal.
    #[inline]
    pub(super) fn new(view: View<'a>, chosen: Move) -> Self {
        let mut position = *view.position();
        let clear = position.play_unchecked(chosen.placement());
        Self { view, chosen, position, clear }
    }

    /// The position once the piece has locked and lines have cleared.
    #[inline]
    pub fn position(&self) -> &Position<'a> {
        &self.position
    }

    /// What the move earns.
    #[inline]
    pub fn clear(&self) -> Clear {
        self.clear
    }

    /// The piece in hold.
    pub fn held(&self) -> Option<Piece> {
        if self.chosen.holds() { Some(self.view.piece()) } else { self.view.held() }
    }

    /// The known pieces that are still to come, starting with the next one to play.
    pub fn preview(&self) -> impl Iterator<Item = Piece> + use<> {
        // A first hold uses up a piece of the preview.
        self.view.preview().skip(usize::from(self.chosen.holds() && self.view.held().is_none()))
    }

    /// Whether the move is certain to lose the game: it tops out, or the next piece is known and has no move.
    pub fn loses(&self) -> bool {
        let (rules, mut preview) = (self.position.rules(), self.preview());
        let is_stuck = |piece: Option<Piece>| piece.is_some_and(|piece| !self.position.can_place(piece));
        let hold_can_save = rules.has_hold() && rules.is_drop_movement();
        self.position.is_topped_out()
            || is_stuck(preview.next()) && (!hold_can_save || is_stuck(self.held().or(preview.next())))
    }
}
