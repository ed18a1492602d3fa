//! The latest moves of a game, in bounded memory.
//!
//! Time is counted in rounds. In a round each board that is still in the game places one piece.

use std::collections::VecDeque;

use super::source::Finish;
use crate::engine::Move;
use crate::results::End;
use crate::tui::screen::Paint;
use crate::versus::Duel;

/// Rounds from one saved game to the next.
pub(super) const STRETCH: u64 = 256;
/// With a full one to spare, over a million rounds.
const MAX_STRETCHES: usize = 4096;

/// A move, or how the bot failed.
pub(super) type Turn = Result<Move, End>;
/// Stands for a board that has no turn in a round.
pub(super) const NO_TURN: Turn = Err(End::OpponentOut);

pub(super) struct Stretch {
    pub(super) start: Duel<'static>,
    /// The colours at its start, once someone has watched that far.
    pub(super) paints: Option<Vec<Paint>>,
    /// By round, and then by seat.
    turns: Vec<Turn>,
}

pub(super) struct Tape {
    stretches: VecDeque<Stretch>,
    most_stretches: usize,
    boards: usize,
    first: u64,
    rounds: u64,
    pub(super) finish: Option<Finish>,
}

impl Tape {
    pub(super) fn new(opening: &Duel<'static>) -> Self {
        Self::keeping(MAX_STRETCHES, opening)
    }

    pub(super) fn keeping(most_stretches: usize, opening: &Duel<'static>) -> Self {
        let stretches = [Stretch { start: opening.clone(), paints: None, turns: Vec::new() }].into();
        Self { stretches, most_stretches, boards: opening.boards(), first: 0, rounds: 0, finish: None }
    }

    /// The earliest round that it still has.
    pub(super) fn first(&self) -> u64 {
        self.first
    }

    /// How many rounds have been played.
    pub(super) fn rounds(&self) -> u64 {
        self.rounds
    }

    /// Adds whole rounds, up to the end of a stretch at most. They left the game as `after`.
    pub(super) fn append(&mut self, turns: &[Turn], after: &Duel<'static>) {
        self.stretches.back_mut().expect("there is always a stretch").turns.extend(turns);
        self.rounds += (turns.len() / self.boards) as u64;
        if !turns.is_empty() && self.rounds.is_multiple_of(STRETCH) {
            let mut turns = Vec::new();
            if self.stretches.len() == self.most_stretches {
                turns = self.stretches.pop_front().map(|oldest| oldest.turns).unwrap_or_default();
                turns.clear();
                self.first += STRETCH;
            }
            self.stretches.push_back(Stretch { start: after.clone(), paints: None, turns });
        }
    }

    /// The one that a round from [`first`](Self::first) to [`rounds`](Self::rounds) is in.
    pub(super) fn stretch(&mut self, round: u64) -> &mut Stretch {
        &mut self.stretches[((round - self.first) / STRETCH) as usize]
    }

    /// By seat, unless the round has not been played or has been dropped.
    pub(super) fn turns(&self, round: u64) -> Option<&[Turn]> {
        let stretch = self.stretches.get((round.checked_sub(self.first)? / STRETCH) as usize)?;
        stretch.turns.chunks(self.boards).nth((round % STRETCH) as usize)
    }
}
