//! What a run came to, in a few lines.

use std::time::Duration;

use super::{Args, advice};
use crate::cli::compare::Comparison;
use crate::eval::Evaluator;
use crate::input::printable::{printable, quoted};
use crate::report::table;
use crate::results::{End, Outcome, RunLabels};
use crate::run::Run;
use crate::stats::Moments;
use crate::text::{compact, counted, grouped, tenths};

pub(crate) struct Summary {
    labels: RunLabels,
    bots: Vec<Tally>,
    first_failure: Option<Outcome>,
    /// The games in which a bot failed, and the number of the latest.
    failed_games: (u64, Option<u64>),
    /// The rows that a resumed file had already, and their pieces.
    earlier_rows: u64,
    earlier_pieces: u64,
}

#[derive(Clone, Default)]
struct Tally {
    deaths: u64,
    capped: u64,
    at_max_pieces: u64,
    failures: u64,
    pieces: u64,
    lines: Moments,
    score: Moments,
}

impl Summary {
    pub(super) fn new(labels: RunLabels) -> Self {
        let bots = vec![Tally::default(); labels.bots.len()];
        Self {
            bots,
            labels,
            first_failure: None,
            failed_games: (0, None),
            earlier_rows: 0,
            earlier_pieces: 0,
        }
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        let tally = &mut self.bots[outcome.bot];
        tally.deaths += u64::from(!outcome.end.is_capped());
        tally.capped += u64::from(outcome.end.is_capped());
        tally.at_max_pieces += u64::from(outcome.end == End::PieceLimit);
        tally.pieces = tally.pieces.saturating_add(outcome.totals.pieces);
        tally.lines.add(outcome.totals.lines as f64);
        tally.score.add(outcome.totals.score as f64);
        if outcome.end.is_failure() {
            tally.failures += 1;
            let game = (self.rows() - 1) / self.labels.boards() as u64;
            self.failed_games.0 += u64::from(self.failed_games.1.replace(game) != Some(game));
            self.first_failure.get_or_insert(outcome);
        }
    }

    /// Counts a row of a resumed file, in everything but the speed.
    pub(super) fn add_earlier(&mut self, outcome: Outcome) {
        self.earlier_rows += 1;
        self.earlier_pieces = self.earlier_pieces.saturating_add(outcome.totals.pieces);
        self.add(outcome);
    }

    /// Such as `40 rows to a.csv, which now has 100`.
    pub(super) fn saved_to(&self, name: &str) -> String {
        let mut saved = format!("{} to {name}", counted(self.rows() - self.earlier_rows, "row"));
        saved.extend((self.earlier_rows > 0).then(|| format!(", which now has {}", grouped(self.rows()))));
        saved
    }

    fn total(&self, part: impl Fn(&Tally) -> u64) -> u64 {
        self.bots.iter().map(part).fold(0, u64::saturating_add)
    }

    pub(super) fn rows(&self) -> u64 {
        self.total(|tally| tally.lines.count())
    }

    pub(super) fn pieces(&self) -> u64 {
        self.total(|tally| tally.pieces)
    }

    /// A message about the games in which a bot failed, if there are any.
    pub(super) fn failures(&self) -> Option<String> {
        let first = self.first_failure.as_ref()?;
        Some(format!(
            "a bot failed in {}. The first was {} on seed {} after {}, with {}: {}",
            counted(self.failed_games.0, "game"),
            quoted(&self.labels.bots[first.bot].name),
            first.seed,
            counted(first.totals.pieces, "piece"),
            first.end,
            printable(&first.detail),
        ))
    }

    /// The rules and the cap, then `more`, and on a second line the speed.
    pub(crate) fn title(&self, more: &str, elapsed: Duration, threads: usize, backend: Evaluator) -> String {
        let RunLabels { rules, width, height, max_pieces, .. } = &self.labels;
        let cap =
            max_pieces.map_or("no cap".to_owned(), |cap| format!("capped at {}", counted(cap, "piece")));
        let mut title = format!("{}, {width}x{height}, {cap}{more}\n", printable(rules));
        if self.rows() > self.earlier_rows {
            let pieces = self.pieces() - self.earlier_pieces;
            title += &format!(
                "{} in {:.2} s: {} pieces a second on {} ({})\n",
                counted(pieces, "piece"),
                elapsed.as_secs_f64(),
                compact(pieces as f64 / elapsed.as_secs_f64()),
                counted(threads as u64, "thread"),
                backend.name(),
            );
        }
        title
    }

    /// A comparison of several bots takes the place of the table.
    pub(super) fn report(
        &self,
        args: &Args,
        run: &Run<'_>,
        elapsed: Duration,
        comparison: Option<&Comparison>,
    ) -> String {
        let shard = args.shard.map_or(String::new(), |shard| format!(", shard {shard}"));
        let title = self.title(&shard, elapsed, run.thread_count(), args.backend.evaluator);
        if self.rows() == 0 {
            return title + "There are more shards than games, and this one has none.\n";
        }
        let mut sections = vec![title, comparison.map_or_else(|| self.table(), Comparison::to_string)];
        let on_the_cap =
            (self.total(|tally| tally.at_max_pieces) > 0).then(|| advice::on_the_cap(args, run.rules()));
        let advice = [self.legend().filter(|_| comparison.is_none()), on_the_cap];
        sections.extend(advice.into_iter().flatten().reduce(|legend, advice| legend + &advice));
        sections.join("\n")
    }

    fn table(&self) -> String {
        let header =
            ["bot", "games", "deaths", "capped", "failures", "mean lines", "mean score", "mean pieces"];
        let rows = self.labels.bots.iter().zip(&self.bots).map(|(bot, tally)| {
            let games = tally.lines.count();
            let mean = |mean: f64| format!("{}{}", if tally.capped > 0 { "≥ " } else { "" }, tenths(mean));
            let counts = [games, tally.deaths, tally.capped, tally.failures].map(grouped);
            let means =
                [tally.lines.mean(), tally.score.mean(), tally.pieces as f64 / games as f64].map(mean);
            [bot.name.clone()].into_iter().chain(counts).chain(means).collect()
        });
        table::render(&header, rows, |column| column > 0)
    }

    fn legend(&self) -> Option<String> {
        let capped = Some(self.total(|tally| tally.capped)).filter(|&capped| capped > 0)?;
        Some(format!("≥ marks a lower bound: {} stopped alive.\n", counted(capped, "game")))
    }
}
