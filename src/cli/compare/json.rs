//! A comparison as JSON. `docs/reference/compare.md` lists the keys, which are only ever added to.

use serde_json::{Value, json};

use super::comparison::Comparison;
use super::game::Metric;
use super::matchup::{Doubt, Matchup, Method, Verdict};
use super::standing::Standing;
use super::wording::Reading;
use crate::stats::Estimate;

/// A shard with no games has no comparison, and so empty lists.
pub(crate) fn json(metric: Metric, comparison: Option<&Comparison>) -> Value {
    let Some(comparison) = comparison else {
        return json!({ "metric": metric.name(), "bots": [], "pairs": [], "warnings": [] });
    };
    json!({
        "metric": metric.name(),
        "bots": comparison.bots.iter().map(bot).collect::<Value>(),
        "pairs": comparison.matchups.iter().map(|matchup| pair(comparison, matchup)).collect::<Value>(),
        "warnings": comparison.warnings,
    })
}

fn bot(bot: &Standing) -> Value {
    let pieces = bot.series(Metric::Pieces).moments.sum();
    let mut object = json!({
        "bot": bot.name(),
        "bot_id": Some(&bot.entrant.id).filter(|id| !id.is_empty()),
        "rank": bot.rank,
        "games": bot.games,
        "deaths": bot.deaths,
        "capped": bot.capped(),
        "failures": bot.failures,
        "pieces_per_death": (bot.deaths > 0).then(|| pieces / bot.deaths as f64),
    });
    insert(&mut object, "expected_lines", bot.expected_lines);
    insert(&mut object, "expected_pieces", bot.expected_pieces);
    for metric in Metric::ALL {
        let series = bot.series(metric);
        for (kind, estimate, is_bound) in
            [("mean", series.mean, bot.capped() > 0), ("median", series.median, series.median_is_bound())]
        {
            let key = format!("{kind}_{}", metric.name());
            insert(&mut object, &key, estimate);
            object[format!("{key}_is_lower_bound")] = is_bound.into();
        }
    }
    object
}

fn pair(comparison: &Comparison, matchup: &Matchup) -> Value {
    let reading = Reading::new(comparison, matchup);
    let mut object = json!({
        "a": comparison.bots[matchup.bots[0]].name(),
        "b": comparison.bots[matchup.bots[1]].name(),
        "verdict": match matchup.verdict {
            Verdict::Better(side) => ["a", "b"][side],
            Verdict::Inconclusive(_) => "inconclusive",
        },
        "reason": format!("{} {}", reading.sentence(), reading.grounds().join(" ")),
        "test": matchup.p.map(|_| match matchup.method {
            Method::Paired => "paired",
            Method::Unpaired => "unpaired",
            Method::LogRank => "log_rank",
            Method::Sequential => "sequential",
        }),
        "p": matchup.p.map(|(alone, _)| alone),
        "p_corrected": matchup.p.map(|(_, corrected)| corrected),
        "more_games": match matchup.verdict {
            Verdict::Inconclusive(Doubt::TooFewGames(more) | Doubt::TooClose(more)) => Some(more),
            _ => None,
        },
    });
    insert(&mut object, "ratio", matchup.ratio);
    object
}

fn insert(object: &mut Value, key: &str, estimate: Estimate) {
    object[key] = estimate.value.into();
    object[format!("{key}_low")] = estimate.low.into();
    object[format!("{key}_high")] = estimate.high.into();
}
