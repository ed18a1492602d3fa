//! From a bot's suggestion to a legal move.

use serde::Deserialize;
use serde_json::Value;

use super::failure::Failure;
use super::location::WrittenMove;
use crate::bot::View;
use crate::engine::{IllegalMove, Move, Placement, Spin};
use crate::results::End;

/// The first valid move of a suggestion.
#[derive(Debug)]
pub(super) struct Answer {
    pub(super) play: Move,
    /// In the bot's own words, with the spin that it gets.
    pub(super) written: WrittenMove,
}

impl Answer {
    /// `None` for no moves. If none is valid, the error is about the first.
    pub(super) fn among(moves: &[Value], view: &View<'_>, extended: bool) -> Option<Result<Self, Failure>> {
        let mut answers = moves.iter().map(|written| Self::of(written, view, extended));
        let first = answers.next()?;
        Some(first.or_else(|failure| answers.find_map(Result::ok).ok_or(failure)))
    }

    fn of(written: &Value, view: &View<'_>, extended: bool) -> Result<Self, Failure> {
        let mut written = WrittenMove::deserialize(written)
            .map_err(|error| Failure::crash(format!("it suggested a malformed move: {error}")))?;
        written.hold = written.hold.filter(|_| extended);
        let illegal = |why: &dyn std::fmt::Display| {
            Failure::new(End::IllegalMove, format!("it suggested {}: {why}", written.location))
        };
        let wanted = written.read(view.piece()).ok_or_else(|| illegal(&"that is outside the board"))?;
        let piece = if wanted.holds() { view.piece_after_hold() } else { Some(view.piece()) };
        if piece != Some(wanted.placement().piece()) {
            let hold =
                view.piece_after_hold().map_or("there is no hold".into(), |p| format!("a hold brings {p}"));
            return Err(illegal(&format!("the piece to play is {}, and {hold}", view.piece())));
        }
        let placement = with_nearest_spin(wanted.placement(), view).map_err(|why| illegal(&why))?;
        let play = if wanted.holds() { Move::after_hold(placement) } else { placement.into() };
        let written =
            WrittenMove { spin: placement.spin(), hold: extended.then_some(play.holds()), ..written };
        Ok(Self { play, written })
    }
}

/// Games differ in what they call a spin, so the cells decide. They get the spin that was asked for if
/// it can be reached, or else the best lesser one, or else the least.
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
    found.map_or_else(|| { *view.position() }.play(plain).map(|_| plain), Ok)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::{Game, Position, Rules};
    use crate::eval::Evaluator;

    fn answer(board: &str, queue: &str, moves: &[Value], extended: bool) -> Result<Answer, Failure> {
        let rules = Rules::preset("guideline").unwrap();
        let game = Game::from_sequence(Position::parse(&rules, board).unwrap(), queue.parse().unwrap());
        Answer::among(moves, &View::new(&game, Evaluator::default()).unwrap(), extended).unwrap()
    }

    fn at(piece: &str, orientation: &str, x: i32, y: i32, spin: &str) -> Value {
        json!({"location": {"type": piece, "orientation": orientation, "x": x, "y": y}, "spin": spin})
    }

    #[test]
    fn cells_get_the_nearest_spin_that_reaches_them() {
        let slot = "####......\n###...####\n####.#####";
        let spin = |board, written| answer(board, "TI", &[written], false).unwrap().written.spin;
        assert_eq!(spin(slot, at("T", "south", 4, 1, "full")), Spin::Full);
        assert_eq!(spin(slot, at("T", "south", 4, 1, "none")), Spin::Full);
        assert_eq!(spin("", at("T", "north", 4, 0, "full")), Spin::None);
        assert_eq!(spin("", at("I", "south", 5, 0, "mini")), Spin::None);
        let corner = ".#########";
        assert_eq!(spin(corner, at("T", "east", 0, 1, "full")), Spin::Mini);
        assert_eq!(spin(corner, at("T", "east", 0, 1, "none")), Spin::None);
    }

    #[test]
    fn the_piece_implies_the_hold_and_only_the_extension_holds_for_a_twin() {
        let holds = |queue, written, extended| answer("", queue, &[written], extended).unwrap().play.holds();
        let mut twin = at("T", "north", 4, 0, "none");
        assert!(holds("IT", twin.clone(), false) && !holds("TT", twin.clone(), true));
        twin["hold"] = true.into();
        assert!(holds("TT", twin.clone(), true) && !holds("TT", twin, false));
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
