//! The text of a replay: its title, its moves and its last boards.

use std::collections::VecDeque;

use super::picture::{self, Picture};
use crate::engine::{Game, describe_scenario};
use crate::input::printable::printable;
use crate::replay::{Replay, Step, Summary, describe_clear, describe_ending};
use crate::results::{GameResult, Outcome, on_or_off};
use crate::text::grouped;

pub(crate) fn title(replay: &Replay) -> String {
    let (bots, seed, rules) = (replay.bots().join(" against "), replay.seed(), replay.rules());
    let garbage =
        replay.garbage().map_or(String::new(), |garbage| format!(", garbage {}", on_or_off(garbage)));
    let (name, width, height) = (rules.name(), rules.width(), rules.height());
    let scenario = describe_scenario(&replay.scenario().board_id(), replay.scenario().garbage_rate);
    printable(&format!("{bots} on seed {seed} under {name}, {width}x{height}{scenario}{garbage}")) + "\n"
}

/// Whether rows of garbage can enter, so that the list of moves needs columns for them.
fn has_garbage(replay: &Replay) -> bool {
    replay.garbage().is_some()
        || !replay.scenario().garbage_rate.is_zero()
        || replay.rules().settings().goal_garbage.is_some()
}

pub(crate) fn moves_header(replay: &Replay) -> String {
    let seat = if replay.garbage().is_some() { "seat" } else { "" };
    let garbage = if has_garbage(replay) { "  sent  entered" } else { "" };
    let frame = if replay.start().game(0).has_clock() { "    frame" } else { "" };
    format!(
        "{seat}   move  dealt  hold  placed  cells                      lines       score{garbage}{frame}  clear\n"
    )
}

/// One line under [`moves_header`]. The columns have fixed widths, so that a long game can be streamed.
pub(crate) fn move_line(step: &Step<'_>, replay: &Replay) -> String {
    let (mut seat, mut garbage) = (String::new(), String::new());
    if replay.garbage().is_some() {
        seat = format!("{:>4}", step.seat);
    }
    if has_garbage(replay) {
        garbage = format!("  {:>4}  {:>7}", step.exchange.sent, step.exchange.holes().len());
    }
    let frame = if step.totals.frames() > 0 { format!("{:>9}", step.totals.frames()) } else { String::new() };
    let placement = step.chosen.placement();
    let line = format!(
        "{seat}{:>7}  {:5}  {:4}  {:6}  {:23}  {:>7}  {:>10}{garbage}{frame}  {}",
        step.totals.pieces,
        step.piece.letter(),
        if step.chosen.holds() { "hold" } else { "-" },
        placement.piece().letter(),
        placement.cells().map(|(x, y)| format!("{x},{y}")).join(" "),
        step.totals.lines,
        step.totals.score,
        describe_clear(&step.clear, step.chosen.placement().piece()),
    );
    line.trim_end().to_owned() + "\n"
}

/// Each board's last moves and totals, and the winner of a versus game. The slices are by seat.
pub(crate) fn ending(
    replay: &Replay,
    summary: &Summary,
    games: &[&Game<'_>],
    last_steps: &[VecDeque<Step<'_>>],
) -> String {
    let bots = replay.bots();
    let board = |(seat, outcome): (usize, &Outcome)| {
        let end = Picture { heading: "end".to_owned(), board: games[seat].board(), placement: None };
        let pictures: Vec<_> = last_steps[seat].iter().map(picture_of).chain([end]).collect();
        let mut totals = describe_ending(outcome, games[seat]);
        if bots.len() > 1 {
            totals = format!("Seat {seat}, {}: {totals}", bots[seat]);
        }
        format!("{}\n{}\n", picture::render(&pictures), printable(&totals))
    };
    let boards = summary.outcomes.iter().enumerate().map(board).collect::<Vec<_>>().join("\n");
    match versus_result(&bots, &summary.outcomes) {
        Some(result) => format!("{boards}{}\n", printable(&result)),
        None => boards,
    }
}

/// The last line of a replay that matches its file.
pub(crate) fn confirmation(replay: &Replay) -> String {
    let source = match replay.record() {
        Some(record) if record != replay.file() => format!(" of the moves in {}", record.display()),
        _ => String::new(),
    };
    printable(&format!("The replay{source} matches {}, line {}.", replay.file().display(), replay.line()))
        + "\n"
}

fn picture_of<'a>(step: &'a Step<'_>) -> Picture<'a> {
    let hold = if step.chosen.holds() { ", hold" } else { "" };
    let heading = format!("move {}{hold}", grouped(step.totals.pieces));
    Picture { heading, board: step.before.board(), placement: Some(step.chosen.placement()) }
}

fn versus_result(bots: &[&str], outcomes: &[Outcome]) -> Option<String> {
    let seat_with = |result| outcomes.iter().position(|outcome| outcome.result == Some(result));
    Some(match (seat_with(GameResult::Win), seat_with(GameResult::WinByForfeit), outcomes.first()?.result?) {
        (Some(seat), ..) => format!("{} wins.", bots[seat]),
        (_, Some(seat), _) => format!("{} forfeits.", bots[1 - seat]),
        (.., GameResult::Forfeit) => "Both bots forfeit.".to_owned(),
        _ => "The game is a draw.".to_owned(),
    })
}
