//! `--fail-if-worse` and `--fail-if-untestable`.

use super::Args;
use crate::cli::error::CliError;
use crate::compare::Comparison;
use crate::versus::Report;

pub(super) struct Gate<'a> {
    args: &'a Args,
    /// Which bots lost to the baseline, in words, if any did.
    loss: Option<String>,
    /// Which loss the games could not show, in words, if there is one.
    blind_spot: Option<String>,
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
        Self { args, loss: are_worse(worse), blind_spot }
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
        match (self.loss, self.blind_spot) {
            (Some(loss), _) if self.args.fail_if_worse => Err(CliError::Failed(loss)),
            (_, Some(blind_spot)) if self.args.fail_if_untestable => Err(CliError::Failed(blind_spot)),
            _ => Ok(()),
        }
    }
}
