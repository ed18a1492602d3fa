//! The environment in which one action is a whole move.

use std::thread;

use super::episodes::Judgement;
use super::{Actions, Episodes, Observations};
use crate::bot::View;
use crate::engine::{Game, Move, OwnedGame, Totals, Turn};
use crate::estimate::check_threads;
use crate::eval::{Evaluator, Feature};
use crate::input::InputError;

/// What happens to a board whose episode has ended. These are Gymnasium's three modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Autoreset {
    /// The next step ignores its action and starts a new episode, with no reward.
    #[default]
    NextStep,
    /// The same step starts a new episode. [`Step::final_observations`] has the end of the old one.
    SameStep,
    /// The caller resets the board. A step before that is an error.
    Disabled,
}

/// Boards that each play one move per step. See the [module](super) for an example.
///
/// After [`reset`](Self::reset) with seed `s`, board `i` of `n` plays the seeds `s + i`, `s + i + n`,
/// `s + i + 2n` and so on. A new environment is as after a reset with seed 0.
#[derive(Clone, Debug)]
pub struct PlacementEnv {
    episodes: Episodes,
    actions: Actions,
    features: Vec<Feature>,
    autoreset: Autoreset,
    illegal_is_error: bool,
    threads: usize,
    boards: Vec<Episode>,
}

#[derive(Clone, Debug)]
struct Episode {
    game: OwnedGame,
    seed: u64,
    is_over: bool,
}

/// The results of one step. The first three fields have an entry per board.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The reward.
    pub rewards: Vec<f64>,
    /// Whether the game was lost or reached its goal.
    pub terminated: Vec<bool>,
    /// Whether the game reached the cap on pieces.
    pub truncated: Vec<bool>,
    /// The episodes that ended in this step, by board.
    pub finished: Vec<Finished>,
    /// Under [`Autoreset::SameStep`], the last observation of each of those episodes.
    pub final_observations: Observations,
}

/// An episode that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finished {
    /// The index of its board.
    pub board: usize,
    /// Its seed.
    pub seed: u64,
    /// Its pieces, lines and score.
    pub totals: Totals,
    /// Whether an illegal action ended it.
    pub illegal_action: bool,
}

impl PlacementEnv {
    const MAX_BOARDS: usize = 1 << 16;

    /// An environment with from 1 to 65,536 boards.
    pub fn new(episodes: Episodes, boards: usize) -> Result<Self, InputError> {
        let episodes = episodes.checked()?;
        if !(1..=Self::MAX_BOARDS).contains(&boards) {
            let cause = format!("the number of boards must be from 1 to {}, not {boards}", Self::MAX_BOARDS);
            return Err(InputError::new(cause));
        }
        let start = |seed| Episode { game: episodes.start(seed), seed, is_over: false };
        Ok(Self {
            actions: Actions::new(episodes.rules()),
            features: Vec::new(),
            autoreset: Autoreset::default(),
            illegal_is_error: false,
            threads: 1,
            boards: (0..boards as u64).map(start).collect(),
            episodes,
        })
    }

    /// Sets the features that are observed for every action. There are none by default.
    #[must_use]
    pub fn features(self, features: &[Feature]) -> Self {
        Self { features: features.to_vec(), ..self }
    }

    /// Sets the number of layers of the [`Actions`].
    pub fn layers(self, layers: usize) -> Result<Self, InputError> {
        Ok(Self { actions: self.actions.with_layers(layers)?, ..self })
    }

    /// Sets what happens when an episode ends.
    #[must_use]
    pub fn autoreset(self, autoreset: Autoreset) -> Self {
        Self { autoreset, ..self }
    }

    /// Sets whether an illegal action fails the step. By default it loses the game.
    #[must_use]
    pub fn illegal_is_error(self, illegal_is_error: bool) -> Self {
        Self { illegal_is_error, ..self }
    }

    /// Sets the threads that compute observations. The default is 1, and the number never changes a result.
    ///
    /// They start for each observation, so they help only if one takes about a millisecond or more.
    pub fn threads(self, threads: usize) -> Result<Self, InputError> {
        check_threads(Some(threads))?;
        Ok(Self { threads, ..self })
    }

    /// The numbering of the moves.
    pub fn actions(&self) -> Actions {
        self.actions
    }

    /// The seed and the game of each board's episode.
    pub fn games(&self) -> impl ExactSizeIterator<Item = (u64, &OwnedGame)> {
        self.boards.iter().map(|episode| (episode.seed, &episode.game))
    }

    /// Starts a new episode on every board: board `i` gets `seed + i`.
    pub fn reset(&mut self, seed: u64) {
        for board in 0..self.boards.len() {
            self.reset_board(board, Some(seed.wrapping_add(board as u64)));
        }
    }

    /// Starts a new episode on one board, with this seed or else with the board's next one.
    ///
    /// # Panics
    ///
    /// If there is no such board.
    pub fn reset_board(&mut self, board: usize, seed: Option<u64>) {
        let seed = seed.unwrap_or(self.boards[board].seed.wrapping_add(self.boards.len() as u64));
        self.boards[board] = Episode { game: self.episodes.start(seed), seed, is_over: false };
    }

    /// What each board's agent sees now.
    pub fn observe(&self) -> Observations {
        let games: Vec<_> = self.boards.iter().map(|episode| episode.game.game()).collect();
        let observe = |games: &[&Game<'_>]| Observations::with_actions(games, self.actions, &self.features);
        let (own, others) = games.split_at(games.len().div_ceil(self.threads));
        if others.is_empty() {
            return observe(own);
        }
        thread::scope(|scope| {
            let spawn = |games| (games, thread::Builder::new().spawn_scoped(scope, move || observe(games)));
            let workers: Vec<_> = others.chunks(own.len()).map(spawn).collect();
            let mut seen = observe(own);
            for (games, worker) in workers {
                seen.append(match worker {
                    Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                    Err(_) => observe(games),
                });
            }
            seen
        })
    }

    /// Plays one action on each board.
    ///
    /// It fails if the number of actions is wrong, or if one is not below [`Actions::count`]. No board has
    /// changed then.
    pub fn step(&mut self, actions: &[usize]) -> Result<Step, InputError> {
        let (moves, count) = (self.moves(actions)?, self.boards.len());
        let mut step = Step {
            rewards: vec![0.0; count],
            terminated: vec![false; count],
            truncated: vec![false; count],
            ..Step::default()
        };
        for (board, chosen) in moves.into_iter().enumerate() {
            let episode = &mut self.boards[board];
            if episode.is_over {
                self.reset_board(board, None);
                continue;
            }
            let clear = chosen.map(|chosen| episode.game.play(chosen).expect("the move is legal"));
            let game = episode.game.game();
            let illegal_action = clear.is_none() && matches!(game.turn(), Turn::Play(_));
            let turn = if illegal_action { Turn::ToppedOut } else { game.turn() };
            let Judgement { reward, terminated, truncated } = self.episodes.judge(game, turn, clear);
            (step.rewards[board], step.terminated[board], step.truncated[board]) =
                (reward, terminated, truncated);
            if terminated || truncated {
                episode.is_over = true;
                step.finished.push(Finished {
                    board,
                    seed: episode.seed,
                    totals: *game.totals(),
                    illegal_action,
                });
            }
        }
        if self.autoreset == Autoreset::SameStep {
            let games: Vec<_> =
                step.finished.iter().map(|ended| self.boards[ended.board].game.game()).collect();
            step.final_observations = Observations::with_actions(&games, self.actions, &self.features);
            step.finished.iter().for_each(|ended| self.reset_board(ended.board, None));
        }
        Ok(step)
    }

    /// The move of each action, or `None` if it is not legal.
    fn moves(&self, actions: &[usize]) -> Result<Vec<Option<Move>>, InputError> {
        let (boards, count, evaluator) = (self.boards.len(), self.actions.count(), Evaluator::default());
        if actions.len() != boards {
            let cause = format!("expected one action per board, {boards} in all, but got {}", actions.len());
            return Err(InputError::new(cause));
        }
        let mut moves = Vec::with_capacity(boards);
        for (board, (episode, &action)) in self.boards.iter().zip(actions).enumerate() {
            let on_board = |error: InputError| {
                if boards == 1 { error } else { error.map_cause(|cause| format!("board {board}: {cause}")) }
            };
            if action >= count {
                let cause = format!("an action must be from 0 to {}, not {action}", count - 1);
                return Err(on_board(InputError::new(cause)));
            }
            if episode.is_over && self.autoreset == Autoreset::Disabled {
                return Err(on_board(Episodes::is_over()));
            }
            let view = View::new(episode.game.game(), evaluator).filter(|_| !episode.is_over);
            let chosen = view.and_then(|view| self.actions.find(&view, action));
            if self.illegal_is_error && view.is_some() && chosen.is_none() {
                return Err(on_board(InputError::new(format!(
                    "action {action} is not legal; see the action mask"
                ))));
            }
            moves.push(chosen);
        }
        Ok(moves)
    }
}
