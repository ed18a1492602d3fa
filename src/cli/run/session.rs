//! The interface that `versus` uses to write its files.

use std::path::Path;
use std::time::Duration;

use super::{Console, FileArgs, Inputs};
use crate::cancel::Cancel;
use crate::cli::error::CliError;
use crate::cli::interrupt::Interrupt;
use crate::error::Error;
use crate::eval::Evaluator;
use crate::results::manifest::VersusSettings;
use crate::results::{Outcome, RunLabels, Shard};
use crate::run::{self, Observer, Run, Summary};

#[allow(dead_code)]
pub(crate) struct Plan<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) labels: RunLabels,
    pub(crate) files: &'a FileArgs,
    pub(crate) specs: &'a [String],
    pub(crate) rules_spec: &'a str,
    pub(crate) sequence: Option<&'a Path>,
    pub(crate) protocol_log: Option<&'a Path>,
    pub(crate) seed: u64,
    pub(crate) games: u64,
    pub(crate) until_decided: bool,
    pub(crate) shard: Option<Shard>,
    pub(crate) versus: Option<VersusSettings>,
    pub(crate) backend: Evaluator,
    pub(crate) threads: usize,
    pub(crate) quiet: bool,
}

pub(crate) trait Judge {
    fn add(&mut self, outcome: &Outcome);
    fn is_decided(&self) -> bool;
    fn standing(&self) -> String;
}

struct Judging<J>(J);

impl<J: Judge> Observer for Judging<J> {
    fn row(&mut self, outcome: &Outcome) {
        self.0.add(outcome);
    }

    fn should_stop(&self) -> bool {
        self.0.is_decided()
    }
}

pub(crate) struct Session<'a, J> {
    session: run::Session<'a, 'static>,
    console: Console<'a, Judging<J>>,
    files: &'a FileArgs,
}

pub(crate) struct Done<'a> {
    files: &'a FileArgs,
    pub(crate) summary: Titled,
    pub(crate) elapsed: Duration,
}

pub(crate) struct Titled(Summary);

impl<'a, J: Judge> Session<'a, J> {
    pub(crate) fn open(plan: &Plan<'a>, total_games: u64, judge: J) -> Result<Self, CliError> {
        let &Plan { files, specs, rules_spec, sequence, protocol_log, games, versus, .. } = plan;
        let run = plan.run.clone().evaluator(plan.backend).cancel_with(Interrupt::listen().cancel());
        let (run, labels) = (Box::leak(Box::new(run)), plan.labels.clone());
        let mut console = Console::new(files, plan.quiet, plan.until_decided, Judging(judge));
        console.suffix = |judging| judging.0.standing();
        let output = console.output(&Inputs { specs, rules_spec, sequence, protocol_log })?;
        let plan = Box::leak(Box::new(run::Plan { run, labels, games, total_games, versus }));
        let session =
            run::Session::open(plan, output, &mut console).map_err(|error| console.explain(error))?;
        Ok(Self { session, console, files })
    }

    pub(crate) fn games_kept(&self) -> u64 {
        self.session.games_kept()
    }

    pub(crate) fn play(
        self,
        play: impl FnOnce(&mut run::Collector<'_, 'static>, Option<&Path>, &Cancel) -> Result<(), Error>,
    ) -> Result<(Done<'a>, J), CliError> {
        let Self { session, mut console, files } = self;
        let summary = session.play(&mut console, play).map_err(|error| console.explain(error))?;
        Ok((Done { files, elapsed: summary.elapsed, summary: Titled(summary) }, console.inner.0))
    }
}

impl Titled {
    pub(crate) fn title(&self, more: &str, _: Duration, _: usize, _: Evaluator) -> String {
        self.0.heading(more)
    }
}

impl Done<'_> {
    pub(crate) fn report(&self, report: &str) -> Result<(), CliError> {
        super::print_report(self.files, &self.summary.0, report)
    }

    pub(crate) fn report_json(&self, report: &serde_json::Value) -> Result<(), CliError> {
        super::print_json(self.files, &self.summary.0, report)
    }
}
