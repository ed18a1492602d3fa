//! One move on each of many boards, a group of `N` at a time.

use super::boards::Boards;
use super::buckets::{Buckets, surface_planes};
use super::candidates::{Candidates, Tag};
use super::changes::{self, Changes};
use super::packed::{PackedBoard, PackedDrops, STACK_HEIGHT};
use super::ranking::{Ranking, Unscored};
use super::surface::Surface;
use super::weights::{LaneWeights, MeasureWeights, features_used};
use super::whole_board::Measures;
use super::{Games, LaneKernel, Step, WIDTH};
use crate::engine::shape::{SHAPES, Shape};
use crate::engine::{Piece, Rules};
use crate::eval::Weights;
use crate::eval::kernel::drops::NO_CHANGE;
use crate::eval::kernel::vector::Bytes;
use crate::eval::kernel::weights::Needs;

/// The weights, the rules and the buffers of a [`LaneKernel`].
pub(super) struct Stepper<const N: usize, V: Bytes<N>> {
    surfaces: (Surface<N, V, 1>, Surface<N, V, 2>, Surface<N, V, 3>),
    group: Group<N, V>,
    candidates: Candidates<N, V>,
}

/// Up to `N` games that have the same piece to play.
struct Group<const N: usize, V: Bytes<N>> {
    /// The game in each lane. The lanes from `len` on repeat a game, and their results are ignored.
    ids: [u32; N],
    len: usize,
    needs: Needs,
    boards: Boards<N, V>,
    baseline: Measures<N, V>,
    baseline_weights: MeasureWeights<N>,
    /// The drops of one shape.
    drops: [Changes<V>; WIDTH],
    ranking: Ranking<N, V>,
    unscored: Unscored<N>,
}

/// The planes that a group needs. Its first game has the tallest stack.
#[inline(always)]
fn planes_of(ids: &[u32], games: &Games<'_>) -> usize {
    surface_planes(&games.boards[ids[0] as usize])
}

impl<const N: usize, V: Bytes<N>> Stepper<N, V> {
    pub(super) fn new(rules: &Rules, players: &[&Weights]) -> Self {
        let features = features_used(players);
        let needs = Needs::of(&features);
        let (detail, keys_fit) = (needs.detail, players.iter().all(|weights| weights.kernel.fit));
        let zero = V::splat(0);
        Self {
            surfaces: (
                Surface::new(detail, keys_fit),
                Surface::new(detail, keys_fit),
                Surface::new(detail, keys_fit),
            ),
            group: Group {
                ids: [0; N],
                len: 0,
                needs,
                boards: Boards::new(),
                baseline: Measures::new(&features),
                baseline_weights: MeasureWeights::new(players),
                drops: [Changes { top: zero, exact: zero, pairs: [[zero; 2]; _] }; WIDTH],
                ranking: Ranking::new(rules, LaneWeights::for_changes(players, needs)),
                unscored: Unscored::new(),
            },
            candidates: Candidates::new(rules, players),
        }
    }

    fn play_group(&mut self, piece: Piece, ids: &[u32], games: &mut Games<'_>) {
        let (group, planes) = (&mut self.group, planes_of(ids, games));
        group.load(ids, planes, games);
        match planes {
            1 => group.rank_drops(piece, &mut self.surfaces.0),
            2 => group.rank_drops(piece, &mut self.surfaces.1),
            _ => group.rank_drops(piece, &mut self.surfaces.2),
        }
        let drops = PackedDrops::of(piece);
        group.add_candidates(drops, games.boards, &mut self.candidates);
        group.play_best_drops(drops, games, &mut self.candidates.best_keys);
        self.candidates.play_down_to(N, games);
    }
}

impl<const N: usize, V: Bytes<N>> Step for Stepper<N, V> {
    fn play(&mut self, buckets: &Buckets, games: &mut Games<'_>) {
        self.candidates.best_keys.resize(games.boards.len(), 0);
        // The tall groups of all pieces go first, so that their candidates share groups too.
        let mut groups = Piece::ALL.map(|piece| (piece, buckets.games_with(piece).chunks(N).peekable()));
        for least_planes in [2, 1] {
            for (piece, groups) in &mut groups {
                while let Some(ids) = groups.next_if(|ids| planes_of(ids, games) >= least_planes) {
                    self.play_group(*piece, ids, games);
                }
            }
        }
        self.candidates.play_down_to(1, games);
    }
}

impl<const N: usize, V: Bytes<N>> Group<N, V> {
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

    fn rank_drops<const P: usize>(&mut self, piece: Piece, surface: &mut Surface<N, V, P>) {
        self.baseline.measure_baseline::<P>(&self.boards);
        surface.measure(&self.boards, &self.baseline);
        self.ranking.clear();
        for shape in Shape::indices(piece) {
            changes::measure(shape, surface, &mut self.drops);
            self.rank_shape(&SHAPES[usize::from(shape)]);
        }
    }

    fn rank_shape(&mut self, shape: &Shape) {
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

    /// Passes on the drops that were not scored. This needs the boards as they were before the move.
    fn add_candidates(
        &mut self,
        drops: PackedDrops,
        boards: &[PackedBoard],
        candidates: &mut Candidates<N, V>,
    ) {
        V::out_of_line(
            #[inline(always)]
            move || {
                self.ranking.list_unscored(self.len, &mut self.unscored);
                let ((new_boards, tags), mut entry) = (candidates.add(self.unscored.count), 0);
                for i in 0..new_boards.len() {
                    let (slot, lane) = self.unscored.take(&mut entry);
                    let (id, top) = (self.ids[lane], self.ranking.top(slot, lane));
                    new_boards[i].lay(&boards[id as usize], drops.get(PackedDrops::index(slot as u8, top)));
                    tags[i] = Tag::new(id, slot);
                }
            },
        );
    }

    /// Plays the best of the drops that were scored, and records the key that a candidate must beat.
    fn play_best_drops(&self, drops: PackedDrops, games: &mut Games<'_>, best_keys: &mut [i64]) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let (baselines, best) = (self.baseline_weights.values(&self.baseline), self.ranking.best());
                let (tops, mut indices, mut keys) = (best.tops.to_array(), [0; N], [0; N]);
                for lane in 0..N {
                    indices[lane] = PackedDrops::index(best.slots[lane], tops[lane]);
                    keys[lane] =
                        i64::from(best.keys[lane] as u32) + (i64::from(baselines[lane] - NO_CHANGE) << 8);
                }
                let stack_heights = best.tops.max_signed(self.boards.bytes[STACK_HEIGHT]).to_array();
                let (best_keys, boards) = (&mut best_keys[..games.boards.len()], &mut *games.boards);
                for lane in 0..self.len.min(N) {
                    let id = self.ids[lane] as usize;
                    boards[id].lock(drops.get(indices[lane]), stack_heights[lane]);
                    best_keys[id] = keys[lane];
                }
                // With a top of 0, the drop was an empty board. Only a candidate can save such a game.
                if best.tops.equals(V::splat(0)).signs() != 0 {
                    for (&id, _) in self.ids[..self.len].iter().zip(tops).filter(|&(_, top)| top == 0) {
                        (games.lines[id as usize], best_keys[id as usize]) = (LaneKernel::LOST, i64::MIN);
                    }
                }
            },
        );
    }
}
