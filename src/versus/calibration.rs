//! Simulations of whole tournaments whose true win rates are known, to show that the error rates are as stated.
//!
//! They are seeded, so they cannot fail by chance. `docs/reference/versus.md` has their output for `TRIALS=2000`.

use super::{Report, Standings, Warning};
use crate::engine::{Random, Totals};
use crate::results::{End, GameResult, Outcome};
use crate::stats::ALPHA;

/// How the games of one seed are correlated.
#[derive(Clone, Copy, Debug)]
enum Model {
    Independent,
    /// Each bot lasts equally long in all its games of a seed, as in a race.
    Race,
    /// Four seeds in five go to seat 0, whoever sits there.
    SeatDecides,
    /// Nine games in ten are drawn.
    MostlyDrawn,
}

const MODELS: [Model; 4] = [Model::Independent, Model::Race, Model::SeatDecides, Model::MostlyDrawn];

impl Model {
    /// The true score of a bot that wins this share of the games that skill decides.
    fn score(self, share: f64) -> f64 {
        match self {
            Model::Independent | Model::Race => share,
            Model::SeatDecides => 0.4 + 0.2 * share,
            Model::MostlyDrawn => 0.45 + 0.1 * share,
        }
    }

    /// Bots last an exponential time with these means, so two of them win in the ratio of their means.
    fn play_seed(self, standings: &mut Standings, means: &[f64], seed: u64, random: &mut Random) {
        let life = |mean: f64, random: &mut Random| (-mean * 1e9 * (1.0 - random.fraction()).ln()) as u64;
        let lives: Vec<_> = means.iter().map(|&mean| life(mean, random)).collect();
        let favours_a_seat = random.below(5) > 0;
        for bots in
            (0..means.len()).flat_map(|a| (0..means.len()).filter(move |&b| b != a).map(move |b| [a, b]))
        {
            let pieces = match self {
                Model::Race => bots.map(|bot| lives[bot]),
                Model::SeatDecides if favours_a_seat => [2, 1],
                Model::MostlyDrawn if random.below(10) > 0 => [1, 1],
                _ => bots.map(|bot| life(means[bot], random)),
            };
            let results = GameResult::of(pieces.map(|pieces| (End::TopOut, pieces)));
            standings.add(bots, results.map(|result| row(seed, result)).each_ref());
        }
        standings.end_seed();
    }

    /// Over many tournaments of up to `games` per pair, the mean of `measure`.
    fn mean(self, means: &[f64], games: u64, sequential: bool, measure: impl Fn(&Standings) -> f64) -> f64 {
        let trials = std::env::var("TRIALS").map_or(200, |trials| trials.parse().unwrap());
        let mut random = Random::new(games);
        let trial = |_| {
            let mut standings = Standings::new(means.len(), sequential);
            let _ = (0..games / 2).find(|&seed| {
                self.play_seed(&mut standings, means, seed, &mut random);
                standings.is_decided()
            });
            measure(&standings)
        };
        (0..trials).map(trial).sum::<f64>() / f64::from(trials)
    }
}

fn row(seed: u64, result: GameResult) -> Outcome {
    Outcome {
        bot: 0,
        seed,
        totals: Totals::default(),
        end: End::TopOut,
        detail: String::new(),
        result: Some(result),
    }
}

fn any_verdict(standings: &Standings) -> f64 {
    standings.decisions(|pairing| &pairing.score).iter().any(|decision| decision.better.is_some()).into()
}

fn covers(truth: f64) -> impl Fn(&Standings) -> f64 {
    move |standings| {
        let share = standings.pairings().next().unwrap().score.share(standings.is_sequential(), ALPHA);
        (share.low.unwrap()..=share.high.unwrap()).contains(&truth).into()
    }
}

#[test]
fn the_interval_covers_the_true_score_however_the_games_of_a_seed_are_linked() {
    for (model, games) in MODELS.into_iter().flat_map(|model| [10, 40, 400].map(|games| (model, games))) {
        let covered = [0.5, 0.7, 0.98]
            .map(|share| model.mean(&[share, 1.0 - share], games, false, covers(model.score(share))));
        println!("{model:?}, {games} games: covered {covered:.3?}");
        assert!(covered.iter().all(|&covered| covered >= 0.92), "{model:?}, {games}: {covered:?}");
    }
}

#[test]
fn equal_bots_are_seldom_called_different() {
    for (model, (bots, games, sequential)) in MODELS
        .into_iter()
        .flat_map(|model| [(2, 400, false), (4, 100, false), (2, 1000, true)].map(|case| (model, case)))
    {
        let called = model.mean(&vec![1.0; bots], games, sequential, any_verdict);
        println!(
            "{model:?}, {bots} bots, {games} games, sequential {sequential}: called different {called:.3}"
        );
        assert!(called <= 0.08, "{model:?}, {bots}, {sequential}: {called}");
    }
}

#[test]
fn the_sequential_test_finds_a_difference_and_its_interval_holds_where_it_stops() {
    for (share, most_games) in [(1.0, 20.0), (0.7, 100.0), (0.6, 400.0)] {
        let mean = |measure: &dyn Fn(&Standings) -> f64| {
            Model::Independent.mean(&[share, 1.0 - share], 10_000, true, measure)
        };
        let games = mean(&|standings| standings.pairings().next().unwrap().games as f64);
        let covered = mean(&covers(share));
        println!("score {share}: decided after {games:.0} games, covered {covered:.3}");
        assert!(games < most_games && covered >= 0.95, "{share}: {games}, {covered}");
    }
}

#[test]
fn ratings_cover_the_true_ones_though_a_bot_meets_every_opponent_on_the_same_pieces() {
    const MEANS: [f64; 4] = [1.0, 1.0, 2.0, 0.2];
    let covered = |standings: &Standings| {
        let ratings = standings.ratings().0.into_iter().zip(MEANS).skip(1);
        let inside = ratings.filter(|(rating, mean)| {
            (rating.low.unwrap_or(f64::MIN)..=rating.high.unwrap_or(f64::MAX))
                .contains(&(400.0 * mean.log10()))
        });
        inside.count() as f64 / 3.0
    };
    for (model, games) in
        [Model::Independent, Model::Race].into_iter().flat_map(|model| [(model, 20), (model, 200)])
    {
        let covered = model.mean(&MEANS, games, false, covered);
        println!("{model:?}, {games} games: ratings covered {covered:.3}");
        assert!((0.92..0.99).contains(&covered), "{model:?}, {games}: {covered}");
    }
}

#[test]
fn a_verdict_agrees_with_its_interval_and_with_the_ranking_unless_a_warning_says_why_not() {
    let (mut random, mut verdicts) = (Random::new(1), 0);
    for trial in 0..400 {
        let means: Vec<f64> = (0..2 + trial % 4).map(|_| 0.1 + random.fraction()).collect();
        let mut standings = Standings::new(means.len(), trial % 3 == 0);
        for seed in 0..u64::from(1 + random.below(60)) {
            MODELS[random.below(2) as usize].play_seed(&mut standings, &means, seed, &mut random);
        }
        let bots = (0..means.len()).map(|bot| (bot.to_string(), String::new())).collect();
        let report = Report::new(bots, true, standings, String::new());
        for pair in &report.pairs {
            let rate = pair.score.win_rate;
            let by_interval =
                [rate.low.unwrap() > 0.5, rate.high.unwrap() < 0.5].iter().position(|&clear| clear);
            assert_eq!(pair.score.better, by_interval, "{pair:?}");
            let Some(side) = pair.score.better else { continue };
            let [winner, loser] = [side, 1 - side].map(|side| &report.bots[pair.bots[side]]);
            let upset = Warning::Upset { winner: winner.name.clone(), loser: loser.name.clone() };
            assert!(winner.rank < loser.rank || means.len() > 2 && report.warnings.contains(&upset));
            verdicts += 1;
        }
    }
    assert!(verdicts > 200, "{verdicts}");
}

#[test]
fn bots_that_beat_each_other_in_a_circle_get_a_warning() {
    let mut standings = Standings::new(3, false);
    for seed in 0..20 {
        for bots in [[0, 1], [1, 2], [2, 0]].into_iter().flat_map(|bots| [bots; 2]) {
            let rows = [GameResult::Win, GameResult::Loss].map(|result| row(seed, result));
            standings.add(bots, rows.each_ref());
        }
    }
    let bots = ["rock", "scissors", "paper"].map(|name| (name.to_owned(), String::new()));
    let report = Report::new(bots.to_vec(), true, standings, String::new());
    assert!(matches!(report.warnings[..], [Warning::Upset { .. }, ..]), "{:?}", report.warnings);
}
