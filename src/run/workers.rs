//! What each thread of a run does.

use super::pool::{Meter, Observer, work_through};
use super::seats::{Seat, play_in_step};
use super::window::Window;
use super::{Run, RunError};
use crate::results::Outcome;

/// How many finished rows may wait behind a game that is still going: about 4 MB of them.
const WINDOW: u64 = 1 << 15;
/// A worker takes a second game only while this many are left for each of the others.
const GAMES_LEFT_FOR_EACH: u64 = 8;

impl Run<'_> {
    /// Plays the games, and returns whether all of them were handed on.
    pub(crate) fn play_observed(&self, observer: &mut dyn Observer) -> Result<bool, RunError> {
        let window = Window::new(self.rows()?, WINDOW);
        let threads = self.thread_count();
        work_through(&window, threads, observer, |meter| {
            self.work(&window, meter, threads as u64 - 1, &mut || {})
        })
    }

    /// Plays the games with no other thread.
    pub(super) fn play_here(&self, each: &mut dyn FnMut(Outcome)) -> Result<(), RunError> {
        let window = Window::new(self.rows()?, WINDOW);
        self.work(&window, &Meter::default(), 0, &mut || {
            window.drain(|outcome| {
                each(outcome);
                true
            });
        });
        Ok(())
    }

    /// Plays games until none is left, two at a time where that is safe and leaves no other worker idle.
    fn work(
        &self,
        window: &Window<Outcome>,
        meter: &Meter,
        other_workers: u64,
        after_a_game: &mut dyn FnMut(),
    ) -> Option<()> {
        let in_pairs = self.players.iter().all(|player| player.factory().is_memoryless());
        let go_on = |pieces| {
            meter.set_open(pieces);
            !window.is_closed()
        };
        let mut open: Vec<(u64, Seat<'_>)> = Vec::with_capacity(2);
        while !window.is_closed() {
            if open.is_empty() {
                open.push(self.seat(window.claim()?));
            }
            if in_pairs {
                open.extend(
                    window.claim_spare(GAMES_LEFT_FOR_EACH * other_workers).map(|row| self.seat(row)),
                );
            }
            match &mut open[..] {
                [(_, first), (_, second)] => {
                    play_in_step([first, second], self.evaluator, self.max_pieces, go_on)
                }
                alone => play_in_step([&mut alone[0].1], self.evaluator, self.max_pieces, go_on),
            }
            meter.set_open(0);
            open.retain(|(row, seat)| {
                let Some((end, detail)) = seat.ending().cloned() else { return true };
                let ((bot, seed), totals) = (self.job(*row), *seat.totals());
                meter.add_finished(totals.pieces);
                window.finish(*row, Outcome { bot, seed, totals, end, detail, fate: None });
                false
            });
            after_a_game();
        }
        None
    }

    fn seat(&self, row: u64) -> (u64, Seat<'_>) {
        let (bot, seed) = self.job(row);
        (row, Seat::new(self.new_game(seed), self.players[bot].factory(), seed))
    }
}
