//! The board between its walls, two characters a cell.

use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};

use super::paint::Tile;
use super::{Look, Scene};
use crate::engine::{Piece, Placement};

/// Rows drawn above the visible ones, where pieces spawn.
const SPAWN_ROWS: usize = 2;
const FRAME: Color = Color::Indexed(244);

/// From the 256 colours that themes leave alone. Each stands out on both black and white.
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

pub(crate) fn solid(tile: Tile, look: Look) -> Span<'static> {
    match (look, tile) {
        // The background fills the gaps that some fonts leave between blocks.
        (Look::Colour, _) => "██".fg(colour(tile)).bg(colour(tile)),
        (Look::Plain, Tile::Grey) => "##".into(),
        (Look::Plain, _) => "[]".into(),
    }
}

impl Scene {
    pub(crate) fn well_width(&self) -> usize {
        2 * self.rules.width() + 2
    }

    /// From the spawn rows down to the floor. Pending garbage climbs the left wall.
    pub(crate) fn well_lines(&self, look: Look) -> Vec<Line<'static>> {
        let (width, height) = (self.rules.width(), self.rules.height());
        let row = |y: usize| {
            let wall = if y < height { "│".fg(FRAME) } else { " ".into() };
            let threatened = y < height && (y as u32) < self.pending.unwrap_or(0);
            let left = if threatened { "▐".fg(Color::Indexed(196)) } else { wall.clone() };
            let right = if self.filling >> y & 1 == 1 { "<".bold() } else { wall };
            [left].into_iter().chain((0..width).map(|x| self.cell(x, y, look))).chain([right]).collect()
        };
        let floor = format!("╰{}╯", "──".repeat(width)).fg(FRAME);
        (0..height + SPAWN_ROWS).rev().map(row).chain([floor.into()]).collect()
    }

    fn cell(&self, x: usize, y: usize, look: Look) -> Span<'static> {
        let here = |placement: &Placement| placement.cells().contains(&(x, y));
        let from_middle = (2 * x + 1).abs_diff(self.rules.width()) / 2;
        let covering = |placement: Option<Placement>| placement.filter(here).map(|at| Tile::Of(at.piece()));
        let planned = covering(self.planned);
        match (covering(self.falling).or(planned), self.paint.tile(x, y), covering(self.ghost), look) {
            _ if self.clearing >> y & 1 == 1 => if from_middle < self.wiped { "  " } else { "▓▓" }.into(),
            (Some(_), _, _, Look::Plain) => "██".into(),
            (Some(tile), ..) if planned.is_some() => "[]".fg(Color::Indexed(16)).bg(colour(tile)).bold(),
            (Some(tile), ..) | (None, tile @ (Tile::Of(_) | Tile::Grey), ..) => solid(tile, look),
            (_, _, Some(tile), Look::Colour) => "░░".fg(colour(tile)),
            (_, _, Some(_), Look::Plain) => "::".into(),
            _ if y < self.rules.height() => " ·".fg(FRAME).dim(),
            _ => "  ".into(),
        }
    }
}
