//! The legal moves of some games, and the states that they lead to.

use std::sync::Arc;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tetris_sim::batch::{Afterstate, piece_number};
use tetris_sim::env::Actions;
use tetris_sim::{Evaluator, Feature, OwnedGame, Rules, View};

use crate::arrays::{Array, Lazy, Rows, convert_values, shaped, vector};
use crate::moves::Move;
use crate::states::States;

/// Games that are not over, and their moves. Python may keep it after the turn.
pub(crate) struct Table {
    pub rules: Arc<Rules>,
    pub games: Vec<OwnedGame>,
    pub moves: tetris_sim::batch::Afterstates,
}

impl Table {
    pub fn new(rules: Arc<Rules>, features: &[Feature]) -> Self {
        Self { rules, games: Vec::new(), moves: tetris_sim::batch::Afterstates::new(features) }
    }

    pub fn of_games(rules: Arc<Rules>, features: &[Feature], games: Vec<OwnedGame>) -> Self {
        let mut table = Self { games, ..Self::new(rules, features) };
        table.games.retain(|game| View::new(game.game(), Evaluator::default()).is_some());
        table.moves.fill(&views(&table.games));
        table
    }

    /// Replaces the games with copies of these. The copies do not have the hidden pieces.
    pub fn fill(&mut self, views: &[View<'_>]) {
        self.games = OwnedGame::from_games(views.iter().map(|view| view.fork(0)));
        self.moves.fill(views);
    }

    /// Pushes each game's best move by `values`, which is what a user's function returned.
    pub fn choose(
        &self,
        views: &[View<'_>],
        values: &Bound<'_, PyAny>,
        moves: &mut Vec<tetris_sim::Move>,
    ) -> PyResult<()> {
        let chosen = if let Some(values) = self.as_values::<f32>(values) {
            self.moves.best_moves(views, &values, moves)
        } else if let Some(values) = self.as_values::<f64>(values) {
            self.moves.best_moves(views, &values, moves)
        } else {
            self.moves.best_moves(views, &convert_values(values, self.len(), "move")?, moves)
        };
        chosen.map_err(|error| PyValueError::new_err(error.to_string()))
    }

    /// The values, if they need no conversion.
    fn as_values<T: numpy::Element>(&self, values: &Bound<'_, PyAny>) -> Option<Vec<T>> {
        values.cast::<PyArray1<T>>().ok()?.to_vec().ok().filter(|values| values.len() == self.len())
    }

    fn len(&self) -> usize {
        self.moves.moves().len()
    }

    fn of_each_game(&self) -> impl Iterator<Item = &[tetris_sim::Move]> {
        self.moves.offsets().windows(2).map(|ends| &self.moves.moves()[ends[0]..ends[1]])
    }

    /// For each game, the index of its move among its legal ones.
    pub fn indices(&self, chosen: &[tetris_sim::Move]) -> impl Iterator<Item = i64> {
        let index = |(moves, chosen): (&[_], _)| moves.iter().position(|legal| legal == chosen);
        self.of_each_game().zip(chosen).map(index).map(|index| index.expect("the move is legal") as i64)
    }

    fn for_each_state(&self, visit: impl FnMut(Afterstate<'_>)) {
        self.moves.states(&views(&self.games)).for_each(visit);
    }

    fn column<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        value: impl Fn(&Afterstate<'_>) -> T,
    ) -> Array<'py> {
        let mut values = Vec::with_capacity(self.len());
        self.for_each_state(|state| values.push(value(&state)));
        vector(py, values)
    }

    fn rows<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        mut rows: Rows<T>,
        push: impl Fn(&mut Rows<T>, &Afterstate<'_>) + Send,
    ) -> Array<'py> {
        let filled = &mut rows;
        py.detach(move || self.for_each_state(|state| push(filled, &state)));
        rows.into_array(py)
    }
}

fn views(games: &[OwnedGame]) -> Vec<View<'_>> {
    games.iter().filter_map(|game| View::new(game.game(), Evaluator::default())).collect()
}

/// The legal moves of one or more games, and the state after each, as arrays with one row per move.
///
/// The rows of a game are together, in the order that breaks ties. Each array is computed when it is first
/// read. Pieces are numbered 0 to 6 for I, O, T, S, Z, J and L, and `NO_PIECE` is 7.
#[pyclass(module = "tetris_sim", frozen)]
pub(crate) struct Afterstates {
    table: Arc<Table>,
    cache: Cache,
}

#[derive(Default)]
struct Cache {
    features: Lazy,
    boards: Lazy,
    heights: Lazy,
    lines: Lazy,
    scores: Lazy,
    attack: Lazy,
    loses: Lazy,
    preview: Lazy,
    held: Lazy,
    cells: Lazy,
    holds: Lazy,
    actions: Lazy,
    game: Lazy,
    offsets: Lazy,
    before: Lazy,
}

impl Afterstates {
    pub fn new(table: Arc<Table>) -> Self {
        Self { table, cache: Cache::default() }
    }
}

#[pymethods]
impl Afterstates {
    /// float32 (moves, features): the features that were asked for.
    #[getter]
    fn features<'py>(&self, py: Python<'py>) -> Array<'py> {
        let moves = &self.table.moves;
        self.cache
            .features
            .get(py, || shaped(py, moves.features().to_vec(), &[self.table.len(), moves.columns().len()]))
    }

    /// The name of each column of `features`.
    #[getter]
    fn feature_names(&self) -> Vec<&'static str> {
        self.table.moves.columns().iter().map(|feature| feature.name()).collect()
    }

    /// uint8 (moves, height, width): the visible cells after lines clear. Row 0 is the top, and 1 is filled.
    #[getter]
    fn boards<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.boards.get(py, || {
            let rows = Rows::boards(self.table.len(), &self.table.rules);
            self.table.rows(py, rows, |rows, state| rows.push_board(state.position().board()))
        })
    }

    /// int32 (moves, width): the height of each column after lines clear.
    #[getter]
    fn heights<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.heights.get(py, || {
            let rows = Rows::heights(self.table.len(), &self.table.rules);
            self.table.rows(py, rows, |rows, state| rows.push_heights(state.position().board()))
        })
    }

    /// int32 (moves,): the lines that the move clears.
    #[getter]
    fn lines<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.lines.get(py, || self.table.column(py, |state| i32::from(state.clear().lines)))
    }

    /// int64 (moves,): the points that the move scores.
    #[getter]
    fn scores<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.scores.get(py, || self.table.column(py, |state| state.clear().score as i64))
    }

    /// int32 (moves,): the lines of garbage that the move earns.
    #[getter]
    fn attack<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.attack.get(py, || self.table.column(py, |state| i32::from(state.clear().attack)))
    }

    /// bool (moves,): whether the move tops out, or leaves no move for a next piece that is already shown.
    #[getter]
    fn loses<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.loses.get(py, || self.table.column(py, |state| state.loses()))
    }

    /// uint8 (moves, preview): the known pieces that are to come after the move. A first hold uses one up.
    #[getter]
    fn preview<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.preview.get(py, || {
            let rows = Rows::previews(self.table.len(), &self.table.rules);
            self.table.rows(py, rows, |rows, state| rows.push_preview(state.preview()))
        })
    }

    /// uint8 (moves,): the piece in hold after the move.
    #[getter]
    fn held<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.held.get(py, || self.table.column(py, |state| piece_number(state.held())))
    }

    /// int8 (moves, 4, 2): the `(x, y)` of the piece's cells. `y` counts from the floor.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.cells.get(py, || {
            let cells = self.table.moves.moves().iter().flat_map(|chosen| chosen.placement().cells());
            shaped(py, cells.flat_map(|(x, y)| [x as i8, y as i8]).collect(), &[self.table.len(), 4, 2])
        })
    }

    /// bool (moves,): whether the move starts with a hold.
    #[getter]
    fn holds<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.holds.get(py, || vector(py, self.table.moves.moves().iter().map(|chosen| chosen.holds())))
    }

    /// int64 (moves,): the move's action in the placement environment with its default layers, or -1.
    #[getter]
    fn actions<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.actions.get(py, || {
            let actions = Actions::new(&self.table.rules);
            let numbers = self.table.of_each_game().flat_map(|moves| actions.numbers(moves));
            vector(py, numbers.map(|number| number.map_or(-1, |number| number as i64)))
        })
    }

    /// The move of each row.
    #[getter]
    fn moves(&self) -> Vec<Move> {
        self.table.moves.moves().iter().copied().map(Move).collect()
    }

    /// int64 (moves,): the index of the move's game. `after.before.combo[after.game]` has a value per move.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache.game.get(py, || {
            let games = (0_i64..).zip(self.table.of_each_game());
            vector(py, games.flat_map(|(game, moves)| std::iter::repeat_n(game, moves.len())))
        })
    }

    /// int64 (games + 1,): game `i` has the rows from `offsets[i]` up to `offsets[i + 1]`.
    #[getter]
    fn offsets<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.cache
            .offsets
            .get(py, || vector(py, self.table.moves.offsets().iter().map(|&offset| offset as i64)))
    }

    /// The games before their moves, with one row per game.
    #[getter]
    fn before<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let states = Bound::new(py, States::new(Arc::clone(&self.table)))?;
        Ok(self.cache.before.get(py, || states.into_any()))
    }

    /// int64 (games,): for each game, the index among its own moves of the one that a `ValueBot` would play.
    ///
    /// `values` has one number per move. The highest wins, and ties go to the first. Where the rules offer
    /// moves that top out or that block the next piece, any other move is preferred.
    fn best<'py>(&self, values: &Bound<'py, PyAny>) -> PyResult<Array<'py>> {
        let mut moves = Vec::new();
        self.table.choose(&views(&self.table.games), values, &mut moves)?;
        Ok(vector(values.py(), self.table.indices(&moves)))
    }

    fn __len__(&self) -> usize {
        self.table.len()
    }

    fn __repr__(&self) -> String {
        format!("<Afterstates moves={} games={}>", self.table.len(), self.table.games.len())
    }
}
