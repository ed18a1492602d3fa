//! Part of a game as an SVG that is animated by CSS alone.
//!
//! The frames are laid out side by side in a strip, which moves past the viewport in steps, like a sprite
//! sheet. There are three strips: the stacks, the pieces and the full rows. The second also drops once per
//! frame, and the third blinks. So five animations can play any number of pieces. One unit is one cell.

use maud::{Markup, PreEscaped, html};
use ratatui::style::Color;
use unicode_segmentation::UnicodeSegmentation;

use super::cursor::BoardFrame;
use super::source::Source;
use crate::engine::{Piece, Rules};
use crate::input::printable::printable;
use crate::text::grouped;
use crate::tui::screen::{Scene, Tile, colour, preview_rows};

const PIXELS_PER_CELL: usize = 18;
/// Rows above the visible ones, where pieces spawn.
const SPAWN_ROWS: usize = 2;
const PANEL_WIDTH: usize = 8;
const PANEL_HEIGHT: usize = 18;
const BACKGROUND: &str = "#14161c";
/// Animating this has no visible effect. Without it, Chromium turns each strip into a texture, and blurs it.
const KEEP_SHARP: &str = "stop-opacity:0";
/// How long the last frame is shown.
const FINAL_PAUSE_MS: usize = 2000;

/// `frames` has the boards before each round, and then the boards after the last round.
pub(super) fn render(source: &Source, frames: &[Vec<BoardFrame<'_>>], pace: f64) -> String {
    let rules = &*source.rules;
    let board_width = 1 + rules.width() + PANEL_WIDTH;
    let width = board_width * source.names.len();
    let height = SPAWN_ROWS + rules.height().max(PANEL_HEIGHT) + 2;
    let steps = frames.len() - 1;
    let caption = format!("{}, {}x{}, seed {}", rules.name(), rules.width(), rules.height(), source.seed);
    let title = format!("{} under {caption}", source.names.join(" against "));

    let strip = |draw: fn(&BoardFrame<'_>) -> Markup, frames: &[Vec<BoardFrame<'_>>]| {
        html! {
            g.strip {
                "\n"
                @for (i, drawing) in frames.iter().flatten().map(draw).enumerate() {
                    @if !drawing.0.is_empty() {
                        g transform={ "translate(" (i * board_width + 1) " .5)" } { (drawing) }
                        "\n"
                    }
                }
            }
        }
    };
    let each_board = |draw: &dyn Fn(usize) -> Markup| {
        html! {
            @for seat in 0..source.names.len() {
                g transform={ "translate(" (seat * board_width + 1) ")" } { (draw(seat)) }
                "\n"
            }
        }
    };
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width * PIXELS_PER_CELL) height=(height * PIXELS_PER_CELL)
            viewBox={ "0 0 " (width) " " (height) } role="img"
        {
            (PreEscaped("\n<!-- tetris-sim watch, format 1 -->\n"))
            title { (truncated(&title, usize::MAX)) }
            style { (PreEscaped(style_sheet(steps, pace, width, rules.height() + SPAWN_ROWS))) }
            defs { @for piece in Piece::ALL { (preview_shape(piece)) } }
            "\n"
            rect width=(width) height=(height) rx=".5" fill=(BACKGROUND) {}
            (each_board(&|seat| backdrop(&frames[0][seat].scene, &source.names[seat])))
            svg width=(width) height=(height) {
                (strip(stack, frames))
                g.drop { (strip(planned_piece, &frames[..steps])) }
                g.blink { (strip(full_rows, &frames[..steps])) }
            }
            (each_board(&|_| grid(rules)))
            text.dim x="1" y={ (height - 1) ".4" } style="font-size:.65px" {
                (truncated(&caption, (width - 2) * 5 / 2))
            }
        }
        "\n"
    };
    image.into_string()
}

/// The CSS for `steps` frames that are each `width` cells wide, with pieces that drop by `drop` rows.
fn style_sheet(steps: usize, pace: f64, width: usize, drop: usize) -> String {
    let colours: String =
        tiles().map(|tile| format!(".{}{{stroke:{}}}", class(tile), hex(colour(tile)))).collect();
    let frame_ms = ((1000.0 / pace).round() as usize).max(1);
    // The total is a whole number of frames, so that the drops stay in step when the animation loops.
    let total_ms = steps * frame_ms + FINAL_PAUSE_MS.next_multiple_of(frame_ms);
    let last_frame_percent = 100.0 * (steps * frame_ms) as f64 / total_ms as f64;
    let distance = steps * width;
    format!(
        r#"
text{{font:.8px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:#e8eaf0}}.dim{{fill:#8b91a3}}.end{{fill:#ffd700}}
path{{fill:none}}{colours}.full{{stroke:#fff}}.pending{{stroke:#f33;stroke-width:.3}}
.strip{{animation:strip {total_ms}ms steps({steps}) infinite}}
.drop{{animation:drop {frame_ms}ms steps({drop}) infinite}}
.blink{{opacity:0;animation:blink {frame_ms}ms step-end infinite}}
@keyframes strip{{{last_frame_percent:.6}%,to{{transform:translateX(-{distance}px);{KEEP_SHARP}}}}}
@keyframes drop{{from{{transform:translateY(-{drop}px)}}60%,to{{transform:none;{KEEP_SHARP}}}}}
@keyframes blink{{72%{{opacity:.85;{KEEP_SHARP}}}}}
"#
    )
}

/// What is shown under a heading in the panel.
enum PanelItem {
    Piece(Option<Piece>),
    Count(u64),
}

/// Each heading of the panel, with its row and its item.
fn panel(scene: &Scene<'_>) -> Vec<(&'static str, usize, PanelItem)> {
    let (mut entries, mut row) = (Vec::new(), SPAWN_ROWS);
    let mut add = |heading, item| {
        let height = if let PanelItem::Piece(_) = item { 4 } else { 3 };
        entries.push((heading, row, item));
        row += height;
    };
    if scene.rules.preview() > 0 {
        add("Next", PanelItem::Piece(scene.next.first().copied()));
    }
    if scene.rules.has_hold() {
        add("Hold", PanelItem::Piece(scene.held));
    }
    add("Pieces", PanelItem::Count(scene.totals.pieces));
    add("Lines", PanelItem::Count(scene.totals.lines));
    add("Score", PanelItem::Count(scene.totals.score));
    entries
}

/// The parts of a board that never change.
fn backdrop(scene: &Scene<'_>, name: &str) -> Markup {
    let x = scene.rules.width() + 1;
    html! {
        rect y=(SPAWN_ROWS) width=(scene.rules.width()) height=(scene.rules.height()) fill="#20232d" {}
        text x=(x) y="1.4" font-weight="bold" { (truncated(name, 14)) }
        @for (heading, y, _) in panel(scene) { text.dim x=(x) y={ (y) ".7" } { (heading) } }
    }
}

/// Lines in the background colour, which divide the runs of colour into cells.
fn grid(rules: &Rules) -> Markup {
    let (columns, rows) = (rules.width(), SPAWN_ROWS + rules.height());
    let horizontal = (1..rows).map(|y| format!("M0 {y}h{columns}"));
    let lines: String = horizontal.chain((1..columns).map(|x| format!("M{x} 0v{rows}"))).collect();
    html! { path d=(lines) stroke=(BACKGROUND) stroke-width=".07" {} }
}

/// The locked cells, the panel's items, the pending garbage, and how the board ended.
fn stack(board: &BoardFrame<'_>) -> Markup {
    let scene = &board.scene;
    let (x, rows) = (scene.rules.width() + 1, scene.rules.height());
    let pending = rows.min(scene.pending.unwrap_or(0) as usize);
    html! {
        @for tile in tiles() { (cells(scene, class(tile), &|x, y| scene.tiles.tile(x, y) == tile)) }
        @for (_, y, item) in panel(scene) {
            @match item {
                PanelItem::Count(count) => text x=(x) y={ (y + 1) ".3" } { (grouped(count)) },
                PanelItem::Piece(Some(piece)) => use href={ "#" (piece) } x=(x) y={ (y + 1) ".2" } {},
                PanelItem::Piece(None) => {},
            }
        }
        @if pending > 0 { path.pending d={ "M-.3 " (SPAWN_ROWS + rows - 1) ".5v-" (pending) } {} }
        @if let Some(end) = board.end {
            text.end x=(x) y={ (SPAWN_ROWS + rows.max(PANEL_HEIGHT) - 1) ".3" } { (end.name().replace('_', " ")) }
        }
    }
}

fn planned_piece(board: &BoardFrame<'_>) -> Markup {
    let Some(placement) = board.scene.planned else { return html! {} };
    cells(&board.scene, class(Tile::Of(placement.piece())), &|x, y| placement.cells().contains(&(x, y)))
}

fn full_rows(board: &BoardFrame<'_>) -> Markup {
    cells(&board.scene, "full", &|_, y| board.scene.rows_to_clear >> y & 1 == 1)
}

/// Draws the cells for which `is_filled` is true, as horizontal strokes that are one cell thick.
fn cells(scene: &Scene<'_>, class: &str, is_filled: &dyn Fn(usize, usize) -> bool) -> Markup {
    let (columns, rows) = (scene.rules.width(), scene.rules.height() + SPAWN_ROWS);
    let row = |y: usize| strokes(&(0..columns).map(|x| is_filled(x, y)).collect::<Vec<_>>(), rows - 1 - y);
    let path: String = (0..rows).map(row).collect();
    html! { @if !path.is_empty() { path class=(class) d=(path) {} } }
}

/// Path data with one stroke for each run of filled cells in a row.
fn strokes(row: &[bool], y: usize) -> String {
    let (mut path, mut x) = (String::new(), 0);
    for run in row.chunk_by(PartialEq::eq) {
        if run[0] {
            path += &format!("M{x} {y}h{}", run.len());
        }
        x += run.len();
    }
    path
}

fn preview_shape(piece: Piece) -> Markup {
    let row = |(y, row): (usize, &str)| strokes(&row.chars().map(|cell| cell == '#').collect::<Vec<_>>(), y);
    let path: String = preview_rows(piece).into_iter().enumerate().map(row).collect();
    html! { path id=(piece) class=(piece) d=(path) stroke-width=".93" stroke-dasharray=".93 .07" {} }
}

fn tiles() -> impl Iterator<Item = Tile> {
    Piece::ALL.map(Tile::Of).into_iter().chain([Tile::Grey])
}

fn class(tile: Tile) -> &'static str {
    if let Tile::Of(piece) = tile { ["I", "O", "T", "S", "Z", "J", "L"][piece as usize] } else { "G" }
}

/// Converts a colour of the 256-colour palette: from its 6x6x6 cube, or from the greys that follow it.
fn hex(colour: Color) -> String {
    let [red, green, blue] = match colour {
        Color::Indexed(index @ 16..=231) => {
            [36, 6, 1].map(|place| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / place % 6)])
        }
        Color::Indexed(index @ 232..) => [8 + 10 * (index - 232); 3],
        _ => [128; 3],
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Users' text, with at most `max_length` characters and none that XML forbids.
fn truncated(text: &str, max_length: usize) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
    if text.graphemes(true).count() <= max_length {
        return text;
    }
    text.graphemes(true).take(max_length - 1).chain(["…"]).collect()
}
