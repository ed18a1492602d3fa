use std::time::Duration;

use crate::bot::{Player, Registry};
use crate::cli::options::{BackendArgs, RulesArgs, WorkArgs, decimal, find_player, parse_time};
use crate::estimate::{Goal, check_bot};
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::quoted;

const EXAMPLES: &str = "\
Examples:
  tetris-sim estimate --bot dt20 --rules research
  tetris-sim estimate --bot heuristic --bot mine.toml --precision 2%
  tetris-sim estimate --bot survivor --time 30s --json";

const USUAL_PRECISION: f64 = 0.05;

#[derive(clap::Args, Clone, Debug)]
#[command(before_help = EXAMPLES)]
pub(crate) struct Args {
    /// A name from `tetris-sim bots`, name:key=value,..., or a weights file. Repeat it to rank several
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    bots: Vec<String>,
    /// Stop when the 95% interval is within this much of the figure, such as 2% [default: 5%, unless there is a --time or a --budget]
    #[arg(long, value_name = "P%", value_parser = parse_precision, allow_hyphen_values = true)]
    precision: Option<f64>,
    /// Stop after this long for all the bots together, such as 30s, 5m or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    pub(super) time: Option<Duration>,
    /// Stop after about this many pieces for each bot, such as 100M. Unlike --time, it repeats exactly
    #[arg(long, value_name = "N", value_parser = parse_count)]
    budget: Option<u64>,
    /// Fixes the games, so that the same options give the same answer
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count)]
    pub(super) seed: u64,
    /// Split games even for a bot that dies so often that whole games are cheaper
    #[arg(long)]
    split: bool,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) work: WorkArgs,
    #[command(flatten)]
    pub(super) backend: BackendArgs,
    #[command(flatten)]
    pub(super) rules: RulesArgs,
}

impl Args {
    pub(super) fn goal(&self) -> Result<Goal, InputError> {
        if self.budget == Some(0) {
            return Err(InputError::new("--budget must be at least 1"));
        }
        let has_budget = self.time.is_some() || self.budget.is_some();
        Ok(Goal {
            precision: self.precision.or((!has_budget).then_some(USUAL_PRECISION)),
            pieces: self.budget,
            persist: has_budget,
            always_split: self.split,
        })
    }

    /// The bots, if every one of them can be estimated.
    pub(super) fn players(&self, registry: &Registry) -> Result<Vec<Player>, InputError> {
        let find = |spec: &String| {
            let player = find_player(registry, spec)?;
            check_bot(player.factory())
                .map_err(|why| InputError::new(format!("cannot estimate bot {}: {why}", quoted(spec))))?;
            Ok(player)
        };
        self.bots.iter().map(find).collect()
    }
}

/// Reads `5%` or `0.05`. A bare `5` can only mean percent.
fn parse_precision(typed: &str) -> Result<f64, InputError> {
    let text = typed.trim().trim_start_matches('±');
    let share = match text.strip_suffix('%') {
        Some(percent) => decimal(percent).map(|percent| percent / 100.0),
        None => decimal(text).map(|number| if number >= 1.0 { number / 100.0 } else { number }),
    };
    share.filter(|share| (1e-4..=0.5).contains(share)).ok_or_else(|| {
        InputError::new(format!(
            "{} is not a precision from 0.01% to 50%; write it like 5% or 0.05",
            quoted(typed)
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_of_a_precision_agree() {
        for typed in ["5%", "5 %", "0.05", "0,05", "5", "±5%", "5.0%"] {
            assert_eq!(parse_precision(typed), Ok(0.05), "{typed}");
        }
        for typed in ["", "%", "0", "-5%", "51%", "nan", "inf%", "five", "1e-9"] {
            assert!(parse_precision(typed).is_err(), "{typed}");
        }
    }
}
