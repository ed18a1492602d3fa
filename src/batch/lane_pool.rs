//! Whole seeded games on the batch kernel.

use crate::engine::{Dealer, Game, Piece, Rules, Totals};
use crate::eval::{Evaluator, LaneKernel, PackedBoard, Weights};
use crate::results::End;

/// How many pieces each game is dealt at a time.
const ROUNDS: usize = 64;
/// A game's pieces are stored in chunks of this many. A round then reads few cache lines, and a deal
/// writes few.
const CHUNK: usize = 8;

/// A game of a greedy bot, in the form that a [`LanePool`] plays.
pub(crate) struct PackedGame {
    id: u64,
    player: u16,
    max_pieces: u64,
    board: PackedBoard,
    /// Its next piece is the one to play.
    dealer: Dealer,
    totals: Totals,
}

impl PackedGame {
    /// The start of the game with this seed. `id` is the caller's name for it, and `player` is an index
    /// into the pool's weights.
    pub(crate) fn new(id: u64, seed: u64, player: u16, max_pieces: u64) -> Self {
        let (board, dealer, totals) = (PackedBoard::EMPTY, Dealer::seeded(seed), Totals::default());
        Self { id, player, max_pieces, board, dealer, totals }
    }

    /// The same new game, on another board.
    pub(crate) fn starting_on(mut self, board: PackedBoard) -> Self {
        self.totals.peak_height.raise_to(board.stack_height() as u64);
        Self { board, ..self }
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub(crate) fn totals(&self) -> &Totals {
        &self.totals
    }

    /// The same game, to continue one move at a time.
    pub(crate) fn into_game(self, rules: &Rules) -> Game<'_> {
        Game::resumed(self.board.position(rules), self.dealer, self.totals)
    }

    /// Adds the moves that were played in its slot.
    fn add_moves(&mut self, rules: &Rules, moves: usize, slots: &Slots, slot: usize) {
        // The slot has counted the board before each move, and the totals count the board after it.
        let (first, last) = (self.board.stack_height(), slots.boards[slot].stack_height());
        let empty_boards = slots.empty_boards[slot] + u8::from(last == 0) - u8::from(first == 0);
        self.totals.perfect_clears.add(empty_boards.into());
        self.totals.peak_height.raise_to(last.max(slots.peak_heights[slot].into()) as u64);
        self.board = slots.boards[slot];
        self.totals.pieces += moves as u64;
        for (lines, count) in (1..).zip(slots.clears[slot].to_le_bytes().map(u64::from)) {
            self.totals.clears[usize::from(lines - 1)] += count;
            self.totals.lines += u64::from(lines) * count;
            self.totals.score = self.totals.score.saturating_add(rules.line_score(lines) * count);
        }
    }
}

/// Four counters of one byte: for singles, doubles, triples and tetrises.
type ClearCounts = u32;

/// Games that advance in step. They are exactly those that [`Game::new`] and the same weights give.
pub(crate) struct LanePool<'r> {
    rules: &'r Rules,
    evaluator: Evaluator,
    kernel: LaneKernel,
    games: Vec<PackedGame>,
    slots: Slots,
    moves_by_player: Vec<u64>,
}

/// What changes in every round, in arrays that are parallel to the games.
#[derive(Default)]
struct Slots {
    boards: Vec<PackedBoard>,
    players: Vec<u16>,
    clears: Vec<ClearCounts>,
    /// The tallest stack that a round has started with.
    peak_heights: Vec<u8>,
    /// How many rounds have started with an empty board.
    empty_boards: Vec<u8>,
    /// The round in which the game reaches its cap, or a greater number.
    last_rounds: Vec<u8>,
    /// The lines cleared in this round.
    lines: Vec<u8>,
    /// 1 if the game has ended in this round.
    ended: Vec<u8>,
    /// By `round / CHUNK`, then by slot, then by `round % CHUNK`.
    pieces: [Vec<[Piece; CHUNK]>; ROUNDS / CHUNK],
}

impl<'r> LanePool<'r> {
    /// An empty pool, or `None` if there is no [`LaneKernel`] for these arguments.
    pub(crate) fn new(evaluator: Evaluator, rules: &'r Rules, weights: &[&Weights]) -> Option<Self> {
        let kernel = LaneKernel::new(evaluator, rules, weights)?;
        let moves_by_player = vec![0; weights.len()];
        Some(Self { rules, evaluator, kernel, games: Vec::new(), slots: Slots::default(), moves_by_player })
    }

    pub(crate) fn add(&mut self, game: PackedGame) {
        self.games.push(game);
    }

    pub(crate) fn len(&self) -> usize {
        self.games.len()
    }

    /// The games in progress, in no particular order.
    pub(crate) fn games(&self) -> &[PackedGame] {
        &self.games
    }

    /// The moves of the latest [`play`](Self::play), in the order of the pool's weights.
    pub(crate) fn moves_by_player(&self) -> &[u64] {
        &self.moves_by_player
    }

    pub(crate) fn take_all(&mut self) -> Vec<PackedGame> {
        std::mem::take(&mut self.games)
    }

    /// Plays up to 64 moves in every game. Those that end leave the pool, and are passed to `ended`.
    ///
    /// `should_continue` is asked before each round of moves. If it returns false, all games are discarded.
    pub(crate) fn play(
        &mut self,
        should_continue: &mut dyn FnMut() -> bool,
        ended: &mut dyn FnMut(u64, Totals, End),
    ) {
        self.moves_by_player.fill(0);
        for game in self.games.extract_if(.., |game| game.totals.pieces >= game.max_pieces) {
            ended(game.id, game.totals, End::PieceLimit);
        }
        self.evaluator.compiled_for(
            #[inline(always)]
            || self.slots.fill(self.rules, &mut self.games),
        );
        for round in 0..ROUNDS {
            if self.games.is_empty() || !should_continue() {
                self.games.clear();
                return;
            }
            let Slots { boards, players, lines, pieces, .. } = &mut self.slots;
            let pieces = pieces[round / CHUNK].iter().map(move |chunk| chunk[round % CHUNK]);
            self.kernel.play_from(boards, pieces, players, lines);
            self.evaluator.compiled_for(
                #[inline(always)]
                || self.slots.count_round(round, self.kernel.earlier_stack_heights()),
            );
            self.remove_ended_games(round, ended);
        }
        for (slot, game) in self.games.iter_mut().enumerate() {
            game.add_moves(self.rules, ROUNDS, &self.slots, slot);
            self.moves_by_player[usize::from(game.player)] += ROUNDS as u64;
        }
    }

    fn remove_ended_games(&mut self, round: usize, ended: &mut dyn FnMut(u64, Totals, End)) {
        // From the last slot down, since a removal moves the last game.
        let mut end = self.games.len();
        while let Some(slot) = memchr::memrchr(1, &self.slots.ended[..end]) {
            let (game, lost) = (&mut self.games[slot], self.slots.lines[slot] == LaneKernel::LOST);
            game.add_moves(self.rules, round + usize::from(!lost), &self.slots, slot);
            self.moves_by_player[usize::from(game.player)] += (round + usize::from(!lost)) as u64;
            ended(game.id, game.totals, if lost { End::TopOut } else { End::PieceLimit });
            self.games.swap_remove(slot);
            self.slots.swap_remove(slot);
            end = slot;
        }
    }
}

impl Slots {
    /// Gives each game a slot, and deals its pieces for all the rounds.
    #[inline(always)]
    fn fill(&mut self, rules: &Rules, games: &mut [PackedGame]) {
        let count = games.len();
        self.pieces.iter_mut().for_each(|chunks| chunks.resize(count, [Piece::I; CHUNK]));
        self.lines.resize(count, 0);
        self.ended.resize(count, 0);
        self.clears.clear();
        self.clears.resize(count, 0);
        for counts in [&mut self.peak_heights, &mut self.empty_boards] {
            counts.clear();
            counts.resize(count, 0);
        }
        self.boards.clear();
        self.players.clear();
        self.last_rounds.clear();
        for (slot, game) in games.iter_mut().enumerate() {
            let moves_left = game.max_pieces - game.totals.pieces;
            self.boards.push(game.board);
            self.players.push(game.player);
            self.last_rounds.push(u8::try_from(moves_left - 1).unwrap_or(u8::MAX));
            let pieces: [Piece; ROUNDS] = game.dealer.deal_many(rules);
            for (i, &chunk) in pieces.as_chunks().0.iter().enumerate() {
                self.pieces[i][slot] = chunk;
            }
        }
    }

    /// Counts the lines of a round and the stacks that it started with, and marks the games that it has ended.
    #[inline(always)]
    fn count_round(&mut self, round: usize, stack_heights: &[u8]) {
        for ((peak, empty), &height) in
            self.peak_heights.iter_mut().zip(&mut self.empty_boards).zip(stack_heights)
        {
            *peak = height.max(*peak);
            *empty += u8::from(height == 0);
        }
        for (clears, &lines) in self.clears.iter_mut().zip(&self.lines) {
            // With no lines, or in a lost game, this shifts the 1 out.
            *clears += 1u32.unbounded_shl(8 * u32::from(lines.wrapping_sub(1)));
        }
        for ((ended, &lines), &last_round) in self.ended.iter_mut().zip(&self.lines).zip(&self.last_rounds) {
            *ended = u8::from(lines == LaneKernel::LOST) | u8::from(last_round == round as u8);
        }
    }

    fn swap_remove(&mut self, slot: usize) {
        self.boards.swap_remove(slot);
        self.players.swap_remove(slot);
        self.clears.swap_remove(slot);
        self.peak_heights.swap_remove(slot);
        self.empty_boards.swap_remove(slot);
        self.last_rounds.swap_remove(slot);
        self.lines.swap_remove(slot);
        self.ended.swap_remove(slot);
        for chunks in &mut self.pieces {
            chunks.swap_remove(slot);
        }
    }
}
