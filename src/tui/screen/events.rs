//! Keys, signals and news from threads, in one queue that can be slept on.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self as terminal, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::Button;
use crate::cli::interrupt::Interrupt;

/// A terminal can close without a signal, so a long sleep looks up this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(2);
/// How long threads get to put their bots away at the end. One that is stuck in a bot is left behind.
const GRACE: Duration = Duration::from_millis(500);
/// Events handled between two pictures, so that a flood of keys cannot freeze the screen.
const BATCH: usize = 256;
/// As much as a main thread has, for bots that search deeply.
const STACK_BYTES: usize = 8 << 20;
const CLOSED: &str = "the terminal was closed";

pub(super) enum Event {
    Input(Input),
    /// A thread has something new.
    Wake,
    Redraw,
    Suspend,
    Stop(&'static str),
}

/// What the user did.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    Key(Stroke),
    Paste(String),
    /// The window has lost the keyboard, so no release will come for the keys that are down.
    FocusLost,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    /// As it was typed, in its own case and script.
    pub(crate) code: KeyCode,
    pub(crate) motion: Motion,
    pub(crate) at: Instant,
}

/// Most terminals report only presses, and a repeat as another press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Press,
    Repeat,
    Release,
}

impl Stroke {
    /// The keys that it presses or repeats.
    pub(crate) fn pressed(self) -> Vec<Button> {
        if self.motion == Motion::Release { Vec::new() } else { Button::behind(self.code) }
    }

    /// Whether it is a fresh press of `button`.
    pub(crate) fn is(self, button: Button) -> bool {
        self.motion == Motion::Press && self.pressed() == [button]
    }
}

pub(crate) struct Events {
    queue: Receiver<Event>,
    waker: Waker,
    /// Nothing is sent on it. It closes when the last waker has gone.
    running: Receiver<()>,
}

/// Starts threads, and lets them wake the screen.
#[derive(Clone)]
pub(crate) struct Waker {
    queue: Sender<Event>,
    _running: Sender<()>,
}

impl Waker {
    pub(crate) fn wake(&self) {
        let _ = self.queue.send(Event::Wake);
    }

    /// Runs `work`, which may never return, on a thread of its own.
    pub(crate) fn spawn(&self, work: impl FnOnce(&Waker) + Send + 'static) {
        let (waker, builder) = (self.clone(), thread::Builder::new().name("bot".to_owned()));
        builder.stack_size(STACK_BYTES).spawn(move || work(&waker)).expect("a thread can be started");
    }
}

impl Events {
    pub(crate) fn new() -> Self {
        let ((sender, queue), (token, running)) = (mpsc::channel(), mpsc::channel());
        Self { queue, waker: Waker { queue: sender, _running: token }, running }
    }

    pub(crate) fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Gives the threads a moment to end. Drop whatever they work for first.
    pub(crate) fn finish(self) {
        drop(self.waker);
        let _ = self.running.recv_timeout(GRACE);
    }

    pub(super) fn listen_for_signals(&self) {
        let queue = self.waker.queue.clone();
        Interrupt::listen_and(move || _ = queue.send(Event::Stop("stopped by a signal")));
        #[cfg(unix)]
        treat_quit_as_termination();
    }

    pub(super) fn listen_for_keys(&self) {
        let queue = self.waker.queue.clone();
        // The first look installs the handler for resizes, which must come before the first picture.
        let _ = terminal::poll(Duration::ZERO);
        thread::spawn(move || {
            while let Ok(event) = terminal::read() {
                translate(event).into_iter().for_each(|event| _ = queue.send(event));
            }
            let _ = queue.send(Event::Stop(CLOSED));
        });
    }

    /// The next event, or `None` at `due`.
    pub(super) fn wait(&self, due: Option<Instant>) -> Option<Event> {
        loop {
            let left = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match self.queue.recv_timeout(left.min(LONGEST_SLEEP)) {
                Ok(event) => return Some(event),
                Err(_) if left <= LONGEST_SLEEP => return None,
                Err(_) if !io::stdin().is_terminal() => return Some(Event::Stop(CLOSED)),
                Err(_) => {}
            }
        }
    }

    pub(super) fn waiting(&self) -> impl Iterator<Item = Event> {
        self.queue.try_iter().take(BATCH)
    }
}

/// SIGQUIT would otherwise end the process with the terminal still in raw mode.
#[cfg(unix)]
fn treat_quit_as_termination() {
    use signal_hook::consts::{SIGQUIT, SIGTERM};
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGQUIT]) {
        thread::spawn(move || signals.forever().for_each(|_| _ = signal_hook::low_level::raise(SIGTERM)));
    }
}

fn translate(event: terminal::Event) -> Vec<Event> {
    match event {
        terminal::Event::Key(key) => translate_key(key),
        terminal::Event::Paste(text) => vec![Event::Input(Input::Paste(text))],
        terminal::Event::FocusLost => vec![Event::Input(Input::FocusLost)],
        terminal::Event::Resize(..) => vec![Event::Redraw],
        _ => Vec::new(),
    }
}

fn translate_key(key: KeyEvent) -> Vec<Event> {
    let motion = match key.kind {
        KeyEventKind::Press => Motion::Press,
        KeyEventKind::Repeat => Motion::Repeat,
        KeyEventKind::Release => Motion::Release,
    };
    let stroke = |code| Event::Input(Input::Key(Stroke { code, motion, at: Instant::now() }));
    let [control, alt] = [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| key.modifiers.contains(held));
    match (key.code, control, alt, motion) {
        (KeyCode::Char(_), true, false, Motion::Press | Motion::Repeat) => {
            match Button::behind(key.code).first().and_then(|button| button.letter()) {
                Some('c') => vec![Event::Stop("stopped by Ctrl-C")],
                Some('z') => vec![Event::Suspend],
                Some('l') => vec![Event::Redraw],
                Some('j') => vec![stroke(KeyCode::Enter)],
                Some('h') => vec![stroke(KeyCode::Backspace)],
                _ => Vec::new(),
            }
        }
        // A key that follows Esc closely arrives as that key with Alt.
        (KeyCode::Char(_) | KeyCode::Enter, false, true, Motion::Press) => {
            vec![stroke(KeyCode::Esc), stroke(key.code)]
        }
        (code, ..) => vec![stroke(code)],
    }
}
