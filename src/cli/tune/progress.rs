//! Progress on standard error: a line for each generation, and in a terminal a bar below them.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::status::eta;
use crate::cli::terminal;
use crate::report::numbers::amount;
use crate::text::compact;
use crate::tune::{Plan, State};

pub(super) struct ProgressDisplay {
    bar: ProgressBar,
    quiet: bool,
    started: Instant,
    /// The part of the budget that was spent before a resume, and all of it.
    resumed_at: u64,
    budget: u64,
}

impl ProgressDisplay {
    pub fn new(plan: &Plan, resumed_at: u64, quiet: bool) -> Self {
        let budget = plan.budget_of(plan.generations);
        let style =
            ProgressStyle::with_template("{bar:20} {percent}% {wide_msg}").expect("the template is valid");
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(budget).with_style(style) };
        Self { bar, quiet, started: Instant::now(), resumed_at, budget }
    }

    pub fn line(&self, line: &str) {
        if !self.quiet {
            self.bar.suspend(|| terminal::note(line));
        }
    }

    pub fn header(&self) {
        self.line(&row(["generation", "height", "centre", "best", "median", "spread", "pieces", "ETA"]
            .map(str::to_owned)));
    }

    pub fn generation(&self, plan: &Plan, state: &State, done: u64) {
        let Some(latest) = state.generations.last() else { return };
        let figure = |figure: f64| if figure < 1e5 { amount(figure) } else { compact(figure) };
        self.line(&row([
            format!("{}/{}", state.generations.len(), plan.generations),
            latest.height.to_string(),
            latest.centre.map_or("-".to_owned(), figure),
            figure(latest.best),
            figure(latest.median),
            format!("{:.3}", latest.spread),
            compact(state.generations.iter().map(|seen| seen.pieces as f64).sum()),
            self.time_left(done),
        ]));
    }

    /// `done` is the part of the budget spent since the start or the resume.
    pub fn tick(&self, done: u64) {
        self.bar.set_position(self.resumed_at + done);
        self.bar.set_message(match self.resumed_at + done < self.budget {
            true => format!("ETA {}", self.time_left(done)),
            false => "measuring the result on fresh seeds".to_owned(),
        });
    }

    fn time_left(&self, done: u64) -> String {
        let left = self.budget.saturating_sub(self.resumed_at + done) as f64 / done as f64;
        eta(Duration::try_from_secs_f64(self.started.elapsed().as_secs_f64() * left).ok())
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn row(cells: [String; 8]) -> String {
    cells.map(|cell| format!("{cell:>10}")).concat()
}
