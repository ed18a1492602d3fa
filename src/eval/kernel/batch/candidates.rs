//! The drops that must be measured on the whole board. Most of them clear a line.

use std::hint::select_unpredictable;

use super::boards::{Boards, StoredBoards};
use super::packed::{CELLS_PER_ROW, PackedBoard, PackedDrops, STACK_HEIGHT};
use super::weights::BoardWeights;
use super::whole_board::Measures;
use super::{Games, PLANES};
use crate::engine::Rules;
use crate::eval::kernel::vector::Bytes;
use crate::eval::kernel::weights::Needs;
use crate::eval::scores::SLOTS;
use crate::eval::{Feature, Weights};

/// A game's board with a drop laid over it.
#[derive(Clone, Copy)]
struct Candidate {
    board: PackedBoard,
    game: u32,
    /// The low byte of its key, which is greater for an earlier drop.
    tie_break: u8,
}

/// Candidates wait here until there are enough to fill the lanes.
///
/// A candidate's *key* is 256 times its value, plus its tie-break.
pub(super) struct Candidates<const N: usize, V> {
    /// One stack for each number of planes. Only the first `lens[i]` entries of `stacks[i]` are in use.
    stacks: [Vec<Candidate>; PLANES],
    lens: [usize; PLANES],
    /// For each game that has candidates: the key of the move that its board shows so far.
    best_keys: Vec<i64>,
    board_height: u8,
    weights: BoardWeights<N>,
    boards: Boards<N, V>,
    measures: Measures<N, V>,
    results: StoredBoards<N>,
}

impl<const N: usize, V: Bytes<N>> Candidates<N, V> {
    pub(super) fn new(rules: &Rules, players: &[&Weights], needs: Needs) -> Self {
        Self {
            stacks: Default::default(),
            lens: [0; PLANES],
            best_keys: Vec::new(),
            board_height: rules.height() as u8,
            weights: BoardWeights::new(players),
            boards: Boards::new(),
            measures: Measures::new(needs),
            results: StoredBoards::new(),
        }
    }

    pub(super) fn set_game_count(&mut self, games: usize) {
        self.best_keys.resize(games, 0);
    }

    /// Makes room for this many more candidates.
    #[inline(always)]
    pub(super) fn reserve(&mut self, count: usize) {
        // Fewer than `N` are left over from earlier groups, and a group always reads `N`.
        if self.stacks[0].len() < N + count {
            let unused = Candidate { board: PackedBoard::EMPTY, game: 0, tie_break: 0 };
            self.stacks.iter_mut().for_each(|stack| stack.resize(N + count, unused));
        }
    }

    /// Adds the drop in `slot`, whose top is `top`, as a candidate for a game.
    #[inline(always)]
    pub(super) fn add(&mut self, game: u32, board: &PackedBoard, drops: PackedDrops, slot: usize, top: u8) {
        let stack = (board.stack_height().max(top.into()) - 1) / 8;
        let candidate = &mut self.stacks[stack][self.lens[stack]];
        self.lens[stack] += 1;
        candidate.board.lay(board, drops.get(slot, top));
        (candidate.game, candidate.tie_break) = (game, (SLOTS - 1 - slot) as u8);
    }

    /// Sets the key that a game's candidates must beat.
    #[inline(always)]
    pub(super) fn set_best_key(&mut self, game: u32, key: i64) {
        self.best_keys[game as usize] = key;
    }

    /// Plays candidates until each stack has fewer than `least`.
    #[inline(always)]
    pub(super) fn play_down_to(&mut self, least: usize, games: &mut Games<'_>) {
        for stack in 0..PLANES {
            while self.lens[stack] >= least {
                self.play_group(stack, games);
            }
        }
    }

    /// Measures up to `N` candidates. Each replaces its game's board if it is the best move so far.
    fn play_group(&mut self, stack: usize, games: &mut Games<'_>) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let (planes, count) = (stack + 1, N.min(self.lens[stack]));
                self.lens[stack] -= count;
                // The lanes from `count` on get old candidates, and their results are ignored.
                let group: &[Candidate; N] =
                    self.stacks[stack][self.lens[stack]..].first_chunk().expect("it has room");
                self.boards.load(planes, move |lane| &group[lane].board);
                self.measures.measure_drops(&mut self.boards, planes);
                self.weights.weights.select(|lane| games.players[group[lane.min(count - 1)].game as usize]);
                let values = self.weights.values(&self.measures);

                let stack_heights = self.measures.get(Feature::MaxHeight);
                (self.boards.bytes[STACK_HEIGHT], self.boards.bytes[CELLS_PER_ROW]) =
                    (stack_heights, V::splat(0));
                self.boards.store(planes, &mut self.results);
                let too_high = stack_heights.greater_signed(V::splat(self.board_height)).signs();
                let lines = self.measures.get(Feature::LinesCleared).to_array();

                let game_count = games.boards.len();
                let (boards, best_keys) = (&mut *games.boards, &mut self.best_keys[..game_count]);
                let games_lines = &mut games.lines[..game_count];
                let (mut unused_board, mut unused_lines) = (PackedBoard::EMPTY, 0);
                for lane in 0..count {
                    if too_high >> lane & 1 == 1 {
                        continue;
                    }
                    let game = group[lane].game as usize;
                    let key = i64::from(values[lane]) << 8 | i64::from(group[lane].tie_break);
                    let wins = key > best_keys[game];
                    best_keys[game] = best_keys[game].max(key);
                    *select_unpredictable(wins, &mut boards[game], &mut unused_board) =
                        self.results.get(lane);
                    *select_unpredictable(wins, &mut games_lines[game], &mut unused_lines) = lines[lane];
                }
            },
        );
    }
}
