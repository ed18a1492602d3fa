//! Adding the terms of custom features to the values that a back end gives for the built-in ones.

use smallvec::SmallVec;

use super::custom::FeatureFailure;
use super::{Evaluator, Weights};
use crate::engine::{Board, Placement};

/// A piece has at most 34 drops on a board 10 wide, so such a turn allocates nothing.
const INLINE_BOARDS: usize = 36;
/// The largest term, in scaled units. It leaves the rest of an `i32` to the other features.
const MAX_TERM: f64 = (1 << 29) as f64;

/// The boards that some placements leave.
#[derive(Default)]
pub(crate) struct BoardsAfter(SmallVec<[Board; INLINE_BOARDS]>);

impl BoardsAfter {
    /// Appends the board that each placement leaves on `board`, after lines clear. A placement that overlaps
    /// the stack cannot lock, and leaves the board as it is.
    pub(crate) fn extend(&mut self, evaluator: Evaluator, board: &Board, placements: &[Placement]) {
        let start = self.0.len();
        evaluator.compiled_for(
            #[inline(always)]
            || {
                self.0.extend(std::iter::repeat_n(board, placements.len()).copied());
                for (after, &placement) in self.0[start..].iter_mut().zip(placements) {
                    if board.fits(placement) {
                        after.place(placement);
                    }
                }
            },
        );
    }

    pub(crate) fn as_slice(&self) -> &[Board] {
        &self.0
    }
}

impl Weights {
    /// Adds each custom feature's term to the value of each board. Each feature is called once.
    pub(crate) fn add_custom_terms(
        &self,
        evaluator: Evaluator,
        boards: &BoardsAfter,
        values: &mut [i32],
    ) -> Result<(), FeatureFailure> {
        let mut measured = SmallVec::<[f64; INLINE_BOARDS]>::from_elem(0.0, values.len());
        for (feature, weight) in self.custom() {
            feature.measure(evaluator, boards.as_slice(), &mut measured)?;
            for (value, &amount) in values.iter_mut().zip(&measured) {
                let sum = self.scaled_term(weight, amount).and_then(|term| value.checked_add(term));
                *value = sum.ok_or_else(|| {
                    let limit = MAX_TERM / (self.scale() * weight.abs());
                    feature.failure(&format!(
                        "gave {amount:e}, but with these weights it must be within {limit:.3e} of 0; \
                         make its values smaller"
                    ))
                })?;
            }
        }
        Ok(())
    }

    /// A custom feature's weight times its value, as the nearest integer in scaled units, unless it is too large.
    #[inline(always)]
    pub(super) fn scaled_term(&self, weight: f64, value: f64) -> Option<i32> {
        let term = weight * self.scale() * value;
        // `round` would be a library call on a CPU without SSE4.1.
        (term.abs() <= MAX_TERM).then(|| (term + 0.5_f64.copysign(term)) as i32)
    }
}
