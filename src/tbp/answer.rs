//! Finds the legal move in a bot's suggestion.

use serde::Deserialize;
use serde_json::Value;

use super::failure::BotFailure;
use super::location::TbpMove;
use crate::bot::View;
use crate::engine::{IllegalMove, Move, Placement, Spin};
use crate::results::End;

/// The first valid move of a suggestion.
#[derive(Debug)]
pub(super) struct Answer {
    pub(super) play: Move,
    /// The location as the bot wrote it, with the spin that counts.
    pub(super) tbp_move: TbpMove,
}

impl Answer {
    /// `None` if `moves` is empty. If no move is valid, the error is about the first one.
    pub(super) fn first_valid(
        moves: &[Value],
        view: &View<'_>,
        extended: bool,
    ) -> Option<Result<Self, BotFailure>> {
        let mut answers = moves.iter().map(|tbp_move| Self::of(tbp_move, view, extended));
        let first = answers.next()?;
        Some(first.or_else(|failure| answers.find_map(Result::ok).ok_or(failure)))
    }

    fn of(tbp_move: &Value, view: &View<'_>, extended: bool) -> Result<Self, BotFailure> {
        let mut tbp_move = TbpMove::deserialize(tbp_move)
            .map_err(|error| BotFailure::crash(format!("it suggested a malformed move: {error}")))?;
        if !extended {
            tbp_move.hold = None;
        }
        let illegal = |why: &dyn std::fmt::Display| {
            BotFailure::new(End::IllegalMove, format!("it suggested {}: {why}", tbp_move.location))
        };
        let wanted = tbp_move.read(view.piece()).ok_or_else(|| illegal(&"that is outside the board"))?;
        let piece = if wanted.holds() { view.piece_after_hold() } else { Some(view.piece()) };
        if piece != Some(wanted.placement().piece()) {
            let hold =
                view.piece_after_hold().map_or("there is no hold".into(), |p| format!("a hold brings {p}"));
            return Err(illegal(&format!("the piece to play is {}, and {hold}", view.piece())));
        }
        let placement = with_nearest_spin(wanted.placement(), view).map_err(|why| illegal(&why))?;
        let play = if wanted.holds() { Move::after_hold(placement) } else { placement.into() };
        let tbp_move = TbpMove { spin: placement.spin(), hold: extended.then_some(play.holds()), ..tbp_move };
        Ok(Self { play, tbp_move })
    }
}

/// Tetris games define spins differently, so only the cells decide whether a move is legal. The move gets
/// the requested spin if that is reachable, or else the best lower spin, or else the lowest higher one.
fn with_nearest_spin(wanted: Placement, view: &View<'_>) -> Result<Placement, IllegalMove> {
    let spins = match wanted.spin() {
        Spin::None => [Spin::None, Spin::Mini, Spin::Full],
        Spin::Mini => [Spin::Mini, Spin::None, Spin::Full],
        Spin::Full => [Spin::Full, Spin::Mini, Spin::None],
    };
    let legal = view.position().placements(wanted.piece());
    let found =
        spins.into_iter().map(|spin| wanted.with_spin(spin)).find(|placement| legal.contains(placement));
    let plain = wanted.with_spin(Spin::None);
    match found {
        Some(placement) => Ok(placement),
        // Playing the move gives the reason why it is illegal.
        None => { *view.position() }.play(plain).map(|_| plain),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::{Game, Position, Rules};
    use crate::eval::Evaluator;

    fn answer(board: &str, queue: &str, moves: &[Value], extended: bool) -> Result<Answer, BotFailure> {
        let rules = Rules::preset("guideline").unwrap();
        let game = Game::from_sequence(Position::parse(&rules, board).unwrap(), queue.parse().unwrap());
        Answer::first_valid(moves, &View::new(&game, Evaluator::default()).unwrap(), extended).unwrap()
    }

    fn at(piece: &str, orientation: &str, x: i32, y: i32, spin: &str) -> Value {
        json!({"location": {"type": piece, "orientation": orientation, "x": x, "y": y}, "spin": spin})
    }

    #[test]
    fn cells_get_the_nearest_spin_that_reaches_them() {
        let slot = "####......\n###...####\n####.#####";
        let spin = |board, tbp_move| answer(board, "TI", &[tbp_move], false).unwrap().tbp_move.spin;
        assert_eq!(spin(slot, at("T", "south", 4, 1, "full")), Spin::Full);
        assert_eq!(spin(slot, at("T", "south", 4, 1, "none")), Spin::Full);
        assert_eq!(spin("", at("T", "north", 4, 0, "full")), Spin::None);
        assert_eq!(spin("", at("I", "south", 5, 0, "mini")), Spin::None);
        let corner = ".#########";
        assert_eq!(spin(corner, at("T", "east", 0, 1, "full")), Spin::Mini);
        assert_eq!(spin(corner, at("T", "east", 0, 1, "none")), Spin::None);
    }

    #[test]
    fn the_piece_implies_the_hold_and_only_the_extension_can_hold_for_the_same_piece() {
        let holds =
            |queue, tbp_move, extended| answer("", queue, &[tbp_move], extended).unwrap().play.holds();
        let mut same_piece = at("T", "north", 4, 0, "none");
        assert!(holds("IT", same_piece.clone(), false) && !holds("TT", same_piece.clone(), true));
        same_piece["hold"] = true.into();
        assert!(holds("TT", same_piece.clone(), true) && !holds("TT", same_piece, false));
    }

    #[test]
    fn the_first_valid_move_is_played_and_the_first_fault_is_reported() {
        let moves = [
            at("T", "north", 4, 5, "none"),
            json!(7),
            at("Z", "north", 4, 0, "none"),
            at("T", "north", 1, 0, "none"),
        ];
        assert_eq!(answer("", "TI", &moves, false).unwrap().play.placement().x(), 0);
        for (first, end, reason) in [
            (0, End::IllegalMove, "not a resting place"),
            (1, End::Crash, "malformed"),
            (2, End::IllegalMove, "the piece to play is T, and a hold brings I"),
        ] {
            let failure = answer("", "TI", &moves[first..3], false).unwrap_err();
            assert!(failure.end == end && failure.reason.contains(reason), "{failure:?}");
        }
    }
}
