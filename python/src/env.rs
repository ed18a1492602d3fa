//! The environments, in the dictionaries and arrays that Gymnasium uses.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tetris_sim::Totals;
use tetris_sim::env::{self, Autoreset, Episodes, Observations, Reward};
use tetris_sim::report::GamePicture;

use crate::arguments::{self, Options, SetIfSome};
use crate::arrays::{Array, shaped, vector};
use crate::errors::OrRaise;
use crate::game::{Game, render};
use crate::rules;

pub(crate) type Dict<'py> = Bound<'py, PyDict>;

pub(crate) fn episodes(options: &Options<'_>) -> PyResult<Episodes> {
    let terms: Vec<(String, f64)> = options.get("reward")?;
    let reward = Reward::new(terms.iter().map(|(name, weight)| (name.as_str(), *weight))).or_raise()?;
    let rules = rules::find(&options.object("rules")?)?;
    let board = options.board(&rules)?;
    let episodes = Episodes::new(rules).reward(reward).max_pieces(options.get("max_pieces")?);
    Ok(episodes.garbage_rate(options.get("garbage_rate")?).set_if_some(board, Episodes::board))
}

/// The sizes of an observation's arrays, and which of them it has.
#[derive(Clone)]
pub(crate) struct Layout {
    pub board: [usize; 2],
    pub preview: usize,
    pub has_hold: bool,
    pub has_garbage: bool,
    pub actions: usize,
    pub features: usize,
}

impl Layout {
    pub fn new(episodes: &Episodes, options: &Options<'_>) -> PyResult<Self> {
        let rules = episodes.rules();
        Ok(Self {
            board: [rules.height(), rules.width()],
            preview: rules.preview(),
            has_hold: rules.has_hold(),
            has_garbage: options.get::<f64>("garbage_rate")? > 0.0,
            actions: 0,
            features: 0,
        })
    }

    /// Every array has the boards as its first dimension.
    pub fn dict<'py>(&self, py: Python<'py>, seen: Observations) -> PyResult<Dict<'py>> {
        let (dict, boards, [rows, columns]) = (PyDict::new(py), seen.pieces.len(), self.board);
        let numbers = |pieces: Vec<u8>| pieces.into_iter().map(i64::from).collect::<Vec<_>>();
        dict.set_item(intern!(py, "action_mask"), shaped(py, seen.action_masks, &[boards, self.actions]))?;
        dict.set_item(intern!(py, "board"), shaped(py, seen.boards, &[boards, rows, columns]))?;
        if !seen.falling.is_empty() {
            dict.set_item(intern!(py, "falling"), shaped(py, seen.falling, &[boards, rows, columns]))?;
        }
        if self.features > 0 {
            dict.set_item(
                intern!(py, "features"),
                shaped(py, seen.features, &[boards, self.actions, self.features]),
            )?;
        }
        if self.has_hold {
            dict.set_item(intern!(py, "held"), vector(py, numbers(seen.held)))?;
        }
        if self.has_garbage {
            let lines = seen.pending_garbage.into_iter().map(|lines| lines as f32).collect();
            dict.set_item(intern!(py, "pending_garbage"), shaped(py, lines, &[boards, 1]))?;
        }
        dict.set_item(intern!(py, "piece"), vector(py, numbers(seen.pieces)))?;
        if self.preview > 0 {
            dict.set_item(
                intern!(py, "preview"),
                shaped(py, numbers(seen.previews), &[boards, self.preview]),
            )?;
        }
        Ok(dict)
    }
}

/// The arrays of an info, with an entry for each of these episodes.
pub(crate) fn info(
    py: Python<'_>,
    episodes: impl Iterator<Item = (u64, Totals)> + Clone,
) -> PyResult<Dict<'_>> {
    let dict = PyDict::new(py);
    dict.set_item(intern!(py, "seed"), vector(py, episodes.clone().map(|(seed, _)| seed)))?;
    dict.set_item(
        intern!(py, "pieces"),
        vector(py, episodes.clone().map(|(_, totals)| totals.pieces as i64)),
    )?;
    dict.set_item(intern!(py, "lines"), vector(py, episodes.clone().map(|(_, totals)| totals.lines as i64)))?;
    dict.set_item(intern!(py, "score"), vector(py, episodes.map(|(_, totals)| totals.score as i64)))?;
    Ok(dict)
}

/// Boards that each play one move per step.
#[pyclass(module = "tetris_sim._native")]
#[derive(Clone)]
pub(crate) struct PlacementEnv {
    env: Box<env::PlacementEnv>,
    layout: Layout,
    /// The results of the last step.
    step: env::Step,
}

#[pymethods]
impl PlacementEnv {
    #[new]
    fn new(options: Options<'_>) -> PyResult<Self> {
        let (episodes, features) = (episodes(&options)?, arguments::features(&options.object("features")?)?);
        let layout = Layout::new(&episodes, &options)?;
        let autoreset = match options.get::<String>("autoreset")?.as_str() {
            "NextStep" => Autoreset::NextStep,
            "SameStep" => Autoreset::SameStep,
            _ => Autoreset::Disabled,
        };
        let env = env::PlacementEnv::new(episodes, options.get("num_envs")?).or_raise()?;
        let env =
            env.features(&features).autoreset(autoreset).illegal_is_error(options.get("illegal_is_error")?);
        let env = env
            .threads(options.get("threads")?)
            .set_if_some(options.get("layers")?, |env, layers| env?.layers(layers))
            .or_raise()?;
        let layout = Layout { actions: env.actions().count(), features: features.len(), ..layout };
        Ok(Self { env: Box::new(env), layout, step: env::Step::default() })
    }

    /// Starts a new episode on one board, with this seed or with the board's next one.
    fn reset(&mut self, board: usize, seed: &Bound<'_, PyAny>) -> PyResult<()> {
        self.game(board)?;
        self.env.reset_board(board, arguments::extract("seed", seed)?);
        self.step.finished.retain(|ended| ended.board != board);
        Ok(())
    }

    /// Plays an action on each board, and returns the rewards, terminations and truncations.
    fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyArray1<i64>>,
    ) -> PyResult<(Array<'py>, Array<'py>, Array<'py>)> {
        let (py, count) = (actions.py(), self.layout.actions);
        let number = |action: i64| {
            usize::try_from(action).map_err(|_| {
                PyValueError::new_err(format!("an action must be from 0 to {}, not {action}", count - 1))
            })
        };
        let actions = actions.to_vec()?.into_iter().map(number).collect::<PyResult<Vec<_>>>()?;
        self.step = py.detach(|| self.env.step(&actions)).or_raise()?;
        let env::Step { rewards, terminated, truncated, .. } = &mut self.step;
        Ok((vector(py, rewards.drain(..)), vector(py, terminated.drain(..)), vector(py, truncated.drain(..))))
    }

    /// The observation of all boards.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        self.layout.dict(py, py.detach(|| self.env.observe()))
    }

    /// The seed and the totals of each board's episode, and whether an illegal action has just ended it.
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        let episodes: Vec<_> = self.env.games().map(|(seed, game)| (seed, *game.game().totals())).collect();
        let mut illegal = vec![false; episodes.len()];
        for ended in self.step.finished.iter().filter(|ended| ended.seed == episodes[ended.board].0) {
            illegal[ended.board] = ended.illegal_action;
        }
        let dict = info(py, episodes.iter().copied())?;
        dict.set_item(intern!(py, "illegal_action"), vector(py, illegal))?;
        Ok(dict)
    }

    /// The last observation and info of the episodes that the last step ended and replaced.
    fn final_state<'py>(&mut self, py: Python<'py>) -> PyResult<(Dict<'py>, Dict<'py>)> {
        let dict = info(py, self.step.finished.iter().map(|ended| (ended.seed, ended.totals)))?;
        dict.set_item(
            "illegal_action",
            vector(py, self.step.finished.iter().map(|ended| ended.illegal_action)),
        )?;
        Ok((self.layout.dict(py, self.step.final_observations.clone())?, dict))
    }

    /// A copy of one board's game.
    fn game(&self, board: usize) -> PyResult<Game> {
        let (_, game) =
            self.env.games().nth(board).ok_or_else(|| PyIndexError::new_err("there is no such board"))?;
        Ok(Game(game.clone()))
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }
}

/// One board that is played by key presses.
#[pyclass(module = "tetris_sim._native")]
#[derive(Clone)]
pub(crate) struct KeyEnv {
    env: Box<env::KeyEnv>,
    layout: Layout,
}

#[pymethods]
impl KeyEnv {
    #[new]
    fn new(options: Options<'_>) -> PyResult<Self> {
        let episodes = episodes(&options)?;
        let mut layout = Layout { actions: env::KeyEnv::KEYS.len(), ..Layout::new(&episodes, &options)? };
        layout.board[0] += env::KeyEnv::SPAWN_ROWS;
        let env = env::KeyEnv::new(episodes, options.get("frames_per_step")?).or_raise()?;
        Ok(Self { env: Box::new(env), layout })
    }

    /// Starts a new episode, with this seed or with the next one.
    fn reset(&mut self, seed: &Bound<'_, PyAny>) -> PyResult<()> {
        self.env.reset(arguments::extract("seed", seed)?);
        Ok(())
    }

    /// Presses a key, and returns the reward, the termination and the truncation.
    fn step(&mut self, action: i64) -> PyResult<(f64, bool, bool)> {
        let keys = env::KeyEnv::KEYS;
        let key = usize::try_from(action).ok().and_then(|action| keys.get(action)).ok_or_else(|| {
            PyValueError::new_err(format!("an action must be from 0 to {}, not {action}", keys.len() - 1))
        })?;
        let step = self.env.step(*key).or_raise()?;
        Ok((step.reward, step.terminated, step.truncated))
    }

    /// The observation, as that of a vector of one board.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        self.layout.dict(py, self.env.observe())
    }

    /// The seed and the totals of the episode, in the same form.
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        let (seed, live) = self.env.game();
        info(py, std::iter::once((seed, *live.live().game().totals())))
    }

    /// A copy of the game, without the position of the falling piece.
    fn game(&self) -> Game {
        Game(self.env.game().1.to_game())
    }

    /// See `Game.render`.
    fn render<'py>(&self, py: Python<'py>, mode: &str) -> PyResult<Bound<'py, PyAny>> {
        render(py, &GamePicture::of_live(self.env.game().1.live()), mode)
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }
}
