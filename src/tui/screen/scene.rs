//! One board at one moment, and the panel beside it.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::paint::Tile;
use super::well::{colour, solid};
use super::{Look, Paint};
use crate::engine::{Clear, Game, Piece, Placement, Rules, Spin, Totals};
use crate::text::{compact, grouped};

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub(crate) rules: &'static Rules,
    pub(crate) paint: Paint,
    pub(crate) falling: Option<Placement>,
    pub(crate) ghost: Option<Placement>,
    /// Where a bot is about to put its piece, and a bit for each row that this clears.
    pub(crate) planned: Option<Placement>,
    pub(crate) filling: u64,
    /// Bit `y` is set for each row that is being cleared.
    pub(crate) clearing: u64,
    /// How many columns of those rows have gone, on each side of the middle.
    pub(crate) wiped: usize,
    pub(crate) next: Vec<Piece>,
    pub(crate) held: Option<Piece>,
    /// Its clockwise turns from the spawn, which count under rules whose hold swaps.
    pub(crate) held_state: u8,
    pub(crate) totals: Totals,
    pub(crate) level: u32,
    /// `None` in a game without garbage.
    pub(crate) pending: Option<u32>,
}

impl Scene {
    pub(crate) const PANEL_WIDTH: usize = 16;

    /// The game with no piece in the air.
    pub(crate) fn of(game: &Game<'static>, paint: Paint, garbage: bool) -> Self {
        Self {
            rules: game.position().rules(),
            paint,
            falling: None,
            ghost: None,
            planned: None,
            filling: 0,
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

    /// The preview: the first few pieces drawn, and the letters of the rest. Its height never varies.
    pub(crate) fn next_lines(&self, pictures: usize, look: Look) -> Vec<Line<'static>> {
        let pictures = pictures.min(self.rules.preview());
        let letter = |piece: &Piece| piece.to_string().fg(colour(Tile::Of(*piece))).bold();
        let later = self.next.iter().skip(pictures).map(letter);
        let heading: Line<'_> = ["Next  ".dim()].into_iter().chain(later).collect();
        let drawn = (0..pictures).flat_map(|i| picture(self.next.get(i).copied(), look));
        (pictures > 0).then_some(heading).into_iter().chain(drawn).collect()
    }

    pub(crate) fn hold_lines(&self, look: Look) -> Vec<Line<'static>> {
        let drawn = if self.rules.swaps_hold() {
            facing(self.held.map(|piece| self.rules.rotation().outline(piece, self.held_state)), look)
                .to_vec()
        } else {
            picture(self.held, look).to_vec()
        };
        let lines = ["Hold".dim().into()].into_iter().chain(drawn);
        lines.filter(|_| self.rules.has_hold()).collect()
    }

    pub(crate) fn figure_lines(&self) -> Vec<Line<'static>> {
        let figures = [
            ("Score", Some(self.totals.score)),
            ("Lines", Some(self.totals.lines)),
            ("Level", self.rules.has_levels().then_some(self.level.into())),
            ("Garbage", self.pending.map(u64::from)),
        ];
        figures.into_iter().filter_map(|(name, figure)| Some(figure_line(name, figure?))).collect()
    }
}

/// A name and a figure, as wide as a panel. Exact digits go before commas, since a step changes only the last.
pub(crate) fn figure_line(name: &'static str, figure: u64) -> Line<'static> {
    const MAX_DIGITS: usize = 10;
    let width = Scene::PANEL_WIDTH - name.len() - 2;
    let digits = match (grouped(figure), figure.to_string()) {
        (grouped, _) if grouped.len() <= width => grouped,
        (_, plain) if plain.len() <= MAX_DIGITS => plain,
        _ => compact(figure as f64),
    };
    name[..name.len().min(Scene::PANEL_WIDTH - 1 - digits.len())].dim() + format!(" {digits:>width$}").bold()
}

/// The rows of a piece that lies flat, top first.
pub(crate) fn flat(piece: Piece) -> [&'static str; 2] {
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
fn picture(piece: Option<Piece>, look: Look) -> [Line<'static>; 3] {
    let Some(piece) = piece else { return Default::default() };
    let cell = |mark| if mark == '#' { solid(Tile::Of(piece), look) } else { Span::raw("  ") };
    let [upper, lower] = flat(piece);
    [upper, lower, ""].map(|row| row.chars().map(cell).collect())
}

/// A piece the way that it faces, at the top of the four rows that an upright I takes.
fn facing(outline: Option<Placement>, look: Look) -> [Line<'static>; 4] {
    let Some(outline) = outline else { return Default::default() };
    let cell = |x, y| match outline.cells().contains(&(x, y)) {
        true => solid(Tile::Of(outline.piece()), look),
        false => Span::raw("  "),
    };
    let row = |y| (0..outline.width()).map(|x| cell(x, y)).collect();
    [1, 2, 3, 4].map(|down| outline.height().checked_sub(down).map(row).unwrap_or_default())
}

/// What players call a clear. It is empty for a plain lock.
pub(crate) fn callout(clear: Clear) -> String {
    let lines = ["", "Single", "Double", "Triple", "Tetris"][usize::from(clear.lines)];
    match clear.spin {
        _ if clear.perfect => "Perfect clear".to_owned(),
        Spin::None => lines.to_owned(),
        Spin::Mini => "Mini T-spin".to_owned(),
        Spin::Full => format!("T-spin {}", lines.to_lowercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::figure_line;

    #[test]
    fn a_count_of_billions_is_still_exact_and_fits_the_panel() {
        let lines =
            [1234, 519_165_316, 1_519_165_316, 15_191_653_160].map(|n| figure_line("Pieces", n).to_string());
        assert_eq!(lines, ["Pieces    1,234", "Pieces 519165316", "Piece 1519165316", "Pieces    15.2B"]);
    }
}
