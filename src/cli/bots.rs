//! `tetris-sim bots`.

use super::error::CliError;
use super::options::find_player;
use super::{table, terminal};
use crate::bot::Registry;
use crate::engine::Rules;
use crate::eval::Feature;
use crate::input::InputError;
use crate::input::printable::quoted;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print this bot's weights as a file to start your own from
    #[arg(value_name = "SPEC")]
    bot: Option<String>,
}

pub(super) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let Some(spec) = &args.bot else { return terminal::print(&listing(registry)) };
    let bot = find_player(registry, spec)?.factory().make(&Rules::default(), 0);
    let weights =
        bot.weights().ok_or_else(|| InputError::new(format!("the bot {} has no weights", quoted(spec))))?;
    terminal::print(&weights.to_toml())
}

fn listing(registry: &Registry) -> String {
    let bots = registry.listing().map(|(name, description, params)| {
        let params = Some(params)
            .filter(|params| !params.is_empty())
            .map(|params| vec![String::new(), format!("  takes {params}")]);
        [Some(vec![name.to_owned(), description.to_owned()]), params]
    });
    let bots = bots.flatten().flatten();
    let features =
        Feature::ALL.iter().map(|feature| vec![feature.name().to_owned(), feature.description().to_owned()]);
    format!(
        "{}\nGive parameters as --bot name:key=value,... or play a weights file as --bot mine.toml.\n\
         `tetris-sim bots dt20 > mine.toml` starts one.\n\n{}",
        table::render(&["bot", "what it is"], bots, |_| false),
        table::render(&["feature", "what it counts"], features, |_| false),
    )
}
