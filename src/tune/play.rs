//! Playing a list of whole games, on the batch kernel where that is possible.

use std::ops::ControlFlow;

use super::executor::Executor;
use super::objective::Objective;
use crate::batch::{LanePool, PackedGame};
use crate::bot::Player;
use crate::engine::{Game, Scenario, Totals};
use crate::error::Error;
use crate::estimate::Setup;
use crate::eval::{LaneKernel, PackedBoard};
use crate::results::End;
use crate::run::driver::Worker;
use crate::run::play::{Ending, GuardedBot, play_game};

/// With several jobs per thread, the threads finish at about the same time.
const JOBS_PER_THREAD: usize = 32;
/// The games that one thread has in progress on the batch kernel.
const POOL_SIZE: usize = 2048;

/// How games are played and scored.
pub(super) struct Games<'r> {
    pub setup: Setup<'r>,
    pub objective: Objective,
    pub max_pieces: Option<u64>,
    pub scenario: Scenario,
    pub first_seed: u64,
    /// Present if the objective is wins.
    pub opponent: Option<Player>,
}

/// One game to play.
#[derive(Clone, Copy)]
pub(super) struct Request {
    /// An index into the list of bots.
    pub bot: usize,
    /// It is added to the first seed.
    pub game: u64,
    pub max_pieces: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct GameResult {
    /// The value of the objective.
    pub value: u64,
    pub pieces: u64,
    /// Whether the game was meant to be uncapped, but was stopped because it ran out of pieces.
    pub censored: bool,
    /// The share of the goal that it reached, from 0 to 1, if the rules have one.
    pub progress: f64,
}

/// The result of a game, or the reason why the bot failed in it.
pub(super) type Played = Result<GameResult, String>;

impl Games<'_> {
    /// Whether the batch kernel can play the games of all these bots.
    pub fn can_batch(&self, bots: &[Player]) -> bool {
        self.opponent.is_none()
            && self.scenario.garbage_rate.is_zero()
            && self.packed_board().is_some()
            && bots.iter().all(|bot| self.setup.batch_weights(bot.factory()).is_some())
    }

    /// The starting board, if the batch kernel can hold it.
    fn packed_board(&self) -> Option<PackedBoard> {
        self.scenario.board.as_ref().map_or(Some(PackedBoard::EMPTY), PackedBoard::pack)
    }

    /// Whether each thread would get enough of these games to gain from the batch kernel.
    pub fn is_worth_batching(&self, games: usize, executor: &Executor<'_>) -> bool {
        games >= executor.threads_for(games) * LaneKernel::MIN_BOARDS
    }

    /// Plays games in parallel, and returns their results in order.
    pub fn play_all(
        &self,
        bots: &[Player],
        requests: &[Request],
        executor: &mut Executor<'_>,
    ) -> Result<impl Iterator<Item = Played> + use<>, Error> {
        if self.has_batch_bots(bots) && self.opponent.is_none() {
            let share = requests.len().div_ceil(executor.threads_for(requests.len())).max(1);
            let chunks = requests.chunk_by(|a, b| a.bot == b.bot).flat_map(|of_bot| of_bot.chunks(share));
            let results = executor.map(chunks, |chunk, worker| self.play_in_step(bots, chunk, worker))?;
            return Ok(results.into_iter().flatten());
        }
        let batches = self.can_batch(bots) && self.is_worth_batching(requests.len(), executor);
        let jobs = executor.threads_for(requests.len()) * if batches { 1 } else { JOBS_PER_THREAD };
        let results =
            executor.map(requests.chunks(requests.len().div_ceil(jobs).max(1)), |chunk, worker| {
                if batches {
                    self.play_batch(bots, chunk, worker)
                } else {
                    chunk.iter().map(|&request| self.play(bots, request, worker)).collect()
                }
            })?;
        Ok(results.into_iter().flatten())
    }

    /// Plays one game on this thread.
    pub fn play(&self, bots: &[Player], request: Request, worker: &Worker) -> Result<Played, Error> {
        match &self.opponent {
            Some(opponent) => self.play_duel(&bots[request.bot], opponent, request, worker),
            None => self.finish(self.new_game(request), bots, request, worker),
        }
    }

    pub fn new_game(&self, request: Request) -> Game<'_> {
        self.scenario.game(self.setup.rules, self.first_seed + request.game)
    }

    fn play_batch(
        &self,
        bots: &[Player],
        requests: &[Request],
        worker: &Worker,
    ) -> Result<Vec<Played>, Error> {
        let Setup { rules, evaluator, .. } = self.setup;
        let weights: Vec<_> = bots.iter().filter_map(|bot| self.setup.batch_weights(bot.factory())).collect();
        let mut pool = LanePool::new(evaluator, rules, &weights).expect("the bots have a batch form");
        let mut results = vec![Ok(GameResult::default()); requests.len()];
        let board = self.packed_board().expect("the games can be batched");
        let mut waiting = (0..).zip(requests);
        loop {
            for (id, request) in waiting.by_ref().take(POOL_SIZE - pool.len()) {
                let seed = self.first_seed + request.game;
                pool.add(
                    PackedGame::new(id, seed, request.bot as u16, request.max_pieces).starting_on(board),
                );
            }
            if pool.len() < LaneKernel::MIN_BOARDS {
                break;
            }
            let open_pieces = pool.games().iter().map(|game| game.totals().pieces).sum();
            pool.play(&mut || worker.should_continue(open_pieces), &mut |id, totals, end| {
                results[id as usize] = Ok(self.result(&totals, end, worker));
            });
            worker.stop().check()?;
        }
        for game in pool.take_all() {
            let index = game.id() as usize;
            results[index] = self.finish(game.into_game(rules), bots, requests[index], worker)?;
        }
        Ok(results)
    }

    /// Plays the rest of a game, one move at a time.
    fn finish(
        &self,
        mut game: Game<'_>,
        bots: &[Player],
        request: Request,
        worker: &Worker,
    ) -> Result<Played, Error> {
        worker.stop().check()?;
        let seed = self.first_seed + request.game;
        let mut bot =
            GuardedBot::new(bots[request.bot].factory(), self.setup.rules, seed, self.setup.evaluator);
        let ending = play_game(&mut bot, &mut game, request.max_pieces, |game, _, _| {
            if worker.should_continue(game.totals().pieces) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(self.played(&game, ending.ok_or_else(Error::cancelled)?, worker))
    }

    pub fn played(&self, game: &Game<'_>, ending: Ending, worker: &Worker) -> Played {
        let result = self.result(game.totals(), ending.end, worker);
        if ending.end.is_failure() { Err(ending.detail) } else { Ok(result) }
    }

    fn result(&self, totals: &Totals, end: End, worker: &Worker) -> GameResult {
        worker.add_finished(totals.pieces);
        let censored = end == End::PieceLimit && self.max_pieces.is_none();
        let progress =
            self.setup.rules.goal().map_or(0.0, |goal| goal.progress(totals) as f64 / goal.target() as f64);
        GameResult { value: self.objective.of(totals), pieces: totals.pieces, censored, progress }
    }
}
