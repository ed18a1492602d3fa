//! A round against the clock: playing, pausing, and saving scores at the end.

use std::time::{Duration, Instant};

use super::arcade::Next;
use super::hands::Hands;
use super::name::NameField;
use super::round::Round;
use super::setup::{Mode, Setup};
use crate::input::printable::quoted;
use crate::text::grouped;
use crate::tui::scores::{Book, Score};
use crate::tui::screen::{Button, Input, Stroke};
use crate::tui::user_file;

/// A longer gap means that the machine slept or the program was stopped, and is not played.
const LONGEST_LAG: Duration = Duration::from_secs(1);

pub(super) enum Phase {
    /// The frames up to this moment have been played.
    Playing(Instant),
    Paused,
    Over,
    Naming {
        side: usize,
        field: NameField,
        error: Option<String>,
    },
}

pub(super) struct RoundPage {
    pub(super) round: Round,
    pub(super) phase: Phase,
    hands: Hands,
    saved: Vec<Score>,
}

impl RoundPage {
    pub(super) fn new(setup: &Setup, mode: Mode) -> Self {
        let round = Round::new(setup, mode);
        let hands = Hands::new(setup.options.bindings, round.seats().to_vec());
        let phase = if round.is_over() { Phase::Over } else { Phase::Playing(Instant::now()) };
        Self { round, phase, hands, saved: Vec::new() }
    }

    pub(super) fn due(&self) -> Option<Instant> {
        let Phase::Playing(clock) = self.phase else { return None };
        Some(clock + self.round.rules().frame_duration() * self.round.frames_to_change()?)
    }

    pub(super) fn advance(&mut self, now: Instant) {
        let lag = self.due().map_or(Duration::ZERO, |due| now.saturating_duration_since(due));
        if let Phase::Playing(clock) = &mut self.phase {
            let frame = self.round.rules().frame_duration();
            if lag > LONGEST_LAG {
                *clock += lag;
            }
            while *clock + frame <= now && !self.round.is_over() {
                *clock += frame;
                self.round.frame();
            }
        }
        self.round.opponent.iter_mut().for_each(|opponent| opponent.listen());
        self.notice_the_end();
    }

    pub(super) fn pause(&mut self) {
        if let Phase::Playing(_) = self.phase {
            self.lift_keys();
            self.phase = Phase::Paused;
        }
    }

    pub(super) fn handle(&mut self, input: Input, setup: &Setup, warnings: &mut Vec<String>) -> Next {
        match (&mut self.phase, input) {
            (Phase::Naming { side, .. }, Input::Key(stroke)) if stroke.is(Button::ESC) => {
                let next = *side + 1;
                return self.ask_name(next);
            }
            (Phase::Naming { .. }, Input::Key(stroke)) if stroke.is(Button::ENTER) => {
                return self.save(warnings);
            }
            (Phase::Naming { field, .. }, input) => field.edit(input),
            (_, Input::Key(stroke)) => return self.press(stroke, setup),
            (_, Input::FocusLost) => self.lift_keys(),
            (_, Input::Paste(_)) => {}
        }
        Next::Stay
    }

    fn press(&mut self, stroke: Stroke, setup: &Setup) -> Next {
        let any = |buttons: &[Button]| buttons.iter().any(|&button| stroke.is(button));
        match self.phase {
            _ if any(&[Button::QUIT]) => return Next::Quit,
            Phase::Playing(_) if any(&[Button::PAUSE, Button::ESC]) => self.pause(),
            Phase::Playing(_) => {
                self.hands
                    .read(stroke)
                    .into_iter()
                    .for_each(|(side, command)| self.round.obey(side, command));
                self.notice_the_end();
            }
            _ if any(&[Button::ESC]) => return Next::Menu,
            _ if any(&[Button::RESTART]) => return Next::Play(self.round.mode),
            Phase::Paused if any(&[Button::PAUSE]) => self.phase = Phase::Playing(Instant::now()),
            Phase::Over if any(&[Button::ENTER]) && setup.is_ranked() => return self.ask_name(0),
            _ => {}
        }
        Next::Stay
    }

    fn lift_keys(&mut self) {
        self.hands.lift().into_iter().for_each(|(side, command)| self.round.obey(side, command));
    }

    fn notice_the_end(&mut self) {
        if matches!(self.phase, Phase::Playing(_)) && self.round.is_over() {
            self.phase = Phase::Over;
        }
    }

    fn ask_name(&mut self, side: usize) -> Next {
        if side < self.round.seats().len() {
            self.phase = Phase::Naming { side, field: NameField::default(), error: None };
            return Next::Stay;
        }
        self.phase = Phase::Over;
        if self.saved.is_empty() { Next::Stay } else { Next::Ranking(std::mem::take(&mut self.saved)) }
    }

    fn save(&mut self, warnings: &mut Vec<String>) -> Next {
        let Phase::Naming { side, field, error } = &mut self.phase else { return Next::Stay };
        let Some(name) = field.name() else { return Next::Stay };
        let (score, next) = (self.round.score(*side, name), *side + 1);
        match user_file::update(warnings, |book: &mut Book| book.scores.push(score.clone())) {
            Ok(_) => {
                self.saved.push(score);
                self.ask_name(next)
            }
            Err(cause) => {
                warnings.push(format!(
                    "{} by {} was not saved: {cause}",
                    grouped(score.score),
                    quoted(&score.name)
                ));
                *error = Some(format!("Not saved: {cause}"));
                Next::Stay
            }
        }
    }
}
