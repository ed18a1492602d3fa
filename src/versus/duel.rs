//! One game on two boards, played one move at a time.

use std::sync::Arc;

use self_cell::self_cell;

use super::timeline::Event;
use crate::engine::{Clear, Exchange, Game, Garbage, IllegalMove, Move, Pace, Rules};
use crate::error::Error;
use crate::results::{End, GameResult, Outcome};
use crate::run::play::next_piece;

/// Two boards on the same pieces. A clone is a complete saved game.
///
/// Without a clock, in each round seat 0 places a piece, and then seat 1. A round that has begun is always
/// finished, so neither seat is judged on fewer pieces than the other. With a clock, the board whose piece
/// spawns first moves next, and boards that spawn in the same frame are judged together.
///
/// With garbage, the first board to end ends the game. Without garbage, it is a race in which each board
/// plays to its own end.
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
    /// Each board's next event, if there are two boards and a clock.
    events: Option<[Event; 2]>,
    /// The garbage that has followed each board's latest move so far.
    exchanges: [Exchange; 2],
}

self_cell!(
    /// A duel that owns its rules.
    pub(crate) struct OwnedDuel {
        owner: Arc<Rules>,
        #[covariant]
        dependent: Duel,
    }
);

impl OwnedDuel {
    pub(crate) fn copy(rules: &Arc<Rules>, duel: &Duel<'_>) -> Self {
        Self::new(Arc::clone(rules), |rules| duel.rebind(rules))
    }
}

/// What one move of a [`Duel`] did.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Played {
    pub(crate) clear: Clear,
    /// With a clock, more may follow: see [`Duel::is_settled`].
    pub(crate) exchange: Exchange,
}

impl<'r> Duel<'r> {
    /// Both boards start as `game`, at their `paces` if those are given. `max_pieces` is the cap for each.
    pub(crate) fn new(
        game: Game<'r>,
        paces: [Option<Pace>; 2],
        seed: u64,
        garbage: bool,
        max_pieces: Option<u64>,
    ) -> Self {
        Self::start(paces.map(|pace| game.clone().paced(pace)), 2, seed, garbage, max_pieces)
    }

    /// A game on one board, so that replaying and watching need only one kind of game.
    pub(crate) fn alone(game: Game<'r>, seed: u64, max_pieces: Option<u64>) -> Self {
        Self::start([game.clone(), game], 1, seed, false, max_pieces)
    }

    fn start(games: [Game<'r>; 2], boards: usize, seed: u64, garbage: bool, max_pieces: Option<u64>) -> Self {
        let max_pieces = max_pieces.unwrap_or(u64::MAX);
        let end = next_piece(&games[0], max_pieces).err();
        let mut duel = Self {
            events: (boards == 2 && games.iter().all(Game::has_clock)).then_some([Event::Spawn; 2]),
            exchanges: Default::default(),
            games,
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
        let Self { seed, boards, max_pieces, ends, to_move, events, exchanges, .. } = *self;
        let games = self.games.each_ref().map(|game| game.rebind(rules));
        Duel {
            games,
            garbage: self.garbage.clone(),
            seed,
            boards,
            max_pieces,
            ends,
            to_move,
            events,
            exchanges,
        }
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

    /// The garbage that has followed a board's latest move so far.
    pub(crate) fn exchange(&self, seat: usize) -> Exchange {
        self.exchanges[seat]
    }

    /// Whether that is all. With a clock, the other board may move before this one's piece locks.
    pub(crate) fn is_settled(&self, seat: usize) -> bool {
        self.to_move.is_none() || self.events.is_none_or(|events| events[seat] == Event::Spawn)
    }

    /// The result of each seat, once the game is over.
    pub(crate) fn results(&self) -> Option<[GameResult; 2]> {
        let board = |seat: usize| {
            let totals = self.games[seat].totals();
            Some((self.ends[seat]?, if self.events.is_some() { totals.frames() } else { totals.pieces }))
        };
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
        self.exchanges[seat] = self.games[seat].entered();
        if let Some(events) = &mut self.events {
            events[seat] = Event::Lock(clear);
            self.run_to_next_spawn();
        } else {
            self.send(seat, &clear);
            self.admit(seat, &clear);
            self.finish_turn(seat, next_piece(&self.games[seat], self.max_pieces).err());
        }
        Ok(Played { clear, exchange: self.exchanges[seat] })
    }

    fn send(&mut self, seat: usize, clear: &Clear) {
        if self.garbage.is_some() {
            let frame = self.games[seat].frame_of_lock(clear);
            for lines in self.games[seat].cancel(clear) {
                self.games[1 - seat].receive_in_frame(lines, frame);
                self.exchanges[seat].sent += lines;
            }
        }
    }

    fn admit(&mut self, seat: usize, clear: &Clear) {
        if let Some(garbage) = &mut self.garbage {
            let entered = self.games[seat].admit(clear, &mut garbage[seat]);
            self.exchanges[seat] = self.exchanges[seat].followed_by(entered);
        }
    }

    /// Lets the clock run until a board has a piece to play, or the game is over.
    fn run_to_next_spawn(&mut self) {
        self.to_move = None;
        while let Some(mut events) = self.events {
            self.end_together();
            let times =
                [0, 1].map(|seat| self.ends[seat].is_none().then(|| events[seat].time(&self.games[seat])));
            let Some((now, seat)) = (0..2).filter_map(|seat| Some((times[seat]?, seat))).min() else {
                return;
            };
            events[seat] = match events[seat] {
                Event::Lock(clear) => {
                    self.send(seat, &clear);
                    Event::Garbage(clear)
                }
                Event::Garbage(clear) => {
                    self.admit(seat, &clear);
                    Event::Spawn
                }
                Event::Spawn => {
                    let ends_before = self.ends;
                    for due in (0..2).filter(|&due| times[due] == Some(now)) {
                        self.ends[due] = next_piece(&self.games[due], self.max_pieces).err();
                    }
                    if self.ends == ends_before {
                        return self.to_move = Some(seat);
                    }
                    Event::Spawn
                }
            };
            self.events = Some(events);
        }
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
        if self.events.is_some() {
            self.run_to_next_spawn();
        } else if seat == 0 && self.ends[1].is_none() {
            self.to_move = Some(1);
        } else {
            self.start_round();
        }
    }

    fn start_round(&mut self) {
        self.end_together();
        self.to_move = self.ends.iter().position(Option::is_none);
    }

    /// With garbage, one board's end stops the other.
    fn end_together(&mut self) {
        if self.garbage.is_some()
            && let Some(end) = self.ends[0].or(self.ends[1])
        {
            let other = if end.is_capped() && end != End::Goal { end } else { End::OpponentOut };
            self.ends = self.ends.map(|own| own.or(Some(other)));
        }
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
        let mut duel = Duel::new(Game::new(&rules, 1), [None; 2], 1, true, Some(300));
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
                let mut duel = Duel::new(Game::new(&rules, 3), [None; 2], 3, garbage, Some(100));
                play_out(&mut duel, [bot; 2]);
                assert_eq!((duel.results(), duel.ends), (Some([GameResult::Draw; 2]), [Some(end); 2]));
            }
        }
    }

    #[test]
    fn the_survivor_plays_on_only_in_a_race() {
        let rules = Rules::preset("guideline").unwrap();
        for (garbage, end) in [(true, End::OpponentOut), (false, End::PieceLimit)] {
            let mut duel = Duel::new(Game::new(&rules, 3), [None; 2], 3, garbage, Some(100));
            play_out(&mut duel, ["random", "dt20"]);
            assert_eq!((duel.results(), duel.end(1)), (Some([GameResult::Loss, GameResult::Win]), Some(end)));
        }
    }
}
