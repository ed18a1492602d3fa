//! The rules, bots and settings that the method accepts.

use crate::bot::Player;
use crate::engine::{Goal, Rules};
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::run::MAX_THREADS;

/// Rejects rules under which a late piece is played differently from an early one.
pub(crate) fn check_rules(rules: &Rules) -> Result<(), InputError> {
    let (problem, setting) = if rules.play_changes_with_level() {
        ("play changes with the level, because pieces fall faster", "levels=fixed")
    } else if rules.line_limit().is_some() {
        ("games stop at a line limit", "line_limit=none")
    } else if let Some(goal) = rules.goal() {
        let setting = if matches!(goal, Goal::Lines(_)) { "goal_lines=none" } else { "goal_garbage=none" };
        ("games stop at their goal", setting)
    } else {
        return Ok(());
    };
    Err(InputError::new(format!(
        "cannot estimate under the rules {}: {problem}. The method needs a game that stays the same however \
         long it lasts. Play whole games instead, or set {setting} in the rules",
        quoted(rules.name())
    )))
}

/// Rejects a bot that could play a copy of a game differently from the original.
pub(crate) fn check_bot(player: &Player) -> Result<(), InputError> {
    if player.factory().is_memoryless() {
        return Ok(());
    }
    Err(InputError::new(format!(
        "cannot estimate bot {}: the method copies games, so a move must depend only on what the bot sees. \
         If it does, declare that with `Factory::memoryless`. Otherwise, play whole games instead",
        quoted(player.name())
    )))
}

pub(crate) fn check_threads(threads: Option<usize>) -> Result<(), InputError> {
    if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
        return Err(InputError::new(format!("the number of threads must be from 1 to {MAX_THREADS}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rules_whose_play_changes_are_rejected() {
        let rejected: Vec<_> = Rules::presets().filter(|rules| check_rules(rules).is_err()).collect();
        assert_eq!(
            rejected.iter().map(Rules::name).collect::<Vec<_>>(),
            ["nes", "sprint", "cheese", "nes-tournament"]
        );
        assert!(check_rules(&Rules::find("nes:levels=fixed").unwrap()).is_ok());
    }
}
