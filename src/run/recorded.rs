//! A run that saves its moves. It has a loop of its own, so that other runs pay nothing for it.

use std::path::Path;

use super::play::{Ending, ask, carry_out, guarded, next_piece};
use super::{Observer, Run, RunError, play_in_order};
use crate::results::Outcome;
use crate::results::record::Spool;

/// A game that has ended.
pub(crate) struct Finished {
    /// One for each board.
    pub(crate) rows: Vec<Outcome>,
    pub(crate) moves: Option<Spool>,
}

impl Run<'_> {
    /// Plays the games, and returns whether all were handed on. The moves of long ones wait in `folder`.
    pub(crate) fn play_recorded(
        &self,
        folder: &Path,
        observer: &mut dyn Observer<Finished>,
    ) -> Result<bool, RunError> {
        play_in_order(self.rows()?, self.thread_count(), true, observer, |row, go_on| {
            let (bot, seed) = self.job(row);
            let (mut game, mut moves) = (self.new_game(seed), Spool::new(folder));
            let play = || -> Result<(), Ending> {
                let bot = &mut *self.players[bot].factory().make(self.rules, seed);
                loop {
                    let piece = next_piece(&game, self.max_pieces.unwrap_or(u64::MAX))?;
                    if !go_on(game.totals().pieces) || moves.has_failed() {
                        return Ok(());
                    }
                    let chosen = ask(bot, &game, piece, self.evaluator)?;
                    carry_out(&mut game, chosen)?;
                    moves.push(chosen);
                }
            };
            let Err((end, detail)) = guarded(play) else { return Finished::given_up(Some(moves)) };
            let rows = vec![Outcome { bot, seed, totals: *game.totals(), end, detail, fate: None }];
            Some(Finished { rows, moves: Some(moves) })
        })
    }
}

impl Finished {
    /// A game that was given up is handed on only if that was for want of room for its moves, so that
    /// whoever writes them reports it.
    pub(crate) fn given_up(moves: Option<Spool>) -> Option<Self> {
        moves.filter(Spool::has_failed).map(|moves| Self { rows: Vec::new(), moves: Some(moves) })
    }
}
