//! `tetris-sim analyze`: shows why a bot chose its move.

use super::error::CliError;
use super::options::{BoardArgs, ExternalArgs, RulesArgs, parse_size};
use super::terminal;
use crate::analyze::rank;
use crate::bot::Registry;
use crate::engine::{Game, Piece, Sequence};
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::quoted;
use crate::report::analyze::{self as report, Analysis};
use crate::tbp::PieceSource;

const EXAMPLES: &str = "\
Examples:
  tetris-sim analyze --board board.txt --piece T --bot heuristic
  tetris-sim analyze --board board.txt --piece T --bot mine.toml --json
  tetris-sim analyze --rules guideline --piece S --preview TIL --hold J --bot lookahead";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// The piece to place: I, O, T, S, Z, J or L
    #[arg(long, value_name = "P")]
    piece: Piece,
    /// The pieces that come next, such as TIL, for a bot that uses the preview or hold
    #[arg(long, value_name = "PIECES")]
    preview: Option<Sequence>,
    /// The piece in hold, if the rules have hold
    #[arg(long, value_name = "P")]
    hold: Option<Piece>,
    /// A name from `tetris-sim bots`, name:key=value,..., a weights file, or tbp:COMMAND
    #[arg(long, value_name = "SPEC", default_value = "heuristic")]
    bot: String,
    /// The seed for the bot's own random numbers
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// How many of the best placements to draw
    #[arg(long, value_name = "N", default_value = "4", value_parser = parse_size)]
    draw: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    external: ExternalArgs,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let position = args.board.position(&rules)?;
    rules.check_dealt("--piece", &[args.piece])?;
    rules.check_dealt("--preview", args.preview.as_ref().map_or(&[], Sequence::pieces))?;
    rules.check_dealt("--hold", args.hold.as_slice())?;
    let player = args.external.find_players(registry, &[&args.bot], &rules, PieceSource::Fixed)?.remove(0);
    if args.hold.is_some() && !rules.has_hold() {
        let cause = format!("--hold needs rules that have one, and {} has none", quoted(rules.name()));
        return Err(InputError::new(cause).into());
    }
    let preview = args.preview.iter().flat_map(Sequence::pieces).copied();
    let game =
        Game::from_sequence(position, [args.piece].into_iter().chain(preview).collect()).holding(args.hold);

    let ranking = rank(&game, player.factory(), args.seed)?;
    let analysis = Analysis {
        bot: &args.bot,
        player: &player,
        position: game.position(),
        piece: args.piece,
        ranking: &ranking,
    };
    if args.json {
        terminal::print_json(&report::json(&analysis))
    } else {
        terminal::print(&report::text(&analysis, args.draw))
    }
}
