//! A game to watch, and where its moves come from.

use std::sync::Arc;

use super::history::{NO_TURN, Turn};
use crate::bot::{Player, Registry};
use crate::engine::{Move, Rules, Scenario};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::input::ErrorKind;
use crate::input::printable::{printable, quoted};
use crate::replay::{Playback, Replay};
use crate::results::Outcome;
use crate::versus::{Duel, Duelists, OwnedDuel};

/// The settings of a game that has not been played before.
pub(crate) struct NewGame {
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
    pub(crate) max_pieces: Option<u64>,
    /// One bot, or two for a versus game.
    pub(crate) players: Vec<Player>,
    /// Only a game with one bot can have a sequence or a garbage rate.
    pub(crate) scenario: Scenario,
    /// Only a versus game can have garbage.
    pub(crate) garbage: bool,
}

/// A new or saved game. The screen and the threads share it.
pub(crate) struct Source {
    pub(super) rules: Arc<Rules>,
    pub(super) seed: u64,
    /// The boards before the first move.
    start: OwnedDuel,
    /// By seat.
    pub(super) names: Vec<String>,
    /// By seat. A move record has a bot's name, but may not lead to the bot itself.
    pub(super) players: Vec<Option<Player>>,
    saved: Option<Replay>,
}

/// How a game ended.
#[derive(Clone, Debug, Default)]
pub(super) struct GameEnd {
    /// By seat. It is empty if the game could not be played to its end.
    pub(super) outcomes: Vec<Outcome>,
    /// The bots that failed in a new game, or the ways in which a saved game differs from its file.
    pub(super) problems: Vec<String>,
    /// An error that is not a result of the game, such as a process that could not be started.
    pub(super) error: Option<Error>,
}

/// A game in progress. It stays on the thread that created its bots.
#[allow(clippy::large_enum_variant, reason = "there is only one at a time")]
pub(super) enum ActiveGame<'s> {
    New(Duel<'s>, Duelists),
    Saved(Playback<'s>),
}

impl Source {
    pub(crate) fn new_game(game: NewGame) -> Arc<Self> {
        let NewGame { rules, seed, max_pieces, players, scenario, garbage } = game;
        let rules = Arc::new(rules);
        let game = scenario.game(&rules, seed);
        let start = match players.len() {
            2 => Duel::new(game, [None; 2], seed, garbage, max_pieces),
            _ => Duel::alone(game, seed, max_pieces),
        };
        let start = OwnedDuel::copy(&rules, &start);
        let names = players.iter().map(|player| player.name().to_owned()).collect();
        Arc::new(Self {
            rules,
            seed,
            start,
            names,
            players: players.into_iter().map(Some).collect(),
            saved: None,
        })
    }

    pub(crate) fn saved(replay: Replay, registry: &Registry) -> Arc<Self> {
        let rules = Arc::new(replay.rules().clone());
        let start = OwnedDuel::copy(&rules, &replay.start());
        let names: Vec<String> = replay.bots().into_iter().map(str::to_owned).collect();
        let players = (0..names.len()).map(|seat| replay.player(seat, registry)).collect();
        Arc::new(Self { rules, seed: replay.seed(), start, names, players, saved: Some(replay) })
    }

    /// The boards before the first move.
    pub(super) fn start(&self) -> &Duel<'_> {
        self.start.borrow_dependent()
    }

    /// The game's length in rounds, if it is a saved game.
    pub(super) fn length(&self) -> Option<u64> {
        self.saved.as_ref().map(Replay::saved_pieces)
    }

    /// Creates the bots, which runs their code.
    pub(super) fn begin(&self) -> Result<ActiveGame<'_>, Error> {
        if let Some(replay) = &self.saved {
            return Ok(ActiveGame::Saved(replay.playback()?));
        }
        let factories = self.players.iter().flatten().map(Player::factory);
        let bots = Duelists::new(factories, &self.rules, self.seed, Evaluator::default());
        Ok(ActiveGame::New(self.start().clone(), bots))
    }

    /// Call this once the game is over.
    pub(super) fn finish(&self, game: &mut ActiveGame<'_>) -> Result<GameEnd, Error> {
        let mut end = GameEnd::default();
        match game {
            ActiveGame::New(duel, bots) => {
                end.outcomes
                    .extend((0..duel.boards()).filter_map(|seat| duel.outcome(seat, bots.detail(seat))));
                for (name, outcome) in self.names.iter().zip(&end.outcomes) {
                    if outcome.end.is_failure() {
                        let problem =
                            format!("bot {} failed: {}: {}", quoted(name), outcome.end, outcome.detail);
                        end.problems.push(printable(&problem));
                    }
                }
            }
            ActiveGame::Saved(playback) => {
                let summary = playback.finish()?;
                end.problems.extend(summary.check().err().map(|mismatch| mismatch.to_string()));
                end.outcomes = summary.outcomes;
            }
        }
        Ok(end)
    }
}

impl GameEnd {
    /// The end of a game that stopped with an error.
    pub(super) fn from_error(error: Error) -> Self {
        match error.kind() {
            // The record has a move that cannot be read or played. The moves before it can still be watched.
            ErrorKind::Mismatch | ErrorKind::InvalidInput => {
                Self { problems: vec![error.to_string()], ..Self::default() }
            }
            _ => Self { error: Some(error), ..Self::default() },
        }
    }

    /// The problems and the error, as text for the screen.
    pub(super) fn messages(&self) -> Vec<String> {
        let error = self.error.as_ref().map(|error| format!("The game has no result: {error}"));
        self.problems.iter().cloned().chain(error).collect()
    }
}

impl<'s> ActiveGame<'s> {
    pub(super) fn duel(&self) -> &Duel<'s> {
        match self {
            Self::New(duel, _) => duel,
            Self::Saved(playback) => playback.duel(),
        }
    }

    /// Plays up to `count` rounds of a game that is not over. Only complete rounds are added to `turns`.
    pub(super) fn play_rounds(&mut self, count: u64, turns: &mut Vec<Turn>) -> Result<(), Error> {
        let boards = self.duel().boards();
        if boards == 1 && self.try_play_many(count, |chosen| turns.push(Ok(chosen)))? {
            turns.extend(self.duel().end(0).filter(|end| end.is_failure()).map(Err));
            return Ok(());
        }
        for _ in 0..count {
            let mut round = [NO_TURN; 2];
            for (seat, turn) in round.iter_mut().enumerate() {
                if self.duel().to_move() == Some(seat) {
                    *turn = self.take_turn(seat)?;
                }
            }
            turns.extend(&round[..boards]);
            if self.duel().to_move().is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The fast path for one board. Returns whether it could be used.
    fn try_play_many(&mut self, count: u64, on_move: impl FnMut(Move)) -> Result<bool, Error> {
        match self {
            Self::New(duel, bots) => bots.play_many(duel, count, on_move).map(|()| true),
            Self::Saved(playback) => playback.try_play_many(count, on_move),
        }
    }

    fn take_turn(&mut self, seat: usize) -> Result<Turn, Error> {
        let played = match self {
            Self::New(duel, bots) => bots.take_turn(duel)?,
            Self::Saved(playback) => playback.take_turn(seat)?,
        };
        Ok(match played {
            Some((chosen, _)) => Ok(chosen),
            None => self.duel().end(seat).map_or(NO_TURN, Err),
        })
    }
}
