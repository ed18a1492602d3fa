use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use crate::cli::options::{
    BatchArgs, BoardArgs, Cap, ExternalArgs, RulesArgs, WorkArgs, count_in, parse_cap,
};
use crate::engine::Rules;
use crate::input::InputError;
use crate::input::number::{parse_count, parse_within};
use crate::run::Existing;
use crate::tune::{Method, Objective, Tuner, limits};

const EXAMPLES: &str = "\
Examples:
  tetris-sim tune --rules research --height 10                  # nine features, from zero
  tetris-sim tune --bot mine.toml --out better.toml
  tetris-sim tune --bot dt20 --features dt20,bumpiness --budget 2B --out wider.toml
  tetris-sim tune --bot dt10 --objective score --out scorer.toml --resume
  tetris-sim tune --bot dt20 --rules cheese --out digs.toml      # the fewest pieces
  tetris-sim tune --bot 'tbp:python3 bots/python/greedy.py holes={holes=-3}' --out greedy.toml";

#[derive(clap::Args, Clone, Debug)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// The bot to start from. In the command of an external bot, write each parameter as {NAME=START} [default: all weights are 0]
    #[arg(long, value_name = "SPEC")]
    pub(super) bot: Option<String>,
    /// The features whose weights are tuned: feature names, bots whose features to use, or all [default: the bot's features, or the nine of dt10]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    features: Vec<String>,
    /// The bot's real-valued parameters to tune, or all [default: all, unless --features is given]
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "bot")]
    params: Vec<String>,
    /// Start the tuned parameters at 0 instead of at the bot's values
    #[arg(long)]
    from_zero: bool,
    /// What to optimize: survival, lines, score, attack, pieces (the fewest to reach a goal), or wins [default: wins with --opponent; pieces if the rules have a goal; survival if `estimate` accepts the bot and the rules, otherwise lines]
    #[arg(long, value_name = "NAME", value_parser = Objective::from_str)]
    objective: Option<Objective>,
    /// The bot to play against, for the wins objective: anything that --bot takes
    #[arg(long, value_name = "SPEC")]
    pub(super) opponent: Option<String>,
    /// Stop each game after this many pieces [default: none for lines; 1000 for score, attack and wins; 20 per line of the goal for pieces]
    #[arg(long, value_name = "N|none", value_parser = parse_cap)]
    max_pieces: Option<Cap>,
    /// Send each game this many lines of garbage per piece on average, as an opponent would
    #[arg(long, value_name = "X", default_value = "0", value_parser = number_in(limits::GARBAGE_RATE))]
    garbage_rate: f64,
    #[command(flatten)]
    pub(super) board: BoardArgs,
    /// The file for the tuned bot. The log, the curve and the checkpoint are written next to it
    #[arg(long, value_name = "FILE", default_value = "tuned.toml")]
    pub(super) out: PathBuf,
    /// Resume from the checkpoint, if there is one. Give the same options as before
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Overwrite the files of an earlier job
    #[arg(long)]
    force: bool,
    /// The number of games that measure the result, unless the objective is survival
    #[arg(long, value_name = "N", default_value_t = Tuner::DEFAULT_FINAL_GAMES, value_parser = count_in(limits::FINAL_GAMES))]
    final_games: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) work: WorkArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    pub(super) rules: RulesArgs,
    #[command(flatten)]
    pub(super) external: ExternalArgs,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Search")]
struct SearchArgs {
    /// The algorithm: cma-es or cross-entropy
    #[arg(long, value_name = "NAME", default_value = "cma-es", value_parser = Method::from_str)]
    method: Method,
    /// Pieces for all generations together [default: 250M for weights under drop movement; 50M for weights under other movement; 500k for external bots; 5M for other bots]
    #[arg(long, value_name = "N", value_parser = count_in(limits::BUDGET))]
    budget: Option<u64>,
    /// The number of generations. Each one samples candidates and moves towards the best of them
    #[arg(long, value_name = "N", default_value_t = Tuner::DEFAULT_GENERATIONS as u64, value_parser = count_in(limits::GENERATIONS))]
    generations: u64,
    /// Candidates per generation [default: 4 per tuned parameter, but at least 32 for cma-es and 100 for cross-entropy]
    #[arg(long, value_name = "N", value_parser = count_in(limits::POPULATION))]
    population: Option<u64>,
    /// Initial step size: the standard deviation of the first candidates, in units [default: 1 from zero; 0.3 from a bot]
    #[arg(long, value_name = "X", value_parser = number_in(limits::STEP_SIZE))]
    spread: Option<f64>,
    /// Minimum step size at the end. It prevents premature convergence [default: 0.15, or half of --spread if that is less]
    #[arg(long, value_name = "X", value_parser = number_in(limits::STEP_SIZE))]
    noise: Option<f64>,
    /// The unit of one parameter, which is the size of a meaningful change to it. May be repeated [default: automatic]
    #[arg(long = "unit", value_name = "NAME=X", value_parser = parse_unit)]
    units: Vec<(String, f64)>,
    /// The seed of the candidates and their games
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
}

impl Args {
    pub(super) fn tuner<'a>(&self, rules: &'a Rules) -> Result<Tuner<'a>, InputError> {
        let search = &self.search;
        let tuner = match &self.bot {
            Some(spec) => Tuner::new(rules, spec),
            None => Tuner::without_bot(rules),
        };
        let mut tuner = tuner
            .features(&self.features)
            .params(&self.params)
            .start_from_zero(self.from_zero)
            .garbage_rate(self.garbage_rate)
            .final_games(self.final_games)
            .method(search.method)
            .generations(search.generations as usize)
            .seed(search.seed)
            .batching(self.batch.batching());
        for (name, unit) in &search.units {
            tuner = tuner.unit(name, *unit);
        }
        if let Some(objective) = self.objective {
            tuner = tuner.objective(objective);
        }
        if let Some(Cap(max_pieces)) = self.max_pieces {
            tuner = tuner.max_pieces(max_pieces);
        }
        if let Some(budget) = search.budget {
            tuner = tuner.budget(budget);
        }
        if let Some(population) = search.population {
            tuner = tuner.population(population as usize);
        }
        if let Some(spread) = search.spread {
            tuner = tuner.spread(spread);
        }
        if let Some(noise) = search.noise {
            tuner = tuner.noise(noise);
        }
        if let Some(threads) = self.work.threads {
            tuner = tuner.threads(threads);
        }
        if let Some(board) = self.board.load(rules)? {
            tuner = tuner.board(board);
        }
        Ok(tuner)
    }

    pub(super) fn existing(&self) -> Existing {
        if self.resume {
            Existing::Resume
        } else if self.force {
            Existing::Overwrite
        } else {
            Existing::Refuse
        }
    }
}

fn parse_unit(typed: &str) -> Result<(String, f64), InputError> {
    let (name, unit) = typed.split_once('=').ok_or_else(|| InputError::new("write it like holes=0.5"))?;
    Ok((name.trim().to_owned(), number_in(limits::UNIT)(unit)?))
}

fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, InputError> + Clone {
    move |typed| parse_within(typed, range.clone())
}
