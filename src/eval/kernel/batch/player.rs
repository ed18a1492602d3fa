//! One move on each of many boards, a group of `N` at a time.

use super::boards::Boards;
use super::candidates::Candidates;
use super::changes::{self, Changes};
use super::packed::{PackedDrops, STACK_HEIGHT};
use super::ranking::Ranking;
use super::rows::planes_for;
use super::surface::Surface;
use super::weights::{BoardWeights, LaneWeights};
use super::whole_board::Measures;
use super::{Games, LaneKernel, PLANES, Play, WIDTH};
use crate::engine::shape::{SHAPES, Shape};
use crate::engine::{Piece, Rules};
use crate::eval::Weights;
use crate::eval::kernel::drops::NO_CHANGE;
use crate::eval::kernel::vector::Bytes;
use crate::eval::kernel::weights::Needs;
use crate::eval::scores::SLOTS;

/// The weights, the rules and all the buffers of a [`LaneKernel`].
pub(super) struct Player<const N: usize, V: Bytes<N>> {
    /// The ids of the games, by piece and by the number of planes that their surface needs.
    buckets: [[Vec<u32>; PLANES]; Piece::ALL.len()],
    surfaces: (Surface<N, V, 1>, Surface<N, V, 2>, Surface<N, V, 3>),
    group: Group<N, V>,
    candidates: Candidates<N, V>,
}

/// `N` games that have the same piece to play.
struct Group<const N: usize, V: Bytes<N>> {
    /// The game in each lane. The lanes from `len` on repeat a game, and their results are ignored.
    ids: [u32; N],
    len: usize,
    needs: Needs,
    boards: Boards<N, V>,
    baseline: Measures<N, V>,
    baseline_weights: BoardWeights<N>,
    /// The drops of one shape.
    drops: [Changes<V>; WIDTH],
    ranking: Ranking<N, V>,
}

/// The planes that hold a stack with one empty row above it.
#[inline(always)]
fn surface_planes(stack_height: usize) -> usize {
    planes_for(stack_height + 1)
}

impl<const N: usize, V: Bytes<N>> Player<N, V> {
    pub(super) fn new(rules: &Rules, players: &[&Weights]) -> Self {
        let needs = players.iter().fold(Needs::SIX, |needs, weights| needs.union(weights.kernel.needs));
        let keys_fit = players.iter().all(|weights| weights.kernel.fit);
        let zero = V::splat(0);
        Self {
            buckets: Default::default(),
            surfaces: (Surface::new(needs.detail), Surface::new(needs.detail), Surface::new(needs.detail)),
            group: Group {
                ids: [0; N],
                len: 0,
                needs,
                boards: Boards::new(),
                baseline: Measures::new(needs),
                baseline_weights: BoardWeights::new(players),
                drops: [Changes { top: zero, exact: zero, pairs: [[zero; 2]; _] }; WIDTH],
                ranking: Ranking::new(rules, LaneWeights::for_changes(players, needs), keys_fit),
            },
            candidates: Candidates::new(rules, players, needs),
        }
    }

    fn play_group(&mut self, piece: Piece, ids: &[u32], games: &mut Games<'_>) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let (group, planes) =
                    (&mut self.group, surface_planes(games.boards[ids[0] as usize].stack_height()));
                group.load(ids, planes, games);
                match planes {
                    1 => group.rank_drops(piece, &mut self.surfaces.0),
                    2 => group.rank_drops(piece, &mut self.surfaces.1),
                    _ => group.rank_drops(piece, &mut self.surfaces.2),
                }
                let (drops, keys) = (PackedDrops::of(piece), group.ranking.best_keys());
                group.add_candidates(drops, &keys, games, &mut self.candidates);
                group.play_best_drops(drops, &keys, games);
                self.candidates.play_down_to(N, games);
            },
        );
    }
}

impl<const N: usize, V: Bytes<N>> Play for Player<N, V> {
    fn play(&mut self, pieces: &[Piece], games: &mut Games<'_>) {
        games.lines.fill(0);
        self.candidates.set_game_count(games.boards.len());
        let mut buckets = std::mem::take(&mut self.buckets);
        for (id, (board, &piece)) in (0..).zip(games.boards.iter().zip(pieces)) {
            buckets[piece as usize][surface_planes(board.stack_height()) - 1].push(id);
        }
        for (piece, [low, middle, ids]) in Piece::ALL.into_iter().zip(&mut buckets) {
            // With the tallest first, lower stacks fill the spare lanes of a taller group.
            ids.append(middle);
            ids.append(low);
            for group in ids.chunks(N) {
                self.play_group(piece, group, games);
            }
            ids.clear();
        }
        self.buckets = buckets;
        self.candidates.play_down_to(1, games);
    }
}

impl<const N: usize, V: Bytes<N>> Group<N, V> {
    #[inline(always)]
    fn load(&mut self, ids: &[u32], planes: usize, games: &Games<'_>) {
        self.len = ids.len();
        if let Some(full) = ids.first_chunk() {
            self.ids = *full;
        } else {
            self.ids = [ids[0]; N];
            self.ids[..ids.len()].copy_from_slice(ids);
        }
        let (ids, boards) = (&self.ids, &*games.boards);
        self.boards.load(planes, move |lane| &boards[ids[lane] as usize]);
        self.baseline_weights.weights.select(|lane| games.players[ids[lane] as usize]);
        self.ranking.weights.select(|lane| games.players[ids[lane] as usize]);
    }

    #[inline(always)]
    fn rank_drops<const P: usize>(&mut self, piece: Piece, surface: &mut Surface<N, V, P>) {
        self.baseline.measure_baseline::<P>(&self.boards);
        surface.measure(&self.boards, &self.baseline);
        self.ranking.start(self.len);
        for index in Shape::indices(piece) {
            let shape = &SHAPES[usize::from(index)];
            changes::measure(index, surface, &mut self.drops);
            let drops = &mut self.drops[..WIDTH + 1 - usize::from(shape.width)];
            if self.needs.outline || self.needs.terrain {
                changes::measure_heights(
                    shape,
                    &self.baseline,
                    &self.boards.bytes[STACK_HEIGHT],
                    self.needs,
                    drops,
                );
            }
            self.ranking.add(drops);
        }
    }

    /// Passes on the drops that were not scored. This needs the boards as they were before the move.
    #[inline(always)]
    fn add_candidates(
        &mut self,
        drops: PackedDrops,
        keys: &[i32; N],
        games: &Games<'_>,
        candidates: &mut Candidates<N, V>,
    ) {
        let (baselines, boards) = (self.baseline_weights.values(&self.baseline), &*games.boards);
        candidates.reserve(self.ranking.unscored.count);
        for (slot, lane) in self.ranking.unscored.drain() {
            let key = match keys[lane] as u32 {
                0 => i64::MIN,
                key => i64::from(key) + (i64::from(baselines[lane] - NO_CHANGE) << 8),
            };
            let id = self.ids[lane];
            candidates.add(id, &boards[id as usize], drops, slot, self.ranking.tops[slot][lane]);
            candidates.set_best_key(id, key);
        }
    }

    /// Plays the best of the drops that were scored. A better candidate will replace it.
    #[inline(always)]
    fn play_best_drops(&self, drops: PackedDrops, keys: &[i32; N], games: &mut Games<'_>) {
        let (boards, lines) = (&mut *games.boards, &mut *games.lines);
        for lane in 0..self.len.min(N) {
            let (id, key) = (self.ids[lane] as usize, keys[lane]);
            if key == 0 {
                lines[id] = LaneKernel::LOST;
                continue;
            }
            let slot = !key as usize % SLOTS;
            let top = self.ranking.tops[slot][lane];
            boards[id].lock(drops.get(slot, top), top);
        }
    }
}
