//! A picture of known size, made of text. All text passes through here, and is made printable.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::input::printable::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    Colour,
    /// Shapes say what colours would.
    Plain,
}

impl Look {
    pub(super) fn from_environment() -> Self {
        let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        if refused { Look::Plain } else { Look::Colour }
    }
}

/// The terminal, in characters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) look: Look,
}

/// A width, and lines one below the other.
pub(crate) type Column = (usize, Vec<Line<'static>>);

pub(crate) struct Sheet {
    buffer: Buffer,
    cursor: Option<(usize, usize)>,
}

impl Sheet {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        Self { buffer: Buffer::empty(Rect::new(0, 0, width as u16, height as u16)), cursor: None }
    }

    /// Columns side by side over an empty line, in at least the size `least`. Also gives the middle of each.
    pub(crate) fn of_columns(columns: Vec<Column>, least: (usize, usize)) -> (Self, Vec<(usize, usize)>) {
        let width = columns.iter().map(|(width, _)| width + 1).sum::<usize>() - 1;
        let height = columns.iter().map(|(_, lines)| lines.len() + 1).fold(least.1, usize::max);
        let (mut sheet, mut middles, mut x) = (Self::new(width.max(least.0), height), Vec::new(), 0);
        for (width, lines) in columns {
            middles.push((x + width / 2, lines.len() / 2));
            sheet.column(x, 0, width, lines);
            x += width + 1;
        }
        (sheet, middles)
    }

    /// What stands in for a sheet that does not fit.
    pub(super) fn asking_for_room(wanted: &Sheet, room: Room) -> Self {
        let (needs, has) = ((wanted.width(), wanted.height()), (room.width, room.height));
        let sizes = format!("It needs {}x{}, and has {}x{}.", needs.0, needs.1, has.0, has.1);
        let sentences = ["The terminal is too small.", &sizes, "Paused; q quits."];
        let lines: Vec<_> = sentences.into_iter().flat_map(|text| wrapped(text, room.width)).collect();
        let mut sheet = Self::new(room.width, lines.len().min(room.height));
        lines.into_iter().enumerate().for_each(|(y, line)| sheet.centre(y, line));
        sheet
    }

    pub(crate) fn width(&self) -> usize {
        self.buffer.area.width.into()
    }

    pub(crate) fn height(&self) -> usize {
        self.buffer.area.height.into()
    }

    pub(crate) fn fits(&self, room: Room) -> bool {
        self.width() <= room.width && self.height() <= room.height
    }

    /// Writes a line in at most `width` columns. One that is cut short ends in `…`.
    pub(crate) fn put<'a>(&mut self, x: usize, y: usize, width: usize, line: impl Into<Line<'a>>) {
        let (line, width) = (shown(line.into()), width.min(self.width().saturating_sub(x)));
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
        let line = shown(line.into());
        self.put(self.width().saturating_sub(line.width()) / 2, y, self.width(), line);
    }

    /// Lays a framed box over the picture, with its middle at `(x, y)`. Returns where its text starts.
    pub(crate) fn card(&mut self, (x, y): (usize, usize), lines: Vec<Line<'_>>) -> (usize, usize) {
        let lines: Vec<_> = lines.into_iter().map(shown).collect();
        let width = (lines.iter().map(Line::width).max().unwrap_or(0) + 4).min(self.width());
        let height = (lines.len() + 2).min(self.height());
        let x = x.saturating_sub(width / 2).min(self.width() - width);
        let y = y.saturating_sub(height / 2).min(self.height() - height);
        let area = Rect::new(x as u16, y as u16, width as u16, height as u16);
        for row in area.rows().filter(|_| x > 0) {
            // Half of a wide character cannot be covered.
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

    pub(super) fn cursor(&self, room: Room) -> Option<(u16, u16)> {
        let (left, top) = self.corner(room);
        self.cursor.map(|(x, y)| (left + x as u16, top + y as u16))
    }

    /// The whole terminal, with this sheet in the middle. It must fit.
    pub(super) fn centred(&self, room: Room) -> Buffer {
        let (mut whole, (left, top)) = (Self::new(room.width, room.height).buffer, self.corner(room));
        for at in self.buffer.area.positions() {
            let cell = &mut whole[(left + at.x, top + at.y)];
            cell.clone_from(&self.buffer[at]);
            if room.look == Look::Plain {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
        }
        whole
    }

    fn corner(&self, room: Room) -> (u16, u16) {
        (((room.width - self.width()) / 2) as u16, ((room.height - self.height()) / 2) as u16)
    }
}

fn shown(mut line: Line<'_>) -> Line<'_> {
    line.spans.iter_mut().for_each(|span| span.content = printable(&span.content).into());
    line
}

/// Keys and what they do, on one line.
pub(crate) fn hints(hints: &[(&str, &str)]) -> Line<'static> {
    let spans = |(i, (key, does)): (usize, &(&str, &str))| {
        [Span::raw(if i == 0 { "" } else { "  " }), key.to_string().bold(), format!(" {does}").dim()]
    };
    hints.iter().enumerate().flat_map(spans).collect()
}

/// `text` with spaces after it, up to `width` columns.
pub(crate) fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// Breaks text between words, and within a word that is longer than a line.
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

    fn text(sheet: &Sheet) -> String {
        sheet.buffer.content.iter().map(|cell| cell.symbol()).collect()
    }

    #[test]
    fn control_codes_are_spelled_out_and_wide_text_is_cut_between_characters() {
        let mut sheet = Sheet::new(8, 2);
        sheet.put(0, 0, 8, "\u{1b}[");
        sheet.put(0, 1, 6, "테트리스");
        assert_eq!(text(&sheet), "\\u{1b}[ 테 트 …   ");
    }

    #[test]
    fn the_request_for_room_fits_any_terminal() {
        for (width, height) in [(1, 1), (2, 30), (30, 1), (12, 4)] {
            let room = Room { width, height, look: Look::Plain };
            assert!(Sheet::asking_for_room(&Sheet::new(80, 24), room).fits(room));
        }
    }
}
