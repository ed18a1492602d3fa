//! The batch kernel: each byte lane holds a different board.
//!
//! [`LaneKernel::play`] makes one move on each of many boards:
//!
//! 1. [`buckets`] sorts the boards by piece and by stack height, and [`stepper`] cuts them into groups of `N`.
//! 2. [`boards`] transposes a group, so that a vector holds eight [`rows`] of one column of every board.
//! 3. [`surface`] works out what all drops on these boards have in common.
//! 4. [`changes`] lands each drop in every lane, and finds how it changes the features. That is exact
//!    for a drop that clears no line.
//! 5. [`ranking`] weighs the changes, and keeps the best drop of each lane.
//! 6. The few other drops become [`candidates`]: each gets a lane of its own, and [`whole_board`] measures it.
//!
//! Each step is a function of its own (see [`Bytes::out_of_line`]), so that only the small functions
//! of step 4 are compiled once per shape.
#![allow(
    clippy::needless_range_loop,
    reason = "a loop over a constant range unrolls reliably, and `zip` is not inlined across codegen units"
)]

mod boards;
mod buckets;
mod candidates;
mod changes;
mod features;
mod packed;
mod ranking;
mod rows;
mod stepper;
mod surface;
#[cfg(test)]
mod tests;
mod weights;
mod whole_board;

use std::marker::PhantomData;

use self::buckets::Buckets;
pub(crate) use self::packed::PackedBoard;
use self::stepper::Stepper;
use super::vector::Bytes;
use crate::engine::{Piece, Position, Rules};
use crate::eval::{Evaluator, Feature, Weights};

/// The only board width that the lanes hold.
const WIDTH: usize = 10;
/// A column is stored in up to three planes of eight rows.
const PLANES: usize = 3;
const ROWS: usize = 8 * PLANES;
/// The tallest board that leaves room for a piece on top of a full stack.
const MAX_HEIGHT: usize = ROWS - 4;
/// The most drops that a piece has.
const MAX_DROPS: usize = 34;
/// A game's id fits in three bytes.
const MAX_BOARDS: usize = 1 << 24;

/// Plays the best drop by some weights on many boards at once.
pub(crate) struct LaneKernel {
    stepper: Box<dyn Step>,
    buckets: Buckets,
}

impl LaneKernel {
    /// Stands for the number of lines cleared where the piece has no legal drop.
    pub(crate) const LOST: u8 = u8::MAX;
    /// With fewer boards per call, playing one game at a time is faster.
    pub(crate) const MIN_BOARDS: usize = 128;

    /// A kernel for these sets of weights, or `None` if the back end, the rules or one of the features
    /// has no batch form.
    pub(crate) fn new(evaluator: Evaluator, rules: &Rules, weights: &[&Weights]) -> Option<Self> {
        if weights.is_empty() || !weights.iter().all(|weights| Self::supports(evaluator, rules, weights)) {
            return None;
        }
        Some(Self { stepper: evaluator.batch_kernel()?.stepper(rules, weights), buckets: Buckets::default() })
    }

    /// Whether [`new`](Self::new) accepts these weights.
    pub(crate) fn supports(evaluator: Evaluator, rules: &Rules, weights: &Weights) -> bool {
        evaluator.batch_kernel().is_some()
            && rules.width() == WIDTH
            && rules.height() <= MAX_HEIGHT
            && Position::new(rules).is_plain()
            && !weights.has_custom()
            && weights.iter().all(|(feature, _)| whole_board::can_measure(feature))
    }

    /// Plays `pieces[i]` on `boards[i]` by the weights with index `players[i]`, and sets `lines[i]` to the
    /// number of lines cleared. A board with no legal drop stays as it is, and gets [`LOST`](Self::LOST).
    ///
    /// `players` is ignored if there is only one set of weights.
    pub(crate) fn play(
        &mut self,
        boards: &mut [PackedBoard],
        pieces: &[Piece],
        players: &[u16],
        lines: &mut [u8],
    ) {
        self.play_from(boards, pieces.iter().copied(), players, lines);
    }

    /// The same as [`play`](Self::play), for pieces that are not in a slice.
    #[inline]
    pub(crate) fn play_from(
        &mut self,
        boards: &mut [PackedBoard],
        pieces: impl ExactSizeIterator<Item = Piece>,
        players: &[u16],
        lines: &mut [u8],
    ) {
        assert!(pieces.len() == boards.len() && lines.len() == boards.len(), "each board needs a piece");
        assert!(boards.len() <= MAX_BOARDS, "too many boards for one call");
        self.buckets.sort(boards, pieces);
        lines.fill(0);
        self.stepper.play(&self.buckets, &mut Games { boards, players, lines });
    }

    /// The height of each board's stack before the latest call of [`play`](Self::play).
    pub(crate) fn earlier_stack_heights(&self) -> &[u8] {
        &self.buckets.stack_heights
    }
}

/// The arguments of [`LaneKernel::play`]. A game's *id* is its index in them. A *player* is a set of weights.
pub(in crate::eval) struct Games<'a> {
    boards: &'a mut [PackedBoard],
    players: &'a [u16],
    lines: &'a mut [u8],
}

/// A [`Stepper`] for any vector type.
pub(in crate::eval) trait Step: Send {
    fn play(&mut self, buckets: &Buckets, games: &mut Games<'_>);
}

/// The batch kernel for any vector type.
pub(in crate::eval) trait BatchBackend {
    fn stepper(&self, rules: &Rules, weights: &[&Weights]) -> Box<dyn Step>;

    /// Appends a row of `features` for each board of this `height`. The boards come from [`PackedBoard::lay`].
    fn append_features(
        &self,
        boards: &[PackedBoard],
        height: usize,
        features: &[Feature],
        out: &mut Vec<f32>,
    );
}

/// The batch kernel for one vector type.
pub(in crate::eval) struct Lanes<const N: usize, V>(pub(in crate::eval) PhantomData<V>);

impl<const N: usize, V: Bytes<N>> BatchBackend for Lanes<N, V> {
    fn stepper(&self, rules: &Rules, weights: &[&Weights]) -> Box<dyn Step> {
        Box::new(Stepper::<N, V>::new(rules, weights))
    }

    fn append_features(
        &self,
        boards: &[PackedBoard],
        height: usize,
        features: &[Feature],
        out: &mut Vec<f32>,
    ) {
        features::append_rows::<N, V>(boards, height, features, out);
    }
}
