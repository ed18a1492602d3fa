use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::bot::Registry;
use crate::cli::options::{Cap, RulesArgs, WorkArgs, count_in, parse_cap};
use crate::engine::Rules;
use crate::input::number::{parse_count, parse_within};
use crate::input::{InputError, name};
use crate::tune::{Choice, MAX_GARBAGE, Method, Objective, Plan, Space, Total, Tuning};

const EXAMPLES: &str = "\
Examples:
  tetris-sim tune --rules research --height 10                  # nine features, from zero
  tetris-sim tune --bot mine.toml --out better.toml
  tetris-sim tune --bot dt20 --features dt20,bumpiness --budget 2B --out wider.toml
  tetris-sim tune --bot dt10 --objective score --out scorer.toml --resume";

/// Score and attack grow with a game's length, so without a cap they would only reward survival.
const USUAL_CAP: u64 = 1000;
pub(crate) const OBJECTIVES: [Objective; 4] = [
    Objective::Survival,
    Objective::Games(Total::Lines, None),
    Objective::Games(Total::Score, Some(USUAL_CAP)),
    Objective::Games(Total::Attack, Some(USUAL_CAP)),
];
pub(crate) const METHODS: [Method; 2] = [Method::Cma, Method::CrossEntropy];

#[derive(clap::Args, Clone, Debug)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// The bot to start from [default: weights that are all 0]
    #[arg(long, value_name = "SPEC")]
    pub(super) bot: Option<String>,
    /// Features to tune: their names, bots that stand for their features, or all [default: the bot's, or the nine of dt10]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    features: Vec<String>,
    /// Real-valued parameters of the bot to tune, or all [default: all, unless --features is given]
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "bot")]
    params: Vec<String>,
    /// Start the tuned numbers at 0 and not at the bot's values
    #[arg(long)]
    from_zero: bool,
    /// What to maximise: survival, lines, score or attack [default: survival where `estimate` works, or else lines]
    #[arg(long, value_name = "NAME", value_parser = parse_objective)]
    objective: Option<Objective>,
    /// Stop each game after this many pieces [default: none for lines; 1000 for score and attack]
    #[arg(long, value_name = "N|none", value_parser = parse_cap)]
    max_pieces: Option<Cap>,
    /// Send each game this many lines of garbage a piece on average, as an opponent would
    #[arg(long, value_name = "X", default_value = "0", value_parser = number_in(0.0..=MAX_GARBAGE))]
    garbage_rate: f64,
    /// The file to write for --bot. The log, the curve and the checkpoint go beside it
    #[arg(long, value_name = "FILE", default_value = "tuned.toml")]
    pub(super) out: PathBuf,
    /// Go on from the checkpoint, if there is one. Give the same options as before
    #[arg(long, conflicts_with = "force")]
    pub(super) resume: bool,
    /// Overwrite the files of an earlier job
    #[arg(long)]
    pub(super) force: bool,
    /// Games behind the final figure, unless the objective is survival
    #[arg(long, value_name = "N", default_value = "1000", value_parser = count_in(2..=10_000_000))]
    final_games: u64,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) work: WorkArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    pub(super) rules: RulesArgs,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Search")]
struct SearchArgs {
    /// cma-es or cross-entropy
    #[arg(long, value_name = "NAME", default_value = "cma-es", value_parser = parse_method)]
    method: Method,
    /// Pieces to play in all [default: 250M for weights under rules with drops; 50M for other weights; 5M for other bots]
    #[arg(long, value_name = "N", value_parser = count_in(1..=1_000_000_000_000_000))]
    budget: Option<u64>,
    /// Rounds of drawing candidates and moving towards the best
    #[arg(long, value_name = "N", default_value = "60", value_parser = count_in(1..=2000))]
    generations: u64,
    /// Candidates a generation [default: 4 a tuned number; at least 32, or 100 for cross-entropy]
    #[arg(long, value_name = "N", value_parser = count_in(4..=10_000))]
    population: Option<u64>,
    /// How far the first candidates lie from the start, in units [default: 1 from zero; 0.3 from a bot]
    #[arg(long, value_name = "X", value_parser = number_in(1e-6..=1e3))]
    spread: Option<f64>,
    /// The least spread at the end, which keeps luck from ending the search early [default: 0.15, or half --spread if less]
    #[arg(long, value_name = "X", value_parser = number_in(1e-6..=1e3))]
    noise: Option<f64>,
    /// The size of a change that matters to one number, in place of the automatic one. May be repeated
    #[arg(long = "unit", value_name = "NAME=X", value_parser = parse_unit)]
    units: Vec<(String, f64)>,
    /// Fixes the candidates and their games
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
}

impl Args {
    /// The job that they describe. This reads every file that they name.
    pub(crate) fn tuning<'a>(
        &self,
        rules: &'a Rules,
        registry: &'a Registry,
    ) -> Result<Tuning<'a>, InputError> {
        let search = &self.search;
        let choice = Choice {
            bot: self.bot.as_deref(),
            features: &self.features,
            parameters: &self.params,
            units: &search.units,
            from_zero: self.from_zero,
        };
        let space = Space::new(registry, rules, choice)?;
        let start = space.player(&space.start())?;
        let objective = self.objective(Objective::Survival.check(rules, &start).is_ok())?;
        objective.check(rules, &start)?;

        let fewest = if search.method == Method::Cma { 32 } else { 100 };
        let spread = search.spread.unwrap_or(if space.starts_from_zero() { 1.0 } else { 0.3 });
        let plan = Plan {
            method: search.method,
            objective,
            garbage: self.garbage_rate,
            generations: search.generations as usize,
            population: search.population.map_or((4 * space.dimensions().len()).max(fewest), |n| n as usize),
            budget: search.budget.unwrap_or(match (space.is_weights(), rules.is_drop_movement()) {
                (true, true) => 250_000_000,
                (true, false) => 50_000_000,
                (false, _) => 5_000_000,
            }),
            spread,
            noise: search.noise.unwrap_or((spread / 2.0).min(0.15)),
            seed: search.seed,
            final_games: self.final_games,
        };
        Ok(Tuning { rules, space, plan })
    }

    fn objective(&self, can_split: bool) -> Result<Objective, InputError> {
        match (self.objective, self.max_pieces) {
            (_, Some(Cap(Some(0)))) => Err(InputError::new("the cap on pieces must be at least 1, or none")),
            (Some(Objective::Survival), Some(Cap(Some(_)))) => Err(InputError::new(
                "survival is of uncapped games; drop --max-pieces, or use --objective lines",
            )),
            (Some(Objective::Survival), _) if self.garbage_rate > 0.0 => Err(InputError::new(
                "survival is of games with no garbage; drop --garbage-rate, or use --objective lines",
            )),
            (Some(Objective::Games(total, _)), Some(Cap(cap))) => Ok(Objective::Games(total, cap)),
            (Some(objective), _) => Ok(objective),
            (None, None | Some(Cap(None))) if can_split && self.garbage_rate == 0.0 => {
                Ok(Objective::Survival)
            }
            (None, cap) => Ok(Objective::Games(Total::Lines, cap.and_then(|cap| cap.0))),
        }
    }
}

fn parse_objective(typed: &str) -> Result<Objective, InputError> {
    name::choose("objective", typed, OBJECTIVES.map(|objective| (objective.name(), objective)))
}

fn parse_method(typed: &str) -> Result<Method, InputError> {
    let names = METHODS.map(|method| (method.name(), method));
    let short = [("cma", Method::Cma), ("ce", Method::CrossEntropy), ("cem", Method::CrossEntropy)];
    name::choose("method", typed, short).or_else(|_| name::choose("method", typed, names))
}

fn parse_unit(typed: &str) -> Result<(String, f64), InputError> {
    let (name, unit) = typed.split_once('=').ok_or_else(|| InputError::new("write it like holes=0.5"))?;
    Ok((name.trim().to_owned(), number_in(1e-9..=1e9)(unit)?))
}

fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, InputError> + Clone {
    move |typed| parse_within(typed, range.clone())
}
