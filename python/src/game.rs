//! One game that Python plays.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};
use tetris_sim::batch::write_cells;
use tetris_sim::report::GamePicture;
use tetris_sim::{InputError, OwnedGame, Piece, Position, Sequence, Turn};

use crate::afterstates::{Afterstates, Table};
use crate::arguments;
use crate::arrays::{Array, shaped, vector};
use crate::errors::OrRaise;
use crate::moves::{self, Clear, Move};
use crate::rules::{self, Rules};

/// One game, played one move at a time.
///
/// `rules` is what `--rules` takes, or a `Rules`. The pieces are those of the command line's game `seed`, or
/// else the letters of `sequence`. `board` is a starting position: a file, a fumen with an optional `page`,
/// rows of `#` and `.`, or an array like the attribute `board`. With a `garbage_rate`, that many lines of
/// garbage arrive per piece on average.
///
/// A copy or a pickle has the same future pieces. Use `fork` for a search that must not know them.
#[pyclass(module = "tetris_sim")]
pub(crate) struct Game(pub OwnedGame);

pub(crate) fn render<'py>(py: Python<'py>, picture: &GamePicture, mode: &str) -> PyResult<Bound<'py, PyAny>> {
    let (width, height) = picture.size();
    match mode {
        "ansi" => Ok(PyString::new(py, &picture.to_string()).into_any()),
        "svg" => Ok(PyString::new(py, &picture.to_svg()).into_any()),
        "rgb_array" => Ok(shaped(py, picture.to_rgb(), &[height, width, 3])),
        _ => Err(PyValueError::new_err(format!("mode must be 'ansi', 'svg' or 'rgb_array', not {mode:?}"))),
    }
}

impl Game {
    fn game(&self) -> &tetris_sim::Game<'_> {
        self.0.game()
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (rules=None, seed=None, *, board=None, page=None, sequence=None, garbage_rate=0.0))]
    fn new(
        py: Python<'_>,
        rules: Option<Bound<'_, PyAny>>,
        seed: Option<Bound<'_, PyAny>>,
        board: Option<Bound<'_, PyAny>>,
        page: Option<usize>,
        sequence: Option<&str>,
        garbage_rate: f64,
    ) -> PyResult<Self> {
        let or_none = |value| Option::unwrap_or_else(value, || py.None().into_bound(py));
        let (rules, seed) =
            (rules::find(&or_none(rules))?, arguments::extract::<Option<u64>>("seed", &or_none(seed))?);
        let (board, seed) = (arguments::board(&rules, &or_none(board), page)?, seed.unwrap_or(0));
        let sequence = sequence.map(str::parse::<Sequence>).transpose().or_raise()?;
        let game = OwnedGame::try_build(rules, |rules| -> Result<_, InputError> {
            let position =
                board.map_or(Ok(Position::new(rules)), |board| Position::with_board(rules, board))?;
            let game = match sequence {
                Some(sequence) => tetris_sim::Game::from_sequence(position, sequence),
                None => tetris_sim::Game::from_position(position, seed),
            };
            game.with_garbage_rate(garbage_rate, seed)
        });
        game.map(Self).or_raise()
    }

    /// The legal moves, in the order that breaks ties. There are none once the game is over.
    fn moves(&self) -> Vec<Move> {
        self.game().moves().into_iter().map(Move).collect()
    }

    /// The state after each legal move, with these features. The rows are in the order of `moves()`.
    #[pyo3(signature = (features=None))]
    fn afterstates(&self, features: Option<Bound<'_, PyAny>>) -> PyResult<Afterstates> {
        let features = features.as_ref().map_or(Ok(Vec::new()), arguments::features)?;
        Ok(Afterstates::new(Arc::new(Table::of_games(self.rules().0, &features, vec![self.0.clone()]))))
    }

    /// Plays a `Move`, or the legal move with this index. An illegal move raises, and changes nothing.
    #[pyo3(signature = (choice, /))]
    fn play(&mut self, choice: &Bound<'_, PyAny>) -> PyResult<Clear> {
        let chosen = moves::resolve(choice, || self.game().moves())?;
        self.0.play(chosen).map(Clear::from).map_err(|illegal| PyValueError::new_err(illegal.to_string()))
    }

    /// Under rules with a reaction time, starts a move and lets that time pass.
    ///
    /// `preview` then shows the newest piece, and `moves()` are those that the falling piece can still make.
    #[pyo3(signature = (choice, /))]
    fn plan(&mut self, choice: &Bound<'_, PyAny>) -> PyResult<()> {
        let planned = moves::resolve(choice, || self.game().moves())?;
        self.0.plan(planned).map_err(|illegal| PyValueError::new_err(illegal.to_string()))
    }

    /// An independent copy with the same future pieces.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// A copy that keeps the pieces that are shown, and draws the later ones from `seed`.
    fn fork(&self, seed: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(self.0.fork(arguments::extract("seed", seed)?)))
    }

    /// The game as text (`"ansi"`), as the text of an SVG image (`"svg"`), or as uint8 pixels (`"rgb_array"`).
    #[pyo3(signature = (mode="ansi"))]
    fn render<'py>(&self, py: Python<'py>, mode: &str) -> PyResult<Bound<'py, PyAny>> {
        render(py, &GamePicture::new(self.game()), mode)
    }

    /// The rules of the game.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(Arc::new(self.game().position().rules().clone()))
    }

    /// Whether the game has ended, for any reason.
    #[getter]
    fn over(&self) -> bool {
        self.piece().is_none()
    }

    /// Whether the game is lost.
    #[getter]
    fn topped_out(&self) -> bool {
        self.game().turn() == Turn::ToppedOut
    }

    /// Whether the game has reached the goal of its rules.
    #[getter]
    fn reached_goal(&self) -> bool {
        self.game().reached_goal()
    }

    /// The letter of the piece to play, or `None` if the game is over.
    #[getter]
    fn piece(&self) -> Option<char> {
        if let Turn::Play(piece) = self.game().turn() { Some(piece.letter()) } else { None }
    }

    /// The letters of the pieces that are shown after it. With a reaction time, the newest is missing until `plan`.
    #[getter]
    fn preview(&self) -> String {
        self.game().visible_preview().map(Piece::letter).collect()
    }

    /// The letter of the piece in hold, or `None`.
    #[getter]
    fn held(&self) -> Option<char> {
        self.game().held().map(Piece::letter)
    }

    /// uint8 (height, width): the visible cells. Row 0 is the top, and 1 is filled.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> Array<'py> {
        let board = self.game().board();
        let mut image = vec![0; board.height() * board.width()];
        write_cells(board, &mut image);
        shaped(py, image, &[board.height(), board.width()])
    }

    /// int32 (width,): the height of each column.
    #[getter]
    fn heights<'py>(&self, py: Python<'py>) -> Array<'py> {
        vector(py, self.game().board().heights().iter().map(|&height| i32::from(height)))
    }

    /// The number of pieces that have been placed.
    #[getter]
    fn pieces(&self) -> u64 {
        self.game().totals().pieces
    }

    /// The lines that have been cleared.
    #[getter]
    fn lines(&self) -> u64 {
        self.game().totals().lines
    }

    /// The points that have been scored.
    #[getter]
    fn score(&self) -> u64 {
        self.game().totals().score
    }

    /// The lines of garbage that have been earned.
    #[getter]
    fn attack(&self) -> u64 {
        self.game().totals().attack
    }

    /// The level.
    #[getter]
    fn level(&self) -> u32 {
        self.game().position().level()
    }

    /// How many pieces in a row have just cleared lines, under rules that reward it.
    #[getter]
    fn combo(&self) -> u32 {
        self.game().position().combo()
    }

    /// Whether a tetris or a T-spin would now be back-to-back, under rules that reward it.
    #[getter]
    fn back_to_back(&self) -> bool {
        self.game().position().back_to_back()
    }

    /// The lines of garbage that will enter unless an attack cancels them.
    #[getter]
    fn pending_garbage(&self) -> u32 {
        self.game().pending_garbage()
    }

    /// The `(lines, frames until it may enter)` of each pending attack, the oldest first.
    #[getter]
    fn pending_attacks(&self) -> Vec<(u32, u32)> {
        self.game().pending_attacks().map(|attack| (attack.lines, attack.frames_left)).collect()
    }

    /// How many of the last clears in a row were tetrises or spins.
    #[getter]
    fn difficult_clears(&self) -> u32 {
        self.game().position().difficult_clears()
    }

    /// The time on the game's clock, at 60 frames per second. It stays 0 if moves take no time.
    #[getter]
    fn frames(&self) -> u64 {
        self.game().totals().frames()
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    /// Pickles call this, so its name and its arguments never change.
    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, rules: &Rules, saved: &str) -> PyResult<Self> {
        OwnedGame::try_build(Arc::clone(&rules.0), |rules| tetris_sim::Game::from_json(rules, saved))
            .map(Self)
            .or_raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Rules, String))> {
        Ok((py.get_type::<Self>().getattr("_restore")?, (self.rules(), self.game().to_json())))
    }

    fn __str__(&self) -> String {
        GamePicture::new(self.game()).to_string()
    }

    fn __repr__(&self) -> String {
        let (rules, over) = (self.game().position().rules().name(), if self.over() { " over" } else { "" });
        format!("<Game {rules} pieces={} lines={}{over}>", self.pieces(), self.lines())
    }

    fn _repr_svg_(&self) -> String {
        GamePicture::new(self.game()).to_svg()
    }
}
