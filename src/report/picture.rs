//! Boards drawn as text, side by side.

use crate::engine::{Board, Placement};

const PAGE_WIDTH: usize = 100;

/// A board, and optionally a piece that is about to lock on it.
pub(crate) struct Picture<'a> {
    pub(crate) heading: String,
    pub(crate) board: &'a Board,
    pub(crate) placement: Option<Placement>,
}

/// Puts as many pictures in a row as fit the page. A placement is drawn with its piece's letter, and the
/// rows that it clears are marked.
pub(crate) fn render(pictures: &[Picture<'_>]) -> String {
    let widest = pictures.iter().map(Picture::width).max().unwrap_or(1);
    pictures.chunks((PAGE_WIDTH / widest).max(1)).map(side_by_side).collect::<Vec<_>>().join("\n")
}

fn side_by_side(pictures: &[Picture<'_>]) -> String {
    let top = pictures.iter().map(Picture::top).max().unwrap_or(0);
    let panels: Vec<_> = pictures.iter().map(|picture| (picture.lines(top), picture.width())).collect();
    let line =
        |i: usize| panels.iter().map(|(lines, width)| format!("{:width$}", lines[i])).collect::<String>();
    (0..top + 2).map(|i| line(i).trim_end().to_owned() + "\n").collect()
}

impl Picture<'_> {
    fn width(&self) -> usize {
        (2 * self.board.width() + 6).max(self.heading.len() + 3)
    }

    fn top(&self) -> usize {
        self.placement.map_or(0, |at| at.y() + at.height()).max(self.board.stack_height())
    }

    fn symbol(&self, x: usize, y: usize) -> char {
        match self.placement.filter(|placement| placement.cells().contains(&(x, y))) {
            Some(placement) => placement.piece().letter(),
            None if self.board.is_filled(x, y) => '#',
            None => '.',
        }
    }

    fn lines(&self, top: usize) -> Vec<String> {
        let row = |y| {
            let cells: String = (0..self.board.width()).flat_map(|x| [' ', self.symbol(x, y)]).collect();
            format!("{y:>2}{cells}{}", if cells.contains('.') { "" } else { " <" })
        };
        let axis: String = (0..self.board.width()).map(|x| format!(" {}", x % 10)).collect();
        let heading = format!("   {}", self.heading);
        [heading].into_iter().chain((0..top).rev().map(row)).chain([format!("  {axis}")]).collect()
    }
}
