//! One game on one or two boards, played frame by frame.

use std::cmp::Ordering;

use serde_json::Map;

use super::bindings::Seat;
use super::opponent::Opponent;
use super::playfield::{Command, Playfield};
use super::setup::{Mode, Setup};
use crate::engine::{Garbage, Rules, Turn};
use crate::tui::scores::{RankedRules, Score};

pub(super) struct Session {
    pub(super) mode: Mode,
    pub(super) seed: u64,
    pub(super) ranked_rules: RankedRules,
    garbage: bool,
    /// One per player. A bot's board is last.
    pub(super) playfields: Vec<Playfield>,
    pub(super) opponent: Option<Opponent>,
    /// The player who lost first.
    first_out: Option<usize>,
}

impl Session {
    /// Both boards get the same pieces, and garbage with the same holes.
    pub(super) fn new(setup: &Setup, mode: Mode) -> Self {
        let (seed, garbage) = (setup.next_seed(), setup.options.garbage && mode != Mode::Alone);
        let game = setup.game(seed, garbage);
        let playfield = |_| Playfield::new(game.clone(), garbage.then(|| Garbage::new(seed)));
        let playfields: Vec<Playfield> =
            (0..if mode == Mode::Alone { 1 } else { 2 }).map(playfield).collect();
        let opponent = (mode == Mode::AgainstBot)
            .then(|| Opponent::new(&setup.bot, &playfields[1], seed, setup.options.pace, &setup.waker));
        let ranked_rules = RankedRules::of(&setup.ranked_rules());
        Self { mode, seed, ranked_rules, garbage, playfields, opponent, first_out: None }
    }

    pub(super) fn rules(&self) -> &Rules {
        self.playfields[0].game().position().rules()
    }

    /// One for each human player.
    pub(super) fn seats(&self) -> &'static [Seat] {
        if self.mode == Mode::TwoPlayers { &[Seat::Left, Seat::Right] } else { &[Seat::Alone] }
    }

    pub(super) fn title(&self, player: usize) -> &str {
        match &self.opponent {
            Some(opponent) if player == 1 => &opponent.name,
            _ => self.seats()[player].title(),
        }
    }

    pub(super) fn bot_stop_reason(&self) -> Option<String> {
        self.opponent.as_ref()?.stop_reason()
    }

    fn is_aborted(&self) -> bool {
        self.opponent.as_ref().is_some_and(Opponent::is_aborted)
    }

    /// Why a player's board has stopped, if it has.
    pub(super) fn ending(&self, player: usize) -> Option<&'static str> {
        match self.playfields[player].turn() {
            _ if player == 1 && self.is_aborted() => Some("Game stopped"),
            _ if player == 1 && self.bot_stop_reason().is_some() => Some("The bot failed"),
            _ if !self.playfields[player].is_over() => None,
            Turn::OutOfPieces => Some("Out of pieces"),
            Turn::LineLimit => Some("Finished"),
            _ => Some("Topped out"),
        }
    }

    /// A bot might never lose, so the game is over when every human player has finished.
    pub(super) fn is_over(&self) -> bool {
        self.playfields[..self.seats().len()].iter().all(Playfield::is_over)
    }

    /// With garbage, the player who survives longer wins. Otherwise the higher score wins.
    pub(super) fn winner_text(&self) -> Option<String> {
        let [left, right] = &self.playfields[..] else { return None };
        if self.is_aborted() {
            return Some("No winner".to_owned());
        }
        let winner = match (self.first_out, left.game().totals().score.cmp(&right.game().totals().score)) {
            (Some(loser), _) if self.garbage => 1 - loser,
            (_, Ordering::Equal) => return Some("Draw".to_owned()),
            (_, order) => usize::from(order == Ordering::Less),
        };
        Some(format!("{} wins", if winner < self.seats().len() { self.title(winner) } else { "The bot" }))
    }

    pub(super) fn apply(&mut self, player: usize, command: Command) {
        self.playfields[player].apply(command);
        self.exchange_garbage();
    }

    pub(super) fn frame(&mut self) {
        let humans = self.seats().len();
        for (player, playfield) in self.playfields.iter_mut().enumerate() {
            playfield.frame(player < humans);
        }
        if let Some(opponent) = &mut self.opponent {
            opponent.frame(&mut self.playfields[1]);
        }
        self.exchange_garbage();
    }

    pub(super) fn frames_to_change(&self) -> Option<u32> {
        let playfields = self
            .playfields
            .iter()
            .enumerate()
            .map(|(player, playfield)| playfield.frames_to_change(player < self.seats().len()));
        playfields.chain(self.opponent.as_ref().map(Opponent::frames_to_change)).flatten().min()
    }

    /// Whether a human player has cleared lines or finished since the last call.
    pub(super) fn take_bell(&mut self) -> bool {
        let humans = self.seats().len();
        let mut ring = false;
        for playfield in &mut self.playfields[..humans] {
            ring |= std::mem::take(&mut playfield.bell_pending);
        }
        ring
    }

    pub(super) fn score(&self, player: usize, name: String) -> Score {
        let totals = self.playfields[player].game().totals();
        Score {
            name,
            score: totals.score,
            lines: totals.lines,
            pieces: totals.pieces,
            seconds: (self.rules().frame_duration() * self.playfields[player].frames).as_secs(),
            saved: crate::text::utc_now(),
            mode: self.mode.key_name().to_owned(),
            garbage: self.garbage,
            seed: self.seed,
            ranked_rules: self.ranked_rules.clone(),
            unknown_keys: Map::new(),
        }
    }

    fn exchange_garbage(&mut self) {
        if self.playfields.len() < 2 {
            return;
        }
        for (from, to) in [(0, 1), (1, 0)] {
            let lines = std::mem::take(&mut self.playfields[from].sent);
            match self.ending(to) {
                None => self.playfields[to].receive(lines),
                Some(_) if matches!(self.playfields[to].turn(), Turn::OutOfPieces | Turn::LineLimit) => {}
                Some(_) => self.first_out = self.first_out.or(Some(to)),
            }
        }
    }
}
