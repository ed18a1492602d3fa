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

/// What stands among a bot's parameters for its weights.
const ANY_WEIGHT: &str = "FEATURE=WEIGHT";
/// The list names this many parameters of a bot.
const MAX_LISTED: usize = 4;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// Print this bot's weights or parameters as a file to start your own from
    #[arg(value_name = "SPEC")]
    bot: Option<String>,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    match &args.bot {
        None => terminal::print(&listing(registry)),
        Some(spec) => terminal::print(&file(&find_player(registry, spec)?, registry)),
    }
}

/// A file that plays as `player` does: its weights if they are all there is to it, or else a bot file.
fn file(player: &Player, registry: &Registry) -> String {
    let (bot, typed) = player.spec().split_once(':').unwrap_or((player.spec(), ""));
    let is_all_of_it =
        |weights: &&Weights| registry.with_weights(weights).is_ok_and(|it| it.id() == player.id());
    if let Some(weights) = player.weights().filter(is_all_of_it) {
        return weights.to_toml();
    }
    let listed = registry.listing().find(|(name, ..)| name::same(name, bot));
    let defaults = listed.map_or(String::new(), |(.., params)| params.replace(ANY_WEIGHT, ""));
    spec::to_toml(&spec::with_parameters(&format!("{bot}:{defaults}"), typed))
}

fn listing(registry: &Registry) -> String {
    let bots = registry.listing().flat_map(|(name, description, params)| {
        let takes = takes(&params).map(|takes| [String::new(), takes]);
        [[name.to_owned(), description.to_owned()]].into_iter().chain(takes)
    });
    let features =
        Feature::ALL.iter().map(|feature| [feature.name().to_owned(), feature.description().to_owned()]);
    format!(
        "{}\nChange a weight or a parameter as in --bot dt20:holes=-1 or beam:nodes=10k.\n\
         `tetris-sim bots NAME` prints them all, as a file to edit and give to --bot.\n\n{}",
        table::glossary(["bot", "what it is"], bots, terminal::width()),
        table::glossary(["feature", "what it counts"], features, terminal::width()),
    )
}

/// The first of a bot's parameters, unless it has only weights.
fn takes(params: &str) -> Option<String> {
    let all: Vec<_> = spec::pairs(params).filter(|&pair| pair != ANY_WEIGHT).collect();
    match all.len() {
        0 => None,
        1..=MAX_LISTED => Some(format!("  takes {}", all.join(", "))),
        count => Some(format!("  takes {} and {} more", all[..2].join(", "), count - 2)),
    }
}
