//! Short descriptions of a move and of a game's end, shared by fumen comments and reports.

use crate::engine::{Clear, Game, Piece, Spin};
use crate::results::{End, Outcome};
use crate::text::{counted, grouped};

/// For example `back-to-back T-spin double, combo 2`. It is empty for a piece that only locks.
pub(crate) fn describe_clear(clear: &Clear, piece: Piece) -> String {
    let spin = format!("{piece}-spin");
    let words = [
        clear.back_to_back.then_some("back-to-back"),
        (clear.spin == Spin::Mini).then_some("mini"),
        (clear.spin != Spin::None).then_some(spin.as_str()),
        clear.lines.checked_sub(1).map(|index| ["single", "double", "triple", "tetris"][usize::from(index)]),
    ];
    let mut text = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    if clear.combo > 0 {
        text += &format!(", combo {}", clear.combo);
    }
    if clear.surge > 0 {
        text += &format!(", surge {}", clear.surge);
    }
    if clear.perfect {
        text += ", perfect clear";
    }
    text
}

/// The totals of a finished game, and why it ended.
pub(crate) fn describe_ending(outcome: &Outcome, game: &Game<'_>) -> String {
    let reason = match (outcome.end, game.current()) {
        (End::TopOut, _)
            if game.position().is_topped_out()
                && (outcome.result.is_some() || game.entered().holes().len() > 0) =>
        {
            ": the stack is too high".to_owned()
        }
        (End::TopOut, _) if game.position().is_topped_out() => ": the last piece locked too high".to_owned(),
        (End::TopOut, Some(piece)) => format!(": there is no room for the next piece, {piece}"),
        _ if outcome.detail.is_empty() => String::new(),
        _ => format!(": {}", outcome.detail),
    };
    let totals = &outcome.totals;
    let (pieces, lines) = (counted(totals.pieces, "piece"), counted(totals.lines, "line"));
    let to_go = match game.position().rules().goal().map(|goal| goal.remaining(totals)) {
        None | Some(0) => String::new(),
        Some(to_go) => format!(", {} to go", grouped(to_go)),
    };
    format!("{pieces}, {lines}{to_go}, score {}, {}{reason}", grouped(totals.score), outcome.end)
}
