//! `tetris-sim run`: seeded games into a CSV.

mod advice;
mod args;
mod output;
mod plan;
mod progress;
mod resume;
mod session;
mod summary;

pub(crate) use args::{Args, EXAMPLES, GAMES_UNTIL_DECIDED, check_labels};
pub(crate) use plan::{FileArgs, Plan};
pub(crate) use session::{Judge, Session};

use super::compare::{self, Tally};
use super::error::CliError;
use crate::bot::Registry;
use crate::results::Outcome;

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let run = args.run(&rules, registry)?;
    let games = run.rows()?;
    let session = Session::open(&args.plan(&run), games, args.tally(&run))?;
    let run = run.after(session.games_kept());
    let (done, tally) = session.play(|session, spool_folder, cancel| match spool_folder {
        Some(folder) => run.play_recorded(folder, cancel, session),
        None => run.play_unrecorded(cancel, session),
    })?;
    let comparison = tally.and_then(Tally::finish);
    if args.json {
        return done.report_json(&compare::json(args.metric, comparison.as_ref()));
    }
    done.report(&done.summary.report(args, &run, done.elapsed, comparison.as_ref()))
}

impl Judge for Option<Tally> {
    fn add(&mut self, outcome: &Outcome) {
        self.iter_mut().for_each(|tally| tally.add(outcome));
    }

    fn is_decided(&self) -> bool {
        self.as_ref().is_some_and(Tally::is_decided)
    }
}
