//! A game in progress as JSON. `docs/reference/formats.md` lists the format.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::Game;
use crate::engine::dealer::{Dealer, Source};
use crate::engine::incoming::{Attacker, Cheese, Incoming};
use crate::engine::pending::Pending;
use crate::engine::random::RandomState;
use crate::engine::{
    Board, Clock, Count, Garbage, GarbageRate, Memory, Piece, Placement, Position, Rules, Sequence, Totals,
};
use crate::input::{InputError, format};

const FORMAT: u32 = 1;
/// No game gets this far, and no count can overflow from here.
const MAX_COUNT: u64 = 1 << 62;

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    rules_id: String,
    size: [usize; 2],
    /// From the floor up. Bit `x` is column `x`.
    rows: Vec<u16>,
    topped_out: bool,
    combo: u16,
    difficult_clears: u32,
    /// The lines that set the level. They include any from before the game's starting position.
    level_lines: u64,
    queue: String,
    held: String,
    hold_used: bool,
    /// The cells of the planned move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    planned: Option<[(usize, usize); 4]>,
    #[serde(with = "SavedTotals")]
    totals: Totals,
    garbage_rows: u8,
    pending: Pending,
    sent_in_opener: u32,
    clock: Clock,
    source: SavedSource,
    /// The randomizer's memory now, and before the last piece.
    memory: [(u8, String); 2],
    /// The stream, and the last hole.
    cheese: Option<(RandomState, Option<u8>)>,
    /// The rate, the streams of attacks and of holes, and the last hole.
    attacker: Option<(GarbageRate, RandomState, RandomState, Option<u8>)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedSource {
    Random(RandomState),
    /// The pieces that have not been dealt.
    Sequence(String),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Totals")]
struct SavedTotals {
    pieces: u64,
    lines: u64,
    score: u64,
    clears: [u64; 4],
    attack: u64,
    peak_height: Count,
    t_spins: Count,
    perfect_clears: Count,
    garbage_cleared: Count,
    frames: u64,
    #[serde(default)]
    score_at_level_19: Option<NonZeroU64>,
    #[serde(default)]
    score_at_level_29: Option<NonZeroU64>,
}

impl<'r> Game<'r> {
    /// The whole game except its rules, including the pieces and the garbage that are yet to come.
    ///
    /// ```
    /// use tetris_sim::{Game, Rules};
    ///
    /// let rules = Rules::preset("guideline")?;
    /// let mut game = Game::new(&rules, 7);
    /// let mut restored = Game::from_json(&rules, &game.to_json())?;
    /// game.play(game.moves()[0])?;
    /// restored.play(restored.moves()[0])?;
    /// assert!(game.preview().eq(restored.preview()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_json(&self) -> String {
        let (position, board) = (&self.position, self.board());
        let incoming = self.incoming.as_deref().cloned().unwrap_or_default();
        let memory = |memory: Memory| (memory.taken, letters(memory.recent.into_iter().flatten()));
        let saved = Saved {
            format: FORMAT,
            rules_id: position.rules().id(),
            size: [board.width(), board.height()],
            rows: board.rows()[..board.stack_height()].to_vec(),
            topped_out: position.is_topped_out(),
            combo: position.combo() as u16,
            difficult_clears: position.difficult_clears(),
            level_lines: position.level_lines(),
            queue: letters(self.queue.iter()),
            held: letters(self.held),
            hold_used: self.hold_used,
            planned: position.planned().map(Placement::cells),
            totals: self.totals,
            garbage_rows: position.garbage_rows(),
            pending: self.pending.clone(),
            sent_in_opener: self.sent_in_opener,
            clock: self.clock,
            source: match &self.dealer.source {
                Source::Seeded(random) => SavedSource::Random(RandomState::of(random)),
                Source::Fixed { sequence, next } => {
                    SavedSource::Sequence(letters(sequence.pieces()[*next..].iter().copied()))
                }
            },
            memory: [self.dealer.memory, self.dealer.earlier].map(memory),
            cheese: incoming
                .cheese
                .map(|it| (RandomState::of(&it.random), it.last_hole.map(|hole| hole as u8))),
            attacker: incoming.attacker.map(|it| {
                (
                    it.rate,
                    RandomState::of(&it.random),
                    RandomState::of(&it.garbage.random),
                    it.garbage.last_hole,
                )
            }),
        };
        serde_json::to_string(&saved).expect("the keys are text")
    }

    /// The game that [`to_json`](Self::to_json) saved. It fails if `rules` are not those of that game.
    pub fn from_json(rules: &'r Rules, text: &str) -> Result<Self, InputError> {
        let saved: Saved = format::parse_json(text, "a saved game", FORMAT)?;
        if saved.rules_id != rules.id() || saved.size != [rules.width(), rules.height()] {
            return Err(InputError::new("the game was saved under other rules"));
        }
        saved
            .restore(rules)
            .ok_or_else(|| InputError::new("the saved game is damaged: no game can be like it"))
    }
}

impl Saved {
    fn restore(self, rules: &Rules) -> Option<Game<'_>> {
        let (position, queue, held) = (self.position(rules)?, pieces(&self.queue)?, pieces(&self.held)?);
        let Totals { pieces: placed, lines, attack, clears, .. } = self.totals;
        let is_possible = queue.len() <= rules.preview() + 1
            && self.pending.is_valid()
            && held.len() <= usize::from(rules.has_hold())
            && usize::from(self.garbage_rows) <= position.board().stack_height()
            && [placed, lines, attack, self.level_lines]
                .iter()
                .chain(&clears)
                .all(|&count| count < MAX_COUNT);
        if !is_possible {
            return None;
        }
        let source = match self.source {
            SavedSource::Random(state) => Source::Seeded(state.restore()),
            SavedSource::Sequence(text) => {
                Source::Fixed { sequence: Sequence::from_iter(pieces(&text)?), next: 0 }
            }
        };
        let [memory, earlier] = self.memory.map(|(taken, recent)| {
            let recent = if recent.is_empty() { None } else { Some(pieces(&recent)?.try_into().ok()?) };
            Some(Memory { taken, recent })
        });
        let dealer = Dealer { source, memory: memory?, earlier: earlier? };
        let mut game = Game::without_pieces(position, dealer, self.totals);
        queue.into_iter().for_each(|piece| game.queue.push(piece));
        if let Some(cells) = self.planned {
            game.plan(Placement::from_cells(cells)?.into()).ok()?;
        }
        let cheese = self
            .cheese
            .map(|(state, hole)| Cheese { random: state.restore(), last_hole: hole.map(u32::from) });
        let attacker = self.attacker.map(|(rate, attacks, holes, last_hole)| Attacker {
            rate,
            random: attacks.restore(),
            garbage: Garbage { random: holes.restore(), last_hole },
        });
        let has_incoming = cheese.is_some() || attacker.is_some();
        Some(Game {
            held: held.first().copied(),
            hold_used: self.hold_used,
            plain: game.plain && self.garbage_rows == 0 && !has_incoming && self.clock == Clock::None,
            pending: self.pending,
            sent_in_opener: self.sent_in_opener,
            clock: self.clock,
            incoming: has_incoming.then(|| Box::new(Incoming { cheese, attacker, ..Incoming::default() })),
            ..game
        })
    }

    fn position<'r>(&self, rules: &'r Rules) -> Option<Position<'r>> {
        let mut board = Board::new(rules.width(), rules.height()).ok()?;
        if self.rows.len() >= Board::ROWS || self.rows.iter().any(|row| row & !board.full_row() != 0) {
            return None;
        }
        for (y, row) in self.rows.iter().enumerate() {
            (0..rules.width()).filter(|x| row >> x & 1 == 1).for_each(|x| board.fill(x, y));
        }
        let position =
            Position::restored(rules, board, self.combo.into(), self.difficult_clears, self.level_lines);
        let mut position = position.with_garbage_rows(self.garbage_rows);
        position.set_time(self.totals.frames);
        if self.topped_out {
            return Some(position.lost());
        }
        // This rejects a full row, and a stack that is higher than the rules allow.
        Position::parse(rules, &board.to_string()).ok().map(|_| position)
    }
}

fn letters(pieces: impl IntoIterator<Item = Piece>) -> String {
    pieces.into_iter().map(Piece::letter).collect()
}

fn pieces(letters: &str) -> Option<Vec<Piece>> {
    letters.chars().map(|letter| Piece::ALL.into_iter().find(|piece| piece.letter() == letter)).collect()
}
