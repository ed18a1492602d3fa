//! `tetris-sim rules`.

use super::error::CliError;
use super::options::find_rules;
use super::terminal;
use crate::engine::Rules;
use crate::report::table;

const EXAMPLES: &str = "\
Examples:
  tetris-sim rules
  tetris-sim rules guideline > house.toml    # edit it, and play it with --rules house.toml";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// Print this rule set as a file that you can edit
    #[arg(value_name = "NAME|FILE")]
    rules: Option<String>,
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    if let Some(name) = &args.rules {
        return terminal::print(&find_rules(name)?.to_toml());
    }
    let presets = Rules::presets().map(|rules| [rules.name().to_owned(), rules.description().to_owned()]);
    terminal::print(&table::glossary(["rules", "description"], presets, terminal::width()))
}
