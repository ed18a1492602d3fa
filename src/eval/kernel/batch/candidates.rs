//! The drops that must be measured on the whole board. Most of them clear a line.

use std::hint::select_unpredictable;

use super::boards::{Boards, StoredBoards};
use super::packed::{CELLS_PER_ROW, PackedBoard, STACK_HEIGHT};
use super::rows::planes_for;
use super::weights::BoardWeights;
use super::whole_board::Measures;
use super::{Games, MAX_DROPS, PLANES};
use crate::engine::Rules;
use crate::eval::kernel::vector::Bytes;
use crate::eval::kernel::weights::Needs;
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
    /// One stack for each number of planes, each with room for [`Self::CAPACITY`] candidates.
    stacks: Vec<Candidate>,
    /// The index after each stack's last candidate.
    ends: [usize; PLANES],
    /// For each game that has candidates: the key of the move that its board shows so far.
    best_keys: Vec<i64>,
    board_height: u8,
    weights: BoardWeights<N>,
    boards: Boards<N, V>,
    measures: Measures<N, V>,
    results: StoredBoards<N>,
}

impl<const N: usize, V: Bytes<N>> Candidates<N, V> {
    /// Every drop of a group, and those left over from the group before.
    const CAPACITY: usize = (MAX_DROPS + 1) * N;

    pub(super) fn new(rules: &Rules, players: &[&Weights], needs: Needs) -> Self {
        Self {
            stacks: vec![
                Candidate { board: PackedBoard::EMPTY, game: 0, tie_break: 0 };
                PLANES * Self::CAPACITY
            ],
            ends: std::array::from_fn(|stack| stack * Self::CAPACITY),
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

    /// A function that adds a candidate. Its arguments are the game's id and board, the drop with its top
    /// and tie-break, and the key to beat.
    #[inline(always)]
    pub(super) fn adder(&mut self) -> impl FnMut(u32, &PackedBoard, &PackedBoard, u8, u8, i64) {
        let (stacks, ends, best_keys) = (&mut self.stacks[..], &mut self.ends, &mut self.best_keys[..]);
        #[inline(always)]
        move |game, board, drop, top, tie_break, key_to_beat| {
            let end = &mut ends[planes_for(board.stack_height().max(top.into())) - 1];
            let candidate = &mut stacks[*end];
            *end += 1;
            candidate.board.lay(board, drop);
            (candidate.game, candidate.tie_break) = (game, tie_break);
            best_keys[game as usize] = key_to_beat;
        }
    }

    /// Plays candidates until each stack has fewer than `least`.
    #[inline(always)]
    pub(super) fn play_down_to(&mut self, least: usize, games: &mut Games<'_>) {
        for stack in 0..PLANES {
            while self.ends[stack] >= stack * Self::CAPACITY + least {
                self.play_group(stack, games);
            }
        }
    }

    /// Measures up to `N` candidates. Each replaces its game's board if it is the best move so far.
    fn play_group(&mut self, stack: usize, games: &mut Games<'_>) {
        V::out_of_line(
            #[inline(always)]
            move || {
                let (planes, count) = (stack + 1, N.min(self.ends[stack] - stack * Self::CAPACITY));
                self.ends[stack] -= count;
                // The lanes from `count` on get old candidates, and their results are ignored.
                let group: &[Candidate; N] =
                    self.stacks[self.ends[stack]..].first_chunk().expect("it has room");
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
