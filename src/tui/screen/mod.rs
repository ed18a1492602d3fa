//! What `play` and `watch` share: the terminal, its events, and drawing a board.

mod button;
mod canvas;
#[cfg(unix)]
mod capture;
mod events;
mod scene;
mod terminal_guard;
mod tiles;
mod well;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::Instant;

pub(crate) use self::button::Button;
pub(crate) use self::canvas::{Canvas, ColourMode, Column, Viewport, hints, padded, wrapped};
use self::events::Event;
pub(crate) use self::events::{Events, Input, KeyAction, KeyEvent, Waker};
pub(crate) use self::scene::{PANEL_WIDTH, Scene, clear_label, preview_rows, stat_line};
use self::terminal_guard::TerminalGuard;
pub(crate) use self::tiles::{Tile, Tiles};
pub(crate) use self::well::{block, colour};
use crate::error::Error;
use crate::input::{ErrorKind, InputError};

/// A full-screen application. None of its methods may block.
pub(crate) trait App {
    /// Draws the screen. If the result does not fit `viewport`, the app is paused and gets no keys.
    fn draw(&self, viewport: Viewport) -> Canvas;
    /// When the screen will next change without any input.
    fn due(&self) -> Option<Instant>;
    /// Catches up with the clock and with background threads.
    fn advance(&mut self, now: Instant);
    fn handle(&mut self, input: Input) -> ControlFlow<()>;
    fn pause(&mut self);

    /// Whether to ask the terminal to report key releases. That interferes with typing text.
    fn wants_releases(&self) -> bool {
        false
    }

    /// Whether to ring the bell now.
    fn take_bell(&mut self) -> bool {
        false
    }
}

/// Fails unless there is a usable terminal. `alternative` says what works without one.
pub(crate) fn require_terminal(command: &str, alternative: &str) -> Result<(), InputError> {
    let problem = if !io::stdout().is_terminal() {
        "standard output is not a terminal"
    } else if !io::stdin().is_terminal() {
        "standard input is not a terminal"
    } else if std::env::var_os("TERM").is_some_and(|kind| kind == "dumb") {
        "this one cannot move its cursor (TERM is dumb)"
    } else {
        return Ok(());
    };
    Err(InputError::new(format!("{command} needs a terminal, but {problem}; {alternative}")))
}

/// Shows `app` until it ends, and then restores the terminal.
pub(crate) fn run(events: &Events, app: &mut impl App) -> Result<(), Error> {
    #[cfg(unix)]
    events::treat_quit_as_termination()?;
    let mut terminal = TerminalGuard::begin().map_err(terminal_error)?;
    events.listen_for_keys()?;
    event_loop(events, &mut terminal, app)
}

fn event_loop(events: &Events, terminal: &mut TerminalGuard, app: &mut impl App) -> Result<(), Error> {
    while !events.cancel().is_cancelled() {
        let viewport = terminal.viewport();
        let canvas = app.draw(viewport);
        let fits = canvas.fits(viewport);
        if !fits {
            app.pause();
        }
        let shown = if fits { canvas } else { Canvas::too_small_notice(&canvas, viewport) };
        terminal.show(&shown, viewport, app.wants_releases(), app.take_bell()).map_err(terminal_error)?;

        let first = events.wait(app.due());
        app.advance(Instant::now());
        for event in first.into_iter().chain(events.pending()) {
            let flow = match event {
                Event::Input(input) if fits => app.handle(input),
                Event::Input(Input::Key(key_event)) if key_event.is(Button::QUIT) => ControlFlow::Break(()),
                Event::Input(_) | Event::Wake => {
                    app.advance(Instant::now());
                    continue;
                }
                Event::Redraw => {
                    terminal.invalidate();
                    continue;
                }
                Event::Suspend => {
                    app.pause();
                    terminal.suspend().map_err(terminal_error)?;
                    continue;
                }
                Event::Stop(reason) => return Err(Error::new(ErrorKind::Cancelled, reason)),
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }
    Err(Error::new(ErrorKind::Cancelled, "stopped by a signal"))
}

fn terminal_error(error: io::Error) -> Error {
    Error::write("the terminal", error)
}
