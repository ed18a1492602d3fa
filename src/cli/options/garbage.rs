//! The option that says whether two boards attack each other.

use super::values::parse_switch;
use crate::engine::Rules;
use crate::input::InputError;
use crate::input::printable::quoted;

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct GarbageArgs {
    /// Whether line clears send garbage to the other board. If off, the game is a race [default: on, if the rules have attack and no goal]
    #[arg(id = "garbage", long, value_name = "on|off", value_parser = parse_switch)]
    #[arg(num_args = 0..=1, default_missing_value = "on")]
    pub(crate) given: Option<bool>,
}

impl GarbageArgs {
    /// Whether two bots send each other garbage under `rules`.
    pub(crate) fn under(self, rules: &Rules) -> Result<bool, InputError> {
        let garbage = self.given.unwrap_or(rules.sends_garbage_by_default());
        if garbage && !rules.has_attack() {
            return Err(InputError::new(format!(
                "the rules {} have no attack, so there is no garbage to send; add --set attack=true",
                quoted(rules.name())
            )));
        }
        Ok(garbage)
    }
}
