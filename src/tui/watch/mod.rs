//! Showing a game on the screen, or exporting it as an animated SVG.
//!
//! A [`Recorder`](recorder::Recorder) plays the game on another thread and stores its moves in a
//! [`History`](history::History). Everything that is shown is played back from that history, so a bot is
//! never asked for the same move twice.

mod cursor;
mod export;
mod history;
mod ranker;
mod ranking_panel;
mod recorder;
mod source;
mod svg;
mod viewer;
mod viewer_layout;

use std::sync::Arc;

pub(crate) use self::export::{SvgOptions, export_svg};
pub(crate) use self::recorder::{Goal, JumpProgress};
pub(crate) use self::source::{NewGame, Source};
use self::viewer::Viewer;
use super::screen::{self, Events};
use crate::error::Error;

/// Shows the first of `sources` until the user quits. It starts paused at `start`, if that is given.
///
/// `pace` is in pieces per second. A bot's failure, or a difference from the saved game, is a warning.
pub(crate) fn run(
    sources: &[Arc<Source>],
    start: Option<Goal>,
    pace: f64,
    events: Events,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    let mut viewer = Viewer::new(sources, 0, start, pace, events.waker());
    let result = screen::run(&events, &mut viewer);
    let game_end = viewer.recorder.lock().history.game_end.clone().unwrap_or_default();
    drop(viewer);
    events.finish();
    result?;
    warnings.extend(game_end.problems);
    game_end.error.map_or(Ok(()), Err)
}
