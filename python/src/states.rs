//! What the players of some games see before they move.

use std::sync::Arc;

use pyo3::prelude::*;
use tetris_sim::batch::piece_number;
use tetris_sim::{Game, OwnedGame, Turn};

use crate::afterstates::Table;
use crate::arrays::{Array, Lazy, Rows, vector};

/// Games that are waiting for a move, as arrays with one row per game. See `Afterstates.before`.
#[pyclass(module = "tetris_sim", frozen)]
pub(crate) struct States {
    table: Arc<Table>,
    boards: Lazy,
    heights: Lazy,
    preview: Lazy,
}

impl States {
    pub fn new(table: Arc<Table>) -> Self {
        Self { table, boards: Lazy::default(), heights: Lazy::default(), preview: Lazy::default() }
    }

    fn games(&self) -> impl Iterator<Item = &Game<'_>> {
        self.table.games.iter().map(OwnedGame::game)
    }

    fn rows<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        mut rows: Rows<T>,
        push: impl Fn(&mut Rows<T>, &Game<'_>),
    ) -> Array<'py> {
        self.games().for_each(|game| push(&mut rows, game));
        rows.into_array(py)
    }
}

#[pymethods]
impl States {
    /// uint8 (games, height, width): the visible cells. Row 0 is the top, and 1 is filled.
    #[getter]
    fn boards<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.boards.get(py, || {
            self.rows(py, Rows::boards(self.__len__(), &self.table.rules), |rows, game| {
                rows.push_board(game.board())
            })
        })
    }

    /// int32 (games, width): the height of each column.
    #[getter]
    fn heights<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.heights.get(py, || {
            self.rows(py, Rows::heights(self.__len__(), &self.table.rules), |rows, game| {
                rows.push_heights(game.board())
            })
        })
    }

    /// uint8 (games,): the piece to play.
    #[getter]
    fn piece<'py>(&self, py: Python<'py>) -> Array<'py> {
        let piece = |game: &Game<'_>| if let Turn::Play(piece) = game.turn() { Some(piece) } else { None };
        vector(py, self.games().map(piece).map(piece_number))
    }

    /// uint8 (games, preview): the pieces shown after it.
    #[getter]
    fn preview<'py>(&self, py: Python<'py>) -> Array<'py> {
        self.preview.get(py, || {
            self.rows(py, Rows::previews(self.__len__(), &self.table.rules), |rows, game| {
                rows.push_preview(game.visible_preview())
            })
        })
    }

    /// uint8 (games,): the piece in hold.
    #[getter]
    fn held<'py>(&self, py: Python<'py>) -> Array<'py> {
        vector(py, self.games().map(|game| piece_number(game.held())))
    }

    /// int64 (games,): the lines of garbage that will enter unless an attack cancels them.
    #[getter]
    fn pending_garbage<'py>(&self, py: Python<'py>) -> Array<'py> {
        vector(py, self.games().map(|game| i64::from(game.pending_garbage())))
    }

    /// int64 (games,): how many pieces in a row have just cleared lines, under rules that reward it.
    #[getter]
    fn combo<'py>(&self, py: Python<'py>) -> Array<'py> {
        vector(py, self.games().map(|game| i64::from(game.position().combo())))
    }

    /// bool (games,): whether a tetris or a T-spin would now be back-to-back, under rules that reward it.
    #[getter]
    fn back_to_back<'py>(&self, py: Python<'py>) -> Array<'py> {
        vector(py, self.games().map(|game| game.position().back_to_back()))
    }

    /// int64 (games,): the level.
    #[getter]
    fn level<'py>(&self, py: Python<'py>) -> Array<'py> {
        vector(py, self.games().map(|game| i64::from(game.position().level())))
    }

    fn __len__(&self) -> usize {
        self.table.games.len()
    }
}
