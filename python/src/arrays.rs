//! Making and reading NumPy arrays.

use numpy::ndarray::{ArrayD, IxDyn};
use numpy::{Element, IntoPyArray, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use tetris_sim::batch::{piece_number, write_cells};
use tetris_sim::{Board, Piece, Rules};

pub(crate) type Array<'py> = Bound<'py, PyAny>;

/// An array of this shape that takes over `values`, without a copy.
pub(crate) fn shaped<'py, T: Element>(py: Python<'py>, values: Vec<T>, shape: &[usize]) -> Array<'py> {
    let array = ArrayD::from_shape_vec(IxDyn(shape), values).expect("the values fill the shape");
    array.into_pyarray(py).into_any()
}

pub(crate) fn vector<T: Element>(py: Python<'_>, values: impl IntoIterator<Item = T>) -> Array<'_> {
    values.into_iter().collect::<Vec<_>>().into_pyarray(py).into_any()
}

/// The `count` numbers that a user's function returned, in any form. There is one per `item`.
pub(crate) fn convert_values(values: &Bound<'_, PyAny>, count: usize, item: &str) -> PyResult<Vec<f64>> {
    let converted =
        values.py().import("tetris_sim._bridge")?.call_method1("as_values", (values, count, item))?;
    Ok(converted.cast::<PyArray1<f64>>()?.to_vec()?)
}

/// An array that is computed when it is first read.
pub(crate) struct Lazy(PyOnceLock<Py<PyAny>>);

impl Default for Lazy {
    fn default() -> Self {
        Self(PyOnceLock::new())
    }
}

impl Lazy {
    pub fn get<'py>(&self, py: Python<'py>, compute: impl FnOnce() -> Array<'py>) -> Array<'py> {
        self.0.get_or_init(py, || compute().unbind()).bind(py).clone()
    }
}

/// Collects boards, or their heights, or their previews, under one rule set.
pub(crate) struct Rows<T> {
    values: Vec<T>,
    shape: Vec<usize>,
}

impl<T: Element> Rows<T> {
    fn new(shape: &[usize]) -> Self {
        Self { values: Vec::with_capacity(shape.iter().product()), shape: shape.to_vec() }
    }

    pub fn into_array(self, py: Python<'_>) -> Array<'_> {
        shaped(py, self.values, &self.shape)
    }
}

impl Rows<u8> {
    pub fn boards(count: usize, rules: &Rules) -> Self {
        Self::new(&[count, rules.height(), rules.width()])
    }

    /// One or more boards of the same size.
    pub fn of_boards(boards: &[Board]) -> Self {
        let mut rows = Self::new(&[boards.len(), boards[0].height(), boards[0].width()]);
        boards.iter().for_each(|board| rows.push_board(board));
        rows
    }

    pub fn push_board(&mut self, board: &Board) {
        let start = self.values.len();
        self.values.resize(start + board.width() * board.height(), 0);
        write_cells(board, &mut self.values[start..]);
    }

    pub fn previews(count: usize, rules: &Rules) -> Self {
        Self::new(&[count, rules.preview()])
    }

    pub fn push_preview(&mut self, mut pieces: impl Iterator<Item = Piece>) {
        self.values.extend((0..self.shape[1]).map(|_| piece_number(pieces.next())));
    }
}

/// Heights are signed, so that their differences do not wrap around.
impl Rows<i32> {
    pub fn heights(count: usize, rules: &Rules) -> Self {
        Self::new(&[count, rules.width()])
    }

    pub fn push_heights(&mut self, board: &Board) {
        self.values.extend(board.heights().iter().map(|&height| i32::from(height)));
    }
}
