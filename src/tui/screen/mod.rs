//! What `play` and `watch` share: the terminal, its events, and the picture of a board.

mod button;
#[cfg(unix)]
mod capture;
mod events;
mod paint;
mod scene;
mod sheet;
mod takeover;
mod well;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::Instant;

pub(crate) use self::button::Button;
use self::events::Event;
pub(crate) use self::events::{Events, Input, Motion, Stroke, Waker};
pub(crate) use self::paint::{Paint, Tile};
pub(crate) use self::scene::{Scene, callout, figure_line, flat};
pub(crate) use self::sheet::{Column, Look, Room, Sheet, hints, padded, wrapped};
use self::takeover::Takeover;
pub(crate) use self::well::{colour, solid};
use crate::cli::error::CliError;
use crate::input::InputError;

/// A program that fills the terminal. None of its methods may wait for anything.
pub(crate) trait App {
    /// What to show. If it is larger than `room`, the app is paused and gets no keys.
    fn sheet(&self, room: Room) -> Sheet;
    /// When it will next change by itself.
    fn due(&self) -> Option<Instant>;
    /// Catches up with the clock and with its threads.
    fn advance(&mut self, now: Instant);
    fn handle(&mut self, input: Input) -> ControlFlow<()>;
    fn pause(&mut self);

    /// Whether to ask the terminal for key releases, which gets in the way of typing text.
    fn wants_releases(&self) -> bool {
        false
    }

    /// Whether to ring the bell now.
    fn take_bell(&mut self) -> bool {
        false
    }
}

/// Refuses to go on without a terminal. `instead` says what works without one.
pub(crate) fn require_terminal(command: &str, instead: &str) -> Result<(), InputError> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|kind| kind == "dumb");
    let lack = match (io::stdin().is_terminal(), io::stdout().is_terminal()) {
        (_, false) => "standard output is not one",
        (false, _) => "standard input is not one",
        _ if is_dumb => "this one cannot move its cursor (TERM is dumb)",
        _ => return Ok(()),
    };
    Err(InputError::new(format!("{command} needs a terminal, and {lack}; {instead}")))
}

/// Shows `app` until it ends, and leaves the terminal as it was.
pub(crate) fn run(events: &Events, app: &mut impl App) -> Result<(), CliError> {
    events.listen_for_signals();
    let mut terminal = Takeover::begin().map_err(unusable)?;
    events.listen_for_keys();
    serve(events, &mut terminal, app)
}

fn serve(events: &Events, terminal: &mut Takeover, app: &mut impl App) -> Result<(), CliError> {
    loop {
        let room = terminal.room();
        let sheet = app.sheet(room);
        let fits = sheet.fits(room);
        if !fits {
            app.pause();
        }
        let shown = if fits { sheet } else { Sheet::asking_for_room(&sheet, room) };
        terminal.show(&shown, room, app.wants_releases(), app.take_bell()).map_err(unusable)?;

        let first = events.wait(app.due());
        app.advance(Instant::now());
        for event in first.into_iter().chain(events.waiting()) {
            let flow = match event {
                Event::Input(input) if fits => app.handle(input),
                Event::Input(Input::Key(stroke)) if stroke.is(Button::QUIT) => ControlFlow::Break(()),
                Event::Input(_) | Event::Wake => {
                    app.advance(Instant::now());
                    continue;
                }
                Event::Redraw => {
                    terminal.forget();
                    continue;
                }
                Event::Suspend => {
                    app.pause();
                    terminal.suspend().map_err(unusable)?;
                    continue;
                }
                Event::Stop(why) => return Err(CliError::Interrupted(why.to_owned())),
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }
}

fn unusable(error: io::Error) -> CliError {
    CliError::on_write("the terminal", error)
}
