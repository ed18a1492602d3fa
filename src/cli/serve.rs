//! `tetris-sim serve`: lets another front end play one of our bots.

use std::io;

use super::error::CliError;
use super::options::find_player;
use super::terminal;
use crate::bot::Registry;
use crate::cancel::Cancel;
use crate::engine::Rules;
use crate::tbp;

const EXAMPLES: &str = "\
Examples:
  tetris-sim serve --bot lookahead    # the command to give another front end
  tetris-sim --bot 'tbp:tetris-sim serve --bot mine.toml' --rules guideline";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// A name from `tetris-sim bots`, name:key=value,..., or a weights file
    #[arg(long, value_name = "SPEC")]
    bot: String,
    /// The rules to assume if the front end cannot send its own: a preset or a file
    #[arg(long, value_name = "NAME|FILE", default_value = "guideline")]
    rules: String,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let player = find_player(registry, &args.bot)?;
    let mut warnings = Vec::new();
    let rules = Rules::find_with_warnings(&args.rules, &mut warnings)?;
    warnings.iter().for_each(|warning| terminal::warn(&warning.to_string()));
    let (input, output) = (io::stdin().lock(), io::stdout().lock());
    // There is nothing to save, so Ctrl-C keeps its default action.
    let served = tbp::serve(&player, Some(&rules), input, output, &Cancel::new(), |warning| {
        terminal::warn(&warning.to_string())
    });
    served.map_err(|error| match error.as_input() {
        Some(input) => input.clone().in_file("standard input".as_ref()).into(),
        None => error.into(),
    })
}
