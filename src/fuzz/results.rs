//! Fuzz targets for results and manifests. Whatever is accepted must be usable, and must not change when
//! it is written again.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::json;

use super::play::seed_of;
use super::{Verdict, assert_printable};
use crate::cancel::Cancel;
use crate::input::encoding::decode;
use crate::results::difference::Differences;
use crate::results::manifest::Manifest;
use crate::results::resume::LockedCsv;
use crate::results::write::{RowEncoder, as_read};
use crate::results::{Merge, Reader, Shard, Warning};

use super::support::in_file;

const RESULTS: &str = include_str!("../../tests/data/formats/results-1.csv");
const MANIFEST: &str = include_str!("../../tests/data/formats/results-1.manifest.json");

/// Reads the bytes as `--resume`, `merge` and `compare` do.
pub(super) fn results(bytes: &[u8]) -> Verdict {
    resume(bytes);
    let path = in_file("results.csv", bytes);
    merge(&path);
    super::compare::reports(path, seed_of(bytes))
}

/// A file that is refused is left as it was. A file that is resumed ends as the run would have written it.
fn resume(bytes: &[u8]) {
    static RUN: LazyLock<Manifest> =
        LazyLock::new(|| Manifest::parse(MANIFEST).expect("the sample is valid"));
    let (path, labels) = (in_file("resumed.csv", bytes), RUN.settings.labels().expect("the sample is valid"));
    let encoder = RowEncoder::new(&labels);
    let mut written = encoder.header();
    let file = LockedCsv::open(&path).expect("the file can be locked");
    let recovered = file.recover(&labels, Shard::WHOLE.seeds(0, 100), &mut |outcome| {
        encoder.encode(&outcome, &mut written);
        Ok(())
    });
    let warnings = recovered.map(|recovered| recovered.warnings);
    let kept = fs::read(&path).expect("the file is still there");
    let Ok(warnings) = warnings else { return assert_eq!(kept, bytes) };
    assert!(kept == written || kept.is_empty() && written == encoder.header());
    for warning in warnings {
        if let Warning::Rewritten { backup, .. } = warning {
            assert_eq!(fs::read(&backup).expect("there is a backup"), bytes);
            fs::remove_file(backup).expect("the backup can be removed");
        }
    }
}

/// The merged file has the games of its part, and the merged manifest can be read.
fn merge(path: &Path) {
    let out = path.with_file_name("merged.csv");
    if let Err(error) = Merge::new([path]).overwrite(true).write_csv(&out, &Cancel::new()) {
        return assert_printable(&error.to_string());
    }
    let games = |path: &Path| -> Vec<_> {
        let rows = Reader::open(path).expect("the header can be read");
        let rows = rows.map(|row| row.expect("the rows can be read"));
        rows.map(|row| (row.bot, row.seed, row.totals, row.end)).collect()
    };
    let (merged, part) = (games(&out), games(path));
    assert_eq!(merged.len(), part.len());
    for ((bot, seed, totals, end), expected) in part.into_iter().zip(merged) {
        assert_eq!((as_read(&bot), seed, totals, end), expected);
    }
    Manifest::beside(&out).expect("our manifest can be read");
}

pub(super) fn manifest(bytes: &[u8]) -> Verdict {
    let manifest = Manifest::parse(&decode(bytes)?)?;
    let written = json!(manifest);
    assert_eq!(Manifest::parse(&written.to_string()).map(|again| json!(again)), Ok(written));
    let both = [&manifest.settings, &Manifest::parse(MANIFEST)?.settings];
    Differences::between("here", "there").of_settings(both).of_seeds(both).sentence();
    in_file("part.manifest.json", bytes);
    merge(&in_file("part.csv", RESULTS.as_bytes()));
    Ok(())
}
