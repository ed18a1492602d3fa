//! A bot and a random stream, which together play moves in any number of games.

use super::counts::WeightedCounts;
use crate::bot::Factory;
use crate::cancel::Cancel;
use crate::engine::{Game, Random, Rules};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::results::End;
use crate::run::play::{Ending, GuardedBot, Stop, play_turn};

/// The rules, and how games are played under them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup<'r> {
    pub rules: &'r Rules,
    pub evaluator: Evaluator,
}

impl<'r> Setup<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self { rules, evaluator: Evaluator::default() }
    }
}

/// Its methods return [`Stop::Ended`] only if the bot has failed. A lost game is just counted.
pub(super) struct Simulator<'r> {
    pub setup: Setup<'r>,
    bot: GuardedBot,
    /// Checked before every move.
    cancel: Cancel,
    pub random: Random,
    /// The moves played so far, in all games.
    pub pieces: u64,
}

impl<'r> Simulator<'r> {
    pub fn new(setup: Setup<'r>, factory: &Factory, seed: u64, cancel: &Cancel) -> Self {
        let mut random = Random::new(seed);
        let bot = GuardedBot::new(factory, setup.rules, random.next_u64(), setup.evaluator);
        Self { setup, bot, cancel: cancel.clone(), random, pieces: 0 }
    }

    pub fn new_game(&mut self) -> Game<'r> {
        Game::new(self.setup.rules, self.random.next_u64())
    }

    /// Plays one piece, and adds the outcome to `counts` with this weight. Returns false if the game is lost.
    #[inline]
    pub fn play_piece(
        &mut self,
        game: &mut Game<'_>,
        weight: f64,
        counts: &mut WeightedCounts,
    ) -> Result<bool, Stop> {
        self.cancel.check().map_err(Stop::Aborted)?;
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

    /// Plays a new game until it is lost, or until this simulator has played `limit` pieces in total.
    pub fn play_whole_game(&mut self, counts: &mut WeightedCounts, limit: u64) -> Result<(), Stop> {
        let mut game = self.new_game();
        while self.pieces < limit && self.play_piece(&mut game, 1.0, counts)? {}
        Ok(())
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
