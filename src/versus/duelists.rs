//! The two bots of a duel.

use std::ops::ControlFlow;

use super::{Duel, Played};
use crate::bot::{Factory, View};
use crate::engine::{Move, Rules};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::run::play::{Ending, GuardedBot, Stop, next_piece, play_game};

/// The bots, by seat. A bot's panic, error or illegal move stops its board. It is not an error for the caller.
pub(crate) struct Duelists {
    bots: Vec<GuardedBot>,
    /// Why each bot failed. Empty unless that ended its board.
    details: [String; 2],
}

impl Duelists {
    /// `factories` has one per board.
    pub(crate) fn new<'f>(
        factories: impl IntoIterator<Item = &'f Factory>,
        rules: &Rules,
        seed: u64,
        evaluator: Evaluator,
    ) -> Self {
        let bots = factories.into_iter().map(|factory| GuardedBot::new(factory, rules, seed, evaluator));
        Self { bots: bots.collect(), details: Default::default() }
    }

    /// Plays the move of the bot whose turn it is. `None` if the bot failed instead, or the game is over.
    pub(crate) fn take_turn(&mut self, duel: &mut Duel<'_>) -> Result<Option<(Move, Played)>, Error> {
        let Some(seat) = duel.to_move() else { return Ok(None) };
        let bot = &mut self.bots[seat];
        let turn = match play_duel_turn(bot, duel, seat) {
            Ok(turn) => Some(turn),
            Err(stop) => {
                let Ending { end, detail } = stop.into_ending()?;
                duel.fail(end);
                self.details[seat] = detail;
                None
            }
        };
        if let Some(end) = duel.end(seat) {
            // In a race the other board continues, and an external bot would keep using the CPU meanwhile.
            bot.release(end.into());
        } else if duel.to_move() != Some(seat)
            && let Some(view) = View::new(duel.game(seat), bot.evaluator())
        {
            // A panic here counts when the bot's turn comes.
            let _ = bot.call(|bot| bot.prepare(&view));
        }
        Ok(turn)
    }

    /// Plays from 1 to `count` moves of an unfinished game on one board, as fast as a run does.
    pub(crate) fn play_many(
        &mut self,
        duel: &mut Duel<'_>,
        count: u64,
        mut each: impl FnMut(Move),
    ) -> Result<(), Error> {
        let mut played = 0;
        duel.play_with(|game, max_pieces| {
            let ending = play_game(&mut self.bots[0], game, max_pieces, |_, chosen, _| {
                each(chosen);
                played += 1;
                if played < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            Ok(ending.map(|Ending { end, detail }| {
                self.details[0] = detail;
                end
            }))
        })
    }

    /// Why a seat's bot failed. Empty unless that ended its board.
    pub(crate) fn detail(&self, seat: usize) -> String {
        self.details[seat].clone()
    }
}

fn play_duel_turn(bot: &mut GuardedBot, duel: &mut Duel<'_>, seat: usize) -> Result<(Move, Played), Stop> {
    let game = duel.game(seat);
    let chosen = bot.choose(game, next_piece(game, u64::MAX)?)?;
    Ok((chosen, duel.play(chosen)?))
}
