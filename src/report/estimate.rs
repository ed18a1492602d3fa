//! The report of `estimate`.

use super::document::Document;
use super::numbers::{UNKNOWN, amount, interval, ratio, value};
use super::table::{INTERVAL, Table};
use crate::estimate::{Method, Pair, Ranking, SurvivalEstimate, Verdict, Warning};
use crate::stats::Estimate;
use crate::text::compact;

impl Ranking {
    /// The report that `tetris-sim estimate` prints.
    pub fn document(&self) -> Document {
        document(self, self.warnings.iter().map(Warning::to_string).collect())
    }
}

/// The report, with the warnings in the caller's words.
pub(crate) fn document(ranking: &Ranking, warnings: Vec<String>) -> Document {
    let Ranking { rules, width, height, seed, bots, .. } = ranking;
    let seconds = ranking.elapsed.as_secs_f64();
    let subtitle =
        format!("Estimated under {rules} rules, {width}x{height}, with seed {seed}, in {seconds:.1} s");
    let mut document = Document::new("Survival estimate", subtitle);
    let headings = ["bot", "lines per game", INTERVAL, "±", "pieces", "method"];
    document.push(Table::new(&headings, &[0, 5], bots.iter().map(bot_row)));
    if bots.len() > 1 {
        // Each bot's first pair is the one with the next bot in the ranking.
        let rows = ranking.pairs.chunk_by(|one, other| one.a == other.a).map(|pairs| pair_row(&pairs[0]));
        let interval = if bots.len() == 2 { INTERVAL } else { "corrected interval" };
        document.push(Table::new(&["bot", "compared with", "ratio", interval, "verdict"], &[0, 1, 4], rows));
    }
    document.warn(warnings);
    document
}

/// A number of lines, with about as many digits as an estimate supports.
pub(crate) fn format_lines(lines: f64) -> String {
    match lines {
        ..0.1 => ratio(lines),
        ..99_950.0 => amount(lines),
        ..9.995e14 => compact(lines),
        _ => format!("{lines:.2e}"),
    }
}

fn bot_row(bot: &SurvivalEstimate) -> Vec<String> {
    vec![
        bot.bot.clone(),
        value(bot.interval(), format_lines),
        interval(bot.interval(), format_lines).unwrap_or(UNKNOWN.to_owned()),
        bot.precision.map_or(UNKNOWN.to_owned(), |precision| format!("{:.1}%", 100.0 * precision)),
        compact(bot.pieces_simulated as f64),
        bot.method.map_or(UNKNOWN, Method::name).to_owned(),
    ]
}

fn pair_row(pair: &Pair) -> Vec<String> {
    let estimate = Estimate { value: pair.ratio, low: pair.ratio_low, high: pair.ratio_high };
    let verdict = match pair.verdict {
        Verdict::A => "better",
        Verdict::Inconclusive => "inconclusive",
    };
    let interval = interval(estimate, ratio).unwrap_or(UNKNOWN.to_owned());
    vec![pair.a.clone(), pair.b.clone(), value(estimate, ratio), interval, verdict.to_owned()]
}
