//! Exporting part of a game as an SVG. It needs no terminal.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::cursor::Cursor;
use super::recorder::{Goal, Jump, JumpProgress, Recorder};
use super::source::Source;
use super::svg;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::input::{ErrorKind, InputError};
use crate::text::counted;
use crate::tui::screen::Events;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(crate) struct SvgOptions {
    pub(crate) start: Goal,
    pub(crate) pieces: u64,
    /// In pieces per second.
    pub(crate) pace: f64,
}

pub(crate) struct Svg {
    pub(crate) text: String,
    /// The numbers of the first and last pieces that it shows, counted from 1.
    pub(crate) first_piece: u64,
    pub(crate) last_piece: u64,
    /// The bots that failed, or the ways in which the game differs from its file.
    pub(crate) problems: Vec<String>,
}

/// Plays the game as far as needed, and draws it. If the harness fails, there is no picture.
pub(crate) fn export_svg(
    source: &Arc<Source>,
    options: &SvgOptions,
    cancel: &Cancel,
    on_progress: &mut dyn FnMut(JumpProgress),
) -> Result<Svg, Error> {
    let events = Events::new(cancel);
    let recorder = Recorder::start(source, &events.waker());
    let svg = record_and_draw(source, &recorder, options, cancel, on_progress);
    drop(recorder);
    events.finish();
    svg
}

fn record_and_draw(
    source: &Source,
    recorder: &Recorder,
    options: &SvgOptions,
    cancel: &Cancel,
    on_progress: &mut dyn FnMut(JumpProgress),
) -> Result<Svg, Error> {
    let mut wait_for = |goal: Goal| -> Result<u64, Error> {
        let jump = Jump::begin(goal, recorder);
        loop {
            let reached = recorder.reach(goal);
            cancel.check()?;
            if let Some(round) = reached {
                return Ok(round);
            }
            thread::sleep(POLL_INTERVAL);
            on_progress(jump.progress(recorder, source));
        }
    };
    let first = wait_for(options.start)?;
    let wanted = first.saturating_add(options.pieces);
    // One extra round shows whether the game ends with the last piece.
    let last = wait_for(Goal::Round(wanted.saturating_add(1)))?.min(wanted);

    let history = &mut recorder.lock().history;
    let end = history.game_end.clone().unwrap_or_default();
    if let Some(error) = end.error {
        return Err(error);
    }
    if first == last && end.problems.is_empty() {
        return Err(InputError::new(format!("the game has only {}", counted(last, "piece"))).into());
    }
    if first == last {
        let kind = if source.length().is_some() { ErrorKind::Mismatch } else { ErrorKind::Bot };
        return Err(Error::new(kind, end.problems.join(". ")));
    }

    let mut cursor = Cursor::near(history.first(), history, &source.rules);
    let mut frames = Vec::new();
    for round in first..=last {
        cursor.seek(round, history);
        frames.push(cursor.boards(history));
    }
    let last_piece = frames.iter().flatten().map(|board| board.scene.totals.pieces).max().unwrap_or(last);
    let text = svg::render(source, &frames, options.pace);
    Ok(Svg { text, first_piece: first + 1, last_piece, problems: end.problems })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Bot, BotError, Factory, Player, View};
    use crate::engine::{Move, Rules};
    use crate::tui::watch::NewGame;

    /// It plays three pieces, and then returns the error.
    struct Failing(u32, fn() -> BotError);

    impl Bot for Failing {
        fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
            self.0 += 1;
            if self.0 > 3 { Err(self.1()) } else { Ok(view.moves()[0]) }
        }
    }

    fn export(boards: usize, error: fn() -> BotError) -> Result<Svg, Error> {
        let source = Source::new_game(NewGame {
            rules: Rules::default(),
            seed: 0,
            max_pieces: None,
            players: vec![Player::new("failing", Factory::new(move |_| Failing(0, error))); boards],
            scenario: Default::default(),
            garbage: false,
        });
        let options = SvgOptions { start: Goal::Round(0), pieces: 10, pace: 4.0 };
        export_svg(&source, &options, &Cancel::new(), &mut |_| {})
    }

    #[test]
    fn a_failure_of_the_bot_is_drawn_but_a_harness_error_is_not() {
        for boards in [1, 2] {
            let svg = export(boards, || "no idea".into()).unwrap();
            assert!(svg.text.contains(">crash<") && svg.last_piece == 3);
            assert_eq!(svg.problems[0], "bot \"failing\" failed: crash: no idea");

            let error = export(boards, || BotError::harness(Error::new(ErrorKind::Harness, "no pipes")));
            assert_eq!(error.err().unwrap().kind(), ErrorKind::Harness);
        }
    }
}
