//! A stretch of a game as an SVG that plays by CSS alone.
//!
//! The frames lie side by side like a film, which is pulled past a window in steps. There are three such
//! films: the stacks, the pieces, and the full rows. The second also drops once a frame, and the third
//! blinks. So five animations play any number of pieces. One unit is one cell.

use ratatui::style::Color;
use unicode_segmentation::UnicodeSegmentation;

use super::cursor::Shot;
use super::source::Source;
use crate::cli::compare::html::escape;
use crate::engine::{Piece, Placement};
use crate::input::printable::printable;
use crate::results::End;
use crate::text::grouped;
use crate::tui::screen::{Tile, colour, flat};

const PIXELS: usize = 18;
/// Above the visible rows, where pieces come from.
const TOP: usize = 2;
const PANEL: usize = 8;
const MIN_HEIGHT: usize = 18;
const BACKGROUND: &str = "#14161c";
/// It changes nothing to be seen. Without it Chromium makes each film a texture, and blurs it to fit.
const SHARP: &str = "stop-opacity:0";
/// How long the last frame stays, in milliseconds.
const REST: usize = 2000;

/// `frames` has the boards before each round, and then those after the last.
pub(super) fn render(source: &Source, frames: &[Vec<Shot>], pace: f64) -> String {
    let rules = source.rules();
    let (columns, rows) = (rules.width(), rules.height());
    let (board, height) = (1 + columns + PANEL, TOP + rows.max(MIN_HEIGHT) + 2);
    let width = board * source.names.len();
    let beat = ((1000.0 / pace).round() as usize).max(1);
    let steps = frames.len() - 1;

    let film = |draw: fn(&Shot) -> String, frames: &[Vec<Shot>]| {
        let shots = frames.iter().flatten().map(draw).enumerate().filter(|(_, drawing)| !drawing.is_empty());
        let placed = shots
            .map(|(i, drawing)| format!("<g transform=\"translate({} .5)\">{drawing}</g>\n", i * board + 1));
        format!("<g class=\"film\">\n{}</g>", placed.collect::<String>())
    };
    let colours: String =
        tiles().map(|tile| format!(".{}{{stroke:{}}}", class(tile), hex(colour(tile)))).collect();
    let shapes: String = Piece::ALL.map(shape).concat();
    let fixtures = |part: &dyn Fn(usize) -> String| -> String {
        let placed = |seat| format!("<g transform=\"translate({})\">{}</g>\n", seat * board + 1, part(seat));
        (0..source.names.len()).map(placed).collect()
    };
    let about = format!("{}, {columns}x{rows}, seed {}", rules.name(), source.seed);
    let title = words(&format!("{} under {about}", source.names.join(" against ")), usize::MAX);
    // A whole number of beats, so that the drops stay in step from one showing to the next.
    let (total, drop) = (steps * beat + REST.next_multiple_of(beat), rows + TOP);
    // The film has run out at this share of the time.
    let played = 100.0 * (steps * beat) as f64 / total as f64;

    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}" role="img">
<!-- tetris-sim watch, format 1 -->
<title>{title}</title>
<style>
text{{font:.8px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:#e8eaf0}}.dim{{fill:#8b91a3}}.end{{fill:#ffd700}}
path{{fill:none}}{colours}.full{{stroke:#fff}}.due{{stroke:#f33;stroke-width:.3}}
.film{{animation:film {total}ms steps({steps}) infinite}}
.drop{{animation:drop {beat}ms steps({drop}) infinite}}
.blink{{opacity:0;animation:blink {beat}ms step-end infinite}}
@keyframes film{{{played:.6}%,to{{transform:translateX(-{}px);{SHARP}}}}}
@keyframes drop{{from{{transform:translateY(-{drop}px)}}60%,to{{transform:none;{SHARP}}}}}
@keyframes blink{{72%{{opacity:.85;{SHARP}}}}}
</style>
<defs>{shapes}</defs>
<rect width="{width}" height="{height}" rx=".5" fill="{BACKGROUND}"/>
{}<svg width="{width}" height="{height}">
{}
<g class="drop">{}</g>
<g class="blink">{}</g>
</svg>
{}<text x="1" y="{}.4" class="dim" style="font-size:.65px">{}</text>
</svg>
"##,
        width * PIXELS,
        height * PIXELS,
        steps * width,
        fixtures(&|seat| backdrop(&frames[0][seat], &source.names[seat])),
        film(stack, frames),
        film(piece, &frames[..steps]),
        film(full_rows, &frames[..steps]),
        fixtures(&|_| grid(columns, rows)),
        height - 1,
        words(&about, (width - 2) * 5 / 2),
    )
}

/// What the panel lists: each heading with its row, and its figure if it is not over a piece.
fn entries(shot: &Shot) -> Vec<(&'static str, usize, Option<u64>)> {
    let (rules, totals) = (shot.scene.rules, shot.scene.totals);
    let pictures =
        [("Next", rules.preview() > 0), ("Hold", rules.has_hold())].into_iter().filter(|entry| entry.1);
    let figures = [("Pieces", totals.pieces), ("Lines", totals.lines), ("Score", totals.score)];
    let entries =
        pictures.map(|(name, _)| (name, None)).chain(figures.map(|(name, figure)| (name, Some(figure))));
    let mut row = TOP;
    let place = |(name, figure): (_, Option<u64>)| {
        let at = row;
        row += if figure.is_some() { 3 } else { 4 };
        (name, at, figure)
    };
    entries.map(place).collect()
}

fn backdrop(shot: &Shot, name: &str) -> String {
    let (columns, rows) = (shot.scene.rules.width(), shot.scene.rules.height());
    let heading =
        |(name, y, _)| format!("<text x=\"{}\" y=\"{y}.7\" class=\"dim\">{name}</text>", columns + 1);
    format!(
        "<rect y=\"{TOP}\" width=\"{columns}\" height=\"{rows}\" fill=\"#20232d\"/>\
         <text x=\"{}\" y=\"1.4\" font-weight=\"bold\">{}</text>{}",
        columns + 1,
        words(name, 14),
        entries(shot).into_iter().map(heading).collect::<String>()
    )
}

/// Lines in the colour of the background, which cut the runs of colour into cells.
fn grid(columns: usize, rows: usize) -> String {
    let across = (1..TOP + rows).map(|y| format!("M0 {y}h{columns}"));
    let lines: String = across.chain((1..columns).map(|x| format!("M{x} 0v{}", TOP + rows))).collect();
    format!("<path d=\"{lines}\" stroke=\"{BACKGROUND}\" stroke-width=\".07\"/>")
}

fn stack(shot: &Shot) -> String {
    let (scene, x) = (&shot.scene, shot.scene.rules.width() + 1);
    let mut drawing: String =
        tiles().map(|tile| cells(shot, class(tile), |x, y| scene.paint.tile(x, y) == tile)).collect();
    for (name, y, figure) in entries(shot) {
        let piece = if name == "Next" { scene.next.first().copied() } else { scene.held };
        drawing += &match (figure, piece) {
            (Some(figure), _) => format!("<text x=\"{x}\" y=\"{}.3\">{}</text>", y + 1, grouped(figure)),
            (None, Some(piece)) => format!("<use href=\"#{piece}\" x=\"{x}\" y=\"{}.2\"/>", y + 1),
            (None, None) => String::new(),
        };
    }
    let (rows, pending) = (scene.rules.height(), scene.pending.unwrap_or(0) as usize);
    if pending > 0 {
        drawing += &format!("<path class=\"due\" d=\"M-.3 {}.5v-{}\"/>", TOP + rows - 1, pending.min(rows));
    }
    let ending = |end: End| end.name().replace('_', " ");
    let y = TOP + rows.max(MIN_HEIGHT) - 1;
    drawing.extend(
        shot.end.map(|end| format!("<text x=\"{x}\" y=\"{y}.3\" class=\"end\">{}</text>", ending(end))),
    );
    drawing
}

fn piece(shot: &Shot) -> String {
    let drawn = |at: Placement| cells(shot, class(Tile::Of(at.piece())), |x, y| at.cells().contains(&(x, y)));
    shot.scene.planned.map(drawn).unwrap_or_default()
}

fn full_rows(shot: &Shot) -> String {
    cells(shot, "full", |_, y| shot.scene.filling >> y & 1 == 1)
}

/// The cells of a board for which `has` holds, as strokes one cell thick.
fn cells(shot: &Shot, class: &str, has: impl Fn(usize, usize) -> bool) -> String {
    let (columns, rows) = (shot.scene.rules.width(), shot.scene.rules.height() + TOP);
    let row = |y: usize| runs(&(0..columns).map(|x| has(x, y)).collect::<Vec<_>>(), rows - 1 - y);
    let path: String = (0..rows).map(row).collect();
    if path.is_empty() { path } else { format!("<path class=\"{class}\" d=\"{path}\"/>") }
}

fn runs(row: &[bool], y: usize) -> String {
    let mut x = 0;
    let stroke = |run: &[bool]| {
        x += run.len();
        run[0].then(|| format!("M{} {y}h{}", x - run.len(), run.len()))
    };
    row.chunk_by(PartialEq::eq).filter_map(stroke).collect()
}

fn shape(piece: Piece) -> String {
    let row = |(y, row): (usize, &str)| runs(&row.chars().map(|mark| mark == '#').collect::<Vec<_>>(), y);
    let path: String = flat(piece).into_iter().enumerate().map(row).collect();
    format!(
        "<path id=\"{piece}\" class=\"{piece}\" d=\"{path}\" stroke-width=\".93\" stroke-dasharray=\".93 .07\"/>"
    )
}

fn tiles() -> impl Iterator<Item = Tile> {
    Piece::ALL.map(Tile::Of).into_iter().chain([Tile::Grey])
}

fn class(tile: Tile) -> &'static str {
    if let Tile::Of(piece) = tile { ["I", "O", "T", "S", "Z", "J", "L"][piece as usize] } else { "G" }
}

/// A terminal's colour from its cube of 6 by 6 by 6, or from the greys after that.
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

/// Users' text as the content of an element, cut to `most` characters.
fn words(text: &str, most: usize) -> String {
    // XML has no place for these two.
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
    let cut = text.graphemes(true).count() > most;
    escape(&text.graphemes(true).take(most - usize::from(cut)).chain(cut.then_some("…")).collect::<String>())
}
