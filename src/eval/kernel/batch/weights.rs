//! The weights of each lane.

use super::whole_board::Measures;
use crate::eval::kernel::vector::{Bytes, Words};
use crate::eval::kernel::weights::{CHANGE_PAIRS, Needs, pair};
use crate::eval::{Feature, Weights};

/// The features that any player gives a weight.
pub(super) fn features_used(players: &[&Weights]) -> Vec<Feature> {
    let is_used = |&feature: &Feature| players.iter().any(|weights| weights.integers[feature] != 0);
    Feature::ALL.iter().copied().filter(is_used).collect()
}

/// A 32-bit number for each lane, in the order that widening gives.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Widened<const N: usize>([i32; N]);

impl<const N: usize> Widened<N> {
    #[inline(always)]
    fn index_of(lane: usize) -> usize {
        lane % 16 / 4 * (N / 4) + lane / 16 * 4 + lane % 4
    }

    /// Multiplies each lane's pair of `amounts` by this pair of weights, and adds the products to `sums`.
    #[inline(always)]
    pub(super) fn weigh<W: Words>(&self, amounts: [W; 4], sums: &mut [W; 4]) {
        for i in 0..4 {
            sums[i] = sums[i].add(amounts[i].multiply_halves(W::load(&self.0[i * N / 4..])));
        }
    }
}

/// Puts widened numbers back in the order of the lanes.
#[inline(always)]
pub(super) fn by_lane<const N: usize, W: Words>(words: [W; 4]) -> [i32; N] {
    let (mut widened, mut lanes) = ([0; N], [0; N]);
    for i in 0..4 {
        words[i].store(&mut widened[i * N / 4..]);
    }
    for (i, four) in lanes.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        *four = widened.as_chunks().0[Widened::<N>::index_of(4 * i) / 4];
    }
    lanes
}

/// Some pairs of weights, for each player and for each lane.
pub(super) struct LaneWeights<const N: usize> {
    /// By player, and then by pair.
    of_players: Vec<i32>,
    /// By pair.
    pub(super) of_lanes: Vec<Widened<N>>,
}

impl<const N: usize> LaneWeights<N> {
    /// Every lane starts with the first player's weights.
    fn new(pairs: usize, of_players: Vec<i32>) -> Self {
        let of_lanes = of_players[..pairs].iter().map(|&pair| Widened([pair; N])).collect();
        Self { of_players, of_lanes }
    }

    /// Gives each lane the weights of its player.
    #[inline(always)]
    pub(super) fn select(&mut self, player_of_lane: impl Fn(usize) -> u16) {
        let pairs = self.of_lanes.len();
        if self.of_players.len() == pairs {
            return;
        }
        for lane in 0..N {
            let weights = &self.of_players[usize::from(player_of_lane(lane)) * pairs..][..pairs];
            for i in 0..pairs {
                self.of_lanes[i].0[Widened::<N>::index_of(lane)] = weights[i];
            }
        }
    }

    /// The weights for the [`Changes`](super::changes::Changes) of a drop.
    pub(super) fn for_changes(players: &[&Weights], needs: Needs) -> Self {
        let pairs = match needs {
            Needs { terrain: true, .. } => CHANGE_PAIRS,
            Needs { outline: true, .. } => 5,
            Needs { detail: true, .. } => 4,
            _ => 3,
        };
        let weights =
            players.iter().flat_map(|weights| weights.kernel.changes.pairs().into_iter().take(pairs));
        Self::new(pairs, weights.collect())
    }
}

/// The weights for the [`Measures`] of a whole board.
pub(super) struct MeasureWeights<const N: usize> {
    /// The features that any player uses. The first is always `cumulative_wells`.
    features: Vec<[Feature; 2]>,
    pub(super) weights: LaneWeights<N>,
}

impl<const N: usize> MeasureWeights<N> {
    pub(super) fn new(players: &[&Weights]) -> Self {
        let mut used = vec![Feature::CumulativeWells];
        used.extend(
            features_used(players).into_iter().filter(|&feature| feature != Feature::CumulativeWells),
        );
        let mut of_players = Vec::new();
        for weights in players {
            let weight = |feature: Option<&Feature>| feature.map_or(0, |&feature| weights.integers[feature]);
            of_players.extend(used.chunks(2).map(|two| pair(weight(two.first()), weight(two.get(1)))));
        }
        let features: Vec<_> = used.chunks(2).map(|two| [two[0], two[two.len() - 1]]).collect();
        Self { weights: LaneWeights::new(features.len(), of_players), features }
    }

    /// The weighted sum in each lane.
    pub(super) fn values<V: Bytes<N>>(&self, measures: &Measures<N, V>) -> [i32; N] {
        V::out_of_line(
            #[inline(always)]
            move || {
                let (weights, mut sums) = (&self.weights.of_lanes, [V::Words::splat(0); 4]);
                weights[0].weigh(V::widen_pairs(measures.wells_high_byte, V::splat(0)), &mut sums);
                for (i, &[first, second]) in self.features.iter().enumerate() {
                    weights[i]
                        .weigh(V::widen_unsigned_pairs(measures.get(first), measures.get(second)), &mut sums);
                }
                by_lane(sums)
            },
        )
    }
}
