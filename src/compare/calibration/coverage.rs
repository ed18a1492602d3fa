//! How often the intervals contain the truth.

use super::*;
use crate::compare::Comparison;
use crate::stats::Estimate;

fn check_coverage(what: &str, bots: &[Bot], truth: f64, estimate: fn(&Comparison) -> Estimate) {
    check(what, [0.93, 0.98], |random| {
        let Estimate { low, high, .. } =
            estimate(&play(bots, Metric::Lines, false, random).finish().unwrap());
        low.is_none_or(|low| low <= truth) && high.is_none_or(|high| truth <= high)
    });
}

#[test]
fn intervals_of_one_bot_cover_the_truth() {
    let expected_lines = |comparison: &Comparison| comparison.bots()[0].expected_lines;
    for games in [20, 200] {
        let bot = Bot::exponential(games, UNCAPPED);
        check_coverage(&format!("mean, {games} games"), &[bot], bot.expected_lines(), expected_lines);
        let median = (0.4 * (40.0 + (bot.mean - 40.0) * 2_f64.ln()) - 7.0).floor();
        check_coverage(&format!("median, {games} games"), &[bot], median, |c| c.bots()[0].lines.median);
    }
    for (games, cap) in [(20, MEAN), (200, 3 * MEAN), (200, MEAN), (2000, MEAN / 5)] {
        let (what, bot) = (format!("expected lines, {games} games, cap {cap}"), Bot::exponential(games, cap));
        check_coverage(&what, &[bot], bot.expected_lines(), expected_lines);
    }
    let bot = Bot::exponential(100, 10_000).stronger(100.0);
    check_coverage("expected lines, about 5 deaths", &[bot], bot.expected_lines(), expected_lines);
}

#[test]
fn intervals_of_ratios_cover_the_truth() {
    let bot = Bot::exponential;
    for (what, a, b) in [
        ("ratio, 20 pairs", bot(20, UNCAPPED), bot(20, UNCAPPED)),
        ("ratio, 200 pairs", bot(200, UNCAPPED), bot(200, UNCAPPED)),
        ("ratio, 100 and 200 unpaired", bot(100, UNCAPPED), bot(200, UNCAPPED).on_other_seeds()),
        ("ratio, 200 games, cap 2000", bot(200, MEAN), bot(200, MEAN)),
        ("ratio, 200 games, caps 1000 and 6000", bot(200, MEAN / 2), bot(200, 3 * MEAN)),
    ] {
        let a = a.stronger(1.5);
        check_coverage(what, &[a, b], a.expected_lines() / b.expected_lines(), |c| c.pairs()[0].ratio);
    }
}

#[test]
fn a_steady_rate_under_a_long_cap_seldom_gets_a_warning() {
    check("needless warning, 200 games, cap 2000", [0.0, 0.02], |random| {
        let tally = play(&[Bot::exponential(200, MEAN)], Metric::Lines, false, random);
        !tally.finish().unwrap().warnings().is_empty()
    });
}
