//! Drawing the board and its walls, with two characters per cell.

use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};

use super::tiles::Tile;
use super::{ColourMode, Scene};
use crate::engine::{Piece, Placement};

/// Rows drawn above the visible ones, where pieces spawn.
const SPAWN_ROWS: usize = 2;
const FRAME: Color = Color::Indexed(244);

/// Terminal themes do not change these entries of the 256-colour palette. Each is visible on black and
/// on white.
pub(crate) fn colour(tile: Tile) -> Color {
    Color::Indexed(match tile {
        Tile::Of(Piece::I) => 44,
        Tile::Of(Piece::O) => 220,
        Tile::Of(Piece::T) => 135,
        Tile::Of(Piece::S) => 77,
        Tile::Of(Piece::Z) => 203,
        Tile::Of(Piece::J) => 33,
        Tile::Of(Piece::L) => 208,
        Tile::Grey | Tile::Empty => 245,
    })
}

pub(crate) fn block(tile: Tile, colour_mode: ColourMode) -> Span<'static> {
    match (colour_mode, tile) {
        // The background fills the gaps that some fonts leave between blocks.
        (ColourMode::Colour, _) => "██".fg(colour(tile)).bg(colour(tile)),
        (ColourMode::Monochrome, Tile::Grey) => "##".into(),
        (ColourMode::Monochrome, _) => "[]".into(),
    }
}

impl Scene<'_> {
    pub(crate) fn well_width(&self) -> usize {
        2 * self.rules.width() + 2
    }

    /// From the spawn rows down to the floor. Pending garbage is a bar on the left wall.
    pub(crate) fn well_lines(&self, colour_mode: ColourMode) -> Vec<Line<'static>> {
        let (width, height) = (self.rules.width(), self.rules.height());
        let row = |y: usize| {
            let wall = if y < height { "│".fg(FRAME) } else { " ".into() };
            let has_pending = y < height && (y as u32) < self.pending.unwrap_or(0);
            let left = if has_pending { "▐".fg(Color::Indexed(196)) } else { wall.clone() };
            let right = if self.rows_to_clear >> y & 1 == 1 { "<".bold() } else { wall };
            [left]
                .into_iter()
                .chain((0..width).map(|x| self.cell(x, y, colour_mode)))
                .chain([right])
                .collect()
        };
        let floor = format!("╰{}╯", "──".repeat(width)).fg(FRAME);
        (0..height + SPAWN_ROWS).rev().map(row).chain([floor.into()]).collect()
    }

    fn cell(&self, x: usize, y: usize, colour_mode: ColourMode) -> Span<'static> {
        let here = |placement: &Placement| placement.cells().contains(&(x, y));
        let from_middle = (2 * x + 1).abs_diff(self.rules.width()) / 2;
        let covering = |placement: Option<Placement>| placement.filter(here).map(|at| Tile::Of(at.piece()));
        let planned = covering(self.planned);
        match (covering(self.falling).or(planned), self.tiles.tile(x, y), covering(self.ghost), colour_mode) {
            _ if self.clearing >> y & 1 == 1 => if from_middle < self.wiped { "  " } else { "▓▓" }.into(),
            (Some(_), _, _, ColourMode::Monochrome) => "██".into(),
            (Some(tile), ..) if planned.is_some() => "[]".fg(Color::Indexed(16)).bg(colour(tile)).bold(),
            (Some(tile), ..) | (None, tile @ (Tile::Of(_) | Tile::Grey), ..) => block(tile, colour_mode),
            (_, _, Some(tile), ColourMode::Colour) => "░░".fg(colour(tile)),
            (_, _, Some(_), ColourMode::Monochrome) => "::".into(),
            _ if y < self.rules.height() => " ·".fg(FRAME).dim(),
            _ => "  ".into(),
        }
    }
}
