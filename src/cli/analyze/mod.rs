//! `tetris-sim analyze`: why did the bot do that?

mod ranking;
mod report;

use std::path::PathBuf;

use self::ranking::rank;
pub(crate) use self::ranking::{Candidate, Ranking, rank_around};
use super::error::CliError;
use super::options::{ExternalArgs, RulesArgs, load_position, parse_size};
use super::terminal;
use crate::bot::Registry;
use crate::engine::{Game, Piece, Sequence};
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::quoted;
use crate::tbp::PieceSource;

const EXAMPLES: &str = "\
Examples:
  tetris-sim analyze --board board.txt --piece T --bot heuristic
  tetris-sim analyze --board board.txt --piece T --bot mine.toml --json
  tetris-sim analyze --rules guideline --piece S --preview TIL --hold J --bot lookahead";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// Rows of # and ., top first [default: an empty board]
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The piece to place: I, O, T, S, Z, J or L
    #[arg(long, value_name = "P")]
    piece: Piece,
    /// The pieces that come next, such as TIL, for a bot that looks at them or may hold
    #[arg(long, value_name = "PIECES")]
    preview: Option<Sequence>,
    /// The piece in hold, under rules that have one
    #[arg(long, value_name = "P")]
    hold: Option<Piece>,
    /// A name from `tetris-sim bots`, name:key=value,..., a weights file, or tbp:COMMAND
    #[arg(long, value_name = "SPEC", default_value = "heuristic")]
    bot: String,
    /// The seed of the bot's own random numbers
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
    outside: ExternalArgs,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let position = load_position(&rules, args.board.as_deref())?;
    rules.check_dealt("--piece", &[args.piece])?;
    rules.check_dealt("--preview", args.preview.as_ref().map_or(&[], Sequence::pieces))?;
    rules.check_dealt("--hold", args.hold.as_slice())?;
    let player = args.outside.players_dealt(registry, &[&args.bot], &rules, PieceSource::Fixed)?.remove(0);
    if args.hold.is_some() && !rules.has_hold() {
        let cause = format!("--hold needs rules that have one, and {} has none", quoted(rules.name()));
        return Err(InputError::new(cause).into());
    }
    let preview = args.preview.iter().flat_map(Sequence::pieces).copied();
    let game =
        Game::from_sequence(position, [args.piece].into_iter().chain(preview).collect()).holding(args.hold);

    let ranking = rank(&game, player.factory(), args.seed).map_err(crate::run::play::Stop::into_error)?;
    if args.json {
        terminal::print_json(&report::json(args, &player.id(), &position, &ranking))
    } else {
        terminal::print(&report::text(args, &position, &ranking))
    }
}
