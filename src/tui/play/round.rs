//! One game on one or two boards, a frame at a time.

use std::cmp::Ordering;

use serde_json::Map;

use super::bindings::Seat;
use super::opponent::Opponent;
use super::setup::{Mode, Setup};
use super::side::{Command, Side};
use crate::engine::{Garbage, Rules, Turn};
use crate::tui::scores::{Score, Under};

pub(super) struct Round {
    pub(super) mode: Mode,
    pub(super) seed: u64,
    pub(super) under: Under,
    garbage: bool,
    /// The people come first.
    pub(super) sides: Vec<Side>,
    pub(super) opponent: Option<Opponent>,
    /// The side that was out first.
    first_out: Option<usize>,
}

impl Round {
    /// Both sides get the same pieces, and the same holes.
    pub(super) fn new(setup: &Setup, mode: Mode) -> Self {
        let (seed, garbage) = (setup.next_seed(), setup.options.garbage && mode != Mode::Alone);
        let game = setup.game(seed, garbage);
        let side = |_| Side::new(game.clone(), garbage.then(|| Garbage::new(seed)));
        let sides: Vec<Side> = (0..if mode == Mode::Alone { 1 } else { 2 }).map(side).collect();
        let opponent = (mode == Mode::AgainstBot)
            .then(|| Opponent::new(setup.bot.clone(), &sides[1], seed, setup.options.pace, &setup.waker));
        let under = Under::of(&setup.ranked_rules());
        Self { mode, seed, under, garbage, sides, opponent, first_out: None }
    }

    pub(super) fn rules(&self) -> &'static Rules {
        self.sides[0].game().position().rules()
    }

    /// One for each side that a person plays.
    pub(super) fn seats(&self) -> &'static [Seat] {
        if self.mode == Mode::TwoPlayers { &[Seat::Left, Seat::Right] } else { &[Seat::Alone] }
    }

    pub(super) fn title(&self, side: usize) -> &str {
        match &self.opponent {
            Some(opponent) if side == 1 => &opponent.name,
            _ => self.seats()[side].title(),
        }
    }

    pub(super) fn bot_failure(&self) -> Option<&str> {
        self.opponent.as_ref()?.failure.as_deref()
    }

    /// Why a side has stopped, if it has.
    pub(super) fn ending(&self, side: usize) -> Option<&'static str> {
        match self.sides[side].turn() {
            _ if side == 1 && self.bot_failure().is_some() => Some("The bot failed"),
            _ if !self.sides[side].is_over() => None,
            Turn::OutOfPieces => Some("Out of pieces"),
            Turn::LineLimit => Some("Finished"),
            _ => Some("Topped out"),
        }
    }

    /// A bot may never lose, so only the people count.
    pub(super) fn is_over(&self) -> bool {
        self.sides[..self.seats().len()].iter().all(Side::is_over)
    }

    /// With garbage, the side that outlasts the other wins. Otherwise the higher score does.
    pub(super) fn verdict(&self) -> Option<String> {
        let [left, right] = &self.sides[..] else { return None };
        let winner = match (self.first_out, left.game().totals().score.cmp(&right.game().totals().score)) {
            (Some(loser), _) if self.garbage => 1 - loser,
            (_, Ordering::Equal) => return Some("A draw".to_owned()),
            (_, order) => usize::from(order == Ordering::Less),
        };
        Some(format!("{} wins", if winner < self.seats().len() { self.title(winner) } else { "The bot" }))
    }

    pub(super) fn obey(&mut self, side: usize, command: Command) {
        self.sides[side].obey(command);
        self.exchange();
    }

    pub(super) fn frame(&mut self) {
        let people = self.seats().len();
        self.sides.iter_mut().enumerate().for_each(|(i, side)| side.frame(i < people));
        if let Some(opponent) = &mut self.opponent {
            opponent.frame(&mut self.sides[1]);
        }
        self.exchange();
    }

    pub(super) fn frames_to_change(&self) -> Option<u32> {
        let sides =
            self.sides.iter().enumerate().map(|(i, side)| side.frames_to_change(i < self.seats().len()));
        sides.chain(self.opponent.as_ref().map(Opponent::frames_to_change)).flatten().min()
    }

    /// Whether a person has cleared lines or ended since the last call.
    pub(super) fn take_bell(&mut self) -> bool {
        let people = self.seats().len();
        self.sides[..people].iter_mut().fold(false, |rang, side| rang | std::mem::take(&mut side.rang))
    }

    pub(super) fn score(&self, side: usize, name: String) -> Score {
        let totals = self.sides[side].game().totals();
        Score {
            name,
            score: totals.score,
            lines: totals.lines,
            pieces: totals.pieces,
            seconds: (self.rules().frame_duration() * self.sides[side].frames).as_secs(),
            saved: crate::text::utc_now(),
            mode: self.mode.word().to_owned(),
            garbage: self.garbage,
            seed: self.seed,
            under: self.under.clone(),
            others: Map::new(),
        }
    }

    fn exchange(&mut self) {
        if self.sides.len() < 2 {
            return;
        }
        for (from, to) in [(0, 1), (1, 0)] {
            let lines = std::mem::take(&mut self.sides[from].sent);
            match self.ending(to) {
                None => self.sides[to].receive(lines),
                Some(_) if matches!(self.sides[to].turn(), Turn::OutOfPieces | Turn::LineLimit) => {}
                Some(_) => self.first_out = self.first_out.or(Some(to)),
            }
        }
    }
}
