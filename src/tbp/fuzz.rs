//! The parts of the fuzz targets that need this module's private items.

use super::answer::Answer;
use super::extension::{legal_moves, read_rules, write_rules};
use super::messages::{self, FromBot};
use crate::bot::View;
use crate::engine::{Game, Rules};
use crate::eval::Evaluator;

/// Reads a line as a message from a bot. Any move that is accepted from it must be legal.
pub(crate) fn read_reply(line: &[u8], game: &Game<'_>) {
    let view = View::new(game, Evaluator::default()).expect("the game is not over");
    match messages::read(line) {
        Ok(Some(FromBot::Info(info))) => assert!(info.title().chars().count() <= 200),
        Ok(Some(FromBot::Suggestion { moves })) => {
            for extended in [false, true] {
                if let Some(Ok(answer)) = Answer::first_valid(&moves, &view, extended) {
                    game.clone().play(answer.play).expect("an answer is legal");
                }
            }
        }
        _ => {}
    }
}

/// The rules and each legal move survive a round trip through their messages.
pub(crate) fn round_trip(game: &Game<'_>) {
    let rules: &Rules = game.position().rules();
    assert_eq!(read_rules(&write_rules(rules)).as_ref(), Ok(rules));
    let Some(view) = View::new(game, Evaluator::default()) else { return };
    for (legal_move, play) in legal_moves(&view).iter().zip(view.moves()).step_by(7) {
        let answer = Answer::first_valid(&[serde_json::json!(legal_move)], &view, true);
        assert_eq!(answer.and_then(Result::ok).map(|answer| answer.play), Some(play));
    }
}
