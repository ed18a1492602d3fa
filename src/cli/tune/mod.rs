//! `tetris-sim tune`: a search for better weights or parameters.

mod args;
mod curve;
mod files;
mod log;
mod progress;
mod report;

use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

pub(crate) use args::{Args, METHODS, OBJECTIVES};

use self::files::Files;
use self::progress::ProgressDisplay;
use self::report::Report;
use super::error::CliError;
use super::interrupt::Interrupt;
use super::panics::show_only_the_first_panic;
use super::{shell, terminal};
use crate::bot::Registry;
use crate::estimate::thread_pool;
use crate::input::printable::printable;
use crate::text::{compact, counted};
use crate::tune::{Halt, State, Tuning, Watch};

const TICK: Duration = Duration::from_millis(50);

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?;
    let tuning = args.tuning(&rules, registry)?;
    let pool = thread_pool(args.work.threads.unwrap_or(0))?;
    let interrupt = Interrupt::listen();
    let (files, mut state) = Files::open(args, &tuning)?;
    show_only_the_first_panic();

    let progress =
        ProgressDisplay::new(&tuning.plan, tuning.plan.budget_of(state.generations.len()), args.work.quiet);
    let (watch, caller) = (Watch::default(), thread::current());
    let report = thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let state = &mut state;
            let report = pool.install(|| work(&tuning, state, &files, &progress, &watch));
            caller.unpark();
            report
        });
        while !worker.is_finished() {
            watch.stop.store(interrupt.is_requested(), Relaxed);
            progress.tick(watch.budget_done.load(Relaxed));
            thread::park_timeout(TICK);
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    progress.line("");
    drop(progress);

    if args.json {
        return terminal::print_json(&report.json());
    }
    report.warnings().iter().for_each(|warning| terminal::warn(warning));
    terminal::print(&(report.text() + &report.next_step(&args.rules)))
}

fn work<'a>(
    tuning: &'a Tuning<'a>,
    state: &'a mut State,
    files: &'a Files,
    progress: &ProgressDisplay,
    watch: &Watch,
) -> Result<Report<'a>, CliError> {
    let plan = &tuning.plan;
    progress.line(&report::title(tuning));
    progress.line(&format!(
        "{} of {}, about {} pieces; figures are {}",
        counted(plan.generations as u64, "generation"),
        counted(plan.population as u64, "candidate"),
        compact(plan.budget_of(plan.generations) as f64),
        report::unit(tuning)
    ));
    if !state.generations.is_empty() {
        progress.line(&format!("Resuming after generation {}", state.generations.len()));
    }
    progress.header();
    files.save(tuning, state, None)?;
    while state.generations.len() < plan.generations {
        tuning.advance(state, watch).map_err(|halt| explain(halt, state))?;
        files.save(tuning, state, None)?;
        progress.generation(plan, state, watch.budget_done.load(Relaxed));
    }

    let assess = |values: Vec<f64>| tuning.assess(&values, watch).map_err(|halt| explain(halt, state));
    let result = assess(tuning.result(state))?;
    files.save(tuning, state, Some(&result))?;
    let start = (!tuning.space.starts_from_zero()).then(|| assess(tuning.space.start())).transpose()?;
    Ok(Report { tuning, state, files, result, start })
}

fn explain(halt: Halt, state: &State) -> CliError {
    let saved = counted(state.generations.len() as u64, "generation");
    match halt {
        Halt::Failed(reason) => {
            CliError::Failed(format!("the bot failed after {saved}: {}", printable(&reason)))
        }
        Halt::Stopped => {
            let kept = shell::invocation()
                .into_iter()
                .skip(1)
                .filter(|word| word != "--force" && word != "--resume");
            let command = shell::command(kept.chain(["--resume".to_owned()]));
            CliError::Interrupted(format!("saved {saved}. To go on:\n  {command}"))
        }
    }
}
