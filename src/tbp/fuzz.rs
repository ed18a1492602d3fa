//! The parts of the fuzz targets that need this module's insides.

use super::answer::Answer;
use super::extension::{offers, read_rules, write_rules};
use super::messages::{self, FromBot};
use crate::bot::View;
use crate::engine::{Game, Rules};
use crate::eval::Evaluator;

/// Reads a line as a bot's. A move that is taken from it must be legal.
pub(crate) fn hear(line: &[u8], game: &Game<'_>) {
    let view = View::new(game, Evaluator::default()).expect("the game is not over");
    match messages::read(line) {
        Ok(Some(FromBot::Info(info))) => assert!(info.title().chars().count() <= 200),
        Ok(Some(FromBot::Suggestion { moves })) => {
            for extended in [false, true] {
                if let Some(Ok(answer)) = Answer::among(&moves, &view, extended) {
                    game.clone().play(answer.play).expect("an answer is legal");
                }
            }
        }
        _ => {}
    }
}

/// The rules come back from their message, and each move that is offered comes back from its own.
pub(crate) fn tell(game: &Game<'_>) {
    let rules: &Rules = game.position().rules();
    assert_eq!(read_rules(&write_rules(rules)).as_ref(), Ok(rules));
    let Some(view) = View::new(game, Evaluator::default()) else { return };
    for (offer, play) in offers(&view).iter().zip(view.moves()).step_by(7) {
        let answer = Answer::among(&[serde_json::json!(offer)], &view, true);
        assert_eq!(answer.and_then(Result::ok).map(|answer| answer.play), Some(play));
    }
}
