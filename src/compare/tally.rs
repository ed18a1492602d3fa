//! A comparison in progress, which takes one game at a time in bounded memory.

use super::comparison::Comparison;
use super::game::Game;
use super::identity::Identity;
use super::judge::judge;
use super::metric::{Criterion, Metric};
use super::pair::Pair;
use super::record::Record;
use super::sample::Sample;
use super::setting::Setting;
use super::speed::Timing;
use super::warning::Warning;
use crate::input::printable::printable;
use crate::results::{End, Outcome};
use crate::run::{Observer, Run, Summary};
use crate::stats::{FIRST_LOOK, Pairs};

/// Two bots' results on the seeds that both played.
#[derive(Clone, Debug)]
pub(super) struct SharedSeeds {
    /// The two bots, the earlier one first.
    pub bots: [usize; 2],
    pub values: Pairs,
}

/// Collects the outcomes of a [`Run`] into a [`Comparison`], in memory that does not grow with their number.
///
/// It is an [`Observer`], so it can watch a run that writes a CSV, and stop it once a sequential test has
/// decided. As an observer it also gets the times per move. If you need no file, [`Comparison::from_run`] is shorter.
///
/// ```
/// use tetris_sim::compare::{Metric, Tally};
/// use tetris_sim::{Registry, Rules, Run};
///
/// let (rules, bots) = (Rules::default().with_size(10, 6)?, Registry::builtin());
/// let run = Run::new(&rules).player(bots.find("dt10")?).player(bots.find("lee")?);
/// let mut tally = Tally::new(&run, Metric::Lines);
/// run.play(|outcome| tally.add(&outcome))?;
/// let comparison = tally.finish().expect("both bots have played");
/// assert_eq!(comparison.worse_than_baseline(), ["lee"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tally {
    criterion: Criterion,
    records: Vec<Record>,
    /// Ordered by the first bot, and then by the second.
    pairs: Vec<SharedSeeds>,
    /// The games of the latest seed, with their bots.
    round: Vec<(usize, Game)>,
    sequential: bool,
    /// The number of games per bot at which the sequential test runs next.
    next_look: u64,
    is_decided: bool,
    /// The games that were left out, because their metric is unknown.
    unmeasured: u64,
}

impl Tally {
    /// An empty tally for the players of a run.
    pub fn new(run: &Run<'_>, metric: Metric) -> Self {
        let labels = run.labels();
        let bots = labels.bots.iter().zip(run.players()).map(|(bot, player)| Identity {
            name: printable(&bot.name),
            id: bot.id.clone(),
            setting: Setting::from(&labels),
            spec: player.spec().to_owned(),
            parameters: player.parameters().clone(),
            rules: run.rules().into(),
            timing: None,
        });
        Self::of_bots(bots.collect(), metric)
    }

    pub(super) fn of_bots(bots: Vec<Identity>, metric: Metric) -> Self {
        let count = bots.len();
        let pair = |a, b| SharedSeeds { bots: [a, b], values: Pairs::default() };
        Self {
            criterion: Criterion::new(metric, bots.iter().all(|bot| bot.rules.has_goal)),
            records: bots.into_iter().map(Record::new).collect(),
            pairs: (0..count).flat_map(|a| (a + 1..count).map(move |b| pair(a, b))).collect(),
            round: Vec::new(),
            sequential: false,
            next_look: FIRST_LOOK,
            is_decided: false,
            unmeasured: 0,
        }
    }

    /// Uses the sequential test, which allows you to stop as soon as [`is_decided`](Self::is_decided) is true.
    #[must_use]
    pub fn sequential(self) -> Self {
        Self { sequential: true, ..self }
    }

    /// Adds one game. The games of a seed must be added one after another, as a run delivers them.
    ///
    /// # Panics
    ///
    /// If the outcome is of a player that the run does not have.
    pub fn add(&mut self, outcome: &Outcome) {
        self.add_game(outcome.bot, outcome.into());
        self.look();
    }

    pub(super) fn add_game(&mut self, bot: usize, game: Game) {
        if game.count(self.criterion.metric).is_none() {
            self.unmeasured += 1;
            return;
        }
        self.records[bot].add(&game, self.criterion.metric);
        if self.round.last().is_some_and(|(_, last)| last.seed != game.seed) {
            self.round.clear();
        }
        for &other in &self.round {
            let [(a, first), (b, second)] =
                if other.0 < bot { [other, (bot, game)] } else { [(bot, game), other] };
            if a < b {
                let earlier_pairs = a * (2 * self.records.len() - a - 1) / 2;
                let values = &mut self.pairs[earlier_pairs + b - a - 1].values;
                values.add(paired_value(&first, self.criterion), paired_value(&second, self.criterion));
            }
        }
        self.round.push((bot, game));
    }

    /// Runs the sequential test, if every bot has played the latest seed and a test is due.
    pub(super) fn look(&mut self) {
        self.is_decided = false;
        let games = self.records[0].games();
        if !self.sequential || self.round.len() != self.records.len().max(2) || games < self.next_look {
            return;
        }
        let (_, pairs) = self.judge();
        self.is_decided = pairs.iter().all(|pair| pair.winner().is_some());
        // A test takes time in proportion to the games so far, so it is repeated less often as they grow,
        // and much less often while a verdict is far away.
        let is_close = pairs.iter().all(|pair| pair.p_corrected.is_some_and(|p| p < 0.3));
        self.next_look = games + 1 + games / if is_close { 500 } else { 25 };
    }

    /// Whether every bot has played the latest seed, and the sequential test has a verdict on every pair.
    ///
    /// It depends only on the games so far, so a run stops at the same game on any machine.
    pub fn is_decided(&self) -> bool {
        self.is_decided
    }

    pub(super) fn judge(&mut self) -> (Vec<Sample>, Vec<Pair>) {
        let samples = Sample::all(&mut self.records, self.criterion);
        let names: Vec<_> = self.records.iter().map(|record| record.identity.name.as_str()).collect();
        let pairs = judge(self.criterion, self.sequential, &names, &samples, &self.pairs);
        (samples, pairs)
    }

    /// The comparison of the bots, or `None` if one of them has no game yet.
    pub fn finish(mut self) -> Option<Comparison> {
        if self.records.is_empty() || self.records.iter().any(|record| record.games() == 0) {
            return None;
        }
        let (samples, pairs) = self.judge();
        let mut comparison = Comparison::new(self.criterion, self.records, &samples, pairs);
        if self.unmeasured > 0 {
            comparison
                .warnings
                .push(Warning::Unmeasured { metric: self.criterion.metric, games: self.unmeasured });
        }
        Some(comparison)
    }
}

/// In a race, all the games that did not finish are alike.
fn paired_value(game: &Game, criterion: Criterion) -> f64 {
    if criterion.is_race() && game.end != End::Goal {
        return -1.0;
    }
    game.value(criterion.metric).expect("a tally holds only games whose metric is known")
}

impl Observer for Tally {
    fn row(&mut self, outcome: &Outcome) {
        self.add(outcome);
    }

    fn should_stop(&self) -> bool {
        self.is_decided()
    }

    fn finish(&mut self, summary: &Summary) {
        for (record, bot) in self.records.iter_mut().zip(&summary.bots) {
            record.identity.timing = bot.time_per_move.map(|time| Timing { time, machines: Vec::new() });
        }
    }
}
