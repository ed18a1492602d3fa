//! One bot and one stream of luck, which move any number of games.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::EstimateError;
use super::tally::Tally;
use crate::bot::{Bot, Factory, View};
use crate::engine::{Game, Random, Rules, Turn};
use crate::eval::Evaluator;
use crate::run::play::panic_message;

/// What is measured: a bot under a rule set.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'r> {
    pub rules: &'r Rules,
    pub factory: &'r Factory,
    pub evaluator: Evaluator,
    /// Asked before every move. Once it is true, all work ends with [`EstimateError::Stopped`].
    pub stop: &'r AtomicBool,
}

impl<'r> Subject<'r> {
    /// Runs `work` with a new bot and the luck of `seed`. A panic of the bot's becomes an error.
    pub(super) fn with_mover<T>(
        self,
        seed: u64,
        work: impl FnOnce(&mut Mover<'r>) -> Result<T, EstimateError>,
    ) -> Result<T, EstimateError> {
        let guarded = AssertUnwindSafe(|| {
            let mut random = Random::new(seed);
            let bot = self.factory.make(self.rules, random.next_u64());
            work(&mut Mover { subject: self, bot, random, pieces: 0 })
        });
        catch_unwind(guarded).unwrap_or_else(|panic| Err(EstimateError::BotFailed(panic_message(&*panic))))
    }
}

pub(super) struct Mover<'r> {
    subject: Subject<'r>,
    bot: Box<dyn Bot>,
    pub random: Random,
    /// The moves made so far, in all games.
    pub pieces: u64,
}

impl<'r> Mover<'r> {
    pub fn rules(&self) -> &'r Rules {
        self.subject.rules
    }

    pub fn new_game(&mut self) -> Game<'r> {
        Game::new(self.subject.rules, self.random.next_u64())
    }

    /// Plays one piece, counts what came of it by `weight`, and says whether the game goes on.
    #[inline]
    pub fn step_and_count(
        &mut self,
        game: &mut Game<'_>,
        weight: f64,
        tally: &mut Tally,
    ) -> Result<bool, EstimateError> {
        let (height, cleared) = (game.board().stack_height(), self.step(game)?);
        match cleared {
            Some(lines) => tally.add_move(weight, lines, height, game.board().stack_height()),
            None => tally.add_death(weight, height),
        }
        Ok(cleared.is_some())
    }

    /// Plays one piece and gives the lines that it cleared, or `None` if the game is lost.
    #[inline]
    fn step(&mut self, game: &mut Game<'_>) -> Result<Option<u8>, EstimateError> {
        if self.subject.stop.load(Relaxed) {
            return Err(EstimateError::Stopped);
        }
        game.redeal_newest(&mut self.random);
        let Turn::Play(piece) = game.turn() else { return Ok(None) };
        let view = View::of_turn(game, piece, self.subject.evaluator);
        let chosen = self.bot.choose(&view).map_err(|error| EstimateError::BotFailed(error.to_string()))?;
        let clear =
            game.play(chosen).map_err(|why| EstimateError::BotFailed(format!("illegal move: {why}")))?;
        self.pieces += 1;
        Ok(Some(clear.lines))
    }
}
