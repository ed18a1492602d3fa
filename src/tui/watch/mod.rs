//! `tetris-sim watch`: a game on the screen, or as an animated SVG.
//!
//! A thread plays the game and notes its moves on a tape. All that is shown is played back from there,
//! so no bot is ever asked the same question twice.

mod analyst;
mod args;
mod cursor;
mod export;
mod ranking_panel;
mod reel;
mod source;
mod svg;
mod tape;
mod viewer;
mod viewer_sheet;

pub(crate) use self::args::Args;
use self::viewer::Viewer;
use super::screen::{self, Events};
use super::user_file;
use crate::bot::Registry;
use crate::cli::error::CliError;
use crate::cli::terminal;

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let (sources, events) = (args.sources(registry)?, Events::new());
    let outcome = match &args.svg {
        Some(path) => {
            if sources.len() > 1 {
                terminal::note(&format!(
                    "This is the first of {} games on the seed; --bot picks another.",
                    sources.len()
                ));
            }
            export::export(args, path, &sources[0], &events.waker())
        }
        None => {
            screen::require_terminal("watch", "--svg FILE and `tetris-sim replay` work without one")?;
            let mut viewer = Viewer::new(&sources, args.start(), args.pace, events.waker());
            let outcome = screen::run(&events, &mut viewer);
            if outcome.is_ok() {
                user_file::warn(&viewer.problems());
            }
            outcome
        }
    };
    events.finish();
    outcome
}
