//! The most recent moves of a game, in bounded memory.
//!
//! Time is counted in rounds. In one round, each board that is still playing places one piece.

use std::collections::VecDeque;
use std::sync::Arc;

use super::source::{GameEnd, Source};
use crate::engine::{Move, Rules};
use crate::results::End;
use crate::tui::screen::Tiles;
use crate::versus::{Duel, OwnedDuel};

/// The number of rounds between two snapshots of the game.
pub(super) const CHUNK_ROUNDS: u64 = 256;
/// This holds over a million rounds, even just after the oldest chunk has been dropped.
const MAX_CHUNKS: usize = 4096;

/// A move, or how the bot failed.
pub(super) type Turn = Result<Move, End>;
/// The placeholder for a board that has no turn in a round.
pub(super) const NO_TURN: Turn = Err(End::OpponentOut);

/// A snapshot of the game, and the moves that follow it.
pub(super) struct Chunk {
    pub(super) start: OwnedDuel,
    /// Each board's colours at the start. They are known once a cursor has passed this point.
    pub(super) tiles: Option<Vec<Tiles>>,
    /// By round, and then by seat.
    turns: Vec<Turn>,
}

pub(super) struct History {
    rules: Arc<Rules>,
    chunks: VecDeque<Chunk>,
    max_chunks: usize,
    boards: usize,
    first: u64,
    rounds: u64,
    /// Set once no more rounds will be added.
    pub(super) game_end: Option<GameEnd>,
}

impl History {
    pub(super) fn new(source: &Source) -> Self {
        Self::with_max_chunks(source, MAX_CHUNKS)
    }

    pub(super) fn with_max_chunks(source: &Source, max_chunks: usize) -> Self {
        let (rules, boards) = (Arc::clone(&source.rules), source.start().boards());
        let chunk = Chunk { start: OwnedDuel::copy(&rules, source.start()), tiles: None, turns: Vec::new() };
        Self { rules, chunks: [chunk].into(), max_chunks, boards, first: 0, rounds: 0, game_end: None }
    }

    /// The earliest round that is still stored.
    pub(super) fn first(&self) -> u64 {
        self.first
    }

    /// How many rounds have been played.
    pub(super) fn rounds(&self) -> u64 {
        self.rounds
    }

    /// Adds complete rounds, which must not cross the end of a chunk. `after` is the game after them.
    pub(super) fn append(&mut self, turns: &[Turn], after: &Duel<'_>) {
        self.chunks.back_mut().expect("there is always a chunk").turns.extend(turns);
        self.rounds += (turns.len() / self.boards) as u64;
        if !turns.is_empty() && self.rounds.is_multiple_of(CHUNK_ROUNDS) {
            let mut turns = Vec::new();
            if self.chunks.len() == self.max_chunks {
                // The oldest chunk's buffer is reused.
                turns = self.chunks.pop_front().map(|oldest| oldest.turns).unwrap_or_default();
                turns.clear();
                self.first += CHUNK_ROUNDS;
            }
            self.chunks.push_back(Chunk { start: OwnedDuel::copy(&self.rules, after), tiles: None, turns });
        }
    }

    /// The chunk that contains `round`, which must be from [`first`](Self::first) to [`rounds`](Self::rounds).
    pub(super) fn chunk(&mut self, round: u64) -> &mut Chunk {
        &mut self.chunks[((round - self.first) / CHUNK_ROUNDS) as usize]
    }

    /// A round's turns by seat, or `None` if it has not been played or has been dropped.
    pub(super) fn turns(&self, round: u64) -> Option<&[Turn]> {
        let chunk = self.chunks.get((round.checked_sub(self.first)? / CHUNK_ROUNDS) as usize)?;
        chunk.turns.chunks(self.boards).nth((round % CHUNK_ROUNDS) as usize)
    }
}
