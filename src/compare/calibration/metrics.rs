//! Games that have every metric, and games that race to a goal.

use super::*;

/// The pieces that a simulated bot of the usual strength needs to reach the goal, give or take a tenth.
const PIECES_TO_GOAL: f64 = 200.0;

/// Like [`super::play`], with all the counts. If there is a goal, a game that lasts long enough reaches it.
pub(super) fn play(
    bots: &[Bot],
    metric: Metric,
    has_goal: bool,
    sequential: bool,
    random: &mut Random,
) -> Tally {
    play_with(bots, Criterion::new(metric, has_goal), sequential, random, |bot, seed, random| {
        let (mut game, strength) = (bot.play(seed, random), (bot.mean / MEAN as f64).powf(0.25));
        let needed = (PIECES_TO_GOAL / strength * (0.9 + 0.2 * random.fraction())) as u64;
        if has_goal && game.pieces >= needed {
            game = Game { pieces: needed, lines: 40, score: 4000 + game.score % 500, end: End::Goal, ..game };
        }
        let mut count = |per_line: f64| {
            let mean = per_line * strength * game.lines as f64;
            (mean * (0.5 + random.fraction()) + random.fraction()) as u64
        };
        for (metric, count) in [
            (Metric::Attack, count(0.5)),
            (Metric::TetrisRate, count(0.05).min(game.lines / 4)),
            (Metric::TSpins, count(0.01)),
            (Metric::PerfectClears, count(0.0001)),
            (Metric::GarbageCleared, count(0.0)),
        ] {
            game.extras.set(metric, Some(count));
        }
        let peak = if game.end.is_capped() { (4.0 + 3.0 * random.fraction()) / strength } else { 20.0 };
        game.extras.set(Metric::PeakHeight, Some(peak as u64));
        game
    })
}

#[test]
fn equal_bots_rarely_get_a_verdict_on_any_metric() {
    for metric in Metric::ALL.into_iter().filter(|metric| !metric.is_basic()) {
        for (games, cap) in [(12, UNCAPPED), (60, MEAN)] {
            let bots = [Bot::exponential(games, cap); 2];
            check(
                &format!("false verdicts on {metric}, {games} games, {}", describe(cap)),
                [0.0, 0.06],
                |random| play(&bots, metric, false, false, random).judge().1[0].winner().is_some(),
            );
        }
    }
}

/// Two bots that finish these shares of their games, and both need 100 pieces per finish.
fn equal_in_a_race(shares: [f64; 2], games: u64, random: &mut Random) -> Tally {
    let bots = shares.map(|share| Bot::exponential(games, UNCAPPED).stronger(share));
    play_with(&bots, Criterion::new(Metric::Pieces, true), false, random, |bot, seed, random| {
        let share = bot.mean / MEAN as f64;
        let needed = (100.0 * share * (0.9 + 0.2 * random.fraction())).round() as u64;
        let (pieces, end) = if random.fraction() < share { (needed, End::Goal) } else { (12, End::TopOut) };
        Game { seed, pieces, lines: 0, score: 0, end, extras: Extras::default() }
    })
}

#[test]
fn bots_with_equal_pieces_per_finish_rarely_get_a_verdict() {
    for (shares, games) in
        [([1.0, 1.0], 20), ([0.95, 0.95], 20), ([1.0, 0.9], 100), ([0.9, 0.3], 20), ([0.1, 0.5], 100)]
    {
        check(
            &format!("false verdicts in a race, {shares:?} of {games} games finish"),
            [0.0, 0.06],
            |random| equal_in_a_race(shares, games, random).judge().1[0].winner().is_some(),
        );
    }
}

#[test]
fn the_interval_of_the_pieces_per_finish_holds_the_true_value() {
    for (share, games) in [(1.0, 20), (0.9, 100), (0.3, 20)] {
        check(&format!("coverage in a race, {share} of {games} games finish"), [0.94, 1.0], |random| {
            let estimate = equal_in_a_race([share; 2], games, random).finish().unwrap().bots()[0].ranked_by;
            (estimate.low.unwrap_or(0.0)..=estimate.high.unwrap_or(f64::INFINITY)).contains(&100.0)
        });
    }
}
