//! What an agent sees, as arrays.

use super::Actions;
use crate::batch::{Afterstates, piece_number, write_cells};
use crate::bot::View;
use crate::engine::{Game, Turn};
use crate::eval::{Evaluator, Feature};

/// What the agents of some boards see. Each field is a flat array whose first dimension is the board.
///
/// Pieces are given by their [`piece_number`]. A board whose game is over has no piece and no legal action.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Observations {
    /// The locked cells, as [`write_cells`] gives them: boards × rows × columns.
    pub boards: Vec<u8>,
    /// The piece to play.
    pub pieces: Vec<u8>,
    /// The pieces shown after it: boards × the length of the preview.
    pub previews: Vec<u8>,
    /// The piece in hold.
    pub held: Vec<u8>,
    /// The lines of pending garbage.
    pub pending_garbage: Vec<u32>,
    /// 1 for each legal action, and 0 for the others: boards × actions.
    pub action_masks: Vec<i8>,
    /// The chosen features of each action's move, or zeros if it is not legal: boards × actions × features.
    /// Only a [`PlacementEnv`](super::PlacementEnv) has them.
    pub features: Vec<f32>,
    /// The cells of the falling piece, in the shape of `boards`. Only a [`KeyEnv`](super::KeyEnv) has them.
    pub falling: Vec<u8>,
}

impl Observations {
    /// The lowest `rows` rows and the pieces of each game.
    pub(super) fn of_games(games: &[&Game<'_>], rows: usize) -> Self {
        let mut seen = Self::default();
        let Some(first) = games.first() else { return seen };
        let (cells, preview) = (rows * first.board().width(), first.position().rules().preview());
        seen.boards = vec![0; games.len() * cells];
        for (game, image) in games.iter().zip(seen.boards.chunks_exact_mut(cells)) {
            write_cells(game.board(), image);
        }
        let piece = |game: &&Game<'_>| match game.turn() {
            Turn::Play(piece) => piece_number(Some(piece)),
            _ => piece_number(None),
        };
        seen.pieces = games.iter().map(piece).collect();
        seen.held = games.iter().map(|game| piece_number(game.held())).collect();
        seen.pending_garbage = games.iter().map(|game| game.pending_garbage()).collect();
        seen.previews.reserve(games.len() * preview);
        for game in games {
            let mut shown = game.visible_preview();
            seen.previews.extend((0..preview).map(|_| piece_number(shown.next())));
        }
        seen
    }

    /// Everything that a placement environment shows.
    pub(crate) fn with_actions(games: &[&Game<'_>], actions: Actions, features: &[Feature]) -> Self {
        let mut seen = Self::of_games(games, games.first().map_or(0, |game| game.board().height()));
        let (count, evaluator) = (actions.count(), Evaluator::default());
        seen.action_masks = vec![0; games.len() * count];
        let running =
            games.iter().enumerate().filter_map(|(board, game)| Some((board, View::new(game, evaluator)?)));
        if features.is_empty() {
            for (board, view) in running {
                actions.mark_legal(&view, &mut seen.action_masks[board * count..][..count]);
            }
            return seen;
        }
        // In groups, so that the table stays in the fastest cache until its rows are copied.
        const GROUP: usize = 32;
        let (boards, views): (Vec<usize>, Vec<View<'_>>) = running.unzip();
        let (mut table, width) = (Afterstates::new(features), features.len());
        seen.features = vec![0.0; games.len() * count * width];
        for (boards, views) in boards.chunks(GROUP).zip(views.chunks(GROUP)) {
            table.fill(views);
            for (board, ends) in boards.iter().zip(table.offsets().windows(2)) {
                let rows = table.features()[ends[0] * width..].chunks_exact(width);
                for (number, row) in actions.numbers(&table.moves()[ends[0]..ends[1]]).zip(rows) {
                    let Some(at) = number.map(|number| board * count + number) else { continue };
                    seen.action_masks[at] = 1;
                    seen.features[at * width..][..width].copy_from_slice(row);
                }
            }
        }
        seen
    }

    /// Adds the boards of `other` after its own.
    pub(super) fn append(&mut self, mut other: Self) {
        self.boards.append(&mut other.boards);
        self.pieces.append(&mut other.pieces);
        self.previews.append(&mut other.previews);
        self.held.append(&mut other.held);
        self.pending_garbage.append(&mut other.pending_garbage);
        self.action_masks.append(&mut other.action_masks);
        self.features.append(&mut other.features);
        self.falling.append(&mut other.falling);
    }
}
