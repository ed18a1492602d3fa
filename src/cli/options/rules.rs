//! The options that choose the rules and the board.

use super::load::find_rules;
use super::values::parse_size;
use crate::engine::Rules;
use crate::input::InputError;

/// The rule set and the size of the board.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RulesArgs {
    /// A rule set from `tetris-sim rules`, or a rules file
    #[arg(long, value_name = "NAME|FILE", default_value = RulesArgs::DEFAULT)]
    pub(crate) rules: String,
    /// Columns, from 4 to 16 [default: the rule set's]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub(crate) width: Option<usize>,
    /// Visible rows, from 4 to 40 [default: the rule set's]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    pub(crate) height: Option<usize>,
    /// Change one key of the rule set; `tetris-sim rules NAME` shows them. May be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<String>,
}

impl RulesArgs {
    const DEFAULT: &str = "classic";

    pub(crate) fn load(&self) -> Result<Rules, InputError> {
        let rules = find_rules(&self.rules)?.with_settings(self.set.iter().map(String::as_str))?;
        let (width, height) = (self.width.unwrap_or(rules.width()), self.height.unwrap_or(rules.height()));
        rules.with_size(width, height)
    }

    /// The command-line arguments that reproduce these options.
    pub(crate) fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        if self.rules != Self::DEFAULT {
            words.extend(["--rules".to_owned(), self.rules.clone()]);
        }
        if let Some(width) = self.width {
            words.extend(["--width".to_owned(), width.to_string()]);
        }
        if let Some(height) = self.height {
            words.extend(["--height".to_owned(), height.to_string()]);
        }
        for setting in &self.set {
            words.extend(["--set".to_owned(), setting.clone()]);
        }
        words
    }
}
