//! The keys and the clock of `watch`.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::analyst::Analyst;
use super::cursor::{Cursor, Shot};
use super::reel::{Goal, Journey, Reel};
use super::source::{Finish, Source};
use crate::tui::screen::{App, Button, Input, Room, Sheet, Waker};

const LAST_PIECES: u64 = 50;
const PAGE: u64 = 100;
/// Pieces a second.
const PACES: [f64; 11] = [0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 100.0, 300.0, 1000.0, 10_000.0];
/// The least time between two pictures, and the time between two looks at a thread that is busy.
const PICTURE: Duration = Duration::from_millis(33);
const LOOK: Duration = Duration::from_millis(100);
/// A bot is said to be thinking once it has kept the screen waiting this long.
const LATE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// The round in view has been shown since then.
    Playing(Instant),
    Paused,
    Jumping(Journey),
}

pub(super) struct Viewer<'a> {
    /// The games of the seed, and which of them this is.
    pub(super) sources: &'a [Source],
    pub(super) game: usize,
    pub(super) reel: Reel,
    pub(super) analyst: Analyst,
    pub(super) cursor: Cursor,
    /// The round to be at, which the tape may not have yet.
    target: u64,
    pub(super) shots: Vec<Shot>,
    /// Set while the cursor is at the end of the game.
    pub(super) finish: Option<Finish>,
    /// Since when the move in view has been waited for.
    waiting: Option<Instant>,
    pub(super) mode: Mode,
    pub(super) pace: f64,
    /// The one board that is shown, with its ranking. `None` for both.
    pub(super) focus: Option<usize>,
    /// The place in the ranking of the move that is drawn.
    pub(super) candidate: usize,
    waker: Waker,
}

impl<'a> Viewer<'a> {
    pub(super) fn new(sources: &'a [Source], start: Option<Goal>, pace: f64, waker: Waker) -> Self {
        Self::of_game(0, sources, start, pace, waker)
    }

    fn of_game(game: usize, sources: &'a [Source], start: Option<Goal>, pace: f64, waker: Waker) -> Self {
        let (reel, analyst) = (Reel::start(&sources[game], &waker), Analyst::start(&sources[game], &waker));
        let cursor = Cursor::near(0, &mut reel.lock().tape);
        let shots = cursor.shots(&reel.lock().tape);
        let mode =
            start.map_or(Mode::Playing(Instant::now()), |goal| Mode::Jumping(Journey::begin(goal, &reel)));
        let (focus, finish, waiting) = ((shots.len() == 1).then_some(0), None, None);
        let (target, candidate) = (0, 0);
        let mut viewer = Self {
            sources,
            game,
            reel,
            analyst,
            cursor,
            target,
            shots,
            finish,
            waiting,
            mode,
            pace,
            focus,
            candidate,
            waker,
        };
        viewer.advance(Instant::now());
        viewer
    }

    pub(super) fn source(&self) -> &'a Source {
        &self.sources[self.game]
    }

    pub(super) fn problems(&self) -> Vec<String> {
        self.reel.lock().tape.finish.iter().flat_map(|finish| finish.problems.clone()).collect()
    }

    pub(super) fn is_late(&self) -> bool {
        self.waiting.is_some_and(|since| since.elapsed() > LATE)
    }

    /// Brings the picture as near to the target as the tape allows, and has the game played a little further.
    fn follow(&mut self, now: Instant) {
        let ahead =
            if let Mode::Playing(_) = self.mode { (self.pace * LOOK.as_secs_f64()) as u64 + 2 } else { 1 };
        self.reel.want(self.target.saturating_add(ahead));
        let (mut state, before) = (self.reel.lock(), self.cursor.round);
        let tape = &mut state.tape;
        self.cursor.seek(self.target, tape);
        self.shots = self.cursor.shots(tape);
        self.finish = tape.finish.clone().filter(|_| self.cursor.round == tape.rounds());
        let is_waiting = self.cursor.round == tape.rounds() && self.finish.is_none();
        drop(state);

        self.waiting = is_waiting.then(|| self.waiting.unwrap_or(now));
        if !is_waiting {
            self.target = self.cursor.round;
        }
        if self.cursor.round != before {
            self.candidate = 0;
        }
        if self.finish.is_some() {
            self.mode = Mode::Paused;
        }
        if let Some(seat) = self.focus {
            self.analyst.consider((self.cursor.round, seat), &self.shots[seat]);
        }
    }

    fn press(&mut self, button: Button) {
        let (here, ahead) = (self.cursor.round, self.target.max(self.cursor.round));
        let mut go_to = |round: u64| (self.target, self.mode) = (round, Mode::Paused);
        match (button, button.letter()) {
            (Button::RIGHT, _) | (_, Some('.')) => go_to(ahead + 1),
            (Button::LEFT, _) | (_, Some(',')) => go_to(here.saturating_sub(1)),
            (Button::PAGE_DOWN, _) | (_, Some(']')) => go_to(ahead + PAGE),
            (Button::PAGE_UP, _) | (_, Some('[')) => go_to(here.saturating_sub(PAGE)),
            (Button::HOME, _) | (_, Some('s')) => go_to(0),
            (Button::END, _) | (_, Some('e')) => {
                self.mode = Mode::Jumping(Journey::begin(Goal::BeforeEnd(LAST_PIECES), &self.reel));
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
            (Button::TAB, _) if self.shots.len() == 2 => {
                (self.focus, self.candidate) =
                    (self.focus.map_or(Some(0), |seat| (seat == 0).then_some(1)), 0);
            }
            (_, Some(digit @ '1'..='9')) => {
                (self.target, self.mode, self.candidate) =
                    (here, Mode::Paused, digit as usize - '1' as usize);
            }
            (_, Some('n')) if self.sources.len() > 1 => {
                let next = (self.game + 1) % self.sources.len();
                *self = Self::of_game(next, self.sources, None, self.pace, self.waker.clone());
            }
            _ => {}
        }
    }
}

impl App for Viewer<'_> {
    fn sheet(&self, room: Room) -> Sheet {
        self.picture(room)
    }

    fn due(&self) -> Option<Instant> {
        match (self.mode, self.waiting) {
            (Mode::Jumping(_), _) | (_, Some(_)) => Some(Instant::now() + LOOK),
            (Mode::Playing(since), _) => {
                Some((since + Duration::from_secs_f64(1.0 / self.pace)).max(Instant::now() + PICTURE))
            }
            (Mode::Paused, _) => None,
        }
    }

    fn advance(&mut self, now: Instant) {
        match self.mode {
            Mode::Jumping(journey) => {
                let Some(round) = self.reel.reach(journey.goal) else { return };
                (self.target, self.mode) = (round, Mode::Paused);
            }
            // Time spent waiting for a bot is not made up for.
            Mode::Playing(_) if self.waiting.is_some() => self.mode = Mode::Playing(now),
            Mode::Playing(since) if now < since + PICTURE => {}
            Mode::Playing(since) => {
                let elapsed = now.saturating_duration_since(since).as_secs_f64();
                let rounds = (elapsed * self.pace).floor();
                let (most, spent) =
                    ((self.pace * LOOK.as_secs_f64()).ceil(), Duration::from_secs_f64(rounds / self.pace));
                // The last round on the tape is the last whose move can be shown.
                let known = self.reel.lock().tape.rounds().saturating_sub(1).max(self.cursor.round + 1);
                self.target = (self.cursor.round + rounds.min(most) as u64).min(known);
                self.mode = Mode::Playing(since + spent);
            }
            Mode::Paused => {}
        }
        self.follow(now);
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        let Input::Key(stroke) = input else { return ControlFlow::Continue(()) };
        for button in stroke.pressed() {
            match (button, self.mode) {
                (Button::QUIT, _) => return ControlFlow::Break(()),
                (Button::ESC | Button::SPACE, Mode::Jumping(_)) => {
                    let reached = self.reel.lock().tape.rounds().saturating_sub(1);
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
