//! A fixed-size grid of text. Everything on the screen is drawn here, with control characters escaped.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::input::printable::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColourMode {
    Colour,
    /// Different characters take the place of colours.
    Monochrome,
}

impl ColourMode {
    pub(super) fn from_environment() -> Self {
        let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        if no_color { ColourMode::Monochrome } else { ColourMode::Colour }
    }
}

/// The terminal's size in characters, and its colour mode.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) colour_mode: ColourMode,
}

/// A column's width, and its lines from the top.
pub(crate) type Column = (usize, Vec<Line<'static>>);

pub(crate) struct Canvas {
    buffer: Buffer,
    cursor: Option<(usize, usize)>,
}

impl Canvas {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        Self { buffer: Buffer::empty(Rect::new(0, 0, width as u16, height as u16)), cursor: None }
    }

    /// Puts columns side by side, above one empty line. Also returns the centre of each column.
    pub(crate) fn of_columns(columns: Vec<Column>, min_size: (usize, usize)) -> (Self, Vec<(usize, usize)>) {
        let width = columns.iter().map(|(width, _)| width + 1).sum::<usize>() - 1;
        let height = columns.iter().map(|(_, lines)| lines.len() + 1).fold(min_size.1, usize::max);
        let (mut canvas, mut centres, mut x) = (Self::new(width.max(min_size.0), height), Vec::new(), 0);
        for (width, lines) in columns {
            centres.push((x + width / 2, lines.len() / 2));
            canvas.column(x, 0, width, lines);
            x += width + 1;
        }
        (canvas, centres)
    }

    /// What is shown instead of a canvas that does not fit.
    pub(super) fn too_small_notice(wanted: &Canvas, viewport: Viewport) -> Self {
        let (needs, has) = ((wanted.width(), wanted.height()), (viewport.width, viewport.height));
        let sizes = format!("It needs {}x{}, and has {}x{}.", needs.0, needs.1, has.0, has.1);
        let sentences = ["The terminal is too small.", &sizes, "Paused. Press q to quit."];
        let lines: Vec<_> = sentences.into_iter().flat_map(|text| wrapped(text, viewport.width)).collect();
        let mut canvas = Self::new(viewport.width, lines.len().min(viewport.height));
        lines.into_iter().enumerate().for_each(|(y, line)| canvas.centre(y, line));
        canvas
    }

    pub(crate) fn width(&self) -> usize {
        self.buffer.area.width.into()
    }

    pub(crate) fn height(&self) -> usize {
        self.buffer.area.height.into()
    }

    pub(crate) fn fits(&self, viewport: Viewport) -> bool {
        self.width() <= viewport.width && self.height() <= viewport.height
    }

    /// Writes a line in at most `width` columns. A longer line is truncated, and ends in `…`.
    pub(crate) fn put<'a>(&mut self, x: usize, y: usize, width: usize, line: impl Into<Line<'a>>) {
        let (line, width) = (escaped(line.into()), width.min(self.width().saturating_sub(x)));
        if y < self.height() && width > 0 {
            let cut = line.width() > width;
            let (end, y) = self.buffer.set_line(x as u16, y as u16, &line, (width - usize::from(cut)) as u16);
            if cut {
                self.buffer[(end, y)].set_symbol("…");
            }
        }
    }

    /// Writes lines one below the other.
    fn column(&mut self, x: usize, y: usize, width: usize, lines: Vec<Line<'_>>) {
        (y..).zip(lines).for_each(|(y, line)| self.put(x, y, width, line));
    }

    pub(crate) fn centre<'a>(&mut self, y: usize, line: impl Into<Line<'a>>) {
        let line = escaped(line.into());
        self.put(self.width().saturating_sub(line.width()) / 2, y, self.width(), line);
    }

    /// Draws a framed box centred on `(x, y)`. Returns where its text starts.
    pub(crate) fn popup(&mut self, (x, y): (usize, usize), lines: Vec<Line<'_>>) -> (usize, usize) {
        let lines: Vec<_> = lines.into_iter().map(escaped).collect();
        let width = (lines.iter().map(Line::width).max().unwrap_or(0) + 4).min(self.width());
        let height = (lines.len() + 2).min(self.height());
        let x = x.saturating_sub(width / 2).min(self.width() - width);
        let y = y.saturating_sub(height / 2).min(self.height() - height);
        let area = Rect::new(x as u16, y as u16, width as u16, height as u16);
        for row in area.rows().filter(|_| x > 0) {
            // A wide character cannot be half covered, so it is removed.
            let before = &mut self.buffer[(row.x - 1, row.y)];
            if before.symbol().width() > 1 {
                before.set_symbol(" ");
            }
        }
        Clear.render(area, &mut self.buffer);
        Block::bordered().border_type(BorderType::Rounded).render(area, &mut self.buffer);
        self.column(x + 2, y + 1, width.saturating_sub(4), lines);
        (x + 2, y + 1)
    }

    pub(crate) fn set_cursor(&mut self, x: usize, y: usize) {
        self.cursor = Some((x, y));
    }

    pub(super) fn cursor(&self, viewport: Viewport) -> Option<(u16, u16)> {
        let (left, top) = self.corner(viewport);
        self.cursor.map(|(x, y)| (left + x as u16, top + y as u16))
    }

    /// The whole terminal, with this canvas in the middle. The canvas must fit.
    pub(super) fn centred(&self, viewport: Viewport) -> Buffer {
        let (mut whole, (left, top)) =
            (Self::new(viewport.width, viewport.height).buffer, self.corner(viewport));
        for at in self.buffer.area.positions() {
            let cell = &mut whole[(left + at.x, top + at.y)];
            cell.clone_from(&self.buffer[at]);
            if viewport.colour_mode == ColourMode::Monochrome {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
        }
        whole
    }

    fn corner(&self, viewport: Viewport) -> (u16, u16) {
        (((viewport.width - self.width()) / 2) as u16, ((viewport.height - self.height()) / 2) as u16)
    }
}

fn escaped(mut line: Line<'_>) -> Line<'_> {
    line.spans.iter_mut().for_each(|span| span.content = printable(&span.content).into());
    line
}

/// Keys and what they do, on one line.
pub(crate) fn hints(hints: &[(&str, &str)]) -> Line<'static> {
    let spans = |(i, (key, description)): (usize, &(&str, &str))| {
        [Span::raw(if i == 0 { "" } else { "  " }), key.to_string().bold(), format!(" {description}").dim()]
    };
    hints.iter().enumerate().flat_map(spans).collect()
}

/// `text` with spaces after it, up to `width` columns.
pub(crate) fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// Wraps text between words. A word that is longer than a line is split.
pub(crate) fn wrapped(text: &str, width: usize) -> Vec<Line<'static>> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in printable(text).split_inclusive(' ') {
        let fits =
            |line: &str, more: &str| line.is_empty() || line.width() + more.trim_end().width() <= width;
        let parts = if word.trim_end().width() > width { word.graphemes(true).collect() } else { vec![word] };
        for part in parts {
            if !fits(&line, part) {
                lines.push(std::mem::take(&mut line));
            }
            line += part;
        }
    }
    lines.into_iter().chain([line]).map(|line| line.trim_end().to_owned().into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(canvas: &Canvas) -> String {
        canvas.buffer.content.iter().map(|cell| cell.symbol()).collect()
    }

    #[test]
    fn control_codes_are_escaped_and_wide_text_is_cut_between_characters() {
        let mut canvas = Canvas::new(8, 2);
        canvas.put(0, 0, 8, "\u{1b}[");
        canvas.put(0, 1, 6, "테트리스");
        assert_eq!(text(&canvas), "\\u{1b}[ 테 트 …   ");
    }

    #[test]
    fn the_too_small_notice_fits_any_terminal() {
        for (width, height) in [(1, 1), (2, 30), (30, 1), (12, 4)] {
            let viewport = Viewport { width, height, colour_mode: ColourMode::Monochrome };
            assert!(Canvas::too_small_notice(&Canvas::new(80, 24), viewport).fits(viewport));
        }
    }
}
