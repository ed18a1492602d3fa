//! Playing a saved game one move at a time.

use std::collections::VecDeque;
use std::fmt;

use super::{MoveSource, Replay, Summary};
use crate::bot::Player;
use crate::engine::{Clear, Exchange, Game, Move, Piece, Position, Totals};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::input::{ErrorKind, InputError};
use crate::results::record::Moves;
use crate::results::{End, Outcome};
use crate::versus::{Duel, Duelists, Played};

/// One move of a replayed game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step<'r> {
    /// The board that moved. It is 0 except in a versus game.
    pub seat: usize,
    /// The position before the move.
    pub before: Position<'r>,
    /// The piece that was dealt. If the move uses hold, a different piece is placed.
    pub piece: Piece,
    /// The piece in hold before the move.
    pub held: Option<Piece>,
    /// The move that was played.
    pub chosen: Move,
    /// The lines, score and attack that the move earned.
    pub clear: Clear,
    /// The garbage that was sent, and the rows that entered.
    pub exchange: Exchange,
    /// The board's totals, including this move.
    pub totals: Totals,
}

/// A saved game in progress. [`Replay::playback`] starts one.
///
/// The [module's documentation](super) has an example.
pub struct Playback<'r> {
    replay: &'r Replay,
    duel: Duel<'r>,
    source: OpenMoveSource,
    /// Moves that have been played but not returned, and whether the garbage of each is settled.
    waiting: VecDeque<(Step<'r>, bool)>,
}

enum OpenMoveSource {
    Bots(Duelists),
    Record(Box<Moves>),
}

impl<'r> Playback<'r> {
    pub(super) fn new(replay: &'r Replay) -> Result<Self, Error> {
        let source = match &replay.moves {
            MoveSource::Bots(players) => {
                let factories = players.iter().map(Player::factory);
                OpenMoveSource::Bots(Duelists::new(
                    factories,
                    &replay.rules,
                    replay.seed(),
                    Evaluator::default(),
                ))
            }
            MoveSource::Record { path, line } => OpenMoveSource::Record(Box::new(Moves::open(path, *line)?)),
        };
        Ok(Self { replay, duel: replay.start(), source, waiting: VecDeque::new() })
    }

    /// Plays the next move, or returns `None` if the game is over.
    ///
    /// A recorded move that the rules do not allow is an error of kind [`Mismatch`](ErrorKind::Mismatch).
    pub fn step(&mut self) -> Result<Option<Step<'r>>, Error> {
        while !self.waiting.front().is_some_and(|(_, is_settled)| *is_settled)
            && let Some(seat) = self.duel.to_move()
        {
            let game = self.duel.game(seat);
            let (before, piece, held, totals) =
                (*game.position(), game.current(), game.held(), *game.totals());
            if let (Some(piece), Some((chosen, Played { clear, exchange }))) = (piece, self.take_turn(seat)?)
            {
                self.waiting
                    .push_back((Step { seat, before, piece, held, chosen, clear, exchange, totals }, false));
            }
            for (step, is_settled) in self.waiting.iter_mut().filter(|(_, is_settled)| !is_settled) {
                (step.exchange, step.totals) =
                    (self.duel.exchange(step.seat), *self.duel.game(step.seat).totals());
                *is_settled = self.duel.is_settled(step.seat);
            }
        }
        if let Some((step, _)) = self.waiting.pop_front() {
            return Ok(Some(step));
        }
        if let OpenMoveSource::Record(moves) = &mut self.source
            && moves.next()?.is_some()
        {
            return Err(invalid_record(moves, "a move follows the game's end"));
        }
        Ok(None)
    }

    /// Plays any remaining moves, and compares the result with the file. A difference is not an error here.
    pub fn finish(&mut self) -> Result<Summary, Error> {
        while self.step()?.is_some() {}
        let outcomes: Vec<Outcome> =
            (0..self.duel.boards()).filter_map(|seat| self.duel.outcome(seat, self.detail(seat))).collect();
        let rows = self.replay.rows.iter().zip(&outcomes).enumerate();
        let differences = rows.flat_map(|(seat, (row, outcome))| row.differences(seat, outcome)).collect();
        Ok(Summary { outcomes, differences, file: self.replay.file.clone() })
    }

    /// The current state of each board, by seat. In a versus game with a clock, it may be a few moves ahead
    /// of the latest step, whose garbage depends on those moves.
    pub fn games(&self) -> Vec<&Game<'r>> {
        (0..self.duel.boards()).map(|seat| self.duel.game(seat)).collect()
    }

    pub(crate) fn duel(&self) -> &Duel<'r> {
        &self.duel
    }

    /// Calls [`Duelists::play_many`] if a single bot decides the whole game, and returns whether it did.
    pub(crate) fn try_play_many(&mut self, count: u64, on_move: impl FnMut(Move)) -> Result<bool, Error> {
        match (&mut self.source, &self.replay.rows[..]) {
            (OpenMoveSource::Bots(bots), [row]) if row.outcome.end != End::Timeout => {
                bots.play_many(&mut self.duel, count, on_move)?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Plays the move of the seat whose turn it is. Returns `None` if its bot failed instead.
    pub(crate) fn take_turn(&mut self, seat: usize) -> Result<Option<(Move, Played)>, Error> {
        self.replay.cancel.check()?;
        if let Some(failure) = self.saved_failure(seat) {
            self.duel.fail(failure);
            return Ok(None);
        }
        match &mut self.source {
            OpenMoveSource::Bots(bots) => bots.take_turn(&mut self.duel),
            OpenMoveSource::Record(moves) => {
                let Some(chosen) = moves.next()? else {
                    return Err(invalid_record(moves, "the moves stop before the game ends"));
                };
                let played =
                    self.duel.play(chosen).map_err(|illegal| invalid_record(moves, &illegal.to_string()))?;
                Ok(Some((chosen, played)))
            }
        }
    }

    /// The failure that the file has for this turn, if it cannot be reproduced: a timeout depends on the
    /// clock, and a record has no bot that could fail.
    fn saved_failure(&self, seat: usize) -> Option<End> {
        let Outcome { end, totals, .. } = self.replay.rows[seat].outcome;
        let is_trusted =
            end == End::Timeout || end.is_failure() && matches!(self.source, OpenMoveSource::Record(_));
        (is_trusted && totals.pieces == self.duel.game(seat).totals().pieces).then_some(end)
    }

    /// The `detail` column of a finished board.
    fn detail(&self, seat: usize) -> String {
        match (&self.source, self.duel.end(seat)) {
            (OpenMoveSource::Record(_), _) => self.replay.rows[seat].outcome.detail.clone(),
            (_, Some(End::Timeout)) if self.saved_failure(seat).is_some() => {
                "as the row says; only the moves before it were checked".to_owned()
            }
            (OpenMoveSource::Bots(bots), _) => bots.detail(seat),
        }
    }
}

impl fmt::Debug for Playback<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("games", &self.games()).finish_non_exhaustive()
    }
}

fn invalid_record(moves: &Moves, reason: &str) -> Error {
    let located = moves.here(InputError::new(format!("the record does not play: {reason}")));
    Error::new(ErrorKind::Mismatch, located.to_string())
}
