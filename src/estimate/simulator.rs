//! A bot and a random stream, which together play moves in any number of games.

use super::counts::WeightedCounts;
use super::levels::Levels;
use crate::bot::{Factory, View};
use crate::cancel::Cancel;
use crate::engine::{Game, Move, Random, Rules, Turn};
use crate::error::Error;
use crate::eval::{Evaluator, LaneKernel, Weights};
use crate::results::End;
use crate::run::guarded_batch::GuardedBatchBot;
use crate::run::play::{Ending, GuardedBot, Stop, play_turn};

/// A larger group of ensembles is no faster, because it does not fit in the cache.
const MAX_GROUP_SIZE: usize = 48;

/// The rules, and how games are played under them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup<'r> {
    pub rules: &'r Rules,
    pub evaluator: Evaluator,
    /// Whether the batch kernel may be used.
    pub batching: bool,
}

impl<'r> Setup<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self { rules, evaluator: Evaluator::default(), batching: true }
    }

    /// The weights of a bot, if the batch kernel can play its moves.
    pub fn batch_weights<'f>(&self, factory: &'f Factory) -> Option<&'f Weights> {
        let weights = factory.greedy_weights()?;
        (self.batching && LaneKernel::supports(self.evaluator, self.rules, weights)).then_some(weights)
    }

    /// The bot, if it chooses the moves of many games in one call.
    pub fn batch_bot<'f>(&self, factory: &'f Factory) -> Option<GuardedBatchBot<'f>>
    where
        'r: 'f,
    {
        Some(GuardedBatchBot::new(factory.batches().filter(|_| self.batching)?, self.rules))
    }

    /// Given the bot of each ensemble, how many ensembles one job should advance together.
    ///
    /// A group of more than one uses the batch kernel. So this is 1 if a bot has no batch form, or if the
    /// groups would have too few boards to gain from it.
    pub fn group_size(&self, bots: &[&Factory], levels: &Levels, threads: usize) -> usize {
        let size = bots.len().div_ceil(threads * bots.len().div_ceil(threads * MAX_GROUP_SIZE).max(1));
        let can_batch = bots.iter().all(|bot| self.batch_weights(bot).is_some());
        if can_batch && size * levels.mean_copies >= LaneKernel::MIN_BOARDS { size } else { 1 }
    }
}

/// Its methods return [`Stop::Ended`] only if the bot has failed. A lost game is just counted.
pub(super) struct Simulator<'r> {
    pub setup: Setup<'r>,
    bot: GuardedBot,
    /// The bot's weights, if the batch kernel can play its moves.
    pub weights: Option<&'r Weights>,
    /// The bot again, if it chooses the moves of many games in one call.
    pub batch_bot: Option<GuardedBatchBot<'r>>,
    /// Checked before every move.
    cancel: Cancel,
    pub random: Random,
    /// The moves played so far, in all games.
    pub pieces: u64,
}

impl<'r> Simulator<'r> {
    pub fn new(setup: Setup<'r>, factory: &'r Factory, seed: u64, cancel: &Cancel) -> Self {
        let mut random = Random::new(seed);
        let bot = GuardedBot::new(factory, setup.rules, random.next_u64(), setup.evaluator);
        let (weights, batch_bot) = (setup.batch_weights(factory), setup.batch_bot(factory));
        Self { setup, bot, weights, batch_bot, cancel: cancel.clone(), random, pieces: 0 }
    }

    #[inline]
    pub fn check_cancelled(&self) -> Result<(), Stop> {
        self.cancel.check().map_err(Stop::Aborted)
    }

    pub fn new_game(&mut self) -> Game<'r> {
        Game::new(self.setup.rules, self.random.next_u64())
    }

    /// Plays one piece, and adds the outcome to `counts` with this weight. Returns false if the game is lost.
    #[inline(always)]
    pub fn play_piece(
        &mut self,
        game: &mut Game<'_>,
        weight: f64,
        counts: &mut WeightedCounts,
    ) -> Result<bool, Stop> {
        self.check_cancelled()?;
        let height = game.board().stack_height();
        game.redeal_newest(&mut self.random);
        match play_turn(&mut self.bot, game, u64::MAX) {
            Ok((_, clear)) => {
                self.pieces += 1;
                counts.add_move(weight, clear.lines, height, game.board().stack_height());
                Ok(true)
            }
            Err(Stop::Ended(Ending { end: End::TopOut, .. })) => {
                counts.add_death(weight, height);
                Ok(false)
            }
            Err(stop) => Err(stop),
        }
    }

    /// The first half of [`play_piece`](Self::play_piece), for a batch bot: deals the piece. If that loses the
    /// game, it is replaced with a new one, and the result is the height of its stack.
    pub fn begin_piece(&mut self, game: &mut Game<'r>) -> Option<usize> {
        game.redeal_newest(&mut self.random);
        let is_lost = game.turn() == Turn::ToppedOut;
        is_lost.then(|| std::mem::replace(game, self.new_game()).board().stack_height())
    }

    /// The second half: plays the bot's move.
    pub fn finish_piece(
        &mut self,
        game: &mut Game<'_>,
        chosen: Move,
        weight: f64,
        counts: &mut WeightedCounts,
    ) -> Result<(), Stop> {
        let height = game.board().stack_height();
        let clear = game.play(chosen)?;
        self.pieces += 1;
        counts.add_move(weight, clear.lines, height, game.board().stack_height());
        Ok(())
    }

    /// Asks the batch bot for a move in each of these games, none of which is over.
    pub fn choose_all<'g>(&mut self, games: impl Iterator<Item = &'g Game<'g>>) -> Result<Vec<Move>, Stop> {
        self.check_cancelled()?;
        let views: Vec<_> = games.filter_map(|game| View::new(game, self.setup.evaluator)).collect();
        let bot = self.batch_bot.as_mut().expect("the bot is a batch bot");
        bot.choose(&views).map_err(Stop::Aborted)?.into_iter().collect()
    }

    /// Plays a new game until it is lost, or until this simulator has played `limit` pieces in total.
    pub fn play_whole_game(&mut self, counts: &mut WeightedCounts, limit: u64) -> Result<(), Stop> {
        let mut game = self.new_game();
        self.setup.evaluator.compiled_for(
            #[inline(always)]
            || {
                while self.pieces < limit && self.play_piece(&mut game, 1.0, counts)? {}
                Ok(())
            },
        )
    }
}

/// Separates a failure of the bot (the inner error, with its reason) from an error that must stop the job.
pub(crate) fn separate_failure<T>(result: Result<T, Stop>) -> Result<Result<T, String>, Error> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Ended(Ending { end: End::IllegalMove, detail })) => {
            Ok(Err(format!("illegal move: {detail}")))
        }
        Err(Stop::Ended(Ending { detail, .. })) => Ok(Err(detail)),
        Err(Stop::Aborted(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_that_is_dealt_again_still_comes_from_its_bag() {
        let rules = Rules::find("classic:randomizer=bag,preview=2,height=40").unwrap();
        let (mut game, mut random, mut played) = (Game::new(&rules, 0), Random::new(1), Vec::new());
        for _ in 0..14 {
            let next = game.preview().next();
            game.redeal_newest(&mut random);
            assert_eq!(game.preview().next(), next);
            let chosen = game.moves().into_iter().min_by_key(|chosen| chosen.placement().y()).unwrap();
            played.push(chosen.placement().piece() as u8);
            game.play(chosen).unwrap();
        }
        played.chunks_mut(7).for_each(<[u8]>::sort_unstable);
        assert_eq!(played, [[0, 1, 2, 3, 4, 5, 6]; 2].concat());
    }
}
