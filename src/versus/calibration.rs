//! Simulations of whole tournaments whose truth is known, to show that the error rates are as stated.
//!
//! They are seeded, so they cannot fail by chance. `docs/reference/versus.md` has their output for `TRIALS=2000`.

use super::Standings;
use crate::engine::{Random, Totals};
use crate::results::{End, GameResult, Outcome};
use crate::stats::ALPHA;

/// How the games of one seed hang together.
#[derive(Clone, Copy, Debug)]
enum Model {
    Independent,
    /// Each bot lasts equally long in all its games of a seed, as in a race.
    Race,
    /// Four seeds in five go to seat 0, whoever sits there.
    SeatDecides,
    /// Nine games in ten are drawn.
    Drawish,
}

const MODELS: [Model; 4] = [Model::Independent, Model::Race, Model::SeatDecides, Model::Drawish];

impl Model {
    /// The true score of a bot that wins this share of the games that skill decides.
    fn score(self, share: f64) -> f64 {
        match self {
            Model::Independent | Model::Race => share,
            Model::SeatDecides => 0.4 + 0.2 * share,
            Model::Drawish => 0.45 + 0.1 * share,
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
                Model::Drawish if random.below(10) > 0 => [1, 1],
                _ => bots.map(|bot| life(means[bot], random)),
            };
            let (end, totals) = (End::TopOut, Totals::default());
            let row =
                |result| Outcome { bot: 0, seed, totals, end, detail: String::new(), result: Some(result) };
            standings.add(bots, GameResult::of(pieces.map(|pieces| (end, pieces))).map(row).each_ref());
        }
        standings.end_seed();
    }

    /// Over many tournaments of up to `games` a pair, the mean of what `figure` makes of each.
    fn mean(self, means: &[f64], games: u64, sequential: bool, figure: impl Fn(&Standings) -> f64) -> f64 {
        let trials = std::env::var("TRIALS").map_or(200, |trials| trials.parse().unwrap());
        let mut random = Random::new(games);
        let trial = |_| {
            let mut standings = Standings::new(means.len(), sequential);
            let _ = (0..games / 2).find(|&seed| {
                self.play_seed(&mut standings, means, seed, &mut random);
                standings.is_decided()
            });
            figure(&standings)
        };
        (0..trials).map(trial).sum::<f64>() / f64::from(trials)
    }
}

fn any_verdict(standings: &Standings) -> f64 {
    standings.tests(|pairing| &pairing.score).iter().any(|&(_, p)| p <= ALPHA).into()
}

fn covers(truth: f64) -> impl Fn(&Standings) -> f64 {
    move |standings| {
        let share = standings.pairings().next().unwrap().score.share(standings.is_sequential());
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
        let mean = |figure: &dyn Fn(&Standings) -> f64| {
            Model::Independent.mean(&[share, 1.0 - share], 10_000, true, figure)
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
