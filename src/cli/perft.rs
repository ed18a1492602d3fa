//! `tetris-sim perft`.

use std::time::Instant;

use serde::Serialize;

use super::error::CliError;
use super::options::{BackendArgs, BoardArgs, RulesArgs};
use super::terminal;
use crate::engine::{Piece, Rules, Sequence, perft};
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::report::table::Table;
use crate::text::{compact, grouped};

/// Even half of this finishes only on a board with very few legal moves.
const MAX_QUEUE: usize = 64;
/// On an open board, a longer queue takes minutes at least.
const QUICK_QUEUE: usize = 7;

const EXAMPLES: &str = "\
Examples:
  tetris-sim perft --rules guideline --queue IOLJS
  tetris-sim perft --rules guideline --queue TSZ --board board.txt --spins --json";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// The pieces to place, in order and without hold, such as IOLJSZT
    #[arg(long, value_name = "PIECES")]
    queue: Sequence,
    #[command(flatten)]
    board: BoardArgs,
    /// Count a T placement once for each way to reach it: no spin, mini T-spin and full T-spin
    #[arg(long)]
    spins: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

#[derive(Serialize)]
struct PerftJson<'a> {
    rules: &'a str,
    width: usize,
    height: usize,
    nodes: &'a [u64],
    seconds: f64,
}

pub(crate) fn main(args: &Args) -> Result<(), CliError> {
    let rules = args.rules.load()?.with_backend(args.backend.evaluator);
    let position = args.board.position(&rules)?;
    let queue = args.queue.pieces();
    check_queue(queue, &rules)?;
    if args.spins && !rules.has_spins() {
        terminal::warn(&format!("{} has no T-spins, so --spins changes nothing", quoted(rules.name())));
    }
    if queue.len() > QUICK_QUEUE {
        terminal::note(
            "note: on an open board, 7 pieces take seconds and each further piece takes 25 times as long",
        );
    }

    let started = Instant::now();
    let nodes = perft(&position, queue, args.spins);
    let seconds = started.elapsed().as_secs_f64();

    if args.json {
        let (width, height) = (rules.width(), rules.height());
        return terminal::print_json(&PerftJson {
            rules: rules.name(),
            width,
            height,
            nodes: &nodes,
            seconds,
        });
    }
    let rows = (1..).zip(queue).zip(&nodes);
    let rows = rows.map(|((depth, piece), &count)| vec![grouped(depth), piece.to_string(), grouped(count)]);
    terminal::print(&Table::new(&["depth", "piece", "nodes"], &[1], rows).aligned())?;
    // A shorter time says more about starting up than about the generator.
    if let (Some(&leaves), true) = (nodes.last(), seconds >= 0.01) {
        terminal::note(&format!("{seconds:.2} s, {} nodes per second", compact(leaves as f64 / seconds)));
    }
    Ok(())
}

fn check_queue(queue: &[Piece], rules: &Rules) -> Result<(), InputError> {
    if queue.len() > MAX_QUEUE {
        let cause = format!("--queue has {} pieces, but the maximum is {MAX_QUEUE}", queue.len());
        return Err(InputError::new(cause));
    }
    rules.check_dealt("--queue", queue)
}
