//! What each thread of a run does.

use super::Run;
use super::driver::{Consumer, Worker};
use super::interleave::{OpenGame, play_interleaved};
use super::window::Window;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::results::Outcome;

/// How many finished rows may wait behind an unfinished game: about 4 MB of them.
const BACKLOG: u64 = 1 << 15;
/// A worker takes a second game only while this many are left for each of the others.
const RESERVE_PER_WORKER: u64 = 8;

impl Run<'_> {
    /// Plays the games on the driver's threads.
    pub(crate) fn play_unrecorded(
        &self,
        cancel: &Cancel,
        consumer: &mut dyn Consumer<Outcome>,
    ) -> Result<(), Error> {
        let window = Window::new(self.rows()?, BACKLOG);
        let other_workers = self.thread_count() as u64 - 1;
        self.driver(cancel)
            .drive(&window, consumer, &|worker| self.work(&window, worker, other_workers, &mut || {}))
    }

    /// Plays the games on this thread.
    pub(super) fn play_here(&self, each: &mut dyn FnMut(Outcome)) -> Result<(), Error> {
        let window = Window::new(self.rows()?, BACKLOG);
        self.work(&window, &Worker::new(window.closed().clone()), 0, &mut || {
            window.drain(|outcome| {
                each(outcome);
                true
            });
        })
    }

    /// Plays games until none is left, two at a time where that is safe and leaves no other worker idle.
    fn work(
        &self,
        window: &Window<Outcome>,
        worker: &Worker,
        other_workers: u64,
        after_game: &mut dyn FnMut(),
    ) -> Result<(), Error> {
        let in_pairs = self.players.iter().all(|player| player.factory().is_memoryless());
        let should_continue = |pieces| worker.should_continue(pieces);
        let mut open: Vec<(u64, OpenGame<'_>)> = Vec::with_capacity(2);
        while !window.is_closed() {
            if open.is_empty() {
                let Some(row) = window.claim() else { break };
                open.push(self.open_game(row));
            }
            if in_pairs {
                open.extend(
                    window.claim_spare(RESERVE_PER_WORKER * other_workers).map(|row| self.open_game(row)),
                );
            }
            match &mut open[..] {
                [(_, first), (_, second)] => {
                    play_interleaved([first, second], self.max_pieces, should_continue)
                }
                alone => play_interleaved([&mut alone[0].1], self.max_pieces, should_continue),
            }
            for index in (0..open.len()).rev() {
                let Some(stop) = open[index].1.take_stop() else { continue };
                let (row, game) = open.remove(index);
                worker.add_finished(game.totals().pieces);
                window.finish(row, self.outcome(row, *game.totals(), stop.into_ending()?));
            }
            after_game();
        }
        Ok(())
    }

    fn open_game(&self, row: u64) -> (u64, OpenGame<'_>) {
        let (bot, seed) = self.job(row);
        (row, OpenGame::new(self.new_game(seed), self.players[bot].factory(), seed, self.evaluator))
    }
}
