//! One game on one or two boards, played frame by frame.

use std::cmp::Ordering;

use serde_json::Map;

use super::bindings::Seat;
use super::opponent::Opponent;
use super::playfield::{Command, Playfield};
use super::setup::{Mode, Setup};
use crate::engine::{Garbage, Rules, Turn};
use crate::text::{counted, grouped};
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
    /// The player who reached the goal first. With garbage, that counts only until a player has lost.
    first_at_goal: Option<usize>,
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
        Self { mode, seed, ranked_rules, garbage, playfields, opponent, first_out: None, first_at_goal: None }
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
            Turn::LineLimit | Turn::Goal => Some("Finished"),
            _ => Some("Topped out"),
        }
    }

    /// A bot might never lose, so the game is over when every human player has finished.
    pub(super) fn is_over(&self) -> bool {
        self.playfields[..self.seats().len()].iter().all(Playfield::is_over)
    }

    /// The first player to reach a goal wins. With garbage, so does the player who survives longer. Otherwise
    /// the player who came closer to the goal wins, or the higher score if there is no goal.
    pub(super) fn winner_text(&self) -> Option<String> {
        let [left, right] = &self.playfields[..] else { return None };
        if self.is_aborted() {
            return Some("No winner".to_owned());
        }
        let [left, right] = [left, right].map(|playfield| {
            let totals = playfield.game().totals();
            self.rules().goal().map_or(totals.score, |goal| goal.progress(totals))
        });
        let winner = match (self.first_at_goal, self.first_out, left.cmp(&right)) {
            (Some(winner), ..) => winner,
            (_, Some(loser), _) if self.garbage => 1 - loser,
            (.., Ordering::Equal) => return Some("Draw".to_owned()),
            (.., order) => usize::from(order == Ordering::Less),
        };
        Some(format!("{} wins", if winner < self.seats().len() { self.title(winner) } else { "The bot" }))
    }

    /// What a player has achieved, in the terms of the ranking.
    pub(super) fn result_text(&self, player: usize) -> String {
        let (title, totals) = (self.title(player), self.playfields[player].game().totals());
        match self.rules().goal().map(|goal| goal.remaining(totals)) {
            Some(0) => format!("{title} took {}", counted(totals.pieces, "piece")),
            Some(to_go) => format!("{title} had {} to go", grouped(to_go)),
            None => format!("{title} scored {}", grouped(totals.score)),
        }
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
            to_go: self.rules().goal().map(|goal| goal.remaining(totals)),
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
        if self.first_at_goal.is_none() && !(self.garbage && self.first_out.is_some()) {
            self.first_at_goal = self.playfields.iter().position(|playfield| playfield.game().reached_goal());
        }
        for (from, to) in [(0, 1), (1, 0)] {
            let lines = std::mem::take(&mut self.playfields[from].sent);
            match self.ending(to) {
                None => self.playfields[to].receive(lines),
                Some(_)
                    if matches!(
                        self.playfields[to].turn(),
                        Turn::OutOfPieces | Turn::LineLimit | Turn::Goal
                    ) => {}
                Some(_) => self.first_out = self.first_out.or(Some(to)),
            }
        }
    }
}
