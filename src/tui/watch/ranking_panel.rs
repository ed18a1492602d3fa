//! The best few moves side by side, with a row for each feature.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use crate::analyze::{Candidate, MoveRanking};
use crate::engine::Placement;
use crate::eval::AnyFeature;
use crate::tui::screen::{Tile, colour};

const NAME_WIDTH: usize = 19;
const CELL_WIDTH: usize = 7;
/// The weights are shown only if there is also room for this many moves.
const MIN_MOVES_WITH_WEIGHTS: usize = 4;
pub(super) const MIN_WIDTH: usize = NAME_WIDTH + 2 * CELL_WIDTH;
pub(super) const MAX_WIDTH: usize = NAME_WIDTH + 7 * CELL_WIDTH;

/// `drawn` is the index of the move that is drawn on the board.
pub(super) fn lines(ranking: &MoveRanking, drawn: usize, width: usize, height: usize) -> Vec<Line<'static>> {
    let (cells, Some(weights)) = ((width - NAME_WIDTH) / CELL_WIDTH, &ranking.weights) else {
        return Vec::new();
    };
    let with_weights = cells > MIN_MOVES_WITH_WEIGHTS;
    let count = (cells - usize::from(with_weights)).min(ranking.candidates.len());
    let drawn = if drawn < ranking.candidates.len() { drawn } else { 0 };
    // If the drawn move ranks too low to have a column, it takes the last one.
    let shown: Vec<usize> = (0..count).map(|i| if i + 1 == count { i.max(drawn) } else { i }).collect();
    let row =
        |name: &str, weight: String, cell: &dyn Fn(usize, &Candidate) -> Span<'static>| -> Line<'static> {
            let label = format!("{name:NAME_WIDTH$.NAME_WIDTH$}")
                + &if with_weights { format!("{weight:>CELL_WIDTH$}") } else { String::new() };
            [label.dim()].into_iter().chain(shown.iter().map(|&i| cell(i, &ranking.candidates[i]))).collect()
        };
    let right = |text: String| Span::raw(format!("{text:>CELL_WIDTH$}"));

    let heading = |i: usize, _: &Candidate| {
        let label = if i == 0 { "played".to_owned() } else { (i + 1).to_string() };
        if i == drawn { right(format!(">{label}")).bold() } else { right(label) }
    };
    let half = |rows: usize| {
        move |_, candidate: &Candidate| {
            let placement = candidate.play.placement();
            right(miniature(placement, rows)).fg(colour(Tile::Of(placement.piece())))
        }
    };
    let remark = |_, candidate: &Candidate| {
        right(
            if candidate.loses {
                "loses"
            } else if candidate.play.holds() {
                "hold"
            } else {
                ""
            }
            .to_owned(),
        )
    };
    let mut lines = vec![
        row("1-9 draw a move", String::new(), &heading),
        row("", String::new(), &half(2)),
        row("", String::new(), &half(0)),
        row("column, row", String::new(), &|_, candidate| {
            right(format!("{},{}", candidate.play.placement().x(), candidate.play.placement().y()))
        }),
        row("", String::new(), &remark),
        row("value", "weight".to_owned(), &|_, candidate| {
            right(candidate.value.map_or("-".to_owned(), abbreviated)).bold()
        }),
    ];

    let value = |i: usize, feature: &AnyFeature| ranking.feature(&ranking.candidates[i], feature);
    let mut features: Vec<_> = weights.terms().collect();
    let spare = height.saturating_sub(lines.len());
    let left_out = if features.len() > spare { features.len() + 1 - spare.max(1) } else { 0 };
    if left_out > 0 {
        // A feature that is equal for all the moves explains nothing, so it is dropped first.
        features.sort_by_key(|(feature, _)| shown.iter().all(|&i| value(i, feature) == value(0, feature)));
        features.truncate(features.len() - left_out);
        features.sort_by(|a, b| a.0.order().cmp(&b.0.order()));
    }
    for &(ref feature, weight) in &features {
        lines.push(row(feature.name(), abbreviated(weight), &|i, _| {
            let cell = right(value(i, feature).map_or("-".to_owned(), exact_if_short));
            match value(i, feature).zip(value(0, feature)).map(|(own, played)| (own - played) * weight) {
                Some(gain) if gain > 0.0 => cell.green(),
                Some(gain) if gain < 0.0 => cell.red(),
                _ => cell,
            }
        }));
    }
    if left_out > 0 {
        lines.push(format!("and {left_out} more").dim().into());
    }
    lines
}

/// Draws rows `lowest` and `lowest + 1` of a piece as one line of half blocks.
fn miniature(placement: Placement, lowest: usize) -> String {
    let has = |x, y| usize::from(placement.cells().contains(&(placement.x() + x, placement.y() + y)));
    (0..placement.width()).map(|x| [' ', '▄', '▀', '█'][has(x, lowest) + 2 * has(x, lowest + 1)]).collect()
}

/// A feature's value. Only that of a custom feature can be too long for a column.
fn exact_if_short(value: f64) -> String {
    let exact = value.to_string();
    if exact.len() < CELL_WIDTH { exact } else { abbreviated(value) }
}

/// A value with as many decimals as fit in a column.
fn abbreviated(value: f64) -> String {
    let forms = [2, 1, 0].map(|decimals| format!("{value:.decimals$}"));
    forms.into_iter().find(|form| form.len() < CELL_WIDTH).unwrap_or_else(|| format!("{value:.0e}"))
}
