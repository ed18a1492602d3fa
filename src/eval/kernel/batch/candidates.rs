//! The drops that must be measured on the whole board. Most of them clear a line.

use super::boards::{Boards, StoredBoards};
use super::packed::{CELLS_PER_ROW, PackedBoard, STACK_HEIGHT};
use super::weights::{MeasureWeights, features_used};
use super::whole_board::Measures;
use super::{Games, PLANES};
use crate::engine::Rules;
use crate::eval::kernel::vector::Bytes;
use crate::eval::scores::SLOTS;
use crate::eval::{Feature, Weights};

/// Which game a candidate is for, and which of its drops it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Tag(u32);

impl Tag {
    #[inline(always)]
    pub(super) fn new(game: u32, slot: usize) -> Self {
        Self(game << 8 | slot as u32)
    }

    #[inline(always)]
    fn game(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// Greater for an earlier drop.
    #[inline(always)]
    fn tie_break(self) -> i64 {
        i64::from(!self.0 % SLOTS as u32)
    }
}

/// A candidate is a game's board with a drop laid over it. They wait here until they fill the lanes.
///
/// A candidate's *key* is 256 times its value, plus its tie-break.
pub(super) struct Candidates<const N: usize, V> {
    /// The first `len` boards and tags are waiting. The others are left from earlier groups.
    waiting: Vec<PackedBoard>,
    tags: Vec<Tag>,
    len: usize,
    /// For each game: the key of the move that its board shows so far.
    pub(super) best_keys: Vec<i64>,
    board_height: u8,
    weights: MeasureWeights<N>,
    boards: Boards<N, V>,
    measures: Measures<N, V>,
    results: StoredBoards<N>,
}

impl<const N: usize, V: Bytes<N>> Candidates<N, V> {
    pub(super) fn new(rules: &Rules, players: &[&Weights]) -> Self {
        Self {
            waiting: Vec::new(),
            tags: Vec::new(),
            len: 0,
            best_keys: Vec::new(),
            board_height: rules.height() as u8,
            weights: MeasureWeights::new(players),
            boards: Boards::new(),
            measures: Measures::new(&features_used(players)),
            results: StoredBoards::new(),
        }
    }

    /// Adds this many candidates, which the caller must then write.
    #[inline(always)]
    pub(super) fn add(&mut self, count: usize) -> (&mut [PackedBoard], &mut [Tag]) {
        // Fewer than `N` are waiting, and a group always reads `N`.
        if self.waiting.len() < N + count {
            self.waiting.resize(N + count, PackedBoard::EMPTY);
            self.tags.resize(N + count, Tag::default());
        }
        let first = self.len;
        self.len += count;
        (&mut self.waiting[first..][..count], &mut self.tags[first..][..count])
    }

    /// Plays candidates until fewer than `least` are waiting.
    #[inline(always)]
    pub(super) fn play_down_to(&mut self, least: usize, games: &mut Games<'_>) {
        while self.len >= least {
            let count = N.min(self.len);
            self.len -= count;
            // A last group may have spare lanes. An old candidate there could make it look taller.
            self.waiting[self.len..][count..N].fill(PackedBoard::EMPTY);
            self.tags[self.len..][count..N].fill(Tag::default());
            self.play_group(count, games);
        }
    }

    /// Measures the `count` candidates from `len` on. Each replaces its game's board if it is the best so far.
    fn play_group(&mut self, count: usize, games: &mut Games<'_>) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let waiting: &[_; N] =
                    self.waiting[self.len..].first_chunk().expect("there is room for a group");
                let tags: &[_; N] = self.tags[self.len..].first_chunk().expect("there is room for a group");
                self.boards.load(PLANES, move |lane| &waiting[lane]);
                let planes = self.boards.planes_in_use();
                self.measures.measure_drops(&mut self.boards, planes);
                self.weights.weights.select(|lane| games.players[tags[lane].game()]);
                let values = self.weights.values(&self.measures);

                let stack_heights = self.measures.get(Feature::MaxHeight);
                self.boards.bytes[STACK_HEIGHT] = stack_heights;
                self.boards.bytes[CELLS_PER_ROW] = V::splat(0);
                self.boards.store(planes, &mut self.results);

                let (stack_heights, mut keys) = (stack_heights.to_array(), [0; N]);
                for lane in 0..N {
                    let key = i64::from(values[lane]) << 8 | tags[lane].tie_break();
                    keys[lane] = if stack_heights[lane] > self.board_height { i64::MIN } else { key };
                }
                // Listing the winners first needs no branch on the outcome of each comparison.
                let (best_keys, mut winners, mut wins) = (&mut self.best_keys[..], [0; N], 0);
                for lane in 0..count.min(N) {
                    let best = &mut best_keys[tags[lane].game()];
                    winners[wins % N] = lane as u8;
                    wins += usize::from(keys[lane] > *best);
                    *best = keys[lane].max(*best);
                }
                let cleared = self.measures.get(Feature::LinesCleared).to_array();
                let (lines, boards) = (&mut games.lines[..games.boards.len()], &mut *games.boards);
                for &lane in &winners[..wins] {
                    let lane = usize::from(lane) % N;
                    let game = tags[lane].game();
                    self.results.copy_lane(lane, &mut boards[game]);
                    lines[game] = cleared[lane];
                }
            },
        );
    }
}
