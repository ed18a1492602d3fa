//! What versus games came to. `versus` and `compare` only lay it out.

use crate::stats::{ALPHA, Elo, Estimate, Score, Test};
use crate::text::counted;
use crate::versus::{Pairing, Standings};

pub(crate) struct Report {
    pub(super) bots: Vec<Entrant>,
    /// Places in `bots`, from the strongest down.
    pub(super) ranking: Vec<usize>,
    pub(super) pairs: Vec<Pair>,
    pub(super) garbage: bool,
    pub(super) sequential: bool,
    pub(crate) warnings: Vec<String>,
}

/// One bot, over all its games.
#[derive(Default)]
pub(super) struct Entrant {
    pub name: String,
    pub id: String,
    pub games: u64,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub forfeits: u64,
    pub pieces: f64,
    pub attack: f64,
    /// Above the first bot.
    pub rating: Elo,
}

pub(super) struct Pair {
    pub counts: Pairing,
    /// With a forfeit as a loss.
    pub all: Finding,
    pub without_forfeits: Finding,
}

/// What some of a pair's games say of its first bot.
pub(super) struct Finding {
    pub score: Score,
    pub share: Estimate,
    pub p: f64,
    /// For the number of pairs.
    pub p_corrected: f64,
    /// The side that is shown to be better.
    pub better: Option<usize>,
}

impl Report {
    /// `bots` are names that are printable, with their ids.
    pub(crate) fn new(bots: Vec<(String, String)>, garbage: bool, mut standings: Standings) -> Self {
        standings.end_seed();
        let ((ratings, ranking), sequential) = (standings.ratings(), standings.is_sequential());
        let entrant = |((name, id), rating)| Entrant { name, id, rating, ..Entrant::default() };
        let mut bots: Vec<_> = bots.into_iter().zip(ratings).map(entrant).collect();
        for pairing in standings.pairings() {
            (0..2).for_each(|side| bots[pairing.bots[side]].add(pairing, side));
        }
        let findings = |score: fn(&Pairing) -> &Score| {
            let tests = standings.pairings().zip(standings.tests(score));
            tests.map(move |(pairing, test)| Finding::new(*score(pairing), test, sequential))
        };
        let both =
            findings(|pairing| &pairing.score).zip(findings(|pairing| &pairing.score_without_forfeits));
        let pair = |(counts, (all, without_forfeits))| Pair { counts, all, without_forfeits };
        let pairs = standings.pairings().cloned().zip(both).map(pair).collect();
        let mut report = Self { bots, ranking, pairs, garbage, sequential, warnings: Vec::new() };
        report.warnings = report.caveats();
        report
    }

    /// The name of the first bot.
    pub(crate) fn baseline(&self) -> &str {
        &self.bots[0].name
    }

    /// The bots that are shown to be worse than it.
    pub(crate) fn worse_than_baseline(&self) -> Vec<&str> {
        let beaten = self.pairs.iter().filter(|pair| pair.counts.bots[0] == 0 && pair.all.better == Some(0));
        beaten.map(|pair| self.names(pair)[1]).collect()
    }

    pub(super) fn total(&self, part: impl Fn(&Pair) -> u64) -> u64 {
        self.pairs.iter().map(part).sum()
    }

    pub(super) fn has_forfeits(&self) -> bool {
        self.bots.iter().any(|bot| bot.forfeits > 0)
    }

    pub(super) fn names(&self, pair: &Pair) -> [&str; 2] {
        pair.counts.bots.map(|bot| self.bots[bot].name.as_str())
    }

    fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        let unpaired = self.total(|pair| pair.all.score.unpaired_games());
        if unpaired > 0 {
            let games = counted(unpaired, "game");
            caveats
                .push(format!("{games} had no return game from the other seat. An even --games plays both."));
        }
        let is_mirror = |pair: &Pair| {
            let [a, b] = pair.counts.bots.map(|bot| &self.bots[bot].id);
            a == b && !a.is_empty() && pair.counts.draws == pair.counts.games
        };
        if self.pairs.iter().any(is_mirror) {
            caveats.push(
                "A bot that plays itself on the same pieces makes the same moves, and so draws.".to_owned(),
            );
        } else if 2 * self.total(|pair| pair.counts.draws_at_cap) > self.total(|pair| pair.counts.games) {
            let advice = "To tell the bots apart, raise --max-pieces or lower --height.";
            caveats.push(format!("Most games were drawn at the cap. {advice}"));
        }
        caveats
    }
}

impl Entrant {
    fn add(&mut self, pairing: &Pairing, side: usize) {
        self.games += pairing.games;
        self.wins += pairing.wins[side];
        self.losses += pairing.wins[1 - side];
        self.draws += pairing.draws;
        self.forfeits += pairing.forfeits[side];
        self.pieces += pairing.pieces[side] as f64;
        self.attack += pairing.attack[side] as f64;
    }

    pub fn attack_per_piece(&self) -> Option<f64> {
        (self.pieces > 0.0).then(|| self.attack / self.pieces)
    }
}

impl Finding {
    fn new(score: Score, (test, p_corrected): (Test, f64), sequential: bool) -> Self {
        let better = (p_corrected <= ALPHA).then_some(usize::from(test.z < 0.0));
        Self { score, share: score.share(sequential, ALPHA), p: test.p, p_corrected, better }
    }

    /// The share of the points that one side took.
    pub fn share_of(&self, side: usize) -> Estimate {
        let Estimate { value, low, high } = self.share;
        let rest = |share: Option<f64>| Some(1.0 - share?);
        if side == 0 { self.share } else { Estimate { value: rest(value), low: rest(high), high: rest(low) } }
    }
}
