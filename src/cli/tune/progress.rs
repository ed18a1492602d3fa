//! Progress on standard error: a line per generation and, in a terminal, a bar below those lines.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::status::eta;
use crate::cli::terminal;
use crate::input::printable::printable;
use crate::report::numbers::amount;
use crate::report::tune::{title, unit};
use crate::text::{compact, counted};
use crate::tune::{Event, Tuning};

const BAR_STEPS: u64 = 1000;
const HEADINGS: [&str; 8] =
    ["generation", "height", "centre", "best", "median", "step size", "pieces", "ETA"];

pub(super) struct ProgressDisplay {
    bar: ProgressBar,
    quiet: bool,
    started: Instant,
    /// The fraction of the budget that had been spent when this process started.
    resumed_at: f64,
}

impl ProgressDisplay {
    pub fn new(quiet: bool) -> Self {
        let style =
            ProgressStyle::with_template("{bar:20} {percent}% {wide_msg}").expect("the template is valid");
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(BAR_STEPS).with_style(style) };
        Self { bar, quiet, started: Instant::now(), resumed_at: 0.0 }
    }

    pub fn show(&mut self, tuning: &Tuning<'_>, event: Event) {
        match event {
            Event::Started => self.start(tuning),
            Event::Searching(done) => self.update_bar(done, format!("ETA {}", self.time_left(done))),
            Event::GenerationFinished => self.generation(tuning),
            Event::Assessing => self.update_bar(1.0, "measuring the result on new seeds".to_owned()),
        }
    }

    /// Leaves an empty line before the report.
    pub fn finish(self) {
        self.line("");
    }

    fn start(&mut self, tuning: &Tuning<'_>) {
        let settings = &tuning.settings;
        self.resumed_at = fraction_done(tuning);
        self.line(&printable(&title(tuning)));
        self.line(&format!(
            "{} of {}, about {} pieces; results are {}",
            counted(settings.generations as u64, "generation"),
            counted(settings.population as u64, "candidate"),
            compact(settings.planned_pieces(settings.generations) as f64),
            unit(settings)
        ));
        if !tuning.generations().is_empty() {
            self.line(&format!("Resuming after generation {}", tuning.generations().len()));
        }
        self.row(HEADINGS.map(str::to_owned));
    }

    fn generation(&self, tuning: &Tuning<'_>) {
        let Some(latest) = tuning.generations().last() else { return };
        let show = |value: f64| match value {
            f64::INFINITY => "-".to_owned(),
            ..1e5 => amount(value),
            _ => compact(value),
        };
        self.row([
            format!("{}/{}", tuning.generations().len(), tuning.settings.generations),
            latest.height.to_string(),
            latest.centre.map_or("-".to_owned(), show),
            show(latest.best),
            show(latest.median),
            format!("{:.3}", latest.spread),
            compact(tuning.pieces_simulated() as f64),
            self.time_left(fraction_done(tuning)),
        ]);
    }

    fn update_bar(&self, done: f64, message: String) {
        self.bar.set_position((done * BAR_STEPS as f64) as u64);
        self.bar.set_message(message);
    }

    fn time_left(&self, done: f64) -> String {
        let seconds = self.started.elapsed().as_secs_f64() * (1.0 - done) / (done - self.resumed_at);
        eta(Duration::try_from_secs_f64(seconds).ok())
    }

    fn row(&self, cells: [String; HEADINGS.len()]) {
        self.line(&cells.map(|cell| format!("{cell:>10}")).concat());
    }

    fn line(&self, line: &str) {
        if !self.quiet {
            self.bar.suspend(|| terminal::note(line));
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// The fraction of the budget that belongs to the finished generations.
fn fraction_done(tuning: &Tuning<'_>) -> f64 {
    let settings = &tuning.settings;
    settings.planned_pieces(tuning.generations().len()) as f64
        / settings.planned_pieces(settings.generations) as f64
}
