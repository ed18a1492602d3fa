//! The report and the learning curve of `tune`.

mod curve;

use super::document::{Block, Document};
use super::numbers::{amount, interval, value};
use super::table::Table;
use crate::bot::spec;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::run::Existing;
use crate::text::{compact, counted, grouped};
use crate::tune::{Assessment, Event, Files, Objective, Settings, Tuning, TuningResult, Warning};

// These are here because the files include the curve, and `tune` cannot depend on `report`.
impl Tuning<'_> {
    /// The learning curve so far, and the course of each parameter, as an SVG image.
    pub fn curve_svg(&self) -> String {
        curve::render(self, None)
    }

    /// The same as [`run_with_progress`](Self::run_with_progress), but writes `files` at the start, after each
    /// generation and at the end.
    ///
    /// With [`Existing::Resume`], the job continues from the checkpoint and ends with the same files as
    /// an uninterrupted one. If there is no checkpoint, it starts, but overwrites other files only with
    /// [`Existing::ResumeOrOverwrite`].
    pub fn run_and_save(
        &mut self,
        files: &Files,
        existing: Existing,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&Self, Event),
    ) -> Result<TuningResult, Error> {
        let warnings = files.open(self, existing)?;
        let mut result =
            self.run_and_call(cancel, progress, &mut |job| files.write(job, &job.curve_svg()))?;
        files.write(self, &curve::render(self, Some(&result.tuned)))?;
        result.warnings.extend(warnings.into_iter().map(Warning::Input));
        result.files = Some(files.clone());
        Ok(result)
    }
}

impl TuningResult {
    /// The report that `tetris-sim tune` prints.
    pub fn document(&self) -> Document {
        let mut document = document_without_warnings(self);
        document.warn(&self.warnings);
        document
    }
}

pub(crate) fn document_without_warnings(result: &TuningResult) -> Document {
    let subtitle = format!(
        "Tuned for {} with {} under {} rules, {}x{}",
        aim(result.objective),
        result.method.name(),
        result.rules,
        result.width,
        result.height
    );
    let mut document = Document::new("Tuning", subtitle);
    let values = result.values.iter().zip(&result.start_values);
    let rows =
        values.map(|((name, tuned), start)| vec![name.clone(), format!("{start:?}"), format!("{tuned:?}")]);
    document.push(Table::new(&["parameter", "start", "tuned"], &[0], rows));
    document.push(Block::Lines(assessment_lines(result)));
    if spec::runs_code(&result.spec) {
        document.push(Block::Lines(vec![format!("The tuned bot is {}", result.spec)]));
    }
    if let Some(files) = &result.files {
        let [bot, log, curve] = [&files.bot, &files.log, &files.curve].map(|path| path.display());
        document
            .push(Block::Lines(vec![format!("Wrote the bot {bot}, the log {log} and the curve {curve}")]));
    }
    document
}

fn assessment_lines(result: &TuningResult) -> Vec<String> {
    let settings = &result.settings;
    let mut lines = vec![match settings.objective {
        Objective::Survival => "Estimated on seeds that were not used for tuning:".to_owned(),
        Objective::Pieces => format!(
            "Result of {} from seed 0, which were not used for tuning, each of up to {}:",
            counted(settings.final_games, "game"),
            counted(settings.max_pieces.unwrap_or_default(), "piece")
        ),
        _ => format!(
            "Mean of {} from seed 0, which were not used for tuning:",
            counted(settings.final_games, "game")
        ),
    }];
    lines.extend(result.start.map(|start| format!("  start  {}", describe(settings, &start))));
    lines.push(format!("  tuned  {}", describe(settings, &result.tuned)));
    if let Some(pieces) = result.tuned.capped_at {
        let games = counted(result.tuned.capped, "game");
        lines
            .push(format!("This allows for {games} still alive at the limit of {} pieces.", grouped(pieces)));
    }
    lines
}

/// For example, `Tuning 9 parameters for lines with cma-es: research, 10x10`.
pub(crate) fn title(tuning: &Tuning<'_>) -> String {
    let (rules, parameters) = (tuning.rules(), counted(tuning.parameters().len() as u64, "parameter"));
    let (objective, method) = (aim(tuning.settings.objective), tuning.settings.method.name());
    format!(
        "Tuning {parameters} for {objective} with {method}: {}, {}x{}",
        rules.name(),
        rules.width(),
        rules.height()
    )
}

fn aim(objective: Objective) -> &'static str {
    if objective == Objective::Pieces { "fewest pieces" } else { objective.name() }
}

/// The unit of the objective, such as `score per game of up to 1,000 pieces`.
pub(crate) fn unit(settings: &Settings) -> String {
    let mut unit = match settings.objective {
        Objective::Survival => "lines per game".to_owned(),
        Objective::Pieces => "pieces per finish".to_owned(),
        Objective::Wins => "wins per 100 games".to_owned(),
        objective => format!("{} per game", objective.name()),
    };
    if let Some(max_pieces) = settings.max_pieces.filter(|_| settings.objective != Objective::Pieces) {
        unit += &format!(" of up to {}", counted(max_pieces, "piece"));
    }
    if let Some(board) = settings.board_id() {
        unit += &format!(" from board {board}");
    }
    if !settings.garbage_rate.is_zero() {
        unit += &format!(" with {} lines of garbage per piece", settings.garbage_rate);
    }
    unit
}

fn describe(settings: &Settings, assessment: &Assessment) -> String {
    let show = |value: f64| if value < 1e6 { amount(value) } else { compact(value) };
    let limits = interval(assessment.interval(), show).map(|limits| format!(" (95% interval: {limits})"));
    let (result, limits) = (value(assessment.interval(), show), limits.unwrap_or_default());
    match assessment.unfinished {
        None => format!("{result} {}{limits}", unit(settings)),
        Some(_) if assessment.mean.is_none() => "no game reached the goal".to_owned(),
        Some(unfinished) => {
            format!("{result} {}{limits}; {} did not finish", unit(settings), grouped(unfinished))
        }
    }
}
