//! The learning curve as an SVG picture, with the course of each tuned number below it.

use super::report;
use crate::cli::compare::html::escape;
use crate::input::printable::printable;
use crate::report::axis::{Axis, tick_label};
use crate::tune::{Assessment, Generation, State, Tuning};

const WIDTH: f64 = 900.0;
const CHART: Frame = Frame { left: 70.0, top: 100.0, width: 800.0, height: 320.0 };
const PANELS_A_ROW: usize = 3;
const PANELS_TOP: f64 = 530.0;
const PANEL_PITCH: (f64, f64) = (280.0, 86.0);

const STYLE: &str = "\
text{font:12px system-ui,sans-serif;fill:#59636e}.title{font-size:18px}.title,.name{fill:#1b1f24;font-weight:600}\
.end{text-anchor:end}.middle{text-anchor:middle}.grid{stroke:#dde1e6}.panel{fill:#f4f6f8}\
path{fill:none;stroke-width:1.5;stroke-linejoin:round;stroke-linecap:round}.zero{stroke:#9ba5b0}\
.centre{stroke:#2f7ed8;stroke-width:2.5}.best{stroke:#e8710a}.median{stroke:#7d8793}\
.result{stroke:#1e9e62;stroke-dasharray:6 5}.value{stroke:#2f7ed8}";

#[derive(Clone, Copy)]
struct Frame {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
}

/// A frame with its scales.
struct Plot {
    frame: Frame,
    across: Axis,
    up: Axis,
}

impl Plot {
    fn x(&self, generation: f64) -> f64 {
        self.frame.left + self.frame.width * self.across.at(generation) / 100.0
    }

    fn y(&self, figure: f64) -> f64 {
        self.frame.top + self.frame.height * (1.0 - self.up.at(figure) / 100.0)
    }

    /// A line through a figure for each generation.
    fn line(&self, class: &str, figures: impl Iterator<Item = Option<f64>>) -> String {
        let point = |(generation, figure): (u32, Option<f64>)| {
            Some(format!("{:.1} {:.1}", self.x(generation.into()), self.y(figure?)))
        };
        let points: Vec<String> = (1..).zip(figures).filter_map(point).collect();
        // The empty step at the end makes a dot of a single point.
        if points.is_empty() {
            String::new()
        } else {
            format!("<path class=\"{class}\" d=\"M{}h0\"/>\n", points.join("L"))
        }
    }

    fn level(&self, class: &str, figure: f64) -> String {
        let Frame { left, width, .. } = self.frame;
        format!("<path class=\"{class}\" d=\"M{left} {:.1}h{width}\"/>\n", self.y(figure))
    }
}

pub(super) fn render(tuning: &Tuning<'_>, state: &State, result: Option<&Assessment>) -> String {
    let across = Axis::linear(1.0, tuning.plan.generations as f64);
    let rows = tuning.space.dimensions().len().div_ceil(PANELS_A_ROW);
    let height = PANELS_TOP + rows as f64 * PANEL_PITCH.1;
    let outcome = match result {
        Some(result) => format!("Result on fresh seeds: {}", report::figure(tuning, result)),
        None => format!("After {} of {} generations", state.generations.len(), tuning.plan.generations),
    };
    let parts = [
        text("title", CHART.left, 32.0, &report::title(tuning)),
        text("", CHART.left, 54.0, &outcome),
        chart(tuning, &state.generations, across, result.and_then(|result| result.figure.value)),
        text("", CHART.left, PANELS_TOP - 34.0, "Each number's course and result. A grey line marks 0."),
        panels(tuning, state, across),
    ];
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" role=\"img\">\n\
         <!-- tetris-sim tune, format 1 -->\n<title>Learning curve</title>\n<style>{STYLE}</style>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
        parts.concat()
    )
}

fn chart(tuning: &Tuning<'_>, generations: &[Generation], across: Axis, result: Option<f64>) -> String {
    let figures = generations.iter().flat_map(|seen| [seen.median, seen.best]);
    let highest = 1.05 * figures.clone().chain(result).fold(0.0, f64::max);
    let up = match Axis::is_wide(figures.clone()) {
        true => Axis::logarithmic(figures.fold(f64::MAX, f64::min).max(1.0), 1.3 * highest),
        false => Axis::linear(0.0, highest),
    };
    let (plot, bottom) = (Plot { frame: CHART, across, up }, CHART.top + CHART.height);
    let mut drawing = lower_boards(&plot, generations, tuning.rules.height());
    for tick in up.ticks() {
        drawing += &(plot.level("grid", tick)
            + &text("end", CHART.left - 8.0, plot.y(tick) + 4.0, &tick_label(tick)));
    }
    for tick in across.ticks().into_iter().filter(|tick| tick.fract() == 0.0) {
        drawing += &text("middle", plot.x(tick), bottom + 18.0, &tick_label(tick));
    }
    drawing += &text("middle", CHART.left + CHART.width / 2.0, bottom + 38.0, "generation");
    let scale = if up.logarithmic { " (log scale)" } else { "" };
    drawing += &text("name", CHART.left, CHART.top - 14.0, &(report::unit(tuning) + scale));

    drawing += &plot.line("median", generations.iter().map(|seen| Some(seen.median)));
    drawing += &plot.line("best", generations.iter().map(|seen| Some(seen.best)));
    drawing += &plot.line("centre", generations.iter().map(|seen| seen.centre));
    drawing.extend(result.map(|figure| plot.level("result", figure)));
    let keys =
        [("centre", 400.0, "centre"), ("best", 490.0, "best (with its luck)"), ("median", 655.0, "median")];
    for (class, x, label) in keys.into_iter().chain(result.map(|_| ("result", 750.0, "result"))) {
        drawing += &format!("<path class=\"{class}\" d=\"M{x} {}h22\"/>", CHART.top - 18.0);
        drawing += &text("", x + 28.0, CHART.top - 14.0, label);
    }
    drawing
}

/// Shades the generations that were measured on a lower board.
fn lower_boards(plot: &Plot, generations: &[Generation], full_height: usize) -> String {
    let lower = generations.iter().take_while(|seen| seen.height < full_height).count();
    let Some(last) = generations[..lower].last() else { return String::new() };
    let (Frame { left, top, height, .. }, first) = (plot.frame, generations[0].height);
    let width = plot.x(lower as f64 + 0.5) - left;
    let rows = if first < last.height { format!("{first} to {}", last.height) } else { first.to_string() };
    format!("<rect class=\"panel\" x=\"{left}\" y=\"{top}\" width=\"{width:.1}\" height=\"{height}\"/>")
        + &text("", left, top + height + 38.0, &format!("Shaded: on boards of {rows} rows"))
}

fn panels(tuning: &Tuning<'_>, state: &State, across: Axis) -> String {
    let mut drawing = String::new();
    for (i, (number, result)) in tuning.space.dimensions().iter().zip(tuning.result(state)).enumerate() {
        let left = CHART.left + (i % PANELS_A_ROW) as f64 * PANEL_PITCH.0;
        let top = PANELS_TOP + (i / PANELS_A_ROW) as f64 * PANEL_PITCH.1;
        let frame @ Frame { width, height, .. } = Frame { left, top, width: 240.0, height: 54.0 };
        let values = state.generations.iter().map(|seen| seen.values[i]);
        let (low, high) = (values.clone().fold(0.0, f64::min), values.clone().fold(0.0, f64::max));
        let margin = 0.1 * (high - low);
        let plot = Plot { frame, across, up: Axis::linear(low - margin, high + margin) };
        drawing += &format!(
            "<rect class=\"panel\" x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\"/>"
        );
        drawing += &(plot.level("zero", 0.0) + &plot.line("value", values.map(Some)));
        drawing += &text("name", left, top - 6.0, &number.name);
        drawing += &text("end", left + width, top - 6.0, &format!("{result:?}"));
    }
    drawing
}

fn text(class: &str, x: f64, y: f64, words: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{}</text>\n", escape(&printable(words)))
}
