//! Games that the caller steps together.

use crate::bot::{BatchBot, BotError, View, choose_checked};
use crate::engine::{Clear, Game, Move};
use crate::eval::Evaluator;

/// Games that advance in step. A game that is over keeps its place, and is skipped until it is replaced.
///
/// ```
/// use tetris_sim::batch::Batch;
/// use tetris_sim::{Game, Move, Rules, Turn};
///
/// let rules = Rules::default();
/// let mut batch = Batch::new((0..8).map(|seed| Game::new(&rules, seed)));
/// while !batch.is_over() {
///     let moves: Vec<Move> = batch.views().iter().map(|view| view.moves()[0]).collect();
///     batch.play(&moves).expect("the moves are legal");
/// }
/// assert!(batch.games().iter().all(|game| game.turn() == Turn::ToppedOut));
/// ```
#[derive(Clone, Debug)]
pub struct Batch<'r> {
    games: Vec<Game<'r>>,
    evaluator: Evaluator,
}

impl<'r> Batch<'r> {
    /// A batch of these games.
    pub fn new(games: impl IntoIterator<Item = Game<'r>>) -> Self {
        Self { games: games.into_iter().collect(), evaluator: Evaluator::default() }
    }

    /// Sets the back end that the views offer. It never changes a result.
    #[must_use]
    pub fn evaluator(self, evaluator: Evaluator) -> Self {
        Self { evaluator, ..self }
    }

    /// All the games, including those that are over.
    pub fn games(&self) -> &[Game<'r>] {
        &self.games
    }

    /// The same, for example to replace a game that is over with a new one.
    pub fn games_mut(&mut self) -> &mut [Game<'r>] {
        &mut self.games
    }

    /// Whether every game is over.
    pub fn is_over(&self) -> bool {
        self.games.iter().all(|game| View::new(game, self.evaluator).is_none())
    }

    /// The view of each game that is not over, in order.
    pub fn views(&self) -> Vec<View<'_>> {
        self.games.iter().filter_map(|game| View::new(game, self.evaluator)).collect()
    }

    /// Plays one move for each of the [`views`](Self::views), and returns what each move cleared.
    ///
    /// It fails if the number of moves is wrong, or if one is illegal. No game has changed then.
    pub fn play(&mut self, moves: &[Move]) -> Result<Vec<Clear>, BotError> {
        let is_running = |&index: &usize| View::new(&self.games[index], self.evaluator).is_some();
        let running: Vec<usize> = (0..self.games.len()).filter(is_running).collect();
        if moves.len() != running.len() {
            let (games, moves) = (running.len(), moves.len());
            return Err(format!("expected one move per running game, {games} in all, but got {moves}").into());
        }
        for (&index, &chosen) in running.iter().zip(moves) {
            self.games[index].clone().play(chosen).map_err(|illegal| format!("game {index}: {illegal}"))?;
        }
        let play = |(index, &chosen): (usize, &Move)| Ok(self.games[index].play(chosen)?);
        running.into_iter().zip(moves).map(play).collect()
    }

    /// Asks `bot` for the moves, and [`play`](Self::play)s them. It does nothing once every game is over.
    pub fn step(&mut self, bot: &mut dyn BatchBot) -> Result<Vec<Clear>, BotError> {
        let (views, mut moves) = (self.views(), Vec::new());
        if !views.is_empty() {
            choose_checked(bot, &views, &mut moves)?;
        }
        self.play(&moves)
    }
}
