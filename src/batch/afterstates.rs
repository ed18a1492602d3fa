//! The legal moves of many games, and their features.

use std::cmp::Reverse;
use std::ops::Range;

use super::Afterstate;
use crate::bot::{BotError, View};
use crate::engine::{Move, Risk};
use crate::eval::{BoardsAfter, CustomFeature, Feature, complete_table};

/// A table with a row for every legal move of every game, and a column for each chosen feature.
///
/// The rows of a game are together, in the order of [`View::moves`], which is the order that breaks ties.
/// Keep one table and [`fill`](Self::fill) it again on each turn, so that it reuses its memory.
///
/// ```
/// use tetris_sim::batch::Afterstates;
/// use tetris_sim::{Evaluator, Feature, Game, Position, Rules, View};
///
/// let rules = Rules::default();
/// let games = [
///     Game::from_sequence(Position::new(&rules), "O".parse()?),
///     Game::from_sequence(Position::parse(&rules, "#.........")?, "O".parse()?),
/// ];
/// let views: Vec<_> = games.iter().filter_map(|game| View::new(game, Evaluator::default())).collect();
///
/// let mut afterstates = Afterstates::new(&[Feature::LandingHeight, Feature::Holes]);
/// afterstates.fill(&views);
/// assert_eq!(afterstates.offsets(), [0, 9, 18]);
/// // The first O of the second game rests on the single cell, and leaves a hole.
/// assert_eq!(afterstates.features()[9 * 2..][..2], [1.5, 1.0]);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Afterstates {
    columns: Vec<Feature>,
    moves: Vec<Move>,
    offsets: Vec<usize>,
    features: Vec<f32>,
}

impl Afterstates {
    /// An empty table with these columns. With none, it only lists the moves.
    pub fn new(columns: &[Feature]) -> Self {
        Self { columns: columns.to_vec(), moves: Vec::new(), offsets: vec![0], features: Vec::new() }
    }

    /// Replaces the rows with those of these games.
    ///
    /// On boards that are 10 wide, the features of moves within the lowest 24 rows are computed with SIMD, except
    /// those from [`Feature::Tetrises`] on.
    pub fn fill(&mut self, views: &[View<'_>]) {
        self.moves.clear();
        self.offsets.truncate(1);
        self.features.clear();
        for view in views {
            self.moves.extend(view.placements().iter().copied().map(Move::from));
            if let Some(piece) = view.piece_after_hold() {
                self.moves.extend(view.position().placements(piece).iter().copied().map(Move::after_hold));
            }
            self.offsets.push(self.moves.len());
        }
        if let Some(first) = views.first()
            && !self.columns.is_empty()
        {
            let moves = self.offsets.windows(2).map(|ends| &self.moves[ends[0]..ends[1]]);
            let mut boards = views.iter().map(View::board).zip(moves.clone());
            first.evaluator().append_features(&mut boards, &self.columns, &mut self.features);
            let rows = views
                .iter()
                .zip(moves)
                .flat_map(|(view, moves)| moves.iter().map(|chosen| (view.position(), chosen.placement())));
            complete_table(rows, &self.columns, &mut self.features);
        }
    }

    /// The feature in each column.
    pub fn columns(&self) -> &[Feature] {
        &self.columns
    }

    /// The move of each row.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The first row of each game, and then the number of rows.
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// The whole table, row after row. Its values are exactly those of
    /// [`Evaluator::features`](crate::Evaluator::features).
    ///
    /// Some rules offer a losing move that overlaps the stack. It has no features, and its row is all zeros.
    pub fn features(&self) -> &[f32] {
        &self.features
    }

    /// The features of each move.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        let width = self.columns.len();
        (0..self.moves.len()).map(move |row| &self.features[row * width..][..width])
    }

    /// Replaces `values` with the value of a custom feature for each row. `views` are those that filled the table.
    ///
    /// The feature is called once. For a move that overlaps the stack, it gets the board as it was before the move.
    pub fn measure(
        &self,
        views: &[View<'_>],
        feature: &CustomFeature,
        values: &mut Vec<f64>,
    ) -> Result<(), BotError> {
        self.check_views(views)?;
        values.resize(self.moves.len(), 0.0);
        let Some(evaluator) = views.first().map(View::evaluator) else { return Ok(()) };
        let placements: Vec<_> = self.moves.iter().map(|chosen| chosen.placement()).collect();
        let mut boards = BoardsAfter::default();
        for (view, ends) in views.iter().zip(self.offsets.windows(2)) {
            boards.extend(evaluator, view.board(), &placements[ends[0]..ends[1]]);
        }
        feature.measure(evaluator, boards.as_slice(), values).map_err(BotError::of_feature)
    }

    fn check_views(&self, views: &[View<'_>]) -> Result<(), BotError> {
        let games = self.offsets.len() - 1;
        if views.len() == games {
            return Ok(());
        }
        Err(format!("expected the {games} views that filled the table, but got {}", views.len()).into())
    }

    /// The state after the move of each row. `views` must be those that filled the table.
    pub fn states<'a>(&'a self, views: &'a [View<'a>]) -> impl Iterator<Item = Afterstate<'a>> {
        views.iter().zip(self.offsets.windows(2)).flat_map(|(&view, ends)| {
            self.moves[ends[0]..ends[1]].iter().map(move |&chosen| Afterstate::new(view, chosen))
        })
    }

    /// Pushes each game's move with the highest value onto `moves`. `values` has one value per row, and
    /// `views` are those that filled the table.
    ///
    /// This chooses as [`View::best_move`] does. Ties go to the first move. Where the rules offer moves that
    /// lose or that block the next piece, any other move is preferred.
    ///
    /// It fails if a value is NaN, or if the number of values or of views is wrong.
    pub fn best_moves<T: PartialOrd>(
        &self,
        views: &[View<'_>],
        values: &[T],
        moves: &mut Vec<Move>,
    ) -> Result<(), BotError> {
        self.check_views(views)?;
        let rows = self.moves.len();
        if values.len() != rows {
            return Err(
                format!("expected one value per move, {rows} in all, but got {}", values.len()).into()
            );
        }
        if let Some(row) = values.iter().position(|value| value.partial_cmp(value).is_none()) {
            return Err(format!("the value of {} is not a number", self.moves[row].placement()).into());
        }
        for (view, ends) in views.iter().zip(self.offsets.windows(2)) {
            let mut best = first_greatest(ends[0]..ends[1], |row| &values[row]);
            if !view.position().is_plain() && safety(view, self.moves[best]) != SAFE {
                best = first_greatest(ends[0]..ends[1], |row| (safety(view, self.moves[row]), &values[row]));
            }
            moves.push(self.moves[best]);
        }
        Ok(())
    }
}

/// Greater is safer: first by risk, and then by whether the piece fits.
type Safety = (Reverse<Risk>, bool);
const SAFE: Safety = (Reverse(Risk::NONE), true);

fn safety(view: &View<'_>, chosen: Move) -> Safety {
    (Reverse(view.risk(chosen)), view.board().fits(chosen.placement()))
}

/// The first of one or more rows that has the greatest key.
fn first_greatest<K: PartialOrd>(rows: Range<usize>, key: impl Fn(usize) -> K) -> usize {
    let (mut best_row, mut best_key) = (rows.start, key(rows.start));
    for row in rows.skip(1) {
        let key = key(row);
        if key > best_key {
            (best_row, best_key) = (row, key);
        }
    }
    best_row
}
