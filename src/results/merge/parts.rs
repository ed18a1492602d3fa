//! Reads the files to merge in the order of their seeds, in memory that does not grow with their rows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::path::{Path, PathBuf};

use super::manifests::Manifests;
use super::part::Part;
use super::problems::Problems;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::input::InputError;
use crate::input::printable::quoted;
use crate::results::difference::Differences;
use crate::results::manifest::{self, Manifest, Settings, Status};
use crate::results::read::Labels;
use crate::results::{BotLabels, MAX_VERSUS_BOTS, Outcome, RunLabels, Shard, Warning};

/// Files whose manifests agree. Only [`Parts::read`] shows whether their rows form one run.
pub(super) struct Parts<'a> {
    paths: &'a [PathBuf],
    /// The first seed of each file that has rows, and the index of that file.
    first_seeds: Vec<(u64, usize)>,
    manifests: Manifests<'a>,
    labels: RunLabels,
    /// Where the labels come from, such as `in a.csv`.
    source: String,
    /// The columns that this release does not know, and so does not write.
    unknown_columns: Vec<String>,
}

/// The size of the merged run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Extent {
    pub first_seed: u64,
    pub last_seed: u64,
    pub rows: u64,
    pub pieces: u64,
}

impl<'a> Parts<'a> {
    pub fn open(paths: &'a [PathBuf], cancel: &Cancel) -> Result<Self, Error> {
        if paths.is_empty() {
            return Err(InputError::new("give the CSV files; their manifests are found beside them").into());
        }
        if paths.len() as u64 > Shard::MAX_COUNT {
            return Err(
                InputError::too_large(format!("at most {} files can be merged", Shard::MAX_COUNT)).into()
            );
        }
        let (mut manifests, mut first_seeds) = (Manifests::default(), Vec::new());
        let (mut unknown_columns, mut seen) = (Vec::new(), HashSet::new());
        // Without a manifest, the bots are those of a file's first seed. An unfinished file may lack some.
        let mut most_bots: Option<Part<'_>> = None;
        // A part from the first release lacks these columns, but others of the same run may have them.
        let mut has_nes_levels = false;
        for (index, path) in paths.iter().enumerate() {
            cancel.check()?;
            let part = Part::open(path)?;
            manifests.add(path)?;
            has_nes_levels |= part.has_nes_levels;
            first_seeds.extend(part.seed().map(|seed| (seed, index)));
            unknown_columns
                .extend(part.unknown_columns.iter().filter(|&name| seen.insert(name.clone())).cloned());
            if part.rows.len() > most_bots.as_ref().map_or(0, |other| other.rows.len()) {
                most_bots = Some(part);
            }
        }
        let Some(most_bots) = most_bots else {
            return Err(InputError::new("there are no games in these files, only headers").into());
        };
        let (labels, source) = match &manifests.first {
            Some((csv, manifest)) => {
                let path = manifest::path_beside(csv);
                let labels = manifest.settings.labels().map_err(|error| error.in_file(&path))?;
                match &manifest.settings.versus {
                    Some(_) if !(2..=MAX_VERSUS_BOTS).contains(&labels.bots.len()) => {
                        return Err(InputError::new("not a manifest: no match has that many bots")
                            .in_file(&path)
                            .into());
                    }
                    Some(versus) => (labels.into_tournament(versus.garbage, &versus.paces), path),
                    None => (labels, path),
                }
            }
            None => (labels_of(&most_bots, has_nes_levels)?, most_bots.path.to_owned()),
        };
        let source = format!("in {}", source.display());
        Ok(Self { paths, first_seeds, manifests, labels, source, unknown_columns })
    }

    pub fn count(&self) -> usize {
        self.paths.len()
    }

    pub fn labels(&self) -> &RunLabels {
        &self.labels
    }

    /// Passes the rows to `each` in the order of a single run. Gaps and duplicates are reported at the end.
    ///
    /// A file is open only from its first seed to its last.
    pub fn read(
        &self,
        each: &mut dyn FnMut(&Outcome) -> Result<(), Error>,
    ) -> Result<(Extent, Vec<Warning>), Error> {
        let mut open: Vec<Option<Box<Part<'_>>>> = self.paths.iter().map(|_| None).collect();
        let mut queue: BinaryHeap<_> = self.first_seeds.iter().copied().map(Reverse).collect();
        let (expected, planned) = (self.labels.as_read(), self.manifests.seeds.as_ref());
        let (mut gaps, mut duplicates) = (Problems::default(), Problems::default());
        let (mut extent, mut warnings) = (Extent::default(), self.warnings());
        // The seed, file and line of the previous rows.
        let mut previous: Option<(u64, &Path, u64)> = None;
        while let Some(Reverse((seed, index))) = queue.pop() {
            let mut part = match open[index].take() {
                Some(part) => part,
                None => Box::new(Part::open(&self.paths[index])?),
            };
            if part.seed() != Some(seed) {
                return Err(InputError::new("the file changed while it was being merged")
                    .in_file(part.path)
                    .into());
            }
            self.check_bots(&part, &expected)?;
            let line = part.rows[0].line;
            match previous.replace((seed, part.path, line)) {
                Some((before, path, line_before)) if before == seed => duplicates.add(1, || {
                    let (one, other) = (path.display(), part.path.display());
                    format!("seed {seed} ({one} line {line_before} and {other} line {line})")
                }),
                Some((before, ..)) if before + 1 < seed => gaps.add_gap(before + 1, seed - 1),
                Some(_) => {}
                None => {
                    extent.first_seed = seed;
                    if let Some(planned) = planned
                        && *planned.start() < seed
                    {
                        gaps.add_gap(*planned.start(), seed - 1);
                    }
                }
            }
            let may_end_halfway = self.manifests.ends_halfway
                && planned.is_some_and(|all| *all.end() == seed)
                || planned.is_none()
                    && self.labels.boards() == 2
                    && queue.is_empty()
                    && part.is_at_last_seed();
            if let Some(missing) = expected.get(part.rows.len())
                && !(may_end_halfway && 2 * part.rows.len() == expected.len())
            {
                gaps.add(1, || format!("seed {seed} of {} in {}", quoted(&missing.bot), part.path.display()));
            }
            for (bot, row) in part.rows.iter_mut().enumerate() {
                row.outcome.bot = bot;
                each(&row.outcome)?;
                extent.rows += 1;
                extent.pieces = extent.pieces.saturating_add(row.outcome.totals.pieces);
            }
            extent.last_seed = seed;
            part.advance()?;
            match part.seed() {
                Some(next) => {
                    queue.push(Reverse((next, index)));
                    open[index] = Some(part);
                }
                None => warnings.extend(part.warnings.into_iter().map(Warning::Input)),
            }
        }
        if let Some(planned) = planned
            && *planned.end() > extent.last_seed
        {
            gaps.add_gap(extent.last_seed + 1, *planned.end());
        }
        self.check_complete(&gaps, &duplicates)?;
        Ok((extent, warnings))
    }

    /// The manifest of the merged run, if any part has one. Its host and start are those of the first such part.
    pub fn manifest(&self, extent: Extent) -> Option<Manifest> {
        let (_, first) = self.manifests.first.clone()?;
        let games = extent.rows / first.settings.rows_per_game();
        let settings = Settings { seed: extent.first_seed, games, shard: None, ..first.settings };
        Some(Manifest {
            status: Status::Complete,
            settings,
            rows: extent.rows,
            pieces: extent.pieces,
            record: None,
            ..first
        })
    }

    /// The warnings that are known before the rows are read.
    fn warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.manifests.warnings.iter().cloned().map(Warning::Input).collect();
        if !self.unknown_columns.is_empty() {
            warnings.push(Warning::DroppedColumns(self.unknown_columns.clone()));
        }
        if self.manifests.first.is_none() {
            warnings.push(Warning::NoManifests);
        }
        warnings
    }

    fn check_complete(&self, gaps: &Problems, duplicates: &Problems) -> Result<(), InputError> {
        let mut problems = Vec::from_iter(duplicates.sentence("seed", "duplicated"));
        if let Some(gaps) = gaps.sentence("seed", "missing") {
            problems.push(gaps);
            problems.extend(self.manifests.explain_gaps());
        }
        if problems.is_empty() {
            return Ok(());
        }
        Err(InputError::new(format!("cannot merge: {}", problems.join("; "))))
    }

    /// Checks that the rows of a part's current seed are those of the run's first bots, in order.
    fn check_bots(&self, part: &Part<'_>, expected: &[Labels]) -> Result<(), InputError> {
        for (i, row) in part.rows.iter().enumerate() {
            let labels = part.labels(row);
            if expected.get(i) == Some(labels) {
                continue;
            }
            if let Some(earlier) = part.rows[..i].iter().find(|earlier| part.labels(earlier) == labels) {
                let (seed, bot, line) = (row.outcome.seed, quoted(&labels.bot), earlier.line);
                let cause = format!("cannot merge: seed {seed} of {bot} is a duplicate of line {line}");
                return Err(part.error(row.line, cause));
            }
            let found = expected
                .get(i)
                .and_then(|expected| {
                    Differences::between("here", &self.source).of_labels([labels, expected]).sentence()
                })
                .unwrap_or_else(|| format!("the bot {} is not {}", quoted(&labels.bot), self.source));
            return Err(mismatch(&found).at_line(row.line).in_file(part.path));
        }
        Ok(())
    }
}

pub(super) fn mismatch(differences: &str) -> InputError {
    InputError::new(format!("cannot merge runs with different settings: {differences}"))
}

/// The run that has the bots of a part's current seed.
fn labels_of(part: &Part<'_>, has_nes_levels: bool) -> Result<RunLabels, InputError> {
    let (first, line) = (part.labels(&part.rows[0]), part.rows[0].line);
    let (Some(width), Some(height), Some(max_pieces)) = (first.width, first.height, first.max_pieces) else {
        return Err(part.error(line, "the columns \"width\", \"height\" and \"max_pieces\" need values"));
    };
    let mut bots: Vec<BotLabels> = Vec::new();
    for labels in part.rows.iter().map(|row| part.labels(row)) {
        if bots.iter().all(|bot| (&bot.name, &bot.side) != (&labels.bot, &labels.side)) {
            bots.push(BotLabels {
                name: labels.bot.clone(),
                id: labels.bot_id.clone(),
                side: labels.side.clone(),
            });
        }
    }
    Ok(RunLabels {
        bots,
        rules: first.rules.clone(),
        width: width as usize,
        height: height as usize,
        max_pieces,
        rules_id: first.rules_id.clone(),
        sequence_id: first.sequence_id.clone(),
        board_id: first.board_id.clone(),
        garbage_rate: first.garbage_rate,
        timed: part.is_timed,
        has_nes_levels,
    })
}
