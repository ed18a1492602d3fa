//! `tetris-sim play`: games by hand. Every rule is the engine's; this only passes keys and time to it.

mod arcade;
mod bindings;
mod hands;
mod keys_page;
mod menu;
mod name;
mod opponent;
mod options;
mod options_page;
mod ranking_page;
mod recruit;
mod round;
mod round_page;
mod round_sheet;
mod setup;
mod side;

use std::path::PathBuf;

use self::arcade::Arcade;
pub(crate) use self::options::Options;
use self::options::parse_pace;
use self::recruit::Recruit;
use self::setup::{Mode, Setup, with_options};
use super::screen::{self, Events};
use super::user_file::{self, warn};
use crate::bot::Registry;
use crate::cli::error::CliError;
use crate::cli::options::{ExternalArgs, GarbageArgs, RulesArgs, load_position, load_sequence};
use crate::input::number::parse_count;
use crate::tbp::PieceSource;

const EXAMPLES: &str = "\
Examples:
  tetris-sim play
  tetris-sim play --players 2 --garbage
  tetris-sim play --rules guideline --bot lookahead --pace 1.5 --garbage
  tetris-sim play --players 1 --rules push --board board.txt --sequence pieces.txt";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES, mut_arg("rules", |rules| rules.default_value("pivot")))]
#[command(mut_arg("garbage", |garbage| garbage.help(
    "Whether clears send garbage to the other board [default: as in the options]"
)))]
pub(crate) struct Args {
    /// Skip the menu, and start a game for 1 or 2 people
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=2), conflicts_with = "bot")]
    players: Option<u8>,
    /// Skip the menu, and start a game against this bot. The menu offers heuristic
    #[arg(long, value_name = "SPEC")]
    bot: Option<String>,
    /// The bot's pieces a second, from 0.1 to 20 [default: as in the options]
    #[arg(long, value_name = "N", value_parser = parse_pace)]
    pace: Option<f64>,
    #[command(flatten)]
    garbage: GarbageArgs,
    /// Deal this seed's pieces in every game [default: a new seed each game]
    #[arg(long, value_name = "S", value_parser = parse_count)]
    seed: Option<u64>,
    /// Deal the piece letters in this file. The game is not ranked
    #[arg(long, value_name = "FILE")]
    sequence: Option<PathBuf>,
    /// Start from these rows of # and ., top first. The game is not ranked
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    outside: ExternalArgs,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let position = load_position(&rules, args.board.as_deref())?;
    let board = args.board.is_some().then(|| *position.board());
    let sequence = args.sequence.as_deref().map(|path| load_sequence(&rules, path)).transpose()?;
    screen::require_terminal("play", "`tetris-sim scores` prints the ranking without one")?;

    let mut warnings = Vec::new();
    let mut options: Options = user_file::load(&mut warnings).unwrap_or_else(|error| {
        warnings.push(format!("{error}. The default options are in use"));
        Options::default()
    });
    options.pace = args.pace.unwrap_or(options.pace);
    options.garbage = args.garbage.given.unwrap_or(options.garbage);
    let dealing = if sequence.is_some() { PieceSource::Fixed } else { PieceSource::Seeded };
    let (spec, against) =
        (args.bot.as_deref().unwrap_or("heuristic"), with_options(&rules, &options, options.garbage));
    let bot =
        Recruit::find(spec, registry, against, &args.outside, dealing).inspect_err(|_| warn(&warnings))?;
    let mode = match args.players {
        Some(1) => Some(Mode::Alone),
        Some(_) => Some(Mode::TwoPlayers),
        None => args.bot.is_some().then_some(Mode::AgainstBot),
    };
    // A bot, a board or a sequence that was given has been checked against these rules only.
    let fixed = args.bot.is_some() || board.is_some() || sequence.is_some();

    let events = Events::new();
    let setup = Setup { rules, options, bot, seed: args.seed, board, sequence, waker: events.waker() };
    let mut arcade = Arcade::new(setup, mode, fixed, warnings);
    let outcome = screen::run(&events, &mut arcade);
    warn(&arcade.into_warnings());
    events.finish();
    outcome
}
