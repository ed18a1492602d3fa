//! `tetris-sim analyze`: why did the bot do that?

mod report;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use super::error::CliError;
use super::options::{OutsideArgs, RulesArgs, load_position, parse_size};
use super::terminal;
use crate::bot::{Bot, Registry, View};
use crate::engine::{Clear, Game, Move, Piece, Sequence, Turn};
use crate::eval::{Evaluator, Features, Weights};
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::{printable, quoted};
use crate::protocol::Dealing;
use crate::run::play::panic_message;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Rows of # and ., top first [default: an empty board]
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The piece to place: I, O, T, S, Z, J or L
    #[arg(long, value_name = "P")]
    piece: Piece,
    /// The pieces in the preview, such as TIL, for a bot that looks at them or may hold
    #[arg(long, value_name = "PIECES")]
    next: Option<Sequence>,
    /// The piece in hold, under rules that have one
    #[arg(long, value_name = "P")]
    hold: Option<Piece>,
    /// The bot: a name, name:key=value,..., a weights file, or tbp:COMMAND
    #[arg(long, value_name = "SPEC", default_value = "heuristic")]
    bot: String,
    /// The seed of the bot's own random numbers
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// How many of the best placements to draw
    #[arg(long, value_name = "N", default_value = "4", value_parser = parse_size)]
    draw: usize,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    outside: OutsideArgs,
}

/// One legal move, as the bot sees it.
pub(super) struct Candidate {
    pub(super) play: Move,
    pub(super) value: Option<f64>,
    /// `None` for a piece that locks overlapping the stack.
    pub(super) features: Option<Features>,
    pub(super) clear: Clear,
    /// Whether it tops out, or blocks the spawn of a next piece that was given.
    pub(super) loses: bool,
    pub(super) chosen: bool,
}

/// The legal moves, best first.
#[derive(Default)]
pub(super) struct Ranking {
    pub(super) candidates: Vec<Candidate>,
    pub(super) weights: Option<Weights>,
}

pub(super) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let position = load_position(&rules, args.board.as_deref())?;
    let player = args.outside.players_dealt(registry, &[&args.bot], &rules, Dealing::Fixed)?.remove(0);
    if args.hold.is_some() && !rules.has_hold() {
        let cause = format!("--hold needs rules that have one, and {} has none", quoted(rules.name()));
        return Err(InputError::new(cause).into());
    }
    let next = args.next.iter().flat_map(Sequence::pieces).copied();
    let game =
        Game::from_sequence(position, [args.piece].into_iter().chain(next).collect()).holding(args.hold);

    let ask = || rank(&game, &mut *player.factory().make(&rules, args.seed));
    let ranking = catch_unwind(AssertUnwindSafe(ask)).unwrap_or_else(|panic| Err(panic_message(&*panic)));
    let ranking =
        ranking.map_err(|reason| CliError::Failed(format!("the bot failed: {}", printable(&reason))))?;
    if args.json {
        terminal::print_json(&report::json(args, &position, &ranking))
    } else {
        terminal::print(&report::text(args, &position, &ranking))
    }
}

fn rank(game: &Game<'_>, bot: &mut dyn Bot) -> Result<Ranking, String> {
    let Some(view) = View::new(game, Evaluator::default()) else { return Ok(Ranking::default()) };
    let choice = bot.choose(&view).map_err(|error| error.to_string())?;
    game.clone().play(choice).map_err(|illegal| illegal.to_string())?;
    Ok(rank_around(choice, game, &view, bot))
}

/// Every legal move by the bot's values, after the one that it chose.
pub(super) fn rank_around(choice: Move, game: &Game<'_>, view: &View<'_>, bot: &mut dyn Bot) -> Ranking {
    let candidate = |play: Move| {
        let features = view.evaluator().features(view.position(), play.placement());
        let mut after = game.clone();
        let clear = after.play(play).expect("an offered move is legal");
        let loses = !view.rules().is_drop_movement() && after.turn() == Turn::ToppedOut;
        Candidate { play, value: bot.value(view, play), features, clear, loses, chosen: play == choice }
    };
    let mut candidates: Vec<Candidate> = game.moves().into_iter().map(candidate).collect();
    let value = |candidate: &Candidate| candidate.value.unwrap_or(f64::NEG_INFINITY) + 0.0;
    candidates.sort_by(|a, b| {
        b.chosen.cmp(&a.chosen).then(a.loses.cmp(&b.loses)).then(value(b).total_cmp(&value(a)))
    });
    Ranking { candidates, weights: bot.weights().cloned() }
}
