//! The state of `watch`, and how keys and time change it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cursor::{BoardFrame, Cursor};
use super::ranker::Ranker;
use super::recorder::{Goal, Jump, Recorder};
use super::source::{GameEnd, Source};
use crate::tui::screen::{App, Button, Canvas, Input, Viewport, Waker};

const LAST_PIECES: u64 = 50;
const PAGE_ROUNDS: u64 = 100;
/// In pieces per second.
const PACES: [f64; 11] = [0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 100.0, 300.0, 1000.0, 10_000.0];
const MIN_FRAME_TIME: Duration = Duration::from_millis(33);
/// How often the screen checks on a busy thread.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The screen says that the bot is thinking after waiting this long for its move.
const THINKING_AFTER: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// With the time at which the current round was first shown.
    Playing(Instant),
    Paused,
    Jumping(Jump),
}

pub(super) struct Viewer<'a> {
    /// The games of the seed.
    pub(super) sources: &'a [Arc<Source>],
    /// Which of them is shown.
    pub(super) index: usize,
    pub(super) recorder: Recorder,
    pub(super) ranker: Ranker,
    pub(super) cursor: Cursor<'a>,
    /// The round to show. The history may not have it yet.
    target: u64,
    pub(super) boards: Vec<BoardFrame<'a>>,
    /// Set while the cursor is at the end of the game.
    pub(super) game_end: Option<GameEnd>,
    /// When the wait for the current round's move began, if the move is not known yet.
    waiting: Option<Instant>,
    pub(super) mode: Mode,
    pub(super) pace: f64,
    /// The seat that is shown alone, with its ranking. `None` shows both boards.
    pub(super) focus: Option<usize>,
    /// The index in the ranking of the move that is drawn.
    pub(super) candidate: usize,
    waker: Waker,
}

impl<'a> Viewer<'a> {
    pub(super) fn new(
        sources: &'a [Arc<Source>],
        index: usize,
        start: Option<Goal>,
        pace: f64,
        waker: Waker,
    ) -> Self {
        let source = &sources[index];
        let recorder = Recorder::start(source, &waker);
        let cursor = Cursor::near(0, &mut recorder.lock().history, &source.rules);
        let boards = cursor.boards(&recorder.lock().history);
        let mode = match start {
            Some(goal) => Mode::Jumping(Jump::begin(goal, &recorder)),
            None => Mode::Playing(Instant::now()),
        };
        let mut viewer = Self {
            sources,
            index,
            recorder,
            ranker: Ranker::start(source, &waker),
            cursor,
            target: 0,
            focus: (boards.len() == 1).then_some(0),
            boards,
            game_end: None,
            waiting: None,
            mode,
            pace,
            candidate: 0,
            waker,
        };
        viewer.advance(Instant::now());
        viewer
    }

    pub(super) fn source(&self) -> &'a Source {
        &self.sources[self.index]
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.waiting.is_some_and(|since| since.elapsed() > THINKING_AFTER)
    }

    /// Moves as close to the target as the history allows, and asks the recorder to stay a little ahead.
    fn sync_with_history(&mut self, now: Instant) {
        let ahead = if let Mode::Playing(_) = self.mode {
            (self.pace * POLL_INTERVAL.as_secs_f64()) as u64 + 2
        } else {
            1
        };
        self.recorder.request(self.target.saturating_add(ahead));
        let (mut state, before) = (self.recorder.lock(), self.cursor.round);
        let history = &mut state.history;
        self.cursor.seek(self.target, history);
        self.boards = self.cursor.boards(history);
        self.game_end = history.game_end.clone().filter(|_| self.cursor.round == history.rounds());
        let is_waiting = self.cursor.round == history.rounds() && self.game_end.is_none();
        drop(state);

        self.waiting = is_waiting.then(|| self.waiting.unwrap_or(now));
        if !is_waiting {
            self.target = self.cursor.round;
        }
        if self.cursor.round != before {
            self.candidate = 0;
        }
        if self.game_end.is_some() {
            self.mode = Mode::Paused;
        }
        if let Some(seat) = self.focus {
            self.ranker.request((self.cursor.round, seat), &self.boards[seat]);
        }
    }

    fn press(&mut self, button: Button) {
        let (here, ahead) = (self.cursor.round, self.target.max(self.cursor.round));
        let mut go_to = |round: u64| (self.target, self.mode) = (round, Mode::Paused);
        match (button, button.letter()) {
            (Button::RIGHT, _) | (_, Some('.')) => go_to(ahead + 1),
            (Button::LEFT, _) | (_, Some(',')) => go_to(here.saturating_sub(1)),
            (Button::PAGE_DOWN, _) | (_, Some(']')) => go_to(ahead + PAGE_ROUNDS),
            (Button::PAGE_UP, _) | (_, Some('[')) => go_to(here.saturating_sub(PAGE_ROUNDS)),
            (Button::HOME, _) | (_, Some('s')) => go_to(0),
            (Button::END, _) | (_, Some('e')) => {
                self.mode = Mode::Jumping(Jump::begin(Goal::BeforeEnd(LAST_PIECES), &self.recorder));
            }
            (Button::SPACE | Button::PAUSE, _) => {
                let was_paused = matches!(self.mode, Mode::Paused);
                (self.target, self.mode) =
                    (here, if was_paused { Mode::Playing(Instant::now()) } else { Mode::Paused });
            }
            (Button::UP, _) | (_, Some('+' | '=')) => {
                self.pace = PACES.into_iter().find(|&faster| faster > self.pace).unwrap_or(self.pace);
            }
            (Button::DOWN, _) | (_, Some('-')) => {
                self.pace = PACES.into_iter().rfind(|&slower| slower < self.pace).unwrap_or(self.pace);
            }
            (Button::TAB, _) if self.boards.len() == 2 => {
                self.focus = match self.focus {
                    None => Some(0),
                    Some(0) => Some(1),
                    Some(_) => None,
                };
                self.candidate = 0;
            }
            (_, Some(digit @ '1'..='9')) => {
                (self.target, self.mode, self.candidate) =
                    (here, Mode::Paused, digit as usize - '1' as usize);
            }
            (_, Some('n')) if self.sources.len() > 1 => {
                let next = (self.index + 1) % self.sources.len();
                *self = Self::new(self.sources, next, None, self.pace, self.waker.clone());
            }
            _ => {}
        }
    }
}

impl App for Viewer<'_> {
    fn draw(&self, viewport: Viewport) -> Canvas {
        self.layout(viewport)
    }

    fn due(&self) -> Option<Instant> {
        match (self.mode, self.waiting) {
            (Mode::Jumping(_), _) | (_, Some(_)) => Some(Instant::now() + POLL_INTERVAL),
            (Mode::Playing(since), _) => {
                Some((since + Duration::from_secs_f64(1.0 / self.pace)).max(Instant::now() + MIN_FRAME_TIME))
            }
            (Mode::Paused, _) => None,
        }
    }

    fn advance(&mut self, now: Instant) {
        match self.mode {
            Mode::Jumping(jump) => {
                let Some(round) = self.recorder.reach(jump.goal) else { return };
                (self.target, self.mode) = (round, Mode::Paused);
            }
            // Playback does not speed up to recover the time spent waiting for a bot.
            Mode::Playing(_) if self.waiting.is_some() => self.mode = Mode::Playing(now),
            Mode::Playing(since) if now < since + MIN_FRAME_TIME => {}
            Mode::Playing(since) => {
                let elapsed = now.saturating_duration_since(since).as_secs_f64();
                let rounds = (elapsed * self.pace).floor();
                let (max_rounds, spent) = (
                    (self.pace * POLL_INTERVAL.as_secs_f64()).ceil(),
                    Duration::from_secs_f64(rounds / self.pace),
                );
                // A round can be shown only if its move is in the history.
                let known =
                    self.recorder.lock().history.rounds().saturating_sub(1).max(self.cursor.round + 1);
                self.target = (self.cursor.round + rounds.min(max_rounds) as u64).min(known);
                self.mode = Mode::Playing(since + spent);
            }
            Mode::Paused => {}
        }
        self.sync_with_history(now);
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        let Input::Key(stroke) = input else { return ControlFlow::Continue(()) };
        for button in stroke.pressed() {
            match (button, self.mode) {
                (Button::QUIT, _) => return ControlFlow::Break(()),
                (Button::ESC | Button::SPACE, Mode::Jumping(_)) => {
                    let reached = self.recorder.lock().history.rounds().saturating_sub(1);
                    (self.target, self.mode) = (reached.max(self.cursor.round), Mode::Paused);
                }
                (_, Mode::Jumping(_)) => {}
                _ => self.press(button),
            }
            self.advance(Instant::now());
        }
        ControlFlow::Continue(())
    }

    fn pause(&mut self) {
        if let Mode::Playing(_) = self.mode {
            self.mode = Mode::Paused;
        }
    }
}
