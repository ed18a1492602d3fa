//! The results of a tournament so far, counted in memory that does not grow with their number.

use crate::engine::Totals;
use crate::results::{End, GameResult, Outcome};
use crate::stats::{ALPHA, Decision, Elo, Ratings, Score, decide};

/// The games of two bots against each other. Each pair of counts is in the order of `bots`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pairing {
    /// The indices of the bots, the lower one first.
    pub(crate) bots: [usize; 2],
    pub(crate) games: u64,
    /// The games that each won on the board. A game that the other bot forfeited is not counted.
    pub(crate) wins: [u64; 2],
    /// The games that each forfeited. Both may forfeit the same one.
    pub(crate) forfeits: [u64; 2],
    pub(crate) draws: u64,
    pub(crate) draws_at_cap: u64,
    pub(crate) draws_at_goal: u64,
    pub(crate) pieces: [u64; 2],
    pub(crate) attack: [u64; 2],
    pub(crate) frames: [u64; 2],
    /// The first bot's score, with a forfeit as a loss.
    pub(crate) score: Score,
    pub(crate) score_without_forfeits: Score,
    /// The first bot's half points in the games of the latest seed, and whether each was forfeited.
    open: Vec<(u8, bool)>,
}

/// The counts and ratings of all pairs. Games must be added in the order of their seeds.
#[derive(Clone, Debug)]
pub(crate) struct Standings {
    bots: usize,
    pairings: Vec<Pairing>,
    ratings: Ratings,
    seed: u64,
    /// Whether intervals and tests allow for stopping as soon as a test is significant.
    sequential: bool,
}

impl Standings {
    pub(crate) fn new(bots: usize, sequential: bool) -> Self {
        let pairs: Vec<_> = (0..bots).flat_map(|a| (a + 1..bots).map(move |b| [a, b])).collect();
        let pairings = pairs.iter().map(|&bots| Pairing { bots, ..Pairing::default() }).collect();
        Self { bots, pairings, ratings: Ratings::new(bots, pairs), seed: 0, sequential }
    }

    /// Adds a game between two different bots. Both arguments are by seat.
    pub(crate) fn add(&mut self, mut bots: [usize; 2], mut rows: [&Outcome; 2]) {
        if std::mem::replace(&mut self.seed, rows[0].seed) != rows[0].seed {
            self.end_seed();
        }
        if bots[0] > bots[1] {
            bots.reverse();
            rows.reverse();
        }
        let place = self.pairings.partition_point(|pairing| pairing.bots < bots);
        let half_points = self.pairings[place].add(rows);
        self.ratings.add(place, f64::from(half_points) / 2.0);
    }

    /// Scores the games of the latest seed. They are not counted until then.
    pub(crate) fn end_seed(&mut self) {
        for Pairing { score, score_without_forfeits, open, .. } in &mut self.pairings {
            score.add(open.iter().map(|&(half_points, _)| half_points));
            score_without_forfeits.add(open.drain(..).filter(|(_, forfeited)| !forfeited).map(|game| game.0));
        }
        self.ratings.end_seed();
    }

    /// The pairs that have played.
    pub(crate) fn pairings(&self) -> impl Iterator<Item = &Pairing> + Clone {
        self.pairings.iter().filter(|pairing| pairing.games > 0)
    }

    pub(crate) fn is_sequential(&self) -> bool {
        self.sequential
    }

    /// The verdict on one of the scores of each of the [`pairings`](Self::pairings).
    pub(crate) fn decisions(&self, score: fn(&Pairing) -> &Score) -> Vec<Decision> {
        decide(&self.pairings().map(|pairing| score(pairing).test(self.sequential)).collect::<Vec<_>>())
    }

    /// Whether the sequential test has decided every pair. It depends on nothing but the games so far.
    pub(crate) fn is_decided(&self) -> bool {
        self.sequential
            && self.pairings.iter().all(|pairing| pairing.score.test(true).p <= ALPHA)
            && self.decisions(|pairing| &pairing.score).iter().all(|decision| decision.better.is_some())
    }

    /// Each bot's rating relative to the first bot, and the indices of the bots, strongest first.
    pub(crate) fn ratings(&self) -> (Vec<Elo>, Vec<usize>) {
        let (ratings, strengths) = self.ratings.fit();
        let mut order: Vec<_> = (0..self.bots).collect();
        order.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
        (ratings, order)
    }
}

impl Pairing {
    /// Returns the first bot's half points.
    fn add(&mut self, rows: [&Outcome; 2]) -> u8 {
        let results = rows.map(|row| row.result.unwrap_or(GameResult::Draw));
        self.games += 1;
        for (side, Outcome { totals: Totals { pieces, attack, frames, .. }, .. }) in
            rows.into_iter().enumerate()
        {
            self.wins[side] += u64::from(results[side] == GameResult::Win);
            self.forfeits[side] += u64::from(results[side] == GameResult::Forfeit);
            self.pieces[side] = self.pieces[side].saturating_add(*pieces);
            self.attack[side] = self.attack[side].saturating_add(*attack);
            self.frames[side] = self.frames[side].saturating_add(*frames);
        }
        self.draws += u64::from(results[0] == GameResult::Draw);
        match rows[0].end {
            _ if results[0] != GameResult::Draw => {}
            End::Goal => self.draws_at_goal += 1,
            end => self.draws_at_cap += u64::from(end.is_capped()),
        }
        let half_points = match results {
            [own, other] if own == other => 1,
            [GameResult::Win | GameResult::WinByForfeit, _] => 2,
            _ => 0,
        };
        self.open.push((half_points, results.contains(&GameResult::Forfeit)));
        half_points
    }
}
