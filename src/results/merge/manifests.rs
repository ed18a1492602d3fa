//! What the manifests of the parts say about the merged run.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use super::problems::Problems;
use crate::input::{InputError, InputWarning};
use crate::results::difference::Differences;
use crate::results::manifest::{Manifest, Settings, Status};
use crate::results::timing::Times;

/// The manifests of those parts that have one. They agree on their settings.
#[derive(Default)]
pub(super) struct Manifests<'a> {
    /// The first manifest and its CSV. Its `seconds` and `times` cover all parts.
    pub first: Option<(&'a Path, Manifest)>,
    /// The range of seeds that their runs were meant to play.
    pub seeds: Option<RangeInclusive<u64>>,
    /// The indices of the shards that belong to the run of the first manifest.
    shards: BTreeSet<u64>,
    unfinished: Problems,
    some_have_none: bool,
    /// Whether they are of a tournament with an odd number of games, whose last seed is played from one seat.
    pub ends_halfway: bool,
    pub warnings: Vec<InputWarning>,
}

impl<'a> Manifests<'a> {
    pub fn add(&mut self, csv: &'a Path) -> Result<(), InputError> {
        let unreadable = |error: InputError| {
            error.map_cause(|cause| format!("{cause}. If you remove that file, only the rows are checked"))
        };
        let Some(manifest) = Manifest::beside(csv).map_err(unreadable)? else {
            self.some_have_none = true;
            return Ok(());
        };
        self.warnings.extend_from_slice(&manifest.warnings);
        let (settings, own) = (&manifest.settings, seeds(&manifest));
        let all = self.seeds.clone().unwrap_or(own.clone());
        self.seeds = Some(*all.start().min(own.start())..=*all.end().max(own.end()));
        if settings.versus.as_ref().is_some_and(|versus| versus.until_decided) {
            let cause =
                "cannot merge a match that stopped once it was decided; give all the files to compare";
            return Err(InputError::new(cause).in_file(csv));
        }
        self.ends_halfway |= own.end() >= all.end() && settings.versus.is_some() && settings.games % 2 == 1;
        if manifest.status != Status::Complete {
            self.unfinished.add(1, || csv.display().to_string());
        }
        let untimed = || (csv, Manifest { seconds: 0.0, times: Times::default(), ..manifest.clone() });
        let (first_csv, first) = self.first.get_or_insert_with(untimed);
        first.times.add(&manifest.times);
        first.seconds += manifest.seconds;

        let (both, sides) =
            ([&first.settings, settings], [*first_csv, csv].map(|csv| format!("in {}", csv.display())));
        let mut differences = Differences::between(&sides[0], &sides[1]).of_settings(both);
        // Runs over different seeds can be joined. If the runs of two shards overlap, they must be one run.
        let other = seeds(first);
        if both.iter().all(|run| run.shard.is_some())
            && own.start() <= other.end()
            && other.start() <= own.end()
        {
            differences.check("the first seed", both.map(|run| run.seed));
            differences.check("the number of games", both.map(|run| run.games));
            if shard_count(both[0]) == shard_count(both[1]) {
                self.shards.extend(settings.shard.map(|shard| shard.index));
            }
        }
        differences.sentence().map_or(Ok(()), |found| Err(super::parts::mismatch(&found)))
    }

    /// The likely reasons for a gap.
    pub fn explain_gaps(&self) -> impl Iterator<Item = String> {
        let mut absent = Problems::default();
        if let Some((_, Manifest { settings, .. })) = &self.first
            && !self.some_have_none
        {
            let count = shard_count(settings);
            for index in (1..=count.min(settings.seed_count())).filter(|index| !self.shards.contains(index)) {
                absent.add(1, || format!("{index}/{count}"));
            }
        }
        let unfinished = self.unfinished.sentence("run", "unfinished and can be resumed");
        absent.sentence("shard", "not among the files").into_iter().chain(unfinished)
    }
}

fn shard_count(settings: &Settings) -> u64 {
    settings.shard.map_or(0, |shard| shard.count)
}

/// The seeds of the whole run that a manifest's file is part of.
fn seeds(manifest: &Manifest) -> RangeInclusive<u64> {
    let mut settings = manifest.settings.clone();
    // A run that its observer stopped early is complete, with fewer games than its settings say.
    if manifest.status == Status::Complete && settings.shard.is_none() {
        settings.games = (manifest.rows / settings.rows_per_game()).clamp(1, settings.games);
    }
    settings.seed..=settings.seed + (settings.seed_count() - 1)
}
