use std::time::Duration;

use crate::bot::Player;
use crate::cli::options::{BackendArgs, BatchArgs, RulesArgs, WorkArgs, decimal, parse_time};
use crate::engine::Rules;
use crate::estimate::{Estimator, PRECISIONS};
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::quoted;

const EXAMPLES: &str = "\
Examples:
  tetris-sim estimate --bot dt20 --rules research
  tetris-sim estimate --bot heuristic --bot mine.toml --precision 2%
  tetris-sim estimate --bot survivor --time 30s --json";

#[derive(clap::Args, Clone, Debug)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// The bot: a name from `tetris-sim bots`, name:key=value,..., or a weights file. Repeat it to rank several bots
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    pub(super) bots: Vec<String>,
    /// Stop when the 95% interval is within this percentage of the mean, such as 2% [default: 5%, unless --time or --budget is given]
    #[arg(long, value_name = "P%", value_parser = parse_precision, allow_hyphen_values = true)]
    precision: Option<f64>,
    /// Stop after this time, such as 30s, 5m or 2h. The bots share it
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    time: Option<Duration>,
    /// Stop after about this many pieces per bot, such as 100M. Unlike with --time, the result is reproducible
    #[arg(long, value_name = "N", value_parser = parse_count)]
    budget: Option<u64>,
    /// The seed of the simulation. The same seed and options give the same result
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    seed: u64,
    /// Use splitting even if the bot dies so often that whole games are cheaper
    #[arg(long)]
    split: bool,
    /// Only accepted so that the error can say why there is no such option.
    #[arg(long, hide = true, value_name = "FILE|FUMEN")]
    pub(super) board: Option<std::ffi::OsString>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) work: WorkArgs,
    #[command(flatten)]
    pub(super) backend: BackendArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    pub(super) rules: RulesArgs,
}

impl Args {
    pub(super) fn estimator<'a>(&self, rules: &'a Rules, player: &'a Player) -> Estimator<'a> {
        let mut estimator = Estimator::new(rules, player)
            .seed(self.seed)
            .always_split(self.split)
            .batching(self.batch.batching())
            .evaluator(self.backend.evaluator);
        if let Some(precision) = self.precision {
            estimator = estimator.precision(precision);
        }
        if let Some(time) = self.time {
            estimator = estimator.time(time);
        }
        if let Some(budget) = self.budget {
            estimator = estimator.budget(budget);
        }
        if let Some(threads) = self.work.threads {
            estimator = estimator.threads(threads);
        }
        estimator
    }
}

/// Reads `5%` or `0.05`. A bare `5` can only be a percentage.
fn parse_precision(typed: &str) -> Result<f64, InputError> {
    let text = typed.trim().trim_start_matches('±');
    let fraction = match text.strip_suffix('%') {
        Some(percent) => decimal(percent).map(|percent| percent / 100.0),
        None => decimal(text).map(|number| if number >= 1.0 { number / 100.0 } else { number }),
    };
    match fraction {
        Some(fraction) if PRECISIONS.contains(&fraction) => Ok(fraction),
        _ => Err(InputError::new(format!(
            "{} is not a precision from 0.01% to 50%; write it like 5% or 0.05",
            quoted(typed)
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_spellings_of_a_precision_mean_the_same() {
        for typed in ["5%", "5 %", "0.05", "0,05", "5", "±5%", "5.0%"] {
            assert_eq!(parse_precision(typed), Ok(0.05), "{typed}");
        }
        for typed in ["", "%", "0", "-5%", "51%", "nan", "inf%", "five", "1e-9"] {
            assert!(parse_precision(typed).is_err(), "{typed}");
        }
    }
}
