//! A game to watch, and where its moves come from.

use super::tape::{NO_TURN, Turn};
use crate::bot::{Player, Registry};
use crate::cli::error::CliError;
use crate::cli::replay::{Playback, Setup};
use crate::engine::{Move, Rules};
use crate::eval::Evaluator;
use crate::input::printable::{printable, quoted};
use crate::results::Outcome;
use crate::versus::{Duel, Duelists};

#[derive(Clone)]
pub(super) struct Source {
    pub(super) opening: Duel<'static>,
    pub(super) seed: u64,
    /// These two are by seat. A record has the name of a bot, but not the bot.
    pub(super) names: Vec<String>,
    pub(super) players: Vec<Option<Player>>,
    saved: Option<&'static Setup>,
}

/// How a game came out.
#[derive(Clone, Debug, Default)]
pub(super) struct Finish {
    /// By seat. Empty if the game could not be played to its end.
    pub(super) outcomes: Vec<Outcome>,
    pub(super) problems: Vec<String>,
}

/// A game under way. It stays on the thread that made it, with its bots.
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
pub(super) enum Mover {
    Live(Duel<'static>, Duelists),
    Saved(Playback<'static>),
}

impl Source {
    pub(super) fn live(opening: Duel<'static>, seed: u64, players: Vec<Player>) -> Self {
        let names = players.iter().map(|player| player.name().to_owned()).collect();
        Self { opening, seed, names, players: players.into_iter().map(Some).collect(), saved: None }
    }

    pub(super) fn saved(setup: &'static Setup, registry: &Registry) -> Self {
        let labels = || setup.rows.iter().map(|row| &row.labels);
        // Only a registered name is looked up, so that a record gets nothing opened or started.
        let by_name = |name: &str, id: &str| {
            registry.listing().find(|entry| entry.0 == name)?;
            registry.find(name).ok().filter(|player| player.id() == id)
        };
        let players = labels().enumerate().map(|(seat, labels)| {
            setup.player(seat).cloned().or_else(|| by_name(&labels.bot, &labels.bot_id))
        });
        Self {
            opening: setup.opening(),
            seed: setup.rows[0].outcome.seed,
            names: labels().map(|labels| labels.bot.clone()).collect(),
            players: players.collect(),
            saved: Some(setup),
        }
    }

    pub(super) fn rules(&self) -> &'static Rules {
        self.opening.game(0).position().rules()
    }

    /// How many pieces it has, if a file says.
    pub(super) fn length(&self) -> Option<u64> {
        self.saved?.rows.iter().map(|row| row.outcome.totals.pieces).max()
    }

    /// This makes the bots, which runs their code.
    pub(super) fn start(&self) -> Result<Mover, CliError> {
        if let Some(setup) = self.saved {
            return Ok(Mover::Saved(Playback::new(setup)?));
        }
        let factories = self.players.iter().flatten().map(Player::factory);
        Ok(Mover::Live(
            self.opening.clone(),
            Duelists::new(factories, self.rules(), self.seed, Evaluator::default()),
        ))
    }

    /// Once the game is over. A new game's problem is a bot that failed, and a saved one's that it went otherwise.
    pub(super) fn finish(&self, mover: &mut Mover) -> Result<Finish, CliError> {
        let outcomes: Vec<Outcome> = match mover {
            Mover::Live(duel, bots) => {
                (0..duel.boards()).filter_map(|seat| duel.outcome(seat, bots.detail(seat))).collect()
            }
            Mover::Saved(playback) => playback.step().map(|_| playback.outcomes())?,
        };
        let problem = |(seat, outcome): (usize, &Outcome)| match self.saved.map(|setup| &setup.rows[seat]) {
            Some(row) => Some(row.differences(outcome).join("; "))
                .filter(|found| !found.is_empty())
                .map(|found| format!("the game does not match line {} of its file: {found}", row.line)),
            None => outcome.end.is_failure().then(|| {
                format!("bot {} failed: {}: {}", quoted(&self.names[seat]), outcome.end, outcome.detail)
            }),
        };
        let problems = outcomes.iter().enumerate().filter_map(problem).map(|text| printable(&text)).collect();
        Ok(Finish { outcomes, problems })
    }
}

impl Mover {
    pub(super) fn duel(&self) -> &Duel<'static> {
        match self {
            Mover::Live(duel, _) => duel,
            Mover::Saved(playback) => playback.duel(),
        }
    }

    /// Plays up to `count` rounds of a game that is not over. Only whole ones are added to `turns`.
    pub(super) fn play_rounds(&mut self, count: u64, turns: &mut Vec<Turn>) -> Result<(), CliError> {
        let boards = self.duel().boards();
        if boards == 1 && self.sprint(count, |chosen| turns.push(Ok(chosen)))? {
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

    fn sprint(&mut self, count: u64, each: impl FnMut(Move)) -> Result<bool, CliError> {
        match self {
            Mover::Live(duel, bots) => bots.play_many(duel, count, each)?,
            Mover::Saved(playback) => return playback.sprint(count, each),
        }
        Ok(true)
    }

    fn take_turn(&mut self, seat: usize) -> Result<Turn, CliError> {
        let turn = match self {
            Mover::Live(duel, bots) => bots.take_turn(duel)?,
            Mover::Saved(playback) => playback.take_turn(seat)?,
        };
        Ok(turn.map_or_else(|| self.duel().end(seat).map_or(NO_TURN, Err), |(chosen, _)| Ok(chosen)))
    }
}
