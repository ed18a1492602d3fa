//! Features of your own. Each is a function of the board after a move: try `--bot dt20:centre_height=-0.2`.

use tetris_sim::{Board, CustomFeature};

/// The features to register.
pub fn all() -> Vec<CustomFeature> {
    let features = [CustomFeature::new("centre_height", centre_height)
        .describe("The height of the tallest of the four middle columns.")];
    // The source is part of the id of a bot that uses one, so results from before and after an edit are never mixed.
    features.map(|feature| feature.identity(include_str!("features.rs"))).into()
}

/// Pieces spawn above these columns, so a tall stack there ends the game sooner.
fn centre_height(board: &Board) -> f64 {
    let middle = &board.heights()[board.width() / 2 - 2..][..4];
    middle.iter().copied().fold(0, u8::max).into()
}
