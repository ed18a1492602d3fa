//! A comparison as one page, with no script and nothing to fetch.

mod distributions;
mod intervals;
mod survival;
mod svg;

pub(crate) use svg::escape;

use super::comparison::Comparison;
use super::game::Metric;
use super::tables::{self, PAIRS_IN_PROSE, Table};
use super::wording::Reading;
use crate::cli::versus::{Block, Report};
use crate::report::numbers::{self};

/// How every page starts, by which one is known from a file that must not be overwritten.
pub(super) const START: &str = "<!doctype html>\n<!-- tetris-sim compare, format 1 -->\n";

pub(super) fn render(comparison: &Comparison) -> String {
    let readings = Reading::all(comparison);
    let in_prose = readings.len() <= PAIRS_IN_PROSE;
    let mut body = format!("<h1>Bot comparison</h1>\n{}", aside(&comparison.title()));
    body += &if in_prose { readings.iter().map(verdict).collect() } else { summary(comparison, &readings) };
    for warning in &comparison.warnings {
        body += &format!("<p class=\"warning\"><strong>Warning.</strong> {}</p>\n", escape(warning));
    }

    body += &section(
        "Ranking",
        "Expected lines are those of a game with no cap. The whiskers are 95% intervals.",
    );
    body += &table(&tables::ranking(comparison));
    body += &intervals::of_bots(comparison);
    if let Some(chart) = intervals::against_baseline(comparison) {
        let baseline = comparison.bots[0].name();
        body += &section(
            "Against the baseline",
            &format!("Each bot's {} over that of {baseline}.", comparison.headline()),
        );
        body += &chart;
    }
    if !in_prose {
        body += &section(
            "Every pair",
            "The row's bot over the column's. Blue is better (▲), orange is worse (▼), and plain is inconclusive.",
        );
        body += &matrix(comparison, &readings);
        body += &format!(
            "<details><summary>Intervals and verdicts of all {} pairs</summary>\n{}</details>\n",
            readings.len(),
            table(&tables::pairs(&readings))
        );
    }
    body += &section(
        "Survival",
        "The share of games still alive. Point at a name to single out its curve and 95% band.",
    );
    body += &survival::render(comparison);
    body += &section(
        "Distribution",
        "Solid bars are deaths, on a scale for each row. Pale bars are capped games, cut off if too tall.",
    );
    body += &distributions::render(comparison);
    body += &section("As played", &tables::legend(comparison).join(" "));
    body.extend(Metric::ALL.map(|metric| table(&tables::as_played(comparison, metric))));

    let names: Vec<_> = comparison.bots.iter().map(|bot| bot.name()).collect();
    page(&format!("Bot comparison: {}", names.join(", ")), &body)
}

pub(super) fn render_versus(report: &Report, title: &str) -> String {
    let blocks = report.blocks().into_iter().map(|block| match block {
        Block::Table(cells) => table(&cells) + "<br>\n",
        Block::Lines(lines) => lines.iter().map(|line| format!("<p>{}</p>\n", escape(line))).collect(),
    });
    let mut body = format!("<h1>Versus</h1>\n{}{}", aside(title), blocks.collect::<String>());
    body +=
        &section("Win rates", "A draw is half a win, and a forfeit a loss. The whiskers are 95% intervals.");
    page("Versus", &(body + &intervals::of_pairs(report)))
}

fn page(title: &str, body: &str) -> String {
    format!(
        "{START}<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}</style>\n<main>\n{body}</main>\n</html>\n",
        escape(title),
        include_str!("style.css")
    )
}

fn section(heading: &str, explanation: &str) -> String {
    format!("<h2>{heading}</h2>\n{}", aside(explanation))
}

fn aside(text: &str) -> String {
    format!("<p class=\"aside\">{}</p>\n", escape(text))
}

fn verdict(pair: &Reading) -> String {
    callout(pair.is_decided(), &pair.sentence(), &pair.grounds().join(" "))
}

fn callout(decided: bool, sentence: &str, grounds: &str) -> String {
    let class = if decided { "verdict decided" } else { "verdict" };
    format!("<p class=\"{class}\"><strong>{}</strong> {}</p>\n", escape(sentence), escape(grounds))
}

/// Whether the top bot is shown to be the best, for a page with too many pairs to spell out.
fn summary(comparison: &Comparison, readings: &[Reading]) -> String {
    let top = &comparison.bots[comparison.order()[0]];
    let beaten = |name: &str| {
        readings
            .iter()
            .any(|pair| pair.is_decided() && pair.leader.name() == top.name() && pair.other.name() == name)
    };
    let rivals: Vec<_> =
        comparison.ranked().skip(1).map(|bot| bot.name()).filter(|name| !beaten(name)).collect();
    let sentence = if rivals.is_empty() {
        format!("{} is better than every other bot.", top.name())
    } else {
        format!("{} is not shown to be better than {}.", top.name(), rivals.join(", "))
    };
    let decided = readings.iter().filter(|pair| pair.is_decided()).count();
    callout(
        rivals.is_empty(),
        &sentence,
        &format!("Of the {} pairs, {decided} have a verdict.", readings.len()),
    )
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cell = |(column, text): (usize, &String)| {
            let class = if table.words.contains(&column) { " class=\"words\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", escape(text))
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let rows: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!("<div class=\"scroll\"><table>\n{}{rows}</table></div>\n", row("th", &table.headings))
}

/// Every ratio in a grid, with the bots numbered in the order of the ranking.
fn matrix(comparison: &Comparison, readings: &[Reading]) -> String {
    let names: Vec<_> = comparison.ranked().map(|bot| bot.name()).collect();
    let mut cells = vec![vec!["<td></td>".to_owned(); names.len()]; names.len()];
    for pair in readings {
        let [leader, other] = [pair.leader, pair.other]
            .map(|bot| names.iter().position(|name| *name == bot.name()).unwrap_or(0));
        for (row, column, ratio, look) in [
            (leader, other, pair.ratio, ("better", "▲ ")),
            (other, leader, pair.ratio.inverse(), ("worse", "▼ ")),
        ] {
            let (class, mark) = if pair.is_decided() { look } else { ("", "") };
            let ratio = escape(&numbers::value(ratio, numbers::ratio));
            cells[row][column] =
                format!("<td class=\"{class}\" title=\"{}\">{mark}{ratio}</td>", escape(&pair.sentence()));
        }
    }
    let numbered = || (1..).zip(&names).map(|(number, name)| (number, escape(name)));
    let head: String =
        numbered().map(|(number, name)| format!("<th title=\"{name}\">{number}</th>")).collect();
    let row = |((number, name), cells): ((u32, String), &Vec<String>)| {
        format!("<tr><td class=\"words\">{number}. {name}</td>{}</tr>\n", cells.concat())
    };
    let rows: String = numbered().zip(&cells).map(row).collect();
    format!(
        "<div class=\"scroll\"><table class=\"matrix\">\n<tr><th></th>{head}</tr>\n{rows}</table></div>\n"
    )
}
