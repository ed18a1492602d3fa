//! The game page: playing in real time, pausing, and saving scores at the end.

use std::time::{Duration, Instant};

use super::app::Next;
use super::key_state::KeyState;
use super::name_field::NameField;
use super::session::Session;
use super::setup::{Mode, Setup};
use crate::input::printable::quoted;
use crate::text::grouped;
use crate::tui::scores::{Score, ScoreFile};
use crate::tui::screen::{Button, Input, KeyEvent};
use crate::tui::user_file;

/// A longer gap means that the machine slept or the process was suspended, so that time is skipped.
const MAX_LAG: Duration = Duration::from_secs(1);

pub(super) enum Phase {
    /// The frames up to this moment have been played.
    Playing(Instant),
    Paused,
    Over,
    Naming {
        player: usize,
        field: NameField,
        error: Option<String>,
    },
}

pub(super) struct GamePage {
    pub(super) session: Session,
    pub(super) phase: Phase,
    key_state: KeyState,
    saved: Vec<Score>,
}

impl GamePage {
    pub(super) fn new(setup: &Setup, mode: Mode) -> Self {
        let session = Session::new(setup, mode);
        let key_state = KeyState::new(setup.options.bindings, session.seats().to_vec());
        let phase = if session.is_over() { Phase::Over } else { Phase::Playing(Instant::now()) };
        Self { session, phase, key_state, saved: Vec::new() }
    }

    pub(super) fn due(&self) -> Option<Instant> {
        let Phase::Playing(clock) = self.phase else { return None };
        Some(clock + self.session.rules().frame_duration() * self.session.frames_to_change()?)
    }

    pub(super) fn advance(&mut self, now: Instant) {
        let lag = self.due().map_or(Duration::ZERO, |due| now.saturating_duration_since(due));
        if let Phase::Playing(clock) = &mut self.phase {
            let frame = self.session.rules().frame_duration();
            if lag > MAX_LAG {
                *clock += lag;
            }
            while *clock + frame <= now && !self.session.is_over() {
                *clock += frame;
                self.session.frame();
            }
        }
        if let Some(opponent) = &mut self.session.opponent {
            opponent.poll();
        }
        self.check_game_over();
    }

    pub(super) fn pause(&mut self) {
        if let Phase::Playing(_) = self.phase {
            self.release_keys();
            self.phase = Phase::Paused;
        }
    }

    pub(super) fn handle(&mut self, input: Input, setup: &Setup, warnings: &mut Vec<String>) -> Next {
        match (&mut self.phase, input) {
            (Phase::Naming { player, .. }, Input::Key(event)) if event.is(Button::ESC) => {
                let next = *player + 1;
                return self.ask_name(next);
            }
            (Phase::Naming { .. }, Input::Key(event)) if event.is(Button::ENTER) => {
                return self.save(warnings);
            }
            (Phase::Naming { field, .. }, input) => field.edit(input),
            (_, Input::Key(event)) => return self.press(event, setup),
            (_, Input::FocusLost) => self.release_keys(),
            (_, Input::Paste(_)) => {}
        }
        Next::Stay
    }

    fn press(&mut self, event: KeyEvent, setup: &Setup) -> Next {
        let any = |buttons: &[Button]| buttons.iter().any(|&button| event.is(button));
        match self.phase {
            _ if any(&[Button::QUIT]) => return Next::Quit,
            Phase::Playing(_) if any(&[Button::PAUSE, Button::ESC]) => self.pause(),
            Phase::Playing(_) => {
                for (player, command) in self.key_state.read(event) {
                    self.session.apply(player, command);
                }
                self.check_game_over();
            }
            _ if any(&[Button::ESC]) => return Next::Menu,
            _ if any(&[Button::RESTART]) => return Next::Play(self.session.mode),
            Phase::Paused if any(&[Button::PAUSE]) => self.phase = Phase::Playing(Instant::now()),
            Phase::Over if any(&[Button::ENTER]) && setup.is_ranked() => return self.ask_name(0),
            _ => {}
        }
        Next::Stay
    }

    fn release_keys(&mut self) {
        for (player, command) in self.key_state.release_all() {
            self.session.apply(player, command);
        }
    }

    fn check_game_over(&mut self) {
        if matches!(self.phase, Phase::Playing(_)) && self.session.is_over() {
            self.phase = Phase::Over;
        }
    }

    fn ask_name(&mut self, player: usize) -> Next {
        if player < self.session.seats().len() {
            self.phase = Phase::Naming { player, field: NameField::default(), error: None };
            return Next::Stay;
        }
        self.phase = Phase::Over;
        if self.saved.is_empty() { Next::Stay } else { Next::Ranking(std::mem::take(&mut self.saved)) }
    }

    fn save(&mut self, warnings: &mut Vec<String>) -> Next {
        let Phase::Naming { player, field, error } = &mut self.phase else { return Next::Stay };
        let Some(name) = field.name() else { return Next::Stay };
        let (score, next) = (self.session.score(*player, name), *player + 1);
        match user_file::update(warnings, |file: &mut ScoreFile| file.scores.push(score.clone())) {
            Ok(()) => {
                self.saved.push(score);
                self.ask_name(next)
            }
            Err(cause) => {
                warnings.push(format!(
                    "the score of {} by {} was not saved: {cause}",
                    grouped(score.score),
                    quoted(&score.name)
                ));
                *error = Some(format!("Not saved: {cause}"));
                Next::Stay
            }
        }
    }
}
