use std::time::Duration;

use crate::bot::{Player, Registry};
use crate::cli::options::{RulesArgs, find_player, parse_size};
use crate::estimate::{Goal, check_bot};
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::input::number::parse_count;
use crate::input::printable::quoted;

const USUAL_PRECISION: f64 = 0.05;
const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(clap::Args, Clone, Debug)]
#[group(id = "estimate")]
pub(in crate::cli) struct Args {
    /// A name from `tetris-sim bots`, name:key=value,..., or a weights file. Repeat it to rank several
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    bots: Vec<String>,
    /// Stop when the 95% interval is within this much of the figure, such as 2% [default: 5%, unless there is a budget]
    #[arg(long, value_name = "P%", value_parser = parse_precision, allow_hyphen_values = true)]
    precision: Option<f64>,
    /// A budget of time for all the bots together, such as 30s, 5m or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    pub(super) time: Option<Duration>,
    /// A budget of about this many pieces for each bot, such as 100M. Unlike --time, it repeats exactly
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pieces: Option<u64>,
    /// The same seed and precision give the same answer
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse_count, allow_negative_numbers = true)]
    pub(super) seed: u64,
    /// Split games even for a bot that dies so often that whole games are cheaper
    #[arg(long)]
    split: bool,
    /// Threads to play on; the answer is the same for any number [default: one a core]
    #[arg(long, value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    pub(super) threads: Option<usize>,
    /// The evaluator's back end: auto, scalar, avx2, avx512 or neon; the answer is the same for each
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = Evaluator::find)]
    pub(super) backend: Evaluator,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// Show no progress
    #[arg(long, short)]
    pub(super) quiet: bool,
    #[command(flatten)]
    pub(super) rules: RulesArgs,
}

impl Args {
    pub(super) fn goal(&self) -> Result<Goal, InputError> {
        if self.pieces == Some(0) {
            return Err(InputError::new("the budget of pieces must be at least 1"));
        }
        let has_budget = self.time.is_some() || self.pieces.is_some();
        Ok(Goal {
            precision: self.precision.or((!has_budget).then_some(USUAL_PRECISION)),
            pieces: self.pieces,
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

/// A number with a decimal point or comma. `1,000` is not one: it may as well be a thousand.
fn decimal(text: &str) -> Option<f64> {
    let is_grouped = text.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.trim().len() == 3);
    text.trim().replace(',', ".").parse().ok().filter(|_| !is_grouped)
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

/// Reads `90` (seconds), `500ms`, `30s`, `1.5 min` or `2h`.
fn parse_time(typed: &str) -> Result<Duration, InputError> {
    let text = typed.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "ms" => Some(0.001),
        "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hr" | "hour" | "hours" => Some(3600.0),
        "d" | "day" | "days" => Some(86_400.0),
        _ => None,
    };
    let time =
        decimal(number).zip(unit).and_then(|(count, unit)| Duration::try_from_secs_f64(count * unit).ok());
    time.filter(|&time| !time.is_zero() && time <= LONGEST_TIME).ok_or_else(|| {
        InputError::new(format!(
            "{} is not a time above 0 and up to a year; write it like 30s, 5m or 2h",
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

    #[test]
    fn the_usual_spellings_of_a_time_agree() {
        for typed in ["90", "90s", "90 Seconds", "1.5m", "1,5 min", "90000ms"] {
            assert_eq!(parse_time(typed), Ok(Duration::from_secs(90)), "{typed}");
        }
        for typed in ["", "s", "0", "-1", "nan", "1e300h", "1,000s", "3 weeks", "5é"] {
            assert!(parse_time(typed).is_err(), "{typed}");
        }
    }
}
