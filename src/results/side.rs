//! The columns that only the rows of versus games have.

use serde::Serialize;

use super::End;
use crate::engine::Pace;

/// The most bots in a tournament. The number of games grows with the square of this.
pub(crate) const MAX_VERSUS_BOTS: usize = 20;

/// The columns of one board that are the same for every seed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Side {
    pub(crate) opponent: String,
    /// Seat 0 moves first.
    pub(crate) seat: usize,
    pub(crate) garbage: bool,
    /// The pace that the match set for this board's bot, in place of the timing of the rules.
    pub(crate) pace: Option<Pace>,
}

/// The bots of each of a seed's games, by seat. Every pair plays with the earlier bot in seat 0, and then every
/// pair with the seats swapped. So a longer tournament starts with the games of a shorter one, even if that one
/// ends halfway through a seed.
pub(crate) fn seatings(bots: usize) -> Vec<[usize; 2]> {
    let pairs = (0..bots).flat_map(|a| (a + 1..bots).map(move |b| [a, b]));
    pairs.clone().chain(pairs.map(|[a, b]| [b, a])).collect()
}

/// How the garbage setting is written, in files and on the command line.
pub(crate) fn on_or_off(garbage: bool) -> &'static str {
    if garbage { "on" } else { "off" }
}

/// The result of a versus game for one of its two boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GameResult {
    /// It outlasted the other board, or reached the goal first.
    Win,
    /// The other board outlasted it, or reached the goal first.
    Loss,
    /// Both were alive at the cap, or both topped out or reached the goal on the same piece.
    Draw,
    /// Its bot failed before the game was decided.
    Forfeit,
    /// The other bot failed before the game was decided.
    WinByForfeit,
}

impl GameResult {
    pub(crate) const ALL: [GameResult; 5] =
        [GameResult::Win, GameResult::Loss, GameResult::Draw, GameResult::Forfeit, GameResult::WinByForfeit];

    /// The value of the `result` column.
    pub fn name(self) -> &'static str {
        match self {
            GameResult::Win => "win",
            GameResult::Loss => "loss",
            GameResult::Draw => "draw",
            GameResult::Forfeit => "forfeit",
            GameResult::WinByForfeit => "win_by_forfeit",
        }
    }

    /// The results of two boards, given the end and the time of each. The first board to die loses, and
    /// the first to reach the goal wins. Time is counted in frames if there is a clock. Otherwise it is in rounds
    /// of one piece per board, so it does not matter which board moves first.
    pub(crate) fn of(boards: [(End, u64); 2]) -> [GameResult; 2] {
        // A failed move was never played, so it belongs to the round after the last piece.
        let death_rounds = boards
            .map(|(end, pieces)| (!end.is_capped()).then(|| pieces.saturating_add(end.is_failure().into())));
        let goal_rounds = boards.map(|(end, pieces)| (end == End::Goal).then_some(pieces));
        let first = death_rounds.into_iter().chain(goal_rounds).flatten().min();
        let [died, finished] =
            [death_rounds, goal_rounds].map(|rounds| rounds.map(|round| round.is_some() && round == first));
        let lost = [0, 1].map(|seat| died[seat] || finished[1 - seat] && !finished[seat]);
        let forfeited = [0, 1].map(|seat| died[seat] && boards[seat].0.is_failure());
        [(0, 1), (1, 0)].map(|(own, other)| match (lost[own], lost[other]) {
            _ if forfeited[own] => GameResult::Forfeit,
            _ if forfeited[other] => GameResult::WinByForfeit,
            (true, false) => GameResult::Loss,
            (false, true) => GameResult::Win,
            _ => GameResult::Draw,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{End::*, GameResult::*, *};

    #[test]
    fn the_first_board_to_die_loses_from_either_seat() {
        for (boards, results) in [
            ([(TopOut, 9), (OpponentOut, 9)], [Loss, Win]),
            ([(TopOut, 9), (TopOut, 10)], [Loss, Win]),
            ([(TopOut, 9), (TopOut, 9)], [Draw, Draw]),
            ([(PieceLimit, 9), (PieceLimit, 9)], [Draw, Draw]),
            ([(TopOut, 9), (PieceLimit, 9)], [Loss, Win]),
            ([(TopOut, 30), (LineLimit, 25)], [Loss, Win]),
            ([(Crash, 8), (TopOut, 9)], [Forfeit, WinByForfeit]),
            ([(Crash, 8), (Timeout, 8)], [Forfeit, Forfeit]),
            ([(Crash, 9), (TopOut, 9)], [Win, Loss]),
            ([(Goal, 100), (Goal, 101)], [Win, Loss]),
            ([(Goal, 100), (Goal, 100)], [Draw, Draw]),
            ([(Goal, 100), (TopOut, 100)], [Win, Loss]),
            ([(Goal, 100), (PieceLimit, 200)], [Win, Loss]),
            ([(Goal, 100), (OpponentOut, 100)], [Win, Loss]),
            ([(Goal, 100), (Crash, 100)], [Win, Loss]),
            ([(Goal, 100), (Crash, 99)], [WinByForfeit, Forfeit]),
        ] {
            assert_eq!(GameResult::of(boards), results, "{boards:?}");
            assert_eq!(GameResult::of([boards[1], boards[0]]), [results[1], results[0]], "{boards:?}");
        }
    }
}
