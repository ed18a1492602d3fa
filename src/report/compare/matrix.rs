//! Every ratio in one grid, with the bots numbered in the order of the ranking.

use maud::{Markup, html};

use super::wording::PairSummary;
use crate::compare::Comparison;
use crate::report::numbers;

pub(super) fn render(comparison: &Comparison, pairs: &[PairSummary<'_>]) -> Markup {
    let (bots, order) = (comparison.bots(), comparison.order());
    let mut grid = vec![vec![None; bots.len()]; bots.len()];
    for pair in pairs {
        let [leader, other] = pair.bots;
        grid[leader][other] = Some(pair);
        grid[other][leader] = Some(pair);
    }
    html! {
        div.scroll {
            table.matrix {
                tr {
                    th {}
                    @for (number, &bot) in (1..).zip(&order) { th title=(bots[bot].name) { (number) } }
                }
                @for (number, &row) in (1..).zip(&order) {
                    "\n"
                    tr {
                        td.words { (number) ". " (bots[row].name) }
                        @for &column in &order {
                            @if let Some(pair) = grid[row][column] { (cell(pair, row)) } @else { td {} }
                        }
                    }
                }
            }
        }
    }
}

/// A pair as one of its bots sees it.
fn cell(pair: &PairSummary<'_>, bot: usize) -> Markup {
    let (ratio, class, mark) = if pair.bots[0] == bot {
        (pair.ratio, "better", "▲ ")
    } else {
        (pair.ratio.inverse(), "worse", "▼ ")
    };
    html! {
        td class=[pair.is_decided().then_some(class)] title=(pair.sentence()) {
            @if pair.is_decided() { (mark) }
            (numbers::value(ratio, numbers::ratio))
        }
    }
}
