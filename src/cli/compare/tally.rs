//! A comparison in the making, fed one game at a time in memory that does not grow.

use super::comparison::Comparison;
use super::game::{Game, Metric};
use super::setting::Setting;
use super::standing::{Entrant, Record};
use crate::input::printable::printable;
use crate::results::{Outcome, RunLabels};
use crate::stats::{ALPHA, Pairs, SequentialTest, holm};

/// Two bots' games on the seeds that both played.
#[derive(Clone, Debug)]
pub(super) struct Duel {
    /// The two bots, the earlier one first.
    pub bots: [usize; 2],
    pub pairs: Pairs,
    pub sequential: Option<SequentialTest>,
}

/// Takes games in the order of their seeds, and within a seed in the order of the bots.
pub(crate) struct Tally {
    metric: Metric,
    entrants: Vec<Entrant>,
    records: Vec<Record>,
    /// The duel of bots `a < b` is at `b (b - 1) / 2 + a`.
    duels: Vec<Duel>,
    /// The games of the latest seed, with their bots.
    round: Vec<(usize, Game)>,
}

impl Tally {
    pub(super) fn new(entrants: Vec<Entrant>, metric: Metric) -> Self {
        let duel = |bots| Duel { bots, pairs: Pairs::default(), sequential: None };
        let duels = (0..entrants.len()).flat_map(|b| (0..b).map(move |a| duel([a, b]))).collect();
        Self { metric, records: vec![Record::default(); entrants.len()], entrants, duels, round: Vec::new() }
    }

    /// A tally for the outcomes of a run.
    pub(crate) fn of_run(run: &RunLabels, metric: Metric) -> Self {
        let entrants = run.bots.iter().map(|bot| Entrant {
            name: printable(&bot.name),
            id: bot.id.clone(),
            setting: Setting::from(run),
        });
        Self::new(entrants.collect(), metric)
    }

    /// Judges by the sequential test, which allows for stopping as soon as it decides.
    pub(crate) fn sequential(mut self) -> Self {
        self.duels.iter_mut().for_each(|duel| duel.sequential = Some(SequentialTest::default()));
        self
    }

    pub(crate) fn add(&mut self, outcome: &Outcome) {
        self.add_game(outcome.bot, outcome.into());
    }

    pub(super) fn add_game(&mut self, bot: usize, game: Game) {
        self.records[bot].add(&game);
        if self.round.last().is_some_and(|(_, last)| last.seed != game.seed) {
            self.round.clear();
        }
        for (rival, rivals_game) in &self.round {
            debug_assert!(*rival < bot, "games must come in order");
            let duel = &mut self.duels[bot * (bot - 1) / 2 + rival];
            let (first, second) = (rivals_game.get(self.metric) as f64, game.get(self.metric) as f64);
            duel.pairs.add(first, second);
            let both_survived =
                self.metric.is_survival() && rivals_game.end.is_capped() && game.end.is_capped();
            if let Some(test) = duel.sequential.as_mut().filter(|_| !both_survived) {
                test.add(first - second);
            }
        }
        self.round.push((bot, game));
    }

    /// Whether every bot has played the latest seed, and the sequential test has decided every pair.
    ///
    /// It depends on nothing but the games so far, so a run stops at the same row on any machine.
    pub(crate) fn is_decided(&self) -> bool {
        let p_values =
            || self.duels.iter().map(|duel| duel.sequential.as_ref().map_or(1.0, |test| test.test().p));
        self.round.len() == self.entrants.len().max(2)
            && p_values().all(|p| p <= ALPHA)
            && holm(&p_values().collect::<Vec<_>>()).iter().all(|&p| p <= ALPHA)
    }

    /// The comparison of the bots, unless one of them has no game yet.
    pub(crate) fn finish(mut self) -> Option<Comparison> {
        self.duels.sort_by_key(|duel| duel.bots);
        let bots: Vec<_> =
            self.records.into_iter().zip(self.entrants).map(|(record, bot)| record.finish(bot)).collect();
        bots.iter().all(|bot| bot.games > 0).then(|| Comparison::new(self.metric, bots, &self.duels))
    }
}
