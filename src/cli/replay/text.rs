//! Moves and boards for the terminal.

use std::collections::VecDeque;

use super::{Setup, Step};
use crate::engine::{Clear, Game, Spin};
use crate::report::picture::{self, Picture};
use crate::results::{End, GameResult, Outcome, on_or_off};
use crate::text::{counted, grouped};

pub(super) fn title(setup: &Setup) -> String {
    let (rules, seed) = (&setup.rules, setup.rows[0].outcome.seed);
    let bots: Vec<_> = setup.rows.iter().map(|row| row.labels.bot.as_str()).collect();
    let garbage =
        setup.garbage().map_or(String::new(), |garbage| format!(", garbage {}", on_or_off(garbage)));
    let (name, width, height) = (rules.name(), rules.width(), rules.height());
    format!("{} on seed {seed} under {name}, {width}x{height}{garbage}", bots.join(" against "))
}

pub(super) fn moves_header(versus: bool) -> String {
    let (seat, garbage) = if versus { ("seat", "  sent  entered") } else { ("", "") };
    format!(
        "{seat}   move  dealt  hold  placed  cells                      lines       score{garbage}  clear\n"
    )
}

/// One line under [`moves_header`]. Lines and score are the totals so far.
pub(super) fn move_line(step: &Step<'_>, versus: bool) -> String {
    let (seat, garbage) = match versus {
        true => (
            format!("{:>4}", step.seat),
            format!("  {:>4}  {:>7}", step.exchange.sent, step.exchange.holes().len()),
        ),
        false => Default::default(),
    };
    let placement = step.play.placement();
    let line = format!(
        "{seat}{:>7}  {:5}  {:4}  {:6}  {:23}  {:>7}  {:>10}{garbage}  {}",
        step.totals.pieces,
        step.piece.letter(),
        if step.play.holds() { "hold" } else { "-" },
        placement.piece().letter(),
        placement.cells().map(|(x, y)| format!("{x},{y}")).join(" "),
        step.totals.lines,
        step.totals.score,
        clear_name(&step.clear),
    );
    line.trim_end().to_owned() + "\n"
}

/// Such as `back-to-back T-spin double, combo 2`. Empty for a piece that only locks.
pub(super) fn clear_name(clear: &Clear) -> String {
    let words = [
        clear.back_to_back.then_some("back-to-back"),
        (clear.spin == Spin::Mini).then_some("mini"),
        (clear.spin != Spin::None).then_some("T-spin"),
        clear.lines.checked_sub(1).map(|index| ["single", "double", "triple", "tetris"][usize::from(index)]),
    ];
    let mut name = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    name.extend((clear.combo > 0).then(|| format!(", combo {}", clear.combo)));
    name.extend(clear.perfect.then_some(", perfect clear"));
    name
}

/// The board at each of `steps`, and at the end.
pub(super) fn boards(steps: &VecDeque<Step<'_>>, game: &Game<'_>) -> String {
    let end = Picture { heading: "end".to_owned(), board: game.board(), placement: None };
    picture::render(&steps.iter().map(picture_of).chain([end]).collect::<Vec<_>>())
}

fn picture_of<'a>(step: &'a Step<'_>) -> Picture<'a> {
    let hold = if step.play.holds() { ", hold" } else { "" };
    let heading = format!("move {}{hold}", grouped(step.totals.pieces));
    Picture { heading, board: step.before.board(), placement: Some(step.play.placement()) }
}

/// What the game came to, and why it ended.
pub(crate) fn ending(outcome: &Outcome, game: &Game<'_>) -> String {
    let why = match (outcome.end, game.current()) {
        (End::TopOut, _) if game.position().is_topped_out() && outcome.result.is_some() => {
            ": the stack is too high".to_owned()
        }
        (End::TopOut, _) if game.position().is_topped_out() => ": the last piece locked too high".to_owned(),
        (End::TopOut, Some(piece)) => format!(": there is no room for the next piece, {piece}"),
        _ if outcome.detail.is_empty() => String::new(),
        _ => format!(": {}", outcome.detail),
    };
    let totals = &outcome.totals;
    let (pieces, lines) = (counted(totals.pieces, "piece"), counted(totals.lines, "line"));
    format!("{pieces}, {lines}, score {}, {}{why}", grouped(totals.score), outcome.end)
}

/// Who won a versus game.
pub(super) fn result(setup: &Setup, outcomes: &[Outcome]) -> Option<String> {
    let name = |seat: usize| &setup.rows[seat].labels.bot;
    let with = |result| outcomes.iter().position(|outcome| outcome.result == Some(result));
    Some(match (with(GameResult::Win), with(GameResult::WinByForfeit), outcomes.first()?.result?) {
        (Some(seat), ..) => format!("{} wins.", name(seat)),
        (_, Some(seat), _) => format!("{} forfeits.", name(1 - seat)),
        (.., GameResult::Forfeit) => "Both forfeit.".to_owned(),
        _ => "A draw.".to_owned(),
    })
}
