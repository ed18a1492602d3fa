//! One game on two boards, played one move at a time.

use crate::engine::{Clear, Exchange, Game, Garbage, IllegalMove, Move, Rules};
use crate::error::Error;
use crate::results::{End, GameResult, Outcome};
use crate::run::play::next_piece;

/// Two boards on the same pieces. A clone is a complete saved game.
///
/// In each round seat 0 places a piece, and then seat 1. A round that has begun is always finished, so
/// neither seat is judged on fewer pieces than the other. With garbage, the first round that ends a board
/// ends the game. Without garbage, it is a race in which each board plays to its own end.
#[derive(Clone, Debug)]
pub(crate) struct Duel<'r> {
    games: [Game<'r>; 2],
    /// Both boards get the same holes. `None` in a race.
    garbage: Option<[Garbage; 2]>,
    seed: u64,
    boards: usize,
    max_pieces: u64,
    ends: [Option<End>; 2],
    to_move: Option<usize>,
}

/// What one move of a [`Duel`] did.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Played {
    pub(crate) clear: Clear,
    pub(crate) exchange: Exchange,
}

impl<'r> Duel<'r> {
    /// Both boards start as `game`. `max_pieces` is the cap for each.
    pub(crate) fn new(game: Game<'r>, seed: u64, garbage: bool, max_pieces: Option<u64>) -> Self {
        Self::start(game, 2, seed, garbage, max_pieces)
    }

    /// A game on one board, so that replaying and watching need only one kind of game.
    pub(crate) fn alone(game: Game<'r>, seed: u64, max_pieces: Option<u64>) -> Self {
        Self::start(game, 1, seed, false, max_pieces)
    }

    fn start(game: Game<'r>, boards: usize, seed: u64, garbage: bool, max_pieces: Option<u64>) -> Self {
        let max_pieces = max_pieces.unwrap_or(u64::MAX);
        let end = next_piece(&game, max_pieces).err();
        let mut duel = Self {
            games: [game.clone(), game],
            garbage: garbage.then(|| [(); 2].map(|()| Garbage::new(seed))),
            seed,
            boards,
            max_pieces,
            // With one board, the second counts as already stopped.
            ends: [end, end.or((boards == 1).then_some(End::OpponentOut))],
            to_move: None,
        };
        duel.start_round();
        duel
    }

    /// A copy that borrows `rules`, which must equal its own.
    pub(crate) fn rebind<'s>(&self, rules: &'s Rules) -> Duel<'s> {
        let Self { seed, boards, max_pieces, ends, to_move, .. } = *self;
        let games = self.games.each_ref().map(|game| game.rebind(rules));
        Duel { games, garbage: self.garbage.clone(), seed, boards, max_pieces, ends, to_move }
    }

    /// Two, or one if it is [`alone`](Self::alone).
    pub(crate) fn boards(&self) -> usize {
        self.boards
    }

    /// Whether a board can have pending garbage.
    pub(crate) fn has_garbage(&self) -> bool {
        self.garbage.is_some() || self.games[0].is_attacked()
    }

    /// The seat whose turn it is, which has a legal move. `None` once the game is over.
    pub(crate) fn to_move(&self) -> Option<usize> {
        self.to_move
    }

    pub(crate) fn game(&self, seat: usize) -> &Game<'r> {
        &self.games[seat]
    }

    /// Why a board has stopped, if it has.
    pub(crate) fn end(&self, seat: usize) -> Option<End> {
        self.ends[seat]
    }

    /// The result of each seat, once the game is over.
    pub(crate) fn results(&self) -> Option<[GameResult; 2]> {
        let board = |seat: usize| Some((self.ends[seat]?, self.games[seat].totals().pieces));
        Some(GameResult::of([board(0)?, board(1)?]))
    }

    /// A seat's row, once the game is over. `detail` says why its bot failed.
    pub(crate) fn outcome(&self, seat: usize, detail: String) -> Option<Outcome> {
        let (totals, results) = (*self.games[seat].totals(), self.results()?);
        let result = (self.boards == 2).then_some(results[seat]);
        Some(Outcome { bot: seat, seed: self.seed, totals, end: self.ends[seat]?, detail, result })
    }

    /// Plays a move for the seat whose turn it is. An illegal one changes nothing.
    pub(crate) fn play(&mut self, chosen: Move) -> Result<Played, IllegalMove> {
        let seat = self.to_move.ok_or(IllegalMove::GameOver)?;
        let clear = self.games[seat].play(chosen)?;
        let mut exchange = self.games[seat].entered();
        if let Some(garbage) = &mut self.garbage {
            exchange = exchange.followed_by(self.games[seat].settle(clear, &mut garbage[seat]));
            self.games[1 - seat].receive(exchange.sent);
        }
        self.finish_turn(seat, next_piece(&self.games[seat], self.max_pieces).err());
        Ok(Played { clear, exchange })
    }

    /// Stops the board whose turn it is, since its bot has failed in this way.
    pub(crate) fn fail(&mut self, failure: End) {
        if let Some(seat) = self.to_move {
            self.finish_turn(seat, Some(failure));
        }
    }

    /// Lets `play` make many moves in a game on one board. It gets the game and its cap on pieces, and returns
    /// how the game ended, if it did.
    pub(super) fn play_with(
        &mut self,
        play: impl FnOnce(&mut Game<'r>, u64) -> Result<Option<End>, Error>,
    ) -> Result<(), Error> {
        debug_assert_eq!((self.boards, self.to_move), (1, Some(0)));
        let end = play(&mut self.games[0], self.max_pieces)?;
        let end = end.or_else(|| next_piece(&self.games[0], self.max_pieces).err());
        self.finish_turn(0, end);
        Ok(())
    }

    fn finish_turn(&mut self, seat: usize, end: Option<End>) {
        self.ends[seat] = end;
        if seat == 0 && self.ends[1].is_none() {
            self.to_move = Some(1);
        } else {
            self.start_round();
        }
    }

    fn start_round(&mut self) {
        if self.garbage.is_some()
            && let Some(end) = self.ends[0].or(self.ends[1])
        {
            let other = if end.is_capped() && end != End::Goal { end } else { End::OpponentOut };
            self.ends = self.ends.map(|own| own.or(Some(other)));
        }
        self.to_move = self.ends.iter().position(Option::is_none);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::{Registry, View};
    use crate::eval::Evaluator;

    /// Plays to the end, and returns each seat's moves.
    fn play_out(duel: &mut Duel<'_>, specs: [&str; 2]) -> [Vec<Played>; 2] {
        let rules = duel.game(0).position().rules();
        let mut bots = specs.map(|spec| Registry::builtin().find(spec).unwrap().factory().make(rules, 0));
        let mut moves = [Vec::new(), Vec::new()];
        while let Some(seat) = duel.to_move() {
            let chosen = bots[seat].choose(&View::new(duel.game(seat), Evaluator::default()).unwrap());
            moves[seat].push(duel.play(chosen.unwrap()).unwrap());
        }
        moves
    }

    #[test]
    fn every_line_sent_is_cancelled_enters_or_still_waits() {
        let rules = Rules::preset("guideline").unwrap();
        let mut duel = Duel::new(Game::new(&rules, 1), 1, true, Some(300));
        let moves = play_out(&mut duel, ["dt20", "lee"]);
        let sum = |seat: usize, part: fn(&Played) -> u32| moves[seat].iter().map(part).sum::<u32>();
        assert_eq!(moves[0].len(), moves[1].len());
        for seat in [0, 1] {
            let cancelled = sum(seat, |played| u32::from(played.clear.attack) - played.exchange.sent);
            let entered = sum(seat, |played| played.exchange.holes().len() as u32);
            let received = sum(1 - seat, |played| played.exchange.sent);
            assert!(entered > 0);
            assert_eq!(received, cancelled + entered + duel.game(seat).pending_garbage());
        }
    }

    #[test]
    fn equal_play_is_a_draw_at_the_cap_and_at_the_top() {
        let rules = Rules::preset("guideline").unwrap();
        for garbage in [true, false] {
            for (bot, end) in [("dt20", End::PieceLimit), ("random", End::TopOut)] {
                let mut duel = Duel::new(Game::new(&rules, 3), 3, garbage, Some(100));
                play_out(&mut duel, [bot; 2]);
                assert_eq!((duel.results(), duel.ends), (Some([GameResult::Draw; 2]), [Some(end); 2]));
            }
        }
    }

    #[test]
    fn the_survivor_plays_on_only_in_a_race() {
        let rules = Rules::preset("guideline").unwrap();
        for (garbage, end) in [(true, End::OpponentOut), (false, End::PieceLimit)] {
            let mut duel = Duel::new(Game::new(&rules, 3), 3, garbage, Some(100));
            play_out(&mut duel, ["random", "dt20"]);
            assert_eq!((duel.results(), duel.end(1)), (Some([GameResult::Loss, GameResult::Win]), Some(end)));
        }
    }
}
