//! Rankings as text and as JSON.

use std::path::Path;

use serde::Serialize;

use super::{RankedRules, Ranking, Score};
use crate::input::printable::printable;
use crate::report::table::Table;
use crate::text::grouped;

/// A ranking's title and its `top` scores.
pub(crate) fn text(ranking: &Ranking, top: usize) -> String {
    format!("{}\n{}", printable(&ranking.title), table(ranking, 0, top))
}

/// A table of up to `count` scores, without the `skipped` best.
pub(crate) fn table(ranking: &Ranking, skipped: usize, count: usize) -> String {
    let has_goal = ranking.scores.iter().any(|score| score.to_go.is_some());
    let [first, second] = if has_goal { ["pieces", "to go"] } else { ["score", "lines"] };
    let headings = ["rank", "name", first, second, "time", "game", "date"];
    let rows = (1..).zip(&ranking.scores).skip(skipped).take(count).map(|(rank, score)| row(rank, score));
    Table::new(&headings, &[1, 5, 6], rows).aligned()
}

fn row(rank: usize, score: &Score) -> Vec<String> {
    let mode = match score.mode.as_str() {
        "two_players" => "two",
        "against_bot" => "bot",
        other => other,
    };
    let counts = score.to_go.map_or([score.score, score.lines], |to_go| [score.pieces, to_go]);
    vec![
        rank.to_string(),
        score.name.clone(),
        grouped(counts[0]),
        grouped(counts[1]),
        format!("{}:{:02}", score.seconds / 60, score.seconds % 60),
        format!("{mode}{}", if score.garbage { "+garbage" } else { "" }),
        score.saved.chars().take(10).collect(),
    ]
}

#[derive(Serialize)]
pub(crate) struct ScoresJson<'a> {
    file: String,
    rankings: Vec<RankingJson<'a>>,
}

#[derive(Serialize)]
struct RankingJson<'a> {
    #[serde(flatten)]
    rules: &'a RankedRules,
    scores: Vec<ScoreJson<'a>>,
}

#[derive(Serialize)]
struct ScoreJson<'a> {
    rank: usize,
    name: &'a str,
    score: u64,
    lines: u64,
    pieces: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_go: Option<u64>,
    seconds: u64,
    saved: &'a str,
    mode: &'a str,
    garbage: bool,
    seed: u64,
}

/// The `top` scores of each ranking.
pub(crate) fn json<'a>(file: &Path, rankings: &'a [Ranking], top: usize) -> ScoresJson<'a> {
    let score = |(rank, score): (usize, &'a Score)| {
        let Score {
            ref name, score, lines, pieces, to_go, seconds, ref saved, ref mode, garbage, seed, ..
        } = *score;
        ScoreJson { rank, name, score, lines, pieces, to_go, seconds, saved, mode, garbage, seed }
    };
    let ranking = |ranking: &'a Ranking| RankingJson {
        rules: &ranking.ranked_rules,
        scores: (1..).zip(&ranking.scores).take(top).map(score).collect(),
    };
    ScoresJson { file: file.to_string_lossy().into_owned(), rankings: rankings.iter().map(ranking).collect() }
}
