//! The native part of `tetris_sim.envs.versus`.

use pyo3::prelude::*;
use tetris_sim::versus;

use crate::arguments::{self, Options, SetIfSome};
use crate::arrays::shaped;
use crate::env::{Dict, Layout, episodes, info};
use crate::errors::OrRaise;
use crate::game::Game;

#[pyclass(module = "tetris_sim._native")]
#[derive(Clone)]
pub(crate) struct VersusEnv {
    env: Box<versus::VersusEnv>,
    layout: Layout,
}

#[pymethods]
impl VersusEnv {
    #[new]
    fn new(options: Options<'_>) -> PyResult<Self> {
        let (episodes, features) = (episodes(&options)?, arguments::features(&options.object("features")?)?);
        let layout = Layout::new(&episodes, &options)?;
        let env = versus::VersusEnv::new(episodes)
            .set_if_some(options.get("layers")?, |env, layers| env?.layers(layers))
            .set_if_some(options.get("paces")?, |env, paces| env?.paces(paces))
            .or_raise()?
            .features(&features);
        let layout =
            Layout { actions: env.actions().count(), features: features.len(), has_garbage: true, ..layout };
        Ok(Self { env: Box::new(env), layout })
    }

    /// Starts a new game, with this seed or with the next one.
    fn reset(&mut self, seed: &Bound<'_, PyAny>) -> PyResult<()> {
        self.env.reset(arguments::extract("seed", seed)?);
        Ok(())
    }

    /// Plays an action for the seat whose turn it is, and returns each seat's reward.
    fn step(&mut self, action: i64) -> PyResult<[f64; 2]> {
        self.env.step(action.try_into().unwrap_or(usize::MAX)).or_raise()
    }

    fn to_move(&self) -> Option<usize> {
        self.env.to_move()
    }

    /// The `end` and the `result` of each seat, once the game is over.
    fn results(&self) -> Option<[(&'static str, &'static str); 2]> {
        Some(self.env.results()?.map(|(end, result)| (end.name(), result.name())))
    }

    /// Every array has the seats as its first dimension.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        let (seen, [rows, columns]) = (self.env.observe(), self.layout.board);
        let mut opponent_boards = seen.boards.clone();
        opponent_boards.rotate_left(rows * columns);
        let opponent_pending = seen.pending_garbage.iter().rev().map(|&lines| lines as f32).collect();
        let arrived = self.env.games().map(|owned| {
            let attacks = owned.game().pending_attacks().filter(|attack| attack.frames_left == 0);
            attacks.map(|attack| attack.lines as f32).sum::<f32>()
        });
        let dict = self.layout.dict(py, seen)?;
        dict.set_item("arrived_garbage", shaped(py, arrived.into(), &[2, 1]))?;
        dict.set_item("opponent_board", shaped(py, opponent_boards, &[2, rows, columns]))?;
        dict.set_item("opponent_pending_garbage", shaped(py, opponent_pending, &[2, 1]))?;
        Ok(dict)
    }

    fn info<'py>(&self, py: Python<'py>) -> PyResult<Dict<'py>> {
        info(py, self.env.games().map(|owned| (self.env.seed(), *owned.game().totals())).into_iter())
    }

    fn games(&self) -> [Game; 2] {
        self.env.games().map(Game)
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }
}
