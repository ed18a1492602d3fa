//! A finished comparison, and the ways to make one.

use std::path::Path;

use super::load::{Loaded, load};
use super::metric::Criterion;
use super::record::{Extent, Record};
use super::sample::Sample;
use super::warning::find_warnings;
use super::{BotSummary, Metric, Options, Pair, SpeedCheck, Sweep, Tally, Verdict, Warning};
use crate::error::Error;
use crate::input::InputError;
use crate::results::read::RowReader;
use crate::run::{Output, Run};

/// A ranking of bots, and a verdict on each pair. It serializes to the JSON of `tetris-sim compare --json`.
///
/// ```
/// use tetris_sim::compare::{Comparison, Options};
///
/// let mut csv = String::from("bot,seed,pieces,lines,score,end\n");
/// for seed in 0..20 {
///     csv += &format!("old,{seed},{},{},0,top_out\n", 500 + 5 * seed, 190 + 2 * seed);
///     csv += &format!("new,{seed},{},{},0,top_out\n", 900 - 5 * seed, 350 - 2 * seed);
/// }
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("games.csv");
/// std::fs::write(&path, csv)?;
///
/// let comparison = Comparison::from_csv(&[path], Options::new())?;
/// assert_eq!(comparison.pairs()[0].winner(), Some("new"));
/// assert_eq!(comparison.ranking()[0].expected_lines.value, Some(331.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) criterion: Criterion,
    bots: Vec<BotSummary>,
    pairs: Vec<Pair>,
    pub(super) warnings: Vec<Warning>,
    /// The rules and the board size in words, or `None` if the bots had different ones.
    pub(crate) setting: Option<String>,
    pub(crate) extent: Extent,
    /// Whether the rules ended any game with the bot alive, at a line limit or at a goal.
    pub(crate) was_ended_by_rules: bool,
    /// Whether the rules are known to deal no I piece.
    pub(crate) has_no_tetrises: bool,
    pub(crate) sweep: Option<Sweep>,
    speed_check: Option<SpeedCheck>,
}

impl Comparison {
    /// Compares the bots in CSV files that runs wrote. The first bot of the first file is the baseline.
    ///
    /// It fails if a file cannot be read, if it holds versus games, or if the games were played under
    /// different settings and [`Options::allow_mixed`] is not set.
    pub fn from_csv(paths: &[impl AsRef<Path>], options: Options) -> Result<Self, Error> {
        match load(&mut paths.iter().map(|path| RowReader::open(path.as_ref())), &options)? {
            Loaded::Runs(comparison) => Ok(comparison),
            Loaded::Versus(_) => {
                let cause = "this file holds versus games, which `versus::Report::from_csv` reads";
                Err(InputError::new(cause).in_file(paths[0].as_ref()).into())
            }
        }
    }

    /// Plays a run in memory, and compares its players. With [`Options::sequential`], the run stops as soon
    /// as every pair has a verdict.
    pub fn from_run(run: &Run<'_>, options: Options) -> Result<Self, Error> {
        let mut tally = Tally::new(run, options.metric);
        if options.sequential {
            tally = tally.sequential();
        }
        match &options.cancel {
            Some(cancel) => run.clone().cancel_with(cancel).write(Output::discard(), &mut tally)?,
            None => run.write(Output::discard(), &mut tally)?,
        };
        let comparison = tally.finish().ok_or_else(|| InputError::new("the run has no games to compare"))?;
        Ok(comparison.with_speed_check(&options)?)
    }

    /// Adds the check of speed, if the options ask for it.
    pub(super) fn with_speed_check(mut self, options: &Options) -> Result<Self, InputError> {
        let Some(max_slowdown) = options.max_slowdown else { return Ok(self) };
        if !(0.0..f64::INFINITY).contains(&max_slowdown) {
            return Err(InputError::new(format!(
                "the allowed slowdown must be 0 or more, not {max_slowdown}"
            )));
        }
        self.speed_check = Some(SpeedCheck::new(&self.bots, max_slowdown, &mut self.warnings)?);
        Ok(self)
    }

    pub(super) fn new(
        criterion: Criterion,
        records: Vec<Record>,
        samples: &[Sample],
        pairs: Vec<Pair>,
    ) -> Self {
        let extent = records.iter().map(|record| record.extent).fold(Extent::default(), Extent::join);
        let warnings = find_warnings(criterion, &records, samples, &pairs, extent);
        let first = &records[0].identity.setting;
        let setting =
            records.iter().all(|record| record.identity.setting == *first).then(|| first.describe());
        let was_ended_by_rules = records.iter().any(Record::was_ended_by_rules);
        let has_no_tetrises = records.iter().all(|record| record.identity.rules.has_no_tetrises);
        let sweep = Sweep::find(&records.iter().map(|record| &record.identity).collect::<Vec<_>>());
        let merit =
            |sample: &Sample| sample.mean.rank_key * if criterion.higher_is_better() { 1.0 } else { -1.0 };
        let summarize = |(record, sample): (Record, &Sample)| {
            let ahead = samples.iter().filter(|other| merit(other) > merit(sample)).count();
            BotSummary::new(record, criterion, sample, ahead + 1)
        };
        let bots = records.into_iter().zip(samples).map(summarize).collect();
        Self {
            criterion,
            bots,
            pairs,
            warnings,
            setting,
            extent,
            was_ended_by_rules,
            has_no_tetrises,
            sweep,
            speed_check: None,
        }
    }

    /// What the bots are ranked and judged by. If the rules have a goal, it is `Pieces` in place of `Lines`.
    pub fn metric(&self) -> Metric {
        self.criterion.metric
    }

    /// Whether the rules have a goal, so that `Pieces` means the pieces per finish.
    pub fn has_goal(&self) -> bool {
        self.criterion.has_goal
    }

    /// Whether a higher [`BotSummary::ranked_by`] is better. It is not for the peak height, or for the pieces
    /// per finish.
    pub fn higher_is_better(&self) -> bool {
        self.criterion.higher_is_better()
    }

    /// The bot that ranks first, followed by those that are not significantly worse than it.
    pub fn best(&self) -> Vec<&BotSummary> {
        let order = self.order();
        let with_first = self.pairs.iter().filter(|pair| pair.bots.contains(&order[0]));
        let beaten: Vec<_> =
            with_first.filter(|pair| pair.winner().is_some()).flat_map(|pair| pair.bots).collect();
        let tied = order.iter().filter(|&&bot| bot == order[0] || !beaten.contains(&bot));
        tied.map(|&bot| &self.bots[bot]).collect()
    }

    /// The check of speed, if [`Options::max_slowdown`] asked for one.
    pub fn speed_check(&self) -> Option<&SpeedCheck> {
        self.speed_check.as_ref()
    }

    /// The bots, in the order in which they were given. The first is the baseline.
    pub fn bots(&self) -> &[BotSummary] {
        &self.bots
    }

    /// The bots, best first.
    pub fn ranking(&self) -> Vec<&BotSummary> {
        self.order().into_iter().map(|bot| &self.bots[bot]).collect()
    }

    /// The indices of the bots, best first.
    pub(crate) fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.bots.len()).collect();
        order.sort_by_key(|&bot| self.bots[bot].rank);
        order
    }

    /// Every pair of bots, those with the baseline first.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// What could mislead a reader of the results.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The names of the bots that are significantly worse than the baseline.
    pub fn worse_than_baseline(&self) -> Vec<&str> {
        self.against_baseline(|verdict| verdict == Verdict::A)
    }

    /// The names of the bots for which these games could not show a loss against the baseline, for example
    /// because nobody died. An empty [`worse_than_baseline`](Self::worse_than_baseline) says nothing about them.
    pub fn untestable_against_baseline(&self) -> Vec<&str> {
        self.against_baseline(
            |verdict| matches!(verdict, Verdict::Inconclusive(reason) if reason.is_untestable()),
        )
    }

    fn against_baseline(&self, has: fn(Verdict) -> bool) -> Vec<&str> {
        let pairs = self.pairs.iter().filter(|pair| pair.bots[0] == 0 && has(pair.verdict));
        pairs.map(|pair| pair.b.as_str()).collect()
    }
}
