//! Joining the parts of a run, in memory that does not grow with their rows.

mod faults;
mod manifests;
mod part;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::path::Path;

use self::faults::Faults;
use self::manifests::Manifests;
use self::part::Part;
use super::difference::Differences;
use super::manifest::{self, Manifest, Settings, Status};
use super::read::Labels;
use super::shard::Shard;
use super::{BotLabels, Outcome, RunLabels};
use crate::input::InputError;
use crate::input::printable::quoted;

/// Files that are to be one run. Only [`Merge::read`] shows whether their rows are.
pub(crate) struct Merge<'a> {
    paths: &'a [&'a Path],
    manifests: Manifests<'a>,
    labels: RunLabels,
    /// Where the labels are from, such as `in a.csv`.
    source: String,
    /// Columns that this release does not know, and so does not write.
    left_out: Faults,
}

/// What the parts come to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Merged {
    pub(crate) first_seed: u64,
    pub(crate) last_seed: u64,
    pub(crate) rows: u64,
    pieces: u64,
}

impl<'a> Merge<'a> {
    pub(crate) fn new(paths: &'a [&'a Path]) -> Result<Self, InputError> {
        if paths.len() as u64 > Shard::MOST {
            return Err(InputError::new(format!("merge takes at most {} files", Shard::MOST)));
        }
        let mut manifests = Manifests::default();
        // Without a manifest, the bots are those of a first seed. An unfinished one may lack some.
        let mut fullest: Option<Part<'_>> = None;
        let (mut left_out, mut seen) = (Faults::default(), HashSet::new());
        for path in paths {
            let part = Part::open(path)?;
            for title in part.unknown_columns().iter().filter(|&title| seen.insert(title.clone())) {
                left_out.add(1, || quoted(title));
            }
            manifests.add(path)?;
            if part.rows.len() > fullest.as_ref().map_or(0, |fullest| fullest.rows.len()) {
                fullest = Some(part);
            }
        }
        let fullest =
            fullest.ok_or_else(|| InputError::new("there are no games in these files, only headers"))?;
        let (labels, source) = match &manifests.first {
            Some((csv, manifest)) => {
                let path = manifest::path_beside(csv);
                (manifest.settings.labels().map_err(|error| error.in_file(&path))?, path)
            }
            None => (labels_of(&fullest)?, fullest.path.to_owned()),
        };
        Ok(Self { paths, manifests, labels, source: format!("in {}", source.display()), left_out })
    }

    /// What the parts hold that the whole will not.
    pub(crate) fn loss(&self) -> Option<String> {
        self.left_out.sentence("column", "unknown to this release, and left out")
    }

    pub(crate) fn labels(&self) -> &RunLabels {
        &self.labels
    }

    /// Hands on the games in the order of a single run. Gaps and duplicates are refused at the end.
    pub(crate) fn read<E: From<InputError>>(
        &self,
        mut each: impl FnMut(&Outcome) -> Result<(), E>,
    ) -> Result<Merged, E> {
        let mut parts = self.paths.iter().map(|path| Part::open(path)).collect::<Result<Vec<_>, _>>()?;
        let mut queue: BinaryHeap<_> =
            parts.iter().enumerate().filter_map(|(i, part)| Some(Reverse((part.seed()?, i)))).collect();
        let (wanted, planned) = (self.labels.as_read(), self.manifests.seeds.as_ref());
        let (mut gaps, mut duplicates) = (Faults::default(), Faults::default());
        let mut merged = Merged::default();
        // The seed, file and line of the latest rows.
        let mut latest: Option<(u64, &Path, u64)> = None;
        while let Some(Reverse((seed, i))) = queue.pop() {
            let part = &mut parts[i];
            self.check_bots(part, &wanted)?;
            let line = part.rows[0].line;
            match latest.replace((seed, part.path, line)) {
                Some((before, path, line_before)) if before == seed => duplicates.add(1, || {
                    let (one, other) = (path.display(), part.path.display());
                    format!("seed {seed} ({one} line {line_before} and {other} line {line})")
                }),
                Some((before, ..)) if before + 1 < seed => gaps.add_gap(before + 1, seed - 1),
                Some(_) => {}
                None => {
                    merged.first_seed = seed;
                    if let Some(planned) = planned.filter(|planned| *planned.start() < seed) {
                        gaps.add_gap(*planned.start(), seed - 1);
                    }
                }
            }
            if let Some(lacking) = wanted.get(part.rows.len()) {
                gaps.add(1, || format!("seed {seed} of {} in {}", quoted(&lacking.bot), part.path.display()));
            }
            for (bot, row) in part.rows.iter_mut().enumerate() {
                row.outcome.bot = bot;
                each(&row.outcome)?;
                merged.rows += 1;
                merged.pieces = merged.pieces.saturating_add(row.outcome.totals.pieces);
            }
            merged.last_seed = seed;
            part.advance()?;
            queue.extend(part.seed().map(|next| Reverse((next, i))));
        }
        if let Some(planned) = planned.filter(|planned| *planned.end() > merged.last_seed) {
            gaps.add_gap(merged.last_seed + 1, *planned.end());
        }

        let mut faults: Vec<String> = duplicates.sentence("seed", "duplicated").into_iter().collect();
        if let Some(gaps) = gaps.sentence("seed", "missing") {
            faults.extend([gaps].into_iter().chain(self.manifests.explain_gaps()));
        }
        if faults.is_empty() {
            Ok(merged)
        } else {
            Err(InputError::new(format!("cannot merge: {}", faults.join("; "))).into())
        }
    }

    /// The manifest of the whole, if any part has one. Its host and start are those of the first such part.
    pub(crate) fn manifest(&self, merged: Merged) -> Option<Manifest> {
        let (_, first) = self.manifests.first.clone()?;
        let games = merged.last_seed - merged.first_seed + 1;
        let settings = Settings { seed: merged.first_seed, games, shard: None, ..first.settings };
        Some(Manifest {
            status: Status::Complete,
            settings,
            rows: merged.rows,
            pieces: merged.pieces,
            record: None,
            ..first
        })
    }

    /// Checks that the rows of a part's current seed are those of the run's first bots, in order.
    fn check_bots(&self, part: &Part<'_>, wanted: &[Labels]) -> Result<(), InputError> {
        for (i, row) in part.rows.iter().enumerate() {
            let labels = part.labels(row);
            if wanted.get(i) == Some(labels) {
                continue;
            }
            if let Some(twin) = part.rows[..i].iter().find(|earlier| part.labels(earlier) == labels) {
                let (seed, bot, line) = (row.outcome.seed, quoted(&labels.bot), twin.line);
                let cause = format!("cannot merge: seed {seed} of {bot} is a duplicate of line {line}");
                return Err(part.refuse(row.line, cause));
            }
            let found = wanted
                .get(i)
                .and_then(|wanted| {
                    Differences::between("here", &self.source).of_labels([labels, wanted]).sentence()
                })
                .unwrap_or_else(|| format!("the bot {} is not {}", quoted(&labels.bot), self.source));
            return Err(mismatch(&found).at_line(row.line).in_file(part.path));
        }
        Ok(())
    }
}

fn mismatch(differences: &str) -> InputError {
    InputError::new(format!("cannot merge runs with different settings: {differences}"))
}

/// The run that has the bots of a part's current seed.
fn labels_of(part: &Part<'_>) -> Result<RunLabels, InputError> {
    let (first, line) = (part.labels(&part.rows[0]), part.rows[0].line);
    let (Some(width), Some(height), Some(max_pieces)) = (first.width, first.height, first.max_pieces) else {
        return Err(part.refuse(line, "the columns \"width\", \"height\" and \"max_pieces\" need values"));
    };
    let mut bots: Vec<BotLabels> = Vec::new();
    for labels in part.rows.iter().map(|row| part.labels(row)) {
        if bots.iter().all(|bot| bot.name != labels.bot) {
            bots.push(BotLabels { name: labels.bot.clone(), id: labels.bot_id.clone(), side: None });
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
    })
}
