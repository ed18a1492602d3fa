//! Everything that is drawn for one board at one moment, and the panel beside it.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::tiles::Tile;
use super::well::{block, colour};
use super::{ColourMode, Tiles};
use crate::engine::{Clear, Game, Piece, Placement, Rules, Spin, Totals};
use crate::text::{compact, grouped};

pub(crate) const PANEL_WIDTH: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Scene<'r> {
    pub(crate) rules: &'r Rules,
    pub(crate) tiles: Tiles,
    pub(crate) falling: Option<Placement>,
    pub(crate) ghost: Option<Placement>,
    /// Where a bot is about to put its piece.
    pub(crate) planned: Option<Placement>,
    /// Bit `y` is set for each row that the planned move will clear.
    pub(crate) rows_to_clear: u64,
    /// Bit `y` is set for each row that is being cleared.
    pub(crate) clearing: u64,
    /// How many columns of those rows have been erased, on each side of the middle.
    pub(crate) wiped: usize,
    pub(crate) next: Vec<Piece>,
    pub(crate) held: Option<Piece>,
    /// The held piece's clockwise turns from its spawn state. They matter under rules whose hold swaps.
    pub(crate) held_state: u8,
    pub(crate) totals: Totals,
    pub(crate) level: u32,
    /// `None` in a game without garbage.
    pub(crate) pending: Option<u32>,
}

impl<'r> Scene<'r> {
    /// The scene without a falling piece.
    pub(crate) fn of(game: &Game<'r>, tiles: Tiles, garbage: bool) -> Self {
        Self {
            rules: game.position().rules(),
            tiles,
            falling: None,
            ghost: None,
            planned: None,
            rows_to_clear: 0,
            clearing: 0,
            wiped: 0,
            next: game.preview().collect(),
            held: game.held(),
            held_state: 0,
            totals: *game.totals(),
            level: game.position().level(),
            pending: garbage.then(|| game.pending_garbage()),
        }
    }

    /// The preview: pictures of the first few pieces, and letters for the rest. Its height is constant.
    pub(crate) fn next_lines(&self, pictures: usize, colour_mode: ColourMode) -> Vec<Line<'static>> {
        let pictures = pictures.min(self.rules.preview());
        let letter = |piece: &Piece| piece.to_string().fg(colour(Tile::Of(*piece))).bold();
        let later = self.next.iter().skip(pictures).map(letter);
        let heading: Line<'_> = ["Next  ".dim()].into_iter().chain(later).collect();
        let drawn = (0..pictures).flat_map(|i| picture(self.next.get(i).copied(), colour_mode));
        (pictures > 0).then_some(heading).into_iter().chain(drawn).collect()
    }

    pub(crate) fn hold_lines(&self, colour_mode: ColourMode) -> Vec<Line<'static>> {
        if !self.rules.has_hold() {
            return Vec::new();
        }
        let drawn = if self.rules.swaps_hold() {
            oriented_picture(
                self.held.map(|piece| self.rules.rotation().outline(piece, self.held_state)),
                colour_mode,
            )
            .to_vec()
        } else {
            picture(self.held, colour_mode).to_vec()
        };
        ["Hold".dim().into()].into_iter().chain(drawn).collect()
    }

    pub(crate) fn stat_lines(&self) -> Vec<Line<'static>> {
        let values = [
            ("Score", Some(self.totals.score)),
            ("Lines", Some(self.totals.lines)),
            ("Level", self.rules.has_levels().then_some(self.level.into())),
            ("To go", self.rules.goal().map(|goal| goal.remaining(&self.totals))),
            ("Garbage", self.pending.map(u64::from)),
        ];
        values.into_iter().filter_map(|(name, value)| Some(stat_line(name, value?))).collect()
    }
}

/// A name and a value, as wide as a panel. A long value loses its commas before it loses digits, because
/// stepping by one piece changes only the last digit.
pub(crate) fn stat_line(name: &'static str, value: u64) -> Line<'static> {
    const MAX_DIGITS: usize = 10;
    let width = PANEL_WIDTH - name.len() - 2;
    let digits = match (grouped(value), value.to_string()) {
        (grouped, _) if grouped.len() <= width => grouped,
        (_, plain) if plain.len() <= MAX_DIGITS => plain,
        _ => compact(value as f64),
    };
    name[..name.len().min(PANEL_WIDTH - 1 - digits.len())].dim() + format!(" {digits:>width$}").bold()
}

/// The two rows of a piece as the preview shows it, top row first.
pub(crate) fn preview_rows(piece: Piece) -> [&'static str; 2] {
    match piece {
        Piece::I => ["", "####"],
        Piece::O => [".##", ".##"],
        Piece::T => [".#", "###"],
        Piece::S => [".##", "##"],
        Piece::Z => ["##", ".##"],
        Piece::J => ["#", "###"],
        Piece::L => ["..#", "###"],
    }
}

/// A piece, and an empty line.
fn picture(piece: Option<Piece>, colour_mode: ColourMode) -> [Line<'static>; 3] {
    let Some(piece) = piece else { return Default::default() };
    let cell = |mark| if mark == '#' { block(Tile::Of(piece), colour_mode) } else { Span::raw("  ") };
    let [upper, lower] = preview_rows(piece);
    [upper, lower, ""].map(|row| row.chars().map(cell).collect())
}

/// A piece in its current orientation. It takes four rows, the height of an upright I.
fn oriented_picture(outline: Option<Placement>, colour_mode: ColourMode) -> [Line<'static>; 4] {
    let Some(outline) = outline else { return Default::default() };
    let cell = |x, y| match outline.cells().contains(&(x, y)) {
        true => block(Tile::Of(outline.piece()), colour_mode),
        false => Span::raw("  "),
    };
    let row = |y| (0..outline.width()).map(|x| cell(x, y)).collect();
    [1, 2, 3, 4].map(|down| outline.height().checked_sub(down).map(row).unwrap_or_default())
}

/// A clear's short name, such as `T-spin double`. It is empty for a piece that only locks.
pub(crate) fn clear_label(clear: Clear, piece: Piece) -> String {
    let lines = ["", "Single", "Double", "Triple", "Tetris"][usize::from(clear.lines)];
    match clear.spin {
        _ if clear.perfect => "Perfect clear".to_owned(),
        Spin::None => lines.to_owned(),
        Spin::Mini => format!("Mini {piece}-spin"),
        Spin::Full => format!("T-spin {}", lines.to_lowercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::stat_line;

    #[test]
    fn a_count_of_billions_is_still_exact_and_fits_the_panel() {
        let lines =
            [1234, 519_165_316, 1_519_165_316, 15_191_653_160].map(|n| stat_line("Pieces", n).to_string());
        assert_eq!(lines, ["Pieces    1,234", "Pieces 519165316", "Piece 1519165316", "Pieces    15.2B"]);
    }
}
