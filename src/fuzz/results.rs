//! Targets for results and manifests. What is read can be used, and is written again without a change.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::json;

use super::play::seed_of;
use super::{Verdict, assert_printable};
use crate::input::InputError;
use crate::input::encoding::decode;
use crate::results::Outcome;
use crate::results::difference::Differences;
use crate::results::manifest::Manifest;
use crate::results::merge::Merge;
use crate::results::read::RowReader;
use crate::results::resume::Claimed;
use crate::results::shard::Shard;
use crate::results::write::RowEncoder;

use super::support::in_file;

const RESULTS: &str = include_str!("../../tests/data/formats/results-1.csv");
const MANIFEST: &str = include_str!("../../tests/data/formats/results-1.manifest.json");

/// As `--resume`, `merge` and `compare` read them.
pub(super) fn results(bytes: &[u8]) -> Verdict {
    resume(bytes);
    let path = in_file("results.csv", bytes);
    let _ = merge(&path).inspect_err(|error| assert_printable(&error.to_string()));
    super::compare::reports(path, seed_of(bytes))
}

/// A file that is refused is left as it was. One that is taken up ends as the run would have written it.
fn resume(bytes: &[u8]) {
    static RUN: LazyLock<Manifest> =
        LazyLock::new(|| Manifest::parse(MANIFEST).expect("the sample is valid"));
    let (path, labels) = (in_file("resumed.csv", bytes), RUN.settings.labels().expect("the sample is valid"));
    let encoder = RowEncoder::new(&labels);
    let mut written = encoder.header();
    let recovered = Claimed::new(&path).and_then(|file| {
        file.recover(&labels, Shard::WHOLE.seeds(0, 100), |outcome| {
            encoder.encode(&outcome, &mut written);
            Ok::<(), InputError>(())
        })
    });
    let kept = fs::read(&path).expect("the file is still there");
    match recovered {
        Ok(recovered) => {
            assert!(kept == written || kept.is_empty() && recovered.rows == 0);
            recovered
                .original
                .inspect(|copy| assert_eq!(fs::read(copy).ok().as_deref(), Some(bytes)))
                .map(fs::remove_file);
        }
        Err(_) => assert_eq!(kept, bytes),
    }
}

/// The merged file has the games of its part, and the merged manifest can be read.
fn merge(path: &Path) -> Verdict {
    let paths = [path];
    let merge = Merge::new(&paths)?;
    let encoder = RowEncoder::new(merge.labels());
    let (mut written, mut games) = (encoder.header(), Vec::new());
    let game = |outcome: &Outcome| (outcome.bot, outcome.seed, outcome.totals, outcome.end);
    let merged = merge.read(|outcome| {
        encoder.encode(outcome, &mut written);
        games.push(game(outcome));
        Ok::<(), InputError>(())
    })?;
    let mut reader = RowReader::new(Cursor::new(written), path).expect("our header can be read");
    let rows = std::iter::from_fn(|| reader.next_exact_row().expect("our rows can be read"));
    assert_eq!(rows.map(|row| game(&row.outcome)).collect::<Vec<_>>(), games);
    if let Some(manifest) = merge.manifest(merged) {
        Manifest::parse(&json!(manifest).to_string()).expect("our manifest can be read");
    }
    Ok(())
}

pub(super) fn manifest(bytes: &[u8]) -> Verdict {
    let manifest = Manifest::parse(&decode(bytes)?)?;
    let written = json!(manifest);
    assert_eq!(Manifest::parse(&written.to_string()).map(|again| json!(again)), Ok(written));
    let both = [&manifest.settings, &Manifest::parse(MANIFEST)?.settings];
    Differences::between("here", "there").of_settings(both).of_seeds(both).sentence();
    in_file("part.manifest.json", bytes);
    let _ = merge(&in_file("part.csv", RESULTS.as_bytes()));
    Ok(())
}
