//! The learning curve as an SVG image, with a small chart of each parameter below it.

use maud::{Markup, PreEscaped, html};

use super::{describe, title, unit};
use crate::input::printable::printable;
use crate::report::axis::{Axis, tick_label};
use crate::tune::{Assessment, Generation, Objective, Tuning};

const WIDTH: f64 = 900.0;
const CHART: Frame = Frame { left: 70.0, top: 100.0, width: 800.0, height: 320.0 };
const PANELS_PER_ROW: usize = 3;
const FIRST_PANEL: Frame = Frame { left: CHART.left, top: 530.0, width: 240.0, height: 54.0 };
/// The distance from one panel to the next, horizontally and vertically.
const PANEL_SPACING: (f64, f64) = (280.0, 86.0);

/// A rectangle, in pixels.
#[derive(Clone, Copy)]
struct Frame {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
}

impl Frame {
    fn shaded(self) -> Markup {
        html! { rect.panel x=(self.left) y=(self.top) width=(pixels(self.width)) height=(self.height) {} }
    }
}

/// A frame with its axes. The horizontal one counts generations.
struct Plot {
    frame: Frame,
    x_axis: Axis,
    y_axis: Axis,
}

impl Plot {
    fn x(&self, generation: f64) -> f64 {
        self.frame.left + self.frame.width * self.x_axis.at(generation) / 100.0
    }

    fn y(&self, value: f64) -> f64 {
        self.frame.top + self.frame.height * (1.0 - self.y_axis.at(value) / 100.0)
    }

    /// A line through one value per generation.
    fn series(&self, class: &str, values: impl Iterator<Item = Option<f64>>) -> Markup {
        let point = |(generation, value): (u32, Option<f64>)| {
            Some(format!(
                "{} {}",
                pixels(self.x(generation.into())),
                pixels(self.y(value.filter(|value| value.is_finite())?))
            ))
        };
        let points: Vec<String> = (1..).zip(values).filter_map(point).collect();
        // The empty segment at the end makes a single point visible as a dot.
        html! { @if !points.is_empty() { path class=(class) d={ "M" (points.join("L")) "h0" } {} "\n" } }
    }

    fn horizontal_line(&self, class: &str, value: f64) -> Markup {
        segment(class, self.frame.left, self.y(value), self.frame.width)
    }
}

pub(super) fn render(tuning: &Tuning<'_>, result: Option<&Assessment>) -> String {
    let settings = &tuning.settings;
    let x_axis = Axis::linear(1.0, settings.generations as f64);
    let height =
        FIRST_PANEL.top + tuning.parameters().len().div_ceil(PANELS_PER_ROW) as f64 * PANEL_SPACING.1;
    let status = match result {
        Some(result) => format!("Result on new seeds: {}", describe(settings, result)),
        None => format!("After {} of {} generations", tuning.generations().len(), settings.generations),
    };
    let caption = "Each parameter by generation, with its tuned value. The grey line marks 0.";
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) } width=(WIDTH) role="img" {
            (PreEscaped("\n<!-- tetris-sim tune, format 1 -->\n"))
            title { "Learning curve" }
            style { (PreEscaped(include_str!("curve.css"))) }
            rect width="100%" height="100%" fill="#fff" {}
            (text("title", CHART.left, 32.0, &title(tuning)))
            (text("", CHART.left, 54.0, &status))
            (chart(tuning, x_axis, result.and_then(|result| result.mean)))
            (text("", CHART.left, FIRST_PANEL.top - 34.0, caption))
            @for (index, value) in tuning.values().into_iter().enumerate() { (panel(tuning, index, value, x_axis)) }
        }
        "\n"
    };
    image.into_string()
}

fn chart(tuning: &Tuning<'_>, x_axis: Axis, result: Option<f64>) -> Markup {
    let generations = tuning.generations();
    let values = generations.iter().flat_map(|generation| [generation.median, generation.best]);
    let values = values.filter(|value| value.is_finite());
    let highest = 1.05 * values.clone().chain(result).fold(0.0, f64::max);
    let y_axis = if Axis::is_wide(values.clone()) {
        Axis::logarithmic(values.fold(f64::MAX, f64::min).max(1.0), 1.3 * highest)
    } else if tuning.settings.objective == Objective::Pieces && highest > 0.0 {
        // Every bot needs many pieces, so an axis from 0 would hide the differences.
        Axis::linear(0.95 * values.chain(result).fold(f64::MAX, f64::min), highest)
    } else {
        Axis::linear(0.0, highest)
    };
    let (plot, bottom) = (Plot { frame: CHART, x_axis, y_axis }, CHART.top + CHART.height);
    let y_label = unit(&tuning.settings) + if y_axis.logarithmic { " (log scale)" } else { "" };
    html! {
        (lower_boards(&plot, generations, tuning.rules().height()))
        @for tick in y_axis.ticks() {
            (plot.horizontal_line("grid", tick))
            (text("end", CHART.left - 8.0, plot.y(tick) + 4.0, &tick_label(tick)))
        }
        @for tick in x_axis.ticks() {
            @if tick.fract() == 0.0 { (text("middle", plot.x(tick), bottom + 18.0, &tick_label(tick))) }
        }
        (text("middle", CHART.left + CHART.width / 2.0, bottom + 38.0, "generation"))
        (text("name", CHART.left, CHART.top - 14.0, &y_label))

        (plot.series("median", generations.iter().map(|generation| Some(generation.median))))
        (plot.series("best", generations.iter().map(|generation| Some(generation.best))))
        (plot.series("centre", generations.iter().map(|generation| generation.centre)))
        (legend_entry("centre", 520.0))
        (legend_entry("best", 610.0))
        (legend_entry("median", 690.0))
        @if let Some(result) = result {
            (plot.horizontal_line("result", result))
            (legend_entry("result", 785.0))
        }
    }
}

fn legend_entry(class: &str, x: f64) -> Markup {
    html! { (segment(class, x, CHART.top - 18.0, 22.0)) (text("", x + 28.0, CHART.top - 14.0, class)) }
}

/// Shades the generations that were measured on a lower board.
fn lower_boards(plot: &Plot, generations: &[Generation], full_height: usize) -> Markup {
    let count = generations.iter().take_while(|generation| generation.height < full_height).count();
    let Some(last) = generations[..count].last() else { return Markup::default() };
    let (frame, first) = (plot.frame, generations[0].height);
    let rows = if first < last.height { format!("{first} to {}", last.height) } else { first.to_string() };
    html! {
        (Frame { width: plot.x(count as f64 + 0.5) - frame.left, ..frame }.shaded())
        (text("", frame.left, frame.top + frame.height + 38.0, &format!("Shaded: on boards of {rows} rows")))
    }
}

fn panel(tuning: &Tuning<'_>, index: usize, tuned_value: f64, x_axis: Axis) -> Markup {
    let left = FIRST_PANEL.left + (index % PANELS_PER_ROW) as f64 * PANEL_SPACING.0;
    let top = FIRST_PANEL.top + (index / PANELS_PER_ROW) as f64 * PANEL_SPACING.1;
    let frame = Frame { left, top, ..FIRST_PANEL };
    let values = tuning.generations().iter().map(|generation| generation.values[index]);
    let (low, high) = (values.clone().fold(0.0, f64::min), values.clone().fold(0.0, f64::max));
    let margin = 0.1 * (high - low);
    let plot = Plot { frame, x_axis, y_axis: Axis::linear(low - margin, high + margin) };
    html! {
        (frame.shaded())
        (plot.horizontal_line("zero", 0.0))
        (plot.series("value", values.map(Some)))
        (text("name", left, top - 6.0, &tuning.parameters()[index].name))
        (text("end", left + frame.width, top - 6.0, &format!("{tuned_value:?}")))
    }
}

/// A horizontal line segment.
fn segment(class: &str, x: f64, y: f64, length: f64) -> Markup {
    html! { path class=(class) d={ "M" (x) " " (pixels(y)) "h" (length) } {} }
}

fn text(class: &str, x: f64, y: f64, words: &str) -> Markup {
    html! { text class=(class) x=(pixels(x)) y=(pixels(y)) { (printable(words)) } "\n" }
}

fn pixels(position: f64) -> String {
    format!("{position:.1}")
}
