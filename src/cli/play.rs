//! `tetris-sim play`: games that people play at the keyboard.

use std::path::PathBuf;

use super::error::CliError;
use super::interrupt::Interrupt;
use super::options::{BoardArgs, ExternalArgs, GarbageArgs, RulesArgs, load_sequence};
use super::terminal;
use crate::bot::Registry;
use crate::engine::{Rules, Scenario};
use crate::input::number::parse_count;
use crate::tbp::PieceSource;
use crate::tui::play::{self, Mode, Settings, parse_pace};
use crate::tui::screen::{Events, require_terminal};

const EXAMPLES: &str = "\
Examples:
  tetris-sim play
  tetris-sim play --players 2 --garbage
  tetris-sim play --rules guideline --bot lookahead --pace 1.5 --garbage
  tetris-sim play --players 1 --rules push --board board.txt --sequence pieces.txt";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES, mut_arg("rules", |rules| rules.default_value("pivot")))]
#[command(mut_arg("garbage", |garbage| garbage.help(
    "Whether line clears send garbage to the other board [default: the saved option]"
)))]
#[command(mut_arg("board", |board| board.help(
    "Start from this board: a file with rows of # and ., or a fumen as text, a link or a file. The game is not ranked"
)))]
pub(crate) struct Args {
    /// Skip the menu, and start a game for 1 or 2 people
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=2), conflicts_with = "bot")]
    players: Option<u8>,
    /// Skip the menu, and start a game against this bot. From the menu, the opponent is heuristic
    #[arg(long, value_name = "SPEC")]
    bot: Option<String>,
    /// The bot's speed in pieces per second, from 0.1 to 20 [default: the saved option]
    #[arg(long, value_name = "N", value_parser = parse_pace)]
    pace: Option<f64>,
    #[command(flatten)]
    garbage: GarbageArgs,
    /// Use this seed for every game [default: a new seed for each game]
    #[arg(long, value_name = "S", value_parser = parse_count)]
    seed: Option<u64>,
    /// Deal the pieces listed in this file. The game is not ranked
    #[arg(long, value_name = "FILE")]
    sequence: Option<PathBuf>,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    external: ExternalArgs,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let board = args.board.load(&rules)?;
    let sequence = args.sequence.as_deref().map(|path| load_sequence(&rules, path)).transpose()?;
    require_terminal("play", "`tetris-sim scores` prints the ranking without a terminal")?;

    let pieces = if sequence.is_some() { PieceSource::Fixed } else { PieceSource::Seeded };
    let spec = args.bot.as_deref().unwrap_or("heuristic");
    let find_bot =
        |rules: &Rules| Ok(args.external.find_players(registry, &[spec], rules, pieces)?.remove(0));
    let mode = match args.players {
        Some(1) => Some(Mode::Alone),
        Some(_) => Some(Mode::TwoPlayers),
        None => args.bot.is_some().then_some(Mode::AgainstBot),
    };
    let settings = Settings {
        rules,
        mode,
        pace: args.pace,
        garbage: args.garbage.given,
        seed: args.seed,
        scenario: Scenario { board, sequence, ..Scenario::default() },
    };

    let events = Events::new(Interrupt::listen().cancel());
    Interrupt::listen_and(events.cancel_notifier());
    let mut warnings = Vec::new();
    let result = play::run(settings, find_bot, events, &mut warnings);
    warnings.iter().for_each(|warning| terminal::warn(warning));
    Ok(result?)
}
