//! The parts that the charts share.
//!
//! Positions are percentages, so a chart stretches to any screen while its text keeps its size.

use crate::report::axis::{Axis, tick_label};

/// Keeps a bot's name from becoming markup, in an element or an attribute.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The class that gives a bot its colour, and from the eleventh bot on its dashes.
pub(super) fn colour(bot: usize) -> String {
    format!("c{} d{}", bot % 10, bot / 10 % 3)
}

pub(super) fn vertical_grid(axis: &Axis) -> String {
    let line = |tick| format!(r#"<line class="grid" x1="{0:.2}%" x2="{0:.2}%" y2="100%"/>"#, axis.at(tick));
    axis.ticks().into_iter().map(line).collect()
}

/// The labels under a chart.
pub(super) fn scale(axis: &Axis, caption: &str) -> String {
    let label = |tick| format!(r#"<text x="{:.2}%" y="16">{}</text>"#, axis.at(tick), tick_label(tick));
    let labels: String = axis.ticks().into_iter().map(label).collect();
    let kind = if axis.logarithmic { " (log scale)" } else { "" };
    format!(r#"<svg class="scale" height="42">{labels}<text x="50%" y="36">{caption}{kind}</text></svg>"#)
}

/// One line of a chart that has a line for each bot or pair.
pub(super) struct Strip {
    pub class: String,
    /// Plain text, at the left and at the right.
    pub label: String,
    pub note: String,
    /// SVG elements.
    pub drawing: String,
}

/// Strips of `height` pixels over one shared axis.
pub(super) fn strips(strips: impl Iterator<Item = Strip>, height: u32, axis: &Axis, caption: &str) -> String {
    let grid = vertical_grid(axis);
    let rows: String = strips
        .map(|Strip { class, label, note, drawing }| {
            let (label, note) = (escape(&label), escape(&note));
            let breakable = label.replace(',', ",<wbr>");
            format!(
                "<span>{breakable}</span><svg class=\"{class}\" height=\"{height}\" role=\"img\" \
                 aria-label=\"{label}: {note}\">{grid}{drawing}</svg><small>{note}</small>\n"
            )
        })
        .collect();
    format!("<div class=\"strips\">\n{rows}<span></span>{}</div>\n", scale(axis, caption))
}
