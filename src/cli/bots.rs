//! `tetris-sim bots`.

use super::error::CliError;
use super::options::find_player;
use super::terminal;
use crate::bot::{Player, Registry, spec};
use crate::eval::{Feature, Weights};
use crate::input::name;
use crate::report::table;

const EXAMPLES: &str = "\
Examples:
  tetris-sim bots
  tetris-sim bots beam                # all its parameters
  tetris-sim bots dt20 > mine.toml    # edit it, and play it with --bot mine.toml";

/// The placeholder for the weights in a list of parameters.
const ANY_WEIGHT: &str = "FEATURE=WEIGHT";
/// The list of bots shows all of a bot's parameters if it has at most this many.
const MAX_LISTED: usize = 4;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// Print this bot's weights or parameters as a file that you can edit
    #[arg(value_name = "SPEC")]
    bot: Option<String>,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    match &args.bot {
        None => terminal::print(&listing(registry)),
        Some(spec) => terminal::print(&to_file(&find_player(registry, spec)?, registry)),
    }
}

/// A file for the same bot as `player`: a weights file if it has only weights, or else a bot file.
fn to_file(player: &Player, registry: &Registry) -> String {
    let (bot, typed) = spec::split(player.spec());
    let is_whole_bot =
        |weights: &&Weights| registry.with_weights(weights).is_ok_and(|it| it.id() == player.id());
    if let Some(weights) = player.weights().filter(is_whole_bot) {
        return weights.to_toml();
    }
    let listed = registry.listing().find(|(name, ..)| name::same(name, bot));
    let defaults = listed.map_or(String::new(), |(.., params)| params.replace(ANY_WEIGHT, ""));
    spec::to_toml(&spec::with_parameters(&format!("{bot}:{defaults}"), typed))
}

fn listing(registry: &Registry) -> String {
    let bots = registry.listing().flat_map(|(name, description, params)| {
        let parameters = parameter_summary(&params).map(|summary| [String::new(), summary]);
        [[name.to_owned(), description.to_owned()]].into_iter().chain(parameters)
    });
    let features =
        Feature::ALL.iter().map(|feature| [feature.name().to_owned(), feature.description().to_owned()]);
    let custom = registry
        .features()
        .iter()
        .map(|feature| [feature.name().to_owned(), feature.description().to_owned()]);
    format!(
        "{}\nChange a weight or a parameter as in --bot dt20:holes=-1 or beam:nodes=10k.\n\
         `tetris-sim bots NAME` prints them all, as a file to edit and give to --bot.\n\n{}",
        table::glossary(["bot", "description"], bots, terminal::width()),
        table::glossary(["feature", "what it counts"], features.chain(custom), terminal::width()),
    )
}

/// A line with a bot's first parameters, unless it has only weights.
fn parameter_summary(params: &str) -> Option<String> {
    let all: Vec<_> = spec::pairs(params).filter(|&pair| pair != ANY_WEIGHT).collect();
    match all.len() {
        0 => None,
        1..=MAX_LISTED => Some(format!("  takes {}", all.join(", "))),
        count => Some(format!("  takes {} and {} more", all[..2].join(", "), count - 2)),
    }
}
