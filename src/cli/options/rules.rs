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
        let options = [
            ("--rules", Some(self.rules.clone()).filter(|rules| rules != Self::DEFAULT)),
            ("--width", self.width.map(|width| width.to_string())),
            ("--height", self.height.map(|height| height.to_string())),
        ];
        let set = self.set.iter().map(|setting| ("--set", Some(setting.clone())));
        options
            .into_iter()
            .chain(set)
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten()
            .collect()
    }
}
