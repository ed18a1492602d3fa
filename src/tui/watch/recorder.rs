//! The thread that plays a game into a [`History`], only as far as it is asked to.

use std::fmt;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::history::{CHUNK_ROUNDS, History};
use super::source::{GameEnd, Source};
use crate::error::Error;
use crate::text::{compact, counted};
use crate::tui::screen::Waker;

/// Far from the requested round, moves are played in batches that take about this long.
const BATCH_TIME: Duration = Duration::from_millis(20);

/// A point in a game, which may take a long time to reach.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    /// After this many pieces.
    Round(u64),
    /// This many pieces before the end.
    BeforeEnd(u64),
}

impl Goal {
    /// The history always keeps at least this many rounds.
    pub(crate) const MAX_BEFORE_END: u64 = 1_000_000;
}

/// The handle of the thread. Dropping it tells the thread to stop.
pub(super) struct Recorder(Arc<Shared>);

struct Shared {
    state: Mutex<RecorderState>,
    changed: Condvar,
}

pub(super) struct RecorderState {
    pub(super) history: History,
    /// How many rounds to play. `None` tells the thread to stop.
    requested: Option<u64>,
}

impl Recorder {
    pub(super) fn start(source: &Arc<Source>, waker: &Waker) -> Self {
        let state = Mutex::new(RecorderState { history: History::new(source), requested: Some(0) });
        let shared = Arc::new(Shared { state, changed: Condvar::new() });
        let (for_work, for_error, source) = (Arc::clone(&shared), Arc::clone(&shared), Arc::clone(source));
        waker.spawn(
            move |waker| for_work.play(&source, waker),
            move |error| for_error.lock().history.game_end = Some(GameEnd::from_error(error)),
        );
        Self(shared)
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, RecorderState> {
        self.0.lock()
    }

    /// Asks for the game to be played up to this many rounds, and no further.
    pub(super) fn request(&self, rounds: u64) {
        if self.lock().requested.replace(rounds) < Some(rounds) {
            self.0.changed.notify_one();
        }
    }

    /// Plays towards `goal`, and returns its round once that is known. If the game ends before the goal,
    /// this returns the last round.
    pub(super) fn reach(&self, goal: Goal) -> Option<u64> {
        self.request(if let Goal::Round(round) = goal { round } else { u64::MAX });
        let history = &self.lock().history;
        match (goal, &history.game_end) {
            (Goal::Round(round), Some(_)) => Some(round.min(history.rounds())),
            (Goal::Round(round), None) => (round <= history.rounds()).then_some(round),
            (Goal::BeforeEnd(pieces), Some(end)) => {
                // No piece is placed in the round in which a bot fails.
                let last = end.outcomes.iter().map(|outcome| outcome.totals.pieces).max();
                Some(last.unwrap_or(history.rounds()).saturating_sub(pieces))
            }
            (Goal::BeforeEnd(_), None) => None,
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.lock().requested = None;
        self.0.changed.notify_one();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, RecorderState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays until the game ends or the thread is told to stop. The lock is never held while a bot thinks.
    fn play(&self, source: &Source, waker: &Waker) -> Result<(), Error> {
        let (mut game, mut turns, mut batch) = (source.begin()?, Vec::new(), 1);
        while game.duel().to_move().is_some() {
            let has_enough = |state: &mut RecorderState| {
                state.requested.is_some_and(|rounds| rounds <= state.history.rounds())
            };
            let state =
                self.changed.wait_while(self.lock(), has_enough).unwrap_or_else(PoisonError::into_inner);
            let (Some(requested), rounds) = (state.requested, state.history.rounds()) else { return Ok(()) };
            drop(state);

            let left_in_chunk = CHUNK_ROUNDS - rounds % CHUNK_ROUNDS;
            let count = if requested - rounds > CHUNK_ROUNDS { batch.min(left_in_chunk) } else { 1 };
            let started = Instant::now();
            turns.clear();
            let played = game.play_rounds(count, &mut turns);
            batch = if started.elapsed() < BATCH_TIME { 2 * batch } else { batch / 2 }.clamp(1, CHUNK_ROUNDS);
            self.lock().history.append(&turns, game.duel());
            played?;
            if rounds + count == requested {
                waker.wake();
            }
        }
        let end = source.finish(&mut game)?;
        self.lock().history.game_end = Some(end);
        waker.wake();
        Ok(())
    }
}

/// A move to a distant goal that is in progress.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub(super) goal: Goal,
    from: u64,
    started: Instant,
}

/// How far a [`Jump`] has come.
pub(crate) struct JumpProgress {
    pieces: u64,
    pieces_per_second: f64,
    /// From 0 to 1, or `None` if the game's length is not known.
    pub(crate) fraction: Option<f64>,
}

impl Jump {
    pub(super) fn begin(goal: Goal, recorder: &Recorder) -> Self {
        Self { goal, from: recorder.lock().history.rounds(), started: Instant::now() }
    }

    pub(super) fn progress(&self, recorder: &Recorder, source: &Source) -> JumpProgress {
        let pieces = recorder.lock().history.rounds();
        let length = if let Goal::Round(round) = self.goal { Some(round) } else { source.length() };
        JumpProgress {
            pieces,
            pieces_per_second: (pieces - self.from) as f64 / self.started.elapsed().as_secs_f64().max(1e-3),
            fraction: length.map(|length| (pieces as f64 / length.max(1) as f64).min(1.0)),
        }
    }
}

impl fmt::Display for JumpProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} per second", counted(self.pieces, "piece"), compact(self.pieces_per_second))
    }
}
