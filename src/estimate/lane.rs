//! One of the independent repeats that an estimate is made of.

use super::ensemble::Ensemble;
use super::mover::{Mover, Subject};
use super::tally::Tally;
use super::{EstimateError, Levels};
use crate::engine::Random;

/// A lane has luck of its own, so what it finds does not depend on the thread that plays it.
pub(super) struct Lane<'r> {
    seeds: Random,
    play: Play<'r>,
    /// The moves made in all its games and copies.
    pub pieces: u64,
}

enum Play<'r> {
    WholeGames(Tally),
    Split(Box<Ensemble<'r>>),
}

impl<'r> Lane<'r> {
    /// A lane that splits at `levels`, or plays whole games if there are none.
    pub fn new(subject: Subject<'r>, levels: Option<&Levels>, seed: u64) -> Self {
        let mut seeds = Random::new(seed);
        let play = match levels {
            Some(levels) => Play::Split(Box::new(Ensemble::new(subject.rules, levels, seeds.next_u64()))),
            None => Play::WholeGames(Tally::new(subject.rules.height())),
        };
        Self { seeds, play, pieces: 0 }
    }

    /// Plays on to `steps` pieces from the start, and gives the tally so far. A whole game is never
    /// cut short, so those go a little further.
    pub fn advance(&mut self, subject: Subject<'r>, steps: u64) -> Result<Tally, EstimateError> {
        subject.with_mover(self.seeds.next_u64(), |mover| {
            let tally = match &mut self.play {
                Play::WholeGames(tally) => {
                    // A game lost before its first move still has to bring the end nearer.
                    while (self.pieces + mover.pieces).max(tally.deaths() as u64) < steps {
                        play_whole_game(mover, tally, u64::MAX)?;
                    }
                    tally.clone()
                }
                Play::Split(ensemble) => {
                    while ensemble.steps < steps {
                        ensemble.step(mover)?;
                    }
                    ensemble.tally.clone()
                }
            };
            self.pieces += mover.pieces;
            Ok(tally)
        })
    }
}

/// Plays a new game until it is lost, or until the mover has made `limit` moves in all.
pub(super) fn play_whole_game(
    mover: &mut Mover<'_>,
    tally: &mut Tally,
    limit: u64,
) -> Result<(), EstimateError> {
    let mut game = mover.new_game();
    while mover.pieces < limit && mover.step_and_count(&mut game, 1.0, tally)? {}
    Ok(())
}
