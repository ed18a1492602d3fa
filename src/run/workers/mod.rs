//! What each thread of a run does: play one or two games at a time, or a pool of many.

mod pools;
mod schedule;

use std::ops::ControlFlow;

use self::pools::Pool;
use self::schedule::{Job, Schedule, Task};
use super::Run;
use super::driver::{Consumer, Progress, Worker};
use super::interleave::{OpenGame, play_interleaved};
use super::stopwatch::{Laps, PlayerTimes, Stopwatch};
use crate::cancel::Cancel;
use crate::error::Error;
use crate::results::Outcome;

/// When moves are not timed, a thread still reports its progress after this many.
const MOVES_PER_UNTIMED_LAP: u64 = 4096;

impl Run<'_> {
    /// Plays the games on the driver's threads. If there are `times`, it measures them.
    pub(crate) fn play_unrecorded(
        &self,
        cancel: &Cancel,
        times: Option<&PlayerTimes>,
        consumer: &mut dyn Consumer<Outcome>,
    ) -> Result<(), Error> {
        let schedule = &Schedule::new(self, self.thread_count())?;
        self.driver(cancel).drive(&schedule.window, &mut WithPausedGames { consumer, schedule }, &|worker| {
            let nothing = &mut || {};
            let mut thread =
                Thread { is_timed: times.is_some(), ..Thread::new(self, schedule, worker, nothing) };
            let worked = thread.work();
            if let Some(times) = times {
                thread.laps.iter().enumerate().for_each(|(player, laps)| times.add(player, laps));
            }
            worked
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
    is_timed: bool,
    /// By player.
    laps: Vec<Laps>,
}

impl<'a, 'r> Thread<'a, 'r> {
    fn new(
        run: &'a Run<'r>,
        schedule: &'a Schedule<'a, 'r>,
        worker: &'a Worker,
        after_games: &'a mut dyn FnMut(),
    ) -> Self {
        let laps = vec![Laps::default(); run.players.len()];
        Self { run, schedule, worker, after_games, is_timed: false, laps }
    }

    /// Plays games until none is left.
    fn work(&mut self) -> Result<(), Error> {
        let in_pairs = pools::can_interleave(self.run);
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
            let (player, _) = self.run.job(open[0].0);
            if in_pairs && open.len() == 1 && !self.laps[player].is_slow() {
                open.extend(self.schedule.second_game(player).map(|job| self.open_game(job)));
            }
            self.play_until_one_ends(player, &mut open);
            self.finish_stopped_games(&mut open)?;
        }
        Ok(())
    }

    fn open_game(&self, job: Job<'r>) -> (u64, OpenGame<'r>) {
        let (run, row) = (self.run, job.row);
        let (player, seed) = run.job(row);
        (row, OpenGame::new(job.into_game(run), run.players[player].factory(), seed, run.evaluator))
    }

    /// Plays one or two games of `player`, until one of them stops or the run does.
    fn play_until_one_ends(&mut self, player: usize, open: &mut [(u64, OpenGame<'r>)]) {
        let (max_pieces, stop, laps) = (self.run.max_pieces, self.worker.stop(), &mut self.laps[player]);
        let count_turns =
            |open: &[(u64, OpenGame<'_>)]| open.iter().map(|(_, game)| game.turns()).sum::<u64>();
        let (mut turns, mut stopwatch) = (count_turns(open), self.is_timed.then(Stopwatch::start));
        while self.worker.should_continue(turns) {
            let moves = if self.is_timed { laps.moves_per_lap() } else { MOVES_PER_UNTIMED_LAP };
            match open {
                [(_, first), (_, second)] if moves > 1 => {
                    play_interleaved([first, second], max_pieces, moves / 2, stop)
                }
                _ => play_interleaved([&mut open[0].1], max_pieces, moves, stop),
            }
            let turns_before = std::mem::replace(&mut turns, count_turns(open));
            if let Some(stopwatch) = &mut stopwatch {
                laps.add(stopwatch.lap(turns - turns_before));
            }
            if open.iter().any(|(_, game)| game.has_stopped()) {
                return;
            }
        }
    }

    fn finish_stopped_games(&mut self, open: &mut Vec<(u64, OpenGame<'r>)>) -> Result<(), Error> {
        let worker = self.worker;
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
            pool.play(&mut self.laps, &mut || !worker.stop().is_cancelled(), &mut |row, totals, ending| {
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
