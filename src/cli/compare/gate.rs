//! `--fail-if-worse`, `--fail-if-slower` and `--fail-if-untestable`.

use super::Args;
use crate::cli::error::CliError;
use crate::cli::options::decimal;
use crate::compare::Comparison;
use crate::input::InputError;
use crate::versus::Report;

pub(super) struct Gate<'a> {
    args: &'a Args,
    /// Which bots lost to the baseline, in words, if any did.
    loss: Option<String>,
    /// Which loss the games could not show, in words, if there is one.
    blind_spot: Option<String>,
    /// Which bots are too slow, in words, if any are.
    slowdown: Option<String>,
}

impl<'a> Gate<'a> {
    pub fn of_runs(comparison: &Comparison, args: &'a Args) -> Self {
        let baseline = &comparison.bots()[0].name;
        let mut gate = Self::new(
            args,
            baseline,
            &comparison.worse_than_baseline(),
            &comparison.untestable_against_baseline(),
        );
        if comparison.bots().len() == 1 {
            gate.blind_spot = Some("the files hold only one bot, so there is nothing to check".to_owned());
        }
        let failed = comparison.speed_check().filter(|check| !check.slower.is_empty());
        gate.slowdown = failed.map(|check| comparison.speed_verdict(check));
        gate
    }

    pub fn of_versus(report: &Report, args: &'a Args) -> Self {
        Self::new(
            args,
            &report.bots[0].name,
            &report.worse_than_baseline(),
            &report.untestable_against_baseline(),
        )
    }

    fn new(args: &'a Args, baseline: &str, worse: &[&str], untestable: &[&str]) -> Self {
        let are_worse = |bots: &[&str]| match bots {
            [] => None,
            [bot] => Some(format!("{bot} is worse than {baseline}")),
            bots => Some(format!("{} are worse than {baseline}", bots.join(", "))),
        };
        let blind_spot = are_worse(untestable).map(|loss| format!("these games cannot show whether {loss}"));
        Self { args, loss: are_worse(worse), blind_spot, slowdown: None }
    }

    /// A warning, if `--fail-if-worse` would pass a bot without having tested it.
    pub fn warning(&self) -> Option<String> {
        if !self.args.fail_if_worse || self.args.fail_if_untestable {
            return None;
        }
        let blind_spot = self.blind_spot.as_ref()?;
        Some(format!(
            "--fail-if-worse cannot fail here: {blind_spot}. Add --fail-if-untestable to treat that as a failure."
        ))
    }

    pub fn check(self) -> Result<(), CliError> {
        let loss = self.loss.filter(|_| self.args.fail_if_worse);
        let blind_spot = self.blind_spot.filter(|_| self.args.fail_if_untestable);
        let failures: Vec<_> = loss.or(blind_spot).into_iter().chain(self.slowdown).collect();
        if failures.is_empty() { Ok(()) } else { Err(CliError::Failed(failures.join(", and "))) }
    }
}

/// Reads `10%` or `10` as 0.1. A bare `0.1` is rejected, since it could mean 10% or 0.1%.
pub(super) fn parse_slowdown(typed: &str) -> Result<f64, InputError> {
    let number = typed.trim().strip_suffix('%');
    match decimal(number.unwrap_or(typed)) {
        Some(percent) if number.is_none() && 0.0 < percent && percent < 1.0 => Err(InputError::new(
            "it could be a share or a percentage; write it with a percent sign, like 10%",
        )),
        Some(percent) if (0.0..=1e9).contains(&percent) => Ok(percent.abs() / 100.0),
        _ => Err(InputError::new("it must be a percentage from 0 up, like 10%")),
    }
}
