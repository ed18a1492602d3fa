//! Plays a run whose moves are recorded. It uses the general loop, so recording costs the fast loop nothing.

use std::ops::ControlFlow;
use std::path::Path;

use super::Run;
use super::driver::Consumer;
use super::play::{GuardedBot, play_game};
use super::stopwatch::{Laps, PlayerTimes, Stopwatch};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::results::Outcome;
use crate::results::record::Spool;

/// A game that has ended.
pub(crate) struct Finished {
    /// One per board.
    pub(crate) rows: Vec<Outcome>,
    pub(crate) moves: Option<Spool>,
}

impl Finished {
    /// How many finished games may wait for an earlier game to end. Each recorded game holds its moves,
    /// in memory or in an open file.
    pub(crate) fn backlog(recorded: bool) -> u64 {
        if recorded { 128 } else { 1 << 13 }
    }

    /// The result of a game that was stopped before its end. It is delivered only if its moves could not be
    /// stored, so that the writer of the record reports that error.
    pub(crate) fn abandoned(moves: Option<Spool>) -> Result<Self, Error> {
        match moves {
            Some(moves) if moves.has_failed() => Ok(Self { rows: Vec::new(), moves: Some(moves) }),
            _ => Err(Error::cancelled()),
        }
    }
}

impl Run<'_> {
    /// Plays the games and delivers their moves too. The moves of long games wait in files in `folder`.
    pub(crate) fn play_recorded(
        &self,
        folder: &Path,
        cancel: &Cancel,
        times: &PlayerTimes,
        consumer: &mut dyn Consumer<Finished>,
    ) -> Result<(), Error> {
        self.driver(cancel).for_each(self.rows()?, Finished::backlog(true), consumer, &|row, worker| {
            let (player, seed) = self.job(row);
            let (mut game, mut moves) = (self.new_game(seed), Spool::new(folder));
            let mut bot = GuardedBot::new(self.players[player].factory(), self.rules, seed, self.evaluator);
            let max_pieces = self.max_pieces.unwrap_or(u64::MAX);
            let (mut laps, mut stopwatch) = (Laps::default(), Stopwatch::start());
            let (mut moves_in_lap, mut moves_per_lap) = (0, 1);
            let ending = play_game(&mut bot, &mut game, max_pieces, |game, chosen, _| {
                moves_in_lap += 1;
                if moves_in_lap == moves_per_lap {
                    laps.add(stopwatch.lap(moves_in_lap));
                    (moves_in_lap, moves_per_lap) = (0, laps.moves_per_lap());
                }
                moves.push(chosen);
                if worker.should_continue(game.totals().pieces) && !moves.has_failed() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
            let failed_turns = u64::from(ending.as_ref().is_some_and(|ending| ending.end.is_failure()));
            laps.add(stopwatch.lap(moves_in_lap + failed_turns));
            times.add(player, &laps);
            let Some(ending) = ending else { return Finished::abandoned(Some(moves)) };
            worker.add_finished(game.totals().pieces);
            Ok(Finished { rows: vec![self.outcome(row, *game.totals(), ending)], moves: Some(moves) })
        })
    }
}
