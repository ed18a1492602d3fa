use std::path::PathBuf;

use super::reel::Goal;
use super::source::Source;
use crate::bot::Registry;
use crate::cli::options::{Cap, ExternalArgs, GarbageArgs, RulesArgs, load_sequence, parse_cap};
use crate::cli::replay::{Given, Setup};
use crate::engine::{Game, Position, Rules};
use crate::input::InputError;
use crate::input::number::{parse_count, parse_within};
use crate::tbp::PieceSource;
use crate::versus::Duel;

const EXAMPLES: &str = "\
Examples:
  tetris-sim watch --bot heuristic
  tetris-sim watch --bot dt20 --bot lee                 # a versus game
  tetris-sim watch run.csv --seed 3 --last 50           # how that game was lost
  tetris-sim watch --bot dt20 --pieces 80 --svg dt20.svg";

/// The most that an SVG holds. It is then a megabyte or two.
const MAX_PIECES: u64 = 2000;
const USUAL_PIECES: u64 = 100;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES, mut_arg("garbage", |garbage| garbage.conflicts_with("file")))]
#[command(mut_arg("bots", |bots| bots.help(
    "A name from `tetris-sim bots`, name:key=value,..., a weights file, or tbp:COMMAND. Give two for a versus \
     game. With FILE, it picks among the seed's games [default: heuristic]"
)))]
#[command(mut_arg("rules", |rules| rules.help(
    "A rule set from `tetris-sim rules`, or a rules file [default: FILE's, or classic, or guideline for two bots]"
)))]
#[command(mut_arg("width", |width| width.help("Columns, from 4 to 16 [default: the rule set's]")))]
#[command(mut_arg("height", |height| height.help("Visible rows, from 4 to 40 [default: the rule set's]")))]
#[command(mut_arg("sequence", |sequence| sequence.help("Deal the piece letters in this file")))]
pub(crate) struct Args {
    /// A CSV that `run` or `versus` wrote, or the file of their --record [default: a new game]
    #[arg(value_name = "FILE")]
    pub(super) file: Option<PathBuf>,
    /// The game's seed
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    #[command(flatten)]
    given: Given,
    /// Change one key of the rule set; `tetris-sim rules NAME` shows them. May be repeated
    #[arg(long, value_name = "KEY=VALUE", conflicts_with = "file")]
    set: Vec<String>,
    #[command(flatten)]
    garbage: GarbageArgs,
    /// Stop a new game after this many pieces [default: none]
    #[arg(long, value_name = "N|none", value_parser = parse_cap, conflicts_with = "file")]
    max_pieces: Option<Cap>,
    /// Start after this many pieces
    #[arg(long, value_name = "N", value_parser = parse_count)]
    from: Option<u64>,
    /// Start this many pieces before the end
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with = "from")]
    last: Option<u64>,
    /// Pieces a second, from 0.1 to 10000
    #[arg(long, value_name = "N", default_value = "4", value_parser = |typed: &str| parse_within(typed, 0.1..=1e4))]
    pub(super) pace: f64,
    /// Write an animated SVG instead, or - for standard output
    #[arg(long, value_name = "FILE|-")]
    pub(super) svg: Option<PathBuf>,
    /// How many pieces the SVG shows [default: --last, or 100]
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "svg")]
    pieces: Option<u64>,
    /// Overwrite the --svg file if it exists
    #[arg(long, requires = "svg")]
    pub(super) force: bool,
    /// Show no progress while the SVG is made
    #[arg(long, short, requires = "svg")]
    pub(super) quiet: bool,
    #[command(flatten)]
    outside: ExternalArgs,
}

impl Args {
    pub(super) fn start(&self) -> Option<Goal> {
        self.last.map(Goal::BeforeEnd).or(self.from.map(Goal::Round))
    }

    /// How many pieces to export.
    pub(super) fn pieces(&self) -> u64 {
        self.pieces.or(self.last).unwrap_or(USUAL_PIECES)
    }

    /// The games to watch, at least one.
    pub(super) fn sources(&self, registry: &Registry) -> Result<Vec<Source>, InputError> {
        if self.svg.is_some() && !(1..=MAX_PIECES).contains(&self.pieces()) {
            return Err(InputError::new(format!(
                "an SVG shows 1 to {MAX_PIECES} pieces; change --pieces or --last"
            )));
        }
        if self.last > Some(Goal::FARTHEST_BACK) {
            return Err(InputError::new(format!("--last can be at most {}", Goal::FARTHEST_BACK)));
        }
        let Some(file) = &self.file else { return Ok(vec![self.new_game(registry)?]) };
        let setups = Setup::find(file, self.seed, &self.given, &self.outside, registry)?;
        Ok(setups.leak().iter().map(|setup| Source::saved(setup, registry)).collect())
    }

    fn new_game(&self, registry: &Registry) -> Result<Source, InputError> {
        let Given { bots, record, sequence, rules, width, height } = &self.given;
        let versus = bots.len() == 2;
        let refusal = match bots.len() {
            3.. => Some("give --bot once, or twice for a versus game"),
            _ if record.is_some() => {
                Some("--record goes with a CSV; to watch a record alone, give it as FILE")
            }
            2 if sequence.is_some() => {
                Some("a versus game takes its pieces from --seed, not from --sequence")
            }
            _ if !versus && self.garbage.given.is_some() => Some("--garbage needs two bots"),
            _ => None,
        };
        refusal.map_or(Ok(()), |cause| Err(InputError::new(cause)))?;

        let rules = rules.clone().unwrap_or(if versus { "guideline" } else { "classic" }.to_owned());
        let rules = RulesArgs { rules, width: *width, height: *height, set: self.set.clone() }.load()?;
        // A bot that hangs keeps its game for good, so the rules must outlive every scope.
        let rules: &Rules = Box::leak(Box::new(rules));
        let (seed, cap) = (self.seed, self.max_pieces.and_then(|cap| cap.0));
        let sequence = sequence.as_deref().map(|path| load_sequence(rules, path)).transpose()?;
        let (opening, dealing) = match sequence {
            Some(pieces) => (
                Duel::alone(Game::from_sequence(Position::new(rules), pieces), seed, cap),
                PieceSource::Fixed,
            ),
            None if versus => (Duel::new(rules, seed, self.garbage.under(rules)?, cap), PieceSource::Seeded),
            None => (Duel::alone(Game::new(rules, seed), seed, cap), PieceSource::Seeded),
        };
        let specs = if bots.is_empty() { &["heuristic".to_owned()][..] } else { bots };
        Ok(Source::live(opening, seed, self.outside.players_dealt(registry, specs, rules, dealing)?))
    }
}
