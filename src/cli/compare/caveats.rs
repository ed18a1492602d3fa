//! Warnings about figures that may mislead.

use super::game::Metric;
use super::matchup::{Matchup, Method, Verdict};
use super::standing::{Standing, share_a_cap};
use crate::text::grouped;

/// The model of the tail matters once it adds this share of the expected figure.
const TAIL_THAT_MATTERS: f64 = 0.03;

/// With this many deaths the games show how long the opening is. With fewer, the board's size must.
const DEATHS_TO_TRUST_OPENING: u64 = 50;

pub(super) fn caveats(bots: &[Standing], matchups: &[Matchup]) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut warn_of = |applies: &dyn Fn(&Standing) -> bool, warning: &dyn Fn(&str) -> String| {
        let names: Vec<_> = bots.iter().filter(|bot| applies(bot)).map(Standing::name).collect();
        warnings.extend((!names.is_empty()).then(|| warning(&names.join(", "))));
    };
    warn_of(&cap_is_short, &|names| {
        format!(
            "The cap is too short to trust the expected lines of {names}: much of each game is the \
             safe opening. Raise --max-pieces."
        )
    });
    for (rises, change, error) in [(true, "rises", "high"), (false, "falls", "low")] {
        let drifts =
            |bot: &Standing| bot.lifetime.and_then(|life| life.drift).map(|drift| drift > 1.0) == Some(rises);
        warn_of(&|bot| drifts(bot) && leans_on_tail(bot), &|names| {
            format!(
                "The death rate of {names} is unsteady: it {change} as games go on, so the expected \
                 lines are likely too {error}. Raise --max-pieces."
            )
        });
    }
    warn_of(&|bot| bot.met_line_limit, &|names| {
        format!(
            "Games of {names} stopped at the rules' line limit, and say nothing of play past it, so the \
             expected lines are only a bound. Try --metric score."
        )
    });
    warn_of(&|bot| bot.entrant.setting.is_fixed_sequence(), &|names| {
        format!(
            "Every game of {names} had the same fixed pieces, so the results hold for that sequence alone."
        )
    });
    for bot in bots.iter().filter(|bot| bot.failures > 0) {
        warnings.push(format!(
            "{} failed in {} of {} games, which count as deaths. The CSV's detail column says why.",
            bot.name(),
            grouped(bot.failures),
            grouped(bot.games)
        ));
    }
    if !share_a_cap(bots) {
        warnings.push(
            "The games had different caps. Survival and expected lines allow for that, but the means \
             and medians cannot be compared."
                .to_owned(),
        );
    }
    if matchups
        .iter()
        .any(|pair| pair.method == Method::Sequential && matches!(pair.verdict, Verdict::Better(_)))
    {
        warnings.push(
            "Stopping at a decision tends to overstate the gap. The verdicts allow for that; the \
             ratios and intervals do not."
                .to_owned(),
        );
    }
    warnings
}

fn leans_on_tail(bot: &Standing) -> bool {
    let played = bot.series(Metric::Pieces).moments.mean();
    bot.capped() > 0
        && !bot.met_line_limit
        && bot.expected_pieces.value.is_none_or(|expected| played < (1.0 - TAIL_THAT_MATTERS) * expected)
}

fn cap_is_short(bot: &Standing) -> bool {
    let long_enough = match bot.lifetime {
        Some(life) if bot.deaths >= DEATHS_TO_TRUST_OPENING => life.opening.saturating_mul(4),
        _ => bot.entrant.setting.assumed_opening().saturating_mul(3),
    };
    leans_on_tail(bot) && bot.series(Metric::Pieces).highest < long_enough
}
