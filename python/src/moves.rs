//! A move, and what it earned.

use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyType};
use tetris_sim::{Placement, Spin};

type Cells = [(usize, usize); 4];

const SPINS: [(Spin, Option<&str>); 3] =
    [(Spin::None, None), (Spin::Mini, Some("mini")), (Spin::Full, Some("full"))];

fn spin_name(spin: Spin) -> Option<&'static str> {
    SPINS.iter().find(|(known, _)| *known == spin)?.1
}

/// One turn: where a piece comes to rest, and whether it starts with a hold.
///
/// `cells` has the `(x, y)` of four cells. `x` counts from the left and `y` from the floor, both from 0.
#[pyclass(module = "tetris_sim", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Move(pub tetris_sim::Move);

/// The move that `choice` means: a `Move`, or an index into the legal moves.
pub(crate) fn resolve(
    choice: &Bound<'_, PyAny>,
    legal: impl FnOnce() -> Vec<tetris_sim::Move>,
) -> PyResult<tetris_sim::Move> {
    if let Ok(chosen) = choice.cast::<Move>() {
        return Ok(chosen.get().0);
    }
    let Some(index) = choice.extract::<i128>().ok().filter(|_| !choice.is_instance_of::<PyBool>()) else {
        return Err(PyTypeError::new_err(format!(
            "expected a Move or the index of one, not {}",
            choice.repr()?
        )));
    };
    let legal = legal();
    let chosen = usize::try_from(index).ok().and_then(|index| legal.get(index));
    chosen.copied().ok_or_else(|| match legal.len() {
        0 => PyValueError::new_err("the game is over"),
        count => {
            PyIndexError::new_err(format!("there is no move {index}; the legal moves are 0 to {}", count - 1))
        }
    })
}

#[pymethods]
impl Move {
    #[new]
    #[pyo3(signature = (cells, holds=false, spin=None))]
    fn new(cells: [[usize; 2]; 4], holds: bool, spin: Option<&str>) -> PyResult<Self> {
        let placement = Placement::from_cells(cells.map(Into::into)).ok_or_else(|| {
            PyValueError::new_err(format!("the cells {cells:?} are not a piece on a board"))
        })?;
        let (spin, _) = SPINS
            .into_iter()
            .find(|&(_, name)| name == spin)
            .ok_or_else(|| PyValueError::new_err("spin must be None, 'mini' or 'full'"))?;
        let placement = placement.with_spin(spin);
        Ok(Self(if holds { tetris_sim::Move::after_hold(placement) } else { placement.into() }))
    }

    /// The letter of the piece that is placed.
    #[getter]
    fn piece(&self) -> char {
        self.0.placement().piece().letter()
    }

    /// The `(x, y)` of each cell, before lines clear.
    #[getter]
    fn cells(&self) -> Cells {
        self.0.placement().cells()
    }

    /// The leftmost column that the piece fills.
    #[getter]
    fn x(&self) -> usize {
        self.0.placement().x()
    }

    /// The lowest row that the piece fills.
    #[getter]
    fn y(&self) -> usize {
        self.0.placement().y()
    }

    /// Whether the move starts with a hold.
    #[getter]
    fn holds(&self) -> bool {
        self.0.holds()
    }

    /// `"mini"`, `"full"` or `None`.
    #[getter]
    fn spin(&self) -> Option<&'static str> {
        spin_name(self.0.placement().spin())
    }

    fn __repr__(&self) -> String {
        format!("<Move {}{}>", if self.0.holds() { "hold, then " } else { "" }, self.0.placement())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Cells, bool, Option<&'static str>)) {
        (py.get_type::<Self>(), (self.cells(), self.holds(), self.spin()))
    }
}

/// What a move earned.
#[pyclass(module = "tetris_sim", frozen, get_all)]
pub(crate) struct Clear {
    /// The lines that it cleared.
    lines: u8,
    /// The points that it scored.
    score: u64,
    /// The lines of garbage that it earned.
    attack: u16,
    /// `"mini"`, `"full"` or `None`.
    spin: Option<&'static str>,
    /// Whether it left the board empty.
    perfect: bool,
}

impl From<tetris_sim::Clear> for Clear {
    fn from(clear: tetris_sim::Clear) -> Self {
        let tetris_sim::Clear { lines, score, attack, spin, perfect, .. } = clear;
        Self { lines, score, attack, spin: spin_name(spin), perfect }
    }
}

#[pymethods]
impl Clear {
    fn __repr__(&self) -> String {
        format!("<Clear lines={} score={} attack={}>", self.lines, self.score, self.attack)
    }
}
