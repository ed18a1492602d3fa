//! What each thread of a run does: play one or two games at a time, or a pool of many.

mod pools;
mod schedule;

use std::ops::ControlFlow;

use self::pools::Pool;
use self::schedule::{Job, Schedule, Task};
use super::Run;
use super::driver::{Consumer, Progress, Worker};
use super::interleave::{OpenGame, play_interleaved};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::results::Outcome;

impl Run<'_> {
    /// Plays the games on the driver's threads.
    pub(crate) fn play_unrecorded(
        &self,
        cancel: &Cancel,
        consumer: &mut dyn Consumer<Outcome>,
    ) -> Result<(), Error> {
        let schedule = &Schedule::new(self, self.thread_count())?;
        self.driver(cancel).drive(&schedule.window, &mut WithPausedGames { consumer, schedule }, &|worker| {
            Thread::new(self, schedule, worker, &mut || {}).work()
        })
    }

    /// Plays the games on this thread.
    pub(super) fn play_here(&self, each: &mut dyn FnMut(Outcome)) -> Result<(), Error> {
        let schedule = &Schedule::new(self, 1)?;
        let mut deliver = || {
            schedule.window.drain(|outcome| {
                each(outcome);
                true
            });
        };
        Thread::new(self, schedule, &Worker::new(schedule.window.closed().clone()), &mut deliver).work()
    }
}

/// Adds the pieces of the games that no worker holds to the progress.
struct WithPausedGames<'a, 'r> {
    consumer: &'a mut dyn Consumer<Outcome>,
    schedule: &'a Schedule<'a, 'r>,
}

impl Consumer<Outcome> for WithPausedGames<'_, '_> {
    fn receive(&mut self, outcome: Outcome) -> ControlFlow<()> {
        self.consumer.receive(outcome)
    }

    fn tick(&mut self, mut progress: Progress) -> ControlFlow<()> {
        let paused = self.schedule.pieces_in_paused_games();
        progress.pieces += paused;
        progress.pieces_in_open_games += paused;
        self.consumer.tick(progress)
    }
}

/// One thread's part in a run.
struct Thread<'a, 'r> {
    run: &'a Run<'r>,
    schedule: &'a Schedule<'a, 'r>,
    worker: &'a Worker,
    /// Called after games have finished.
    after_games: &'a mut dyn FnMut(),
}

impl<'a, 'r> Thread<'a, 'r> {
    fn new(
        run: &'a Run<'r>,
        schedule: &'a Schedule<'a, 'r>,
        worker: &'a Worker,
        after_games: &'a mut dyn FnMut(),
    ) -> Self {
        Self { run, schedule, worker, after_games }
    }

    /// Plays games until none is left.
    fn work(&mut self) -> Result<(), Error> {
        let in_pairs = self.run.players.iter().all(|player| player.factory().is_memoryless());
        let mut pools: Vec<_> = self.schedule.groups().iter().map(|_| None).collect();
        let mut open = Vec::with_capacity(2);
        while !self.schedule.window.is_closed() {
            if open.is_empty() {
                match self.schedule.next_task() {
                    Some(Task::Game(job)) => open.push(self.open_game(job)),
                    Some(Task::Pool(group)) => {
                        let new_pool = || pools::new_pool(self.run, &self.schedule.groups()[group]);
                        let pool = pools[group].get_or_insert_with(new_pool);
                        self.play_pool(group, &mut **pool)?;
                        continue;
                    }
                    None => break,
                }
            }
            if in_pairs {
                open.extend(self.schedule.second_game().map(|job| self.open_game(job)));
            }
            self.play_until_one_ends(&mut open)?;
        }
        Ok(())
    }

    fn open_game(&self, job: Job<'r>) -> (u64, OpenGame<'r>) {
        let (run, row) = (self.run, job.row);
        let (player, seed) = run.job(row);
        (row, OpenGame::new(job.into_game(run), run.players[player].factory(), seed, run.evaluator))
    }

    fn play_until_one_ends(&mut self, open: &mut Vec<(u64, OpenGame<'r>)>) -> Result<(), Error> {
        let (worker, max_pieces) = (self.worker, self.run.max_pieces);
        let should_continue = |pieces| worker.should_continue(pieces);
        match &mut open[..] {
            [(_, first), (_, second)] => play_interleaved([first, second], max_pieces, should_continue),
            alone => play_interleaved([&mut alone[0].1], max_pieces, should_continue),
        }
        for index in (0..open.len()).rev() {
            let Some(stop) = open[index].1.take_stop() else { continue };
            let (row, game) = open.remove(index);
            worker.add_finished(game.totals().pieces);
            self.schedule.window.finish(row, self.run.outcome(row, *game.totals(), stop.into_ending()?));
            self.schedule.add_finished(1, game.totals().pieces);
        }
        (self.after_games)();
        Ok(())
    }

    /// Plays a group's games in a pool, for as long as the schedule wants that.
    fn play_pool(&mut self, group: usize, pool: &mut dyn Pool<'r>) -> Result<(), Error> {
        let (run, schedule, worker) = (self.run, self.schedule, self.worker);
        schedule.fill_pool(group, pool);
        loop {
            let pieces_before = pool.status().pieces;
            let (mut games, mut pieces) = (0, 0);
            pool.play(&mut || !worker.stop().is_cancelled(), &mut |row, totals, ending| {
                (games, pieces) = (games + 1, pieces + totals.pieces);
                worker.add_finished(totals.pieces);
                worker.should_continue(pieces_before.saturating_sub(pieces));
                schedule.window.finish(row, run.outcome(row, totals, ending));
            })?;
            schedule.add_finished(games, pieces);
            (self.after_games)();
            let has_games = schedule.refill_or_empty_pool(group, pool);
            if !worker.should_continue(pool.status().pieces) || !has_games {
                return Ok(());
            }
        }
    }
}
