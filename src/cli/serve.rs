//! `tetris-sim serve`: one of our bots, for another front end.

use std::io;

use super::error::CliError;
use super::options::find_player;
use crate::bot::Registry;
use crate::tbp::{self, ServeError};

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
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let player = find_player(registry, &args.bot)?;
    tbp::serve(&player, io::stdin().lock(), io::stdout().lock()).map_err(|error| match error {
        ServeError::Input(error) => error.into(),
        ServeError::Bot(reason) => CliError::of_bot(&reason),
        ServeError::Write(error) => CliError::on_stdout(error),
    })
}
