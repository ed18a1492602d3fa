//! The thread that plays a game onto a tape, as far as it is wanted.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::source::{Finish, Source};
use super::tape::{STRETCH, Tape};
use crate::cli::error::CliError;
use crate::text::{compact, counted};
use crate::tui::screen::Waker;

/// Far from the round that is wanted, moves are handed over in batches that take about this long.
const BATCH_TIME: Duration = Duration::from_millis(20);

/// A place in a game that may take long to reach.
#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    Round(u64),
    BeforeEnd(u64),
}

impl Goal {
    /// The tape keeps more than this.
    pub(super) const FARTHEST_BACK: u64 = 1_000_000;
}

pub(super) struct Reel(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

pub(super) struct State {
    pub(super) tape: Tape,
    /// How many rounds to play. `None` tells the thread to end.
    wanted: Option<u64>,
}

impl Reel {
    pub(super) fn start(source: &Source, waker: &Waker) -> Self {
        let state = Mutex::new(State { tape: Tape::new(&source.opening), wanted: Some(0) });
        let reel = Self(Arc::new(Shared { state, changed: Condvar::new() }));
        let (shared, source) = (Arc::clone(&reel.0), source.clone());
        waker.spawn(move |waker| {
            let finish = shared.play(&source, waker).unwrap_or_else(|error| {
                let problem = error.to_string().trim_start_matches("error: ").to_owned();
                Some(Finish { problems: vec![problem], ..Finish::default() })
            });
            shared.lock().tape.finish = finish;
            waker.wake();
        });
        reel
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }

    /// Has the game played up to this many rounds, and no further.
    pub(super) fn want(&self, rounds: u64) {
        if self.lock().wanted.replace(rounds) < Some(rounds) {
            self.0.changed.notify_one();
        }
    }

    /// Plays towards `goal`. Gives its round once that is on the tape, or the last if the game ended sooner.
    pub(super) fn reach(&self, goal: Goal) -> Option<u64> {
        self.want(if let Goal::Round(round) = goal { round } else { u64::MAX });
        let tape = &self.lock().tape;
        match (goal, &tape.finish) {
            (Goal::Round(round), finish) => {
                (round <= tape.rounds() || finish.is_some()).then(|| round.min(tape.rounds()))
            }
            (Goal::BeforeEnd(_), None) => None,
            (Goal::BeforeEnd(pieces), Some(finish)) => {
                // A round in which a bot failed has no piece.
                let last = finish.outcomes.iter().map(|outcome| outcome.totals.pieces).max();
                Some(last.unwrap_or(tape.rounds()).saturating_sub(pieces))
            }
        }
    }
}

impl Drop for Reel {
    fn drop(&mut self) {
        self.lock().wanted = None;
        self.0.changed.notify_one();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if it was told to end first. The lock is never held while a bot thinks.
    fn play(&self, source: &Source, waker: &Waker) -> Result<Option<Finish>, CliError> {
        let (mut mover, mut turns, mut batch) = (source.start()?, Vec::new(), 1);
        while mover.duel().to_move().is_some() {
            let has_enough =
                |state: &mut State| state.wanted.is_some_and(|wanted| wanted <= state.tape.rounds());
            let state =
                self.changed.wait_while(self.lock(), has_enough).unwrap_or_else(PoisonError::into_inner);
            let (Some(wanted), rounds) = (state.wanted, state.tape.rounds()) else { return Ok(None) };
            drop(state);

            let count = if wanted - rounds > STRETCH { batch.min(STRETCH - rounds % STRETCH) } else { 1 };
            let started = Instant::now();
            turns.clear();
            let played = mover.play_rounds(count, &mut turns);
            batch = if started.elapsed() < BATCH_TIME { 2 * batch } else { batch / 2 }.clamp(1, STRETCH);
            self.lock().tape.append(&turns, mover.duel());
            played?;
            if rounds + count == wanted {
                waker.wake();
            }
        }
        source.finish(&mut mover).map(Some)
    }
}

/// A long way to a goal, for a progress line.
#[derive(Clone, Copy)]
pub(super) struct Journey {
    pub(super) goal: Goal,
    from: u64,
    started: Instant,
}

impl Journey {
    pub(super) fn begin(goal: Goal, reel: &Reel) -> Self {
        Self { goal, from: reel.lock().tape.rounds(), started: Instant::now() }
    }

    /// The share that is done, if the length is known, and the words.
    pub(super) fn progress(&self, reel: &Reel, source: &Source) -> (Option<f64>, String) {
        let rounds = reel.lock().tape.rounds();
        let length = if let Goal::Round(round) = self.goal { Some(round) } else { source.length() };
        let rate = (rounds - self.from) as f64 / self.started.elapsed().as_secs_f64().max(1e-3);
        let share = length.map(|length| (rounds as f64 / length.max(1) as f64).min(1.0));
        (share, format!("{}, {} a second", counted(rounds, "piece"), compact(rate)))
    }
}
