//! The fast path of an ensemble: its games in packed form, whose moves the batch kernel plays.
//!
//! It draws the same random numbers in the same order as [`Simulator::play_piece`], and so gives exactly
//! the same counts.

use std::mem;

use super::counts::WeightedCounts;
use super::levels::Levels;
use super::resampler::Walker;
use super::simulator::{Setup, Simulator};
use crate::engine::{Game, Memory, Piece, Queue, Random, Randomizer, Rules};
use crate::eval::{LaneKernel, PackedBoard, Weights};

/// With fewer boards than this, it is faster to unpack each one than to fill a few lanes of each vector.
const MIN_BOARDS_FOR_KERNEL: usize = 24;

/// The games of one ensemble. Each walker's slot is an index into both lists.
pub(super) struct PackedGames {
    boards: Vec<PackedBoard>,
    states: Vec<GameState>,
    /// A buffer, which is swapped with `states` in each step.
    spare_states: Vec<GameState>,
}

/// All that a game needs besides its board.
#[derive(Clone, Copy, Default)]
struct GameState {
    /// The visible pieces, except for the newest, which is drawn just before the move.
    queue: Queue,
    memory: Memory,
    /// The filled cells and the stack height, before the move.
    cells: u8,
    height: u8,
}

/// The boards of several ensembles, which get one move each in one call of the kernel.
pub(super) struct Batch<'r> {
    setup: Setup<'r>,
    kernel: LaneKernel,
    weights: Vec<&'r Weights>,
    boards: Vec<PackedBoard>,
    pieces: Vec<Piece>,
    /// For each board, an index into `weights`.
    players: Vec<u16>,
    lines: Vec<u8>,
    /// How many boards have been collected since the moves were played.
    collected: usize,
}

impl GameState {
    /// The start of the game with this seed.
    #[cold]
    fn new(rules: &Rules, seed: u64) -> Self {
        let mut state = Self::default();
        if rules.preview() > 0 {
            let game = Game::new(rules, seed);
            for piece in game.current().into_iter().chain(game.preview()).take(rules.preview()) {
                state.memory.note(rules.settings(), piece);
                state.queue.push(piece);
            }
        }
        state
    }

    /// Draws the newest piece, and takes out the piece to play.
    #[inline(always)]
    fn next_piece(&mut self, rules: &Rules, random: &mut Random) -> Option<Piece> {
        let settings = rules.settings();
        if settings.randomizer == Randomizer::Uniform {
            self.queue.push(*random.choose(rules.pieces())?);
        } else {
            let piece = self.memory.draw(settings, random)?;
            self.memory.note(settings, piece);
            self.queue.push(piece);
        }
        self.queue.pop()
    }
}

impl PackedGames {
    /// One new game, in slot 0.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        Self {
            boards: vec![PackedBoard::EMPTY],
            states: vec![GameState::new(rules, seed)],
            spare_states: Vec::new(),
        }
    }

    /// The first half of a step: draws a piece for each walker, and adds its board to the batch. `player`
    /// is the index of the simulator among those that the batch was made for.
    pub fn submit(
        &mut self,
        walkers: &[Walker],
        simulator: &mut Simulator<'_>,
        player: usize,
        batch: &mut Batch<'_>,
    ) {
        let (rules, random, first) = (simulator.setup.rules, &mut simulator.random, batch.boards.len());
        batch.boards.extend(walkers.iter().map(|walker| self.boards[walker.slot]));
        batch.players.resize(batch.boards.len(), (player % batch.weights.len()) as u16);
        batch.pieces.resize(batch.boards.len(), Piece::I);

        self.spare_states.clear();
        self.spare_states.extend(walkers.iter().map(|walker| self.states[walker.slot]));
        mem::swap(&mut self.states, &mut self.spare_states);
        for ((state, board), piece) in
            self.states.iter_mut().zip(&batch.boards[first..]).zip(&mut batch.pieces[first..])
        {
            *piece = state.next_piece(rules, random).expect("the rules have at least one piece");
            if !board.can_place(rules, *piece) {
                // The seed is drawn now to keep the order of the draws. The board is emptied after the move.
                *state = GameState { height: state.height, ..GameState::new(rules, random.next_u64()) };
            }
        }
    }

    /// The second half of a step: takes the boards back, counts the moves and updates the walkers. Ensembles
    /// must collect in the order in which they submitted.
    pub fn collect(
        &mut self,
        walkers: &mut [Walker],
        levels: &Levels,
        counts: &mut WeightedCounts,
        simulator: &mut Simulator<'_>,
        batch: &mut Batch<'_>,
    ) {
        let range = batch.collected..batch.collected + walkers.len();
        batch.collected = range.end;
        self.boards.clear();
        self.boards.extend_from_slice(&batch.boards[range.clone()]);

        let (width, mut moves) = (simulator.setup.rules.width() as u8, 0);
        let games = self.boards.iter_mut().zip(&mut self.states).zip(&batch.lines[range]);
        for (slot, (walker, ((board, state), &lines))) in walkers.iter_mut().zip(games).enumerate() {
            if lines == LaneKernel::LOST {
                counts.add_death(walker.weight, state.height.into());
                *board = PackedBoard::EMPTY;
            } else {
                counts.add_move(walker.weight, lines, state.height.into(), board.stack_height());
                state.cells = state.cells + 4 - width * lines;
                moves += 1;
            }
            state.height = board.stack_height() as u8;
            walker.slot = slot;
            walker.level = levels.of(state.height, state.cells.into());
        }
        simulator.pieces += moves;
    }
}

impl<'r> Batch<'r> {
    /// `weights` has those of each simulator. The setup must support all of them.
    pub fn new(setup: Setup<'r>, mut weights: Vec<&'r Weights>) -> Self {
        // The kernel is faster with only one set.
        if weights.iter().all(|other| std::ptr::eq(*other, weights[0])) {
            weights.truncate(1);
        }
        let kernel =
            LaneKernel::new(setup.evaluator, setup.rules, &weights).expect("the bots have a batch form");
        let (boards, pieces, players, lines) = Default::default();
        Self { setup, kernel, weights, boards, pieces, players, lines, collected: 0 }
    }

    pub fn clear(&mut self) {
        self.boards.clear();
        self.pieces.clear();
        self.players.clear();
        self.collected = 0;
    }

    /// Plays one move on every board.
    pub fn play(&mut self) {
        self.lines.resize(self.boards.len(), 0);
        if self.boards.len() >= MIN_BOARDS_FOR_KERNEL {
            self.kernel.play(&mut self.boards, &self.pieces, &self.players, &mut self.lines);
        } else {
            for index in 0..self.boards.len() {
                self.lines[index] = self.play_unpacked(index).unwrap_or(LaneKernel::LOST);
            }
        }
    }

    /// Returns the lines cleared, or `None` if there is no legal move.
    fn play_unpacked(&mut self, index: usize) -> Option<u8> {
        let mut position = self.boards[index].position(self.setup.rules);
        let weights = self.weights[usize::from(self.players[index])];
        let clear =
            position.play_unchecked(self.setup.evaluator.best(&position, self.pieces[index], weights)?);
        self.boards[index] = PackedBoard::pack(position.board()).expect("a legal move stays on the board");
        Some(clear.lines)
    }
}
