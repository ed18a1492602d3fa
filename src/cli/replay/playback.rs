//! A saved game played again, a move at a time.

use super::setup::{Movers, Setup};
use crate::bot::Player;
use crate::cli::error::CliError;
use crate::engine::{Clear, Exchange, Move, Piece, Position, Totals};
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::results::record::Moves;
use crate::results::{End, Outcome};
use crate::versus::{Duel, Duelists, Played};

/// One move that was played.
#[derive(Clone, Debug)]
pub(crate) struct Step<'r> {
    pub seat: usize,
    pub before: Position<'r>,
    /// The piece that was dealt. After a hold, another is placed.
    pub piece: Piece,
    pub held: Option<Piece>,
    pub play: Move,
    pub clear: Clear,
    pub exchange: Exchange,
    /// With this move counted.
    pub totals: Totals,
}

/// The moves of a row, of a versus game or of a move record, whether bots choose them again or a file has them.
///
/// [`Setup::find`] picks the game. To step back, keep clones of [`duel`](Self::duel).
pub(crate) struct Playback<'s> {
    setup: &'s Setup,
    duel: Duel<'s>,
    source: Source,
}

enum Source {
    Bots(Duelists),
    Record(Box<Moves>),
}

impl<'s> Playback<'s> {
    pub fn new(setup: &'s Setup) -> Result<Self, InputError> {
        let (rules, seed, duel) = (&setup.rules, setup.rows[0].outcome.seed, setup.opening());
        let source = match &setup.movers {
            Movers::Bots(players) => Source::Bots(Duelists::new(
                players.iter().map(Player::factory),
                rules,
                seed,
                Evaluator::default(),
            )),
            Movers::Record { path, line } => Source::Record(Box::new(Moves::open(path, *line)?)),
        };
        Ok(Self { setup, duel, source })
    }

    /// The boards as they are now: two of a versus game, and otherwise one.
    pub fn duel(&self) -> &Duel<'s> {
        &self.duel
    }

    /// Plays the next move. `None` once the game is over.
    pub fn step(&mut self) -> Result<Option<Step<'s>>, CliError> {
        while let Some(seat) = self.duel.to_move() {
            let game = self.duel.game(seat);
            let (before, piece, held) = (*game.position(), game.current(), game.held());
            if let (Some(piece), Some((play, Played { clear, exchange }))) = (piece, self.take_turn(seat)?) {
                let totals = *self.duel.game(seat).totals();
                return Ok(Some(Step { seat, before, piece, held, play, clear, exchange, totals }));
            }
        }
        match &mut self.source {
            Source::Record(moves) => {
                moves.next()?.map_or(Ok(None), |_| Err(unplayable(moves, "a move follows the game's end")))
            }
            Source::Bots(_) => Ok(None),
        }
    }

    /// Does [`Duelists::play_many`] if one bot alone decides the game, and says whether it did.
    pub fn sprint(&mut self, count: u64, each: impl FnMut(Move)) -> Result<bool, CliError> {
        match (&mut self.source, &self.setup.rows[..]) {
            (Source::Bots(bots), [row]) if row.outcome.end != End::Timeout => {
                bots.play_many(&mut self.duel, count, each)?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// How each board ended. Empty until the game is over.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let detail = |seat: usize| match (&self.source, self.duel.end(seat)) {
            (Source::Record(_), _) => self.setup.rows[seat].outcome.detail.clone(),
            (_, Some(End::Timeout)) if self.saved_failure(seat).is_some() => {
                "as the row says; only the moves before it were checked".to_owned()
            }
            (Source::Bots(bots), _) => bots.detail(seat),
        };
        (0..self.duel.boards()).filter_map(|seat| self.duel.outcome(seat, detail(seat))).collect()
    }

    /// The bare move of the seat whose turn it is. `None` if its bot failed.
    pub fn take_turn(&mut self, seat: usize) -> Result<Option<(Move, Played)>, CliError> {
        if let Some(failure) = self.saved_failure(seat) {
            self.duel.fail(failure);
            return Ok(None);
        }
        match &mut self.source {
            Source::Bots(bots) => Ok(bots.take_turn(&mut self.duel)?),
            Source::Record(moves) => {
                let chosen =
                    moves.next()?.ok_or_else(|| unplayable(moves, "the moves stop before the game does"))?;
                let played =
                    self.duel.play(chosen).map_err(|illegal| unplayable(moves, &illegal.to_string()))?;
                Ok(Some((chosen, played)))
            }
        }
    }

    /// How the seat's bot failed on this turn, where that cannot happen again: time cannot be played
    /// again, and a record has no bot.
    fn saved_failure(&self, seat: usize) -> Option<End> {
        let Outcome { end, totals, .. } = self.setup.rows[seat].outcome;
        let stands = end == End::Timeout || end.is_failure() && matches!(self.source, Source::Record(_));
        (stands && totals.pieces == self.duel.game(seat).totals().pieces).then_some(end)
    }
}

fn unplayable(moves: &Moves, why: &str) -> CliError {
    CliError::Failed(moves.here(InputError::new(format!("the record does not play: {why}"))).to_string())
}
