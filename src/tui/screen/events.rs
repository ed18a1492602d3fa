//! One queue for keys and for wake-ups from other threads, so that the screen can sleep on it.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self as terminal, KeyCode, KeyEventKind, KeyModifiers};

use super::Button;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::run::driver::STACK_BYTES;
use crate::run::play::catch_bug;

/// A terminal can close without sending a signal, so a long sleep checks for that this often.
const MAX_SLEEP: Duration = Duration::from_secs(2);
/// How long threads get to drop their bots at the end. A thread that is stuck in a bot is abandoned.
const SHUTDOWN_GRACE: Duration = Duration::from_millis(500);
/// This limit keeps a flood of keys from freezing the screen.
const MAX_EVENTS_PER_FRAME: usize = 256;
const CLOSED: &str = "the terminal was closed";

pub(super) enum Event {
    Input(Input),
    /// Another thread has changed something.
    Wake,
    Redraw,
    Suspend,
    Stop(&'static str),
}

/// What the user did.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    Key(KeyEvent),
    Paste(String),
    /// The window has lost focus, so the keys that are down will get no release event.
    FocusLost,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyEvent {
    /// The key as it was typed, without converting its case or script.
    pub(crate) code: KeyCode,
    pub(crate) action: KeyAction,
    pub(crate) at: Instant,
}

/// Most terminals do not report releases, and report a repeat as another press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyAction {
    Press,
    Repeat,
    Release,
}

impl KeyEvent {
    /// The buttons that this event presses or repeats.
    pub(crate) fn pressed(self) -> Vec<Button> {
        if self.action == KeyAction::Release { Vec::new() } else { Button::from_code(self.code) }
    }

    /// Whether this is a new press of `button`, and not a repeat.
    pub(crate) fn is(self, button: Button) -> bool {
        self.action == KeyAction::Press && self.pressed() == [button]
    }
}

pub(crate) struct Events {
    queue: Receiver<Event>,
    waker: Waker,
    /// Nothing is sent on this channel. It closes when the last [`Waker`] is dropped.
    running: Receiver<()>,
    cancel: Cancel,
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

    /// Runs `work` on a new thread. It runs a bot, so it may never return.
    ///
    /// `on_error` is called if the work fails or panics, or if the thread cannot be started. A bot's own
    /// panics are caught closer to the bot, so a panic here is a failure of the harness.
    pub(crate) fn spawn(
        &self,
        work: impl FnOnce(&Waker) -> Result<(), Error> + Send + 'static,
        on_error: impl FnOnce(Error) + Clone + Send + 'static,
    ) {
        let (waker, on_thread_error) = (self.clone(), on_error.clone());
        let run = move || {
            catch_bug(|| work(&waker)).unwrap_or_else(on_thread_error);
            waker.wake();
        };
        if let Err(error) = thread::Builder::new().name("bot".to_owned()).stack_size(STACK_BYTES).spawn(run) {
            on_error(Error::system("start a thread", error));
        }
    }
}

impl Events {
    pub(crate) fn new(cancel: &Cancel) -> Self {
        let (sender, queue) = mpsc::channel();
        let (token, running) = mpsc::channel();
        Self { queue, waker: Waker { queue: sender, _running: token }, running, cancel: cancel.clone() }
    }

    pub(crate) fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// A function to call after cancelling, so that a sleeping screen notices at once.
    pub(crate) fn cancel_notifier(&self) -> impl Fn() + Send + Sync + use<> {
        let queue = self.waker.queue.clone();
        move || _ = queue.send(Event::Wake)
    }

    pub(crate) fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Waits briefly for the threads to end. Drop their owners first, so that they are told to stop.
    pub(crate) fn finish(self) {
        drop(self.waker);
        let _ = self.running.recv_timeout(SHUTDOWN_GRACE);
    }

    pub(super) fn listen_for_keys(&self) -> Result<(), Error> {
        let queue = self.waker.queue.clone();
        // The first poll installs the handler for resizes, which must happen before the first frame.
        let _ = terminal::poll(Duration::ZERO);
        spawn_listener(move || {
            while let Ok(event) = terminal::read() {
                translate(event).into_iter().for_each(|event| _ = queue.send(event));
            }
            let _ = queue.send(Event::Stop(CLOSED));
        })
    }

    /// Waits for the next event. Returns `None` if `due` comes first.
    pub(super) fn wait(&self, due: Option<Instant>) -> Option<Event> {
        loop {
            let left = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match self.queue.recv_timeout(left.min(MAX_SLEEP)) {
                Ok(event) => return Some(event),
                Err(_) if left <= MAX_SLEEP => return None,
                Err(_) if self.cancel.is_cancelled() => return None,
                Err(_) if !io::stdin().is_terminal() => return Some(Event::Stop(CLOSED)),
                Err(_) => {}
            }
        }
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = Event> {
        self.queue.try_iter().take(MAX_EVENTS_PER_FRAME)
    }
}

/// SIGQUIT would otherwise end the process with the terminal still in raw mode.
#[cfg(unix)]
pub(super) fn treat_quit_as_termination() -> Result<(), Error> {
    use signal_hook::consts::{SIGQUIT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGQUIT]) else { return Ok(()) };
    spawn_listener(move || signals.forever().for_each(|_| _ = signal_hook::low_level::raise(SIGTERM)))
}

fn spawn_listener(listen: impl FnOnce() + Send + 'static) -> Result<(), Error> {
    thread::Builder::new().spawn(listen).map(drop).map_err(|error| Error::system("start a thread", error))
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

fn translate_key(key: terminal::KeyEvent) -> Vec<Event> {
    let action = match key.kind {
        KeyEventKind::Press => KeyAction::Press,
        KeyEventKind::Repeat => KeyAction::Repeat,
        KeyEventKind::Release => KeyAction::Release,
    };
    let key_event = |code| Event::Input(Input::Key(KeyEvent { code, action, at: Instant::now() }));
    let [control, alt] = [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| key.modifiers.contains(held));
    match (key.code, control, alt, action) {
        (KeyCode::Char(_), true, false, KeyAction::Press | KeyAction::Repeat) => {
            match Button::from_code(key.code).first().and_then(|button| button.letter()) {
                Some('c') => vec![Event::Stop("stopped by Ctrl-C")],
                Some('z') => vec![Event::Suspend],
                Some('l') => vec![Event::Redraw],
                Some('j') => vec![key_event(KeyCode::Enter)],
                Some('h') => vec![key_event(KeyCode::Backspace)],
                _ => Vec::new(),
            }
        }
        // A key that follows Esc closely arrives as that key with Alt.
        (KeyCode::Char(_) | KeyCode::Enter, false, true, KeyAction::Press) => {
            vec![key_event(KeyCode::Esc), key_event(key.code)]
        }
        (code, ..) => vec![key_event(code)],
    }
}
