//! The estimates, ranked, as text and as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use crate::bot::Player;
use crate::engine::Rules;
use crate::estimate::{Finding, Method, margin};
use crate::input::printable::printable;
use crate::report::numbers::{UNKNOWN, amount, interval, ratio, value};
use crate::report::table;
use crate::stats::Estimate;
use crate::text::compact;

/// Why the measuring of a bot ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Precise,
    OutOfTime,
    OutOfPieces,
    GaveUp,
    Interrupted,
    BotFailed(String),
}

pub(super) struct Entry<'p> {
    pub player: &'p Player,
    pub finding: Finding,
    pub ending: Ending,
}

pub(super) struct Report<'a> {
    pub rules: &'a Rules,
    pub seed: u64,
    pub precision: Option<f64>,
    /// In the order given. The first is the baseline.
    pub entries: Vec<Entry<'a>>,
}

/// Lines, to about as many digits as an estimate is good for.
pub(super) fn lines(lines: f64) -> String {
    match lines {
        ..0.1 => ratio(lines),
        ..99_950.0 => amount(lines),
        ..9.995e14 => compact(lines),
        _ => format!("{lines:.2e}"),
    }
}

impl Entry<'_> {
    fn method(&self) -> Option<&'static str> {
        self.finding.method.map(|method| if method == Method::Plain { "plain" } else { "splitting" })
    }

    fn is_better_than(&self, other: &Self) -> bool {
        self.finding.lines.over(other.finding.lines).low.is_some_and(|low| low > 1.0)
    }

    fn json(&self) -> Value {
        let (end, detail) = match &self.ending {
            Ending::Precise => ("precision", None),
            Ending::OutOfTime => ("time", None),
            Ending::OutOfPieces => ("budget", None),
            Ending::GaveUp => ("no_figure", None),
            Ending::Interrupted => ("interrupted", None),
            Ending::BotFailed(why) => ("bot_failed", Some(why)),
        };
        let Finding { lines, pieces, .. } = self.finding;
        json!({
            "bot": self.player.name(), "bot_id": self.player.id(),
            "lines": lines.value, "low": lines.low, "high": lines.high, "precision": margin(lines),
            "pieces_simulated": pieces, "method": self.method(), "end": end, "detail": detail,
        })
    }

    /// What a reader must know beside the figure.
    fn caveat(&self, precision: Option<f64>) -> Option<String> {
        let Finding { lines, method, .. } = self.finding;
        let caveat = match (margin(lines), precision) {
            _ if matches!(self.ending, Ending::BotFailed(_)) => return None,
            (Some(reached), Some(asked)) if reached > asked => {
                format!("stopped at ± {:.1}%, short of the precision asked for", 100.0 * reached)
            }
            (Some(_), _) => return None,
            _ if method.is_none() => "stopped in the pilot run, before anything was measured".to_owned(),
            _ if method == Some(Method::Plain) && lines.low == Some(0.0) => {
                "cleared too few lines for a figure".to_owned()
            }
            _ => "too few deaths at a steady rate for a figure, so this is only a lower bound. \
                  Give it more --time or --budget, or a lower --height"
                .to_owned(),
        };
        Some(format!("{}: {caveat}.", printable(self.player.name())))
    }
}

impl Report<'_> {
    /// Best first. A bot with only a bound is placed by that.
    fn ranked(&self) -> Vec<&Entry<'_>> {
        let merit = |entry: &Entry<'_>| entry.finding.lines.value.or(entry.finding.lines.low).unwrap_or(-1.0);
        let mut ranked: Vec<_> = self.entries.iter().collect();
        ranked.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        ranked
    }

    fn caveats(&self) -> impl Iterator<Item = String> {
        self.entries.iter().filter_map(|entry| entry.caveat(self.precision))
    }

    /// The first bot's keys stand at the top as well, so that one bot needs no digging.
    pub fn json(&self) -> Value {
        let (rules, ranked) = (self.rules, self.ranked());
        let mut object = self.entries[0].json();
        let pairs = ranked.iter().enumerate().flat_map(|(i, a)| ranked[i + 1..].iter().map(move |b| (a, b)));
        let pairs = pairs.map(|(a, b)| {
            let Estimate { value, low, high } = a.finding.lines.over(b.finding.lines);
            json!({
                "a": a.player.name(), "b": b.player.name(),
                "verdict": if a.is_better_than(b) { "a" } else { "inconclusive" },
                "ratio": value, "ratio_low": low, "ratio_high": high,
            })
        });
        for (key, value) in [
            ("rules", json!(rules.name())),
            ("width", json!(rules.width())),
            ("height", json!(rules.height())),
            ("seed", json!(self.seed)),
            ("bots", ranked.iter().map(|entry| entry.json()).collect()),
            ("pairs", pairs.collect()),
            ("warnings", self.caveats().collect()),
        ] {
            object[key] = value;
        }
        object
    }

    pub fn text(&self, elapsed: Duration) -> String {
        let (rules, ranked) = (self.rules, self.ranked());
        let cells =
            |estimate, show| [value(estimate, show), interval(estimate, show).unwrap_or(UNKNOWN.to_owned())];
        let row = |entry: &&Entry<'_>| {
            let Finding { lines: mean, pieces, .. } = entry.finding;
            let [mean_cell, interval_cell] = cells(mean, lines as fn(f64) -> String);
            let margin = margin(mean).map_or(UNKNOWN.to_owned(), |margin| format!("{:.1}%", 100.0 * margin));
            let method = entry.method().unwrap_or(UNKNOWN).to_owned();
            vec![
                entry.player.name().to_owned(),
                mean_cell,
                interval_cell,
                margin,
                compact(pieces as f64),
                method,
            ]
        };
        let header = ["bot", "lines a game", "95% interval", "±", "pieces", "method"];
        let mut parts = vec![
            format!(
                "Estimated under {} rules, {}x{}, with seed {}, in {:.1} s\n",
                printable(rules.name()),
                rules.width(),
                rules.height(),
                self.seed,
                elapsed.as_secs_f64()
            ),
            table::render(&header, ranked.iter().map(row), |column| (1..5).contains(&column)),
        ];
        if ranked.len() > 1 {
            let neighbours = ranked.windows(2).map(|pair| {
                let times = pair[0].finding.lines.over(pair[1].finding.lines);
                let verdict = if pair[0].is_better_than(pair[1]) { "better" } else { "inconclusive" };
                let names = pair.iter().map(|entry| entry.player.name().to_owned());
                names.chain(cells(times, ratio)).chain([verdict.to_owned()]).collect()
            });
            let header = ["bot", "over", "ratio", "95% interval", "verdict"];
            parts.push(table::render(&header, neighbours, |column| (2..4).contains(&column)));
        }
        parts.extend(self.caveats().map(|caveat| caveat + "\n"));
        parts.join("\n")
    }
}
