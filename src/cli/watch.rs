//! `tetris-sim watch`: shows a game on the screen, or exports it as an animated SVG.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::CliError;
use super::interrupt::Interrupt;
use super::options::{Cap, ExternalArgs, GarbageArgs, GarbageRateArgs, RulesArgs, load_sequence, parse_cap};
use super::replay::Overrides;
use super::status::StatusLine;
use super::terminal;
use crate::bot::Registry;
use crate::engine::Scenario;
use crate::input::number::{parse_count, parse_within};
use crate::input::printable::printable;
use crate::input::{ErrorKind, InputError};
use crate::output::{Overwrite, check_overwrite, is_same_file, write_text};
use crate::tbp::PieceSource;
use crate::text::grouped;
use crate::tui::screen::{Events, require_terminal};
use crate::tui::watch::{self, Goal, JumpProgress, NewGame, Source, SvgOptions};

const EXAMPLES: &str = "\
Examples:
  tetris-sim watch --bot heuristic
  tetris-sim watch --bot dt20 --bot lee                 # a versus game
  tetris-sim watch run.csv --seed 3 --last 50           # how that game was lost
  tetris-sim watch --bot dt20 --pieces 80 --svg dt20.svg";

/// An SVG with this many pieces takes one or two megabytes.
const MAX_SVG_PIECES: u64 = 2000;
const DEFAULT_SVG_PIECES: u64 = 100;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES, mut_arg("garbage", |garbage| garbage.conflicts_with("file")))]
#[command(mut_arg("garbage_rate", |rate| rate.conflicts_with("file")))]
#[command(mut_arg("bots", |bots| bots.help(
    "A name from `tetris-sim bots`, name:key=value,..., a weights file, or tbp:COMMAND. Give two for a versus \
     game. With FILE, it chooses among the seed's games [default: heuristic]"
)))]
#[command(mut_arg("rules", |rules| rules.help(
    "A rule set from `tetris-sim rules`, or a rules file [default: the rules of FILE, or classic for one bot, or guideline for two]"
)))]
#[command(mut_arg("width", |width| width.help("Columns, from 4 to 16 [default: the rule set's]")))]
#[command(mut_arg("height", |height| height.help("Visible rows, from 4 to 40 [default: the rule set's]")))]
#[command(mut_arg("sequence", |sequence| sequence.help("Deal the pieces listed in this file")))]
pub(crate) struct Args {
    /// A CSV or a move record from `run` or `versus` [default: a new game]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// The game's seed
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    #[command(flatten)]
    overrides: Overrides,
    /// Change one key of the rule set; `tetris-sim rules NAME` shows them. May be repeated
    #[arg(long, value_name = "KEY=VALUE", conflicts_with = "file")]
    set: Vec<String>,
    #[command(flatten)]
    garbage: GarbageArgs,
    #[command(flatten)]
    attacks: GarbageRateArgs,
    /// Stop a new game after this many pieces [default: none]
    #[arg(long, value_name = "N|none", value_parser = parse_cap, conflicts_with = "file")]
    max_pieces: Option<Cap>,
    /// Start paused after this many pieces
    #[arg(long, value_name = "N", value_parser = parse_count)]
    from: Option<u64>,
    /// Start paused this many pieces before the end
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with = "from")]
    last: Option<u64>,
    /// The speed in pieces per second, from 0.1 to 10000
    #[arg(long, value_name = "N", default_value = "4", value_parser = |typed: &str| parse_within(typed, 0.1..=1e4))]
    pace: f64,
    /// Write an animated SVG to this file instead, or - for standard output
    #[arg(long, value_name = "FILE|-")]
    svg: Option<PathBuf>,
    /// How many pieces the SVG shows [default: --last, or 100]
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "svg")]
    pieces: Option<u64>,
    /// Overwrite the --svg file if it exists
    #[arg(long, requires = "svg")]
    force: bool,
    /// Show no progress while the SVG is made
    #[arg(long, short, requires = "svg")]
    quiet: bool,
    #[command(flatten)]
    external: ExternalArgs,
}

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    if args.svg.is_some() && !(1..=MAX_SVG_PIECES).contains(&args.svg_pieces()) {
        let cause = format!("an SVG shows 1 to {MAX_SVG_PIECES} pieces; change --pieces or --last");
        return Err(InputError::new(cause).into());
    }
    if args.last > Some(Goal::MAX_BEFORE_END) {
        return Err(InputError::new(format!("--last can be at most {}", Goal::MAX_BEFORE_END)).into());
    }
    let sources = match &args.file {
        Some(file) => {
            let replays = args.overrides.open(file, args.seed, &args.external, registry)?;
            replays.into_iter().map(|replay| Source::saved(replay, registry)).collect()
        }
        None => vec![Source::new_game(args.new_game(registry)?)],
    };
    if let Some(path) = &args.svg {
        return write_svg(args, path, &sources);
    }
    require_terminal("watch", "--svg FILE and `tetris-sim replay` work without a terminal")?;
    let events = Events::new(Interrupt::listen().cancel());
    Interrupt::listen_and(events.cancel_notifier());
    let mut warnings = Vec::new();
    let result = watch::run(&sources, args.start(), args.pace, events, &mut warnings);
    warnings.iter().for_each(|warning| terminal::warn(warning));
    Ok(result?)
}

fn write_svg(args: &Args, path: &Path, sources: &[Arc<Source>]) -> Result<(), CliError> {
    let (to_stdout, overwrite) = (path == "-", Overwrite::allow_if(args.force));
    if !to_stdout {
        args.check_svg_path(path)?;
        check_overwrite(path, overwrite).map_err(|error| CliError::with_overwrite_advice(error, "--svg"))?;
    }
    if sources.len() > 1 {
        let games = sources.len();
        terminal::note(&format!(
            "This seed has {games} games. The first is used; choose another with --bot."
        ));
    }
    let options = SvgOptions {
        start: args.start().unwrap_or(Goal::Round(0)),
        pieces: args.svg_pieces(),
        pace: args.pace,
    };
    let mut status = StatusLine::new(args.quiet);
    let mut on_progress =
        |progress: JumpProgress| status.show(|_| (progress.fraction.unwrap_or(0.0), progress.to_string()));
    let svg = watch::export_svg(&sources[0], &options, Interrupt::listen().cancel(), &mut on_progress);
    drop(status);
    let svg = svg.map_err(|error| match error.kind() {
        ErrorKind::Cancelled => CliError::Interrupted("no SVG was written".to_owned()),
        _ => error.into(),
    })?;

    if to_stdout {
        terminal::print(&svg.text)?;
    } else {
        write_text(path, overwrite, &svg.text)
            .map_err(|error| CliError::with_overwrite_advice(error, "--svg"))?;
        let (first, last) = (grouped(svg.first_piece), grouped(svg.last_piece));
        terminal::note(&printable(&format!("Wrote pieces {first} to {last} to {}", path.display())));
    }
    if svg.problems.is_empty() { Ok(()) } else { Err(CliError::Failed(svg.problems.join(". "))) }
}

impl Args {
    fn start(&self) -> Option<Goal> {
        self.last.map(Goal::BeforeEnd).or(self.from.map(Goal::Round))
    }

    fn svg_pieces(&self) -> u64 {
        self.pieces.or(self.last).unwrap_or(DEFAULT_SVG_PIECES)
    }

    /// Finds mistakes in the path before a long game is played.
    fn check_svg_path(&self, path: &Path) -> Result<(), InputError> {
        let inputs =
            [&self.file, &self.overrides.record, &self.overrides.sequence, &self.overrides.board.board];
        let cause = if path.is_dir() {
            "is a folder"
        } else if inputs.into_iter().flatten().any(|input| is_same_file(input, path)) {
            "is an input of this command; choose another --svg"
        } else if path.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
            "its folder does not exist"
        } else {
            return Ok(());
        };
        Err(InputError::new(cause).in_file(path))
    }

    fn new_game(&self, registry: &Registry) -> Result<NewGame, CliError> {
        let Overrides { bots, record, sequence, board, rules, width, height } = &self.overrides;
        let garbage_rate = self.attacks.garbage_rate;
        let versus = bots.len() == 2;
        let conflicts = [
            (bots.len() > 2, "give --bot once, or twice for a versus game"),
            (record.is_some(), "--record needs a CSV; to watch a move record alone, give it as FILE"),
            (versus && sequence.is_some(), "a versus game takes its pieces from --seed, not from --sequence"),
            (!versus && self.garbage.given.is_some(), "--garbage needs two bots"),
            (versus && !garbage_rate.is_zero(), "--garbage-rate is for one bot; two bots attack each other"),
        ];
        if let Some((_, cause)) = conflicts.into_iter().find(|(applies, _)| *applies) {
            return Err(InputError::new(cause).into());
        }

        let rules = rules.clone().unwrap_or(if versus { "guideline" } else { "classic" }.to_owned());
        let rules = RulesArgs { rules, width: *width, height: *height, set: self.set.clone() }.load()?;
        let sequence = sequence.as_deref().map(|path| load_sequence(&rules, path)).transpose()?;
        let board = board.load(&rules)?;
        let garbage = versus && self.garbage.under(&rules)?;
        let pieces = if sequence.is_some() { PieceSource::Fixed } else { PieceSource::Seeded };
        let specs = if bots.is_empty() { &["heuristic".to_owned()][..] } else { bots };
        let players = self.external.find_players(registry, specs, &rules, pieces)?;
        let max_pieces = self.max_pieces.and_then(|cap| cap.0);
        let scenario = Scenario { board, sequence, garbage_rate };
        Ok(NewGame { rules, seed: self.seed, max_pieces, players, scenario, garbage })
    }
}
