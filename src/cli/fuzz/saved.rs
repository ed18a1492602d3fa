//! Targets for the files that we write. What is read can be used, and is written again without a change.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::{Parser, ValueEnum};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::play::seed_of;
use super::{BOTS, Verdict, assert_printable};
use crate::cli::compare::{self, Metric};
use crate::cli::error::CliError;
use crate::cli::options::OutsideArgs;
use crate::cli::play::Options;
use crate::cli::replay::{Given, Playback, Setup};
use crate::cli::scores::{self, Book};
use crate::cli::tune;
use crate::cli::user_file::UserFile;
use crate::engine::Rules;
use crate::input::InputError;
use crate::input::encoding::decode;
use crate::results::Outcome;
use crate::results::difference::Differences;
use crate::results::manifest::Manifest;
use crate::results::merge::Merge;
use crate::results::read::RowReader;
use crate::results::record::Record;
use crate::results::resume::Claimed;
use crate::results::shard::Shard;
use crate::results::write::RowEncoder;
use crate::tune::checkpoint::checksum;
use crate::tune::{Tuning, Watch};

const RESULTS: &str = include_str!("../../../tests/data/formats/results-1.csv");
const MANIFEST: &str = include_str!("../../../tests/data/formats/results-1.manifest.json");

/// Writes a file in a folder of this thread's own.
pub(super) fn in_file(name: &str, bytes: &[u8]) -> PathBuf {
    thread_local!(static FOLDER: TempDir = TempDir::new().expect("there is a folder for temporary files"));
    let path = FOLDER.with(|folder| folder.path().join(name));
    // Some file systems wait for the disk when a file is overwritten.
    let _ = fs::remove_file(&path);
    fs::write(&path, bytes).expect("the folder can be written to");
    path
}

fn arguments<A: clap::Args>(words: &str) -> A {
    #[derive(Parser)]
    struct Only<A: clap::Args> {
        #[command(flatten)]
        arguments: A,
    }
    Only::parse_from(["fuzz"].into_iter().chain(words.split_whitespace())).arguments
}

/// As `--resume`, `merge` and `compare` read them.
pub(super) fn results(bytes: &[u8]) -> Verdict {
    resume(bytes);
    let path = in_file("results.csv", bytes);
    let _ = merge(&path).inspect_err(|error| assert_printable(&error.to_string()));
    let metric = Metric::value_variants()[seed_of(bytes) as usize % 3];
    let reports = compare::fuzz::reports(path.clone(), Metric::default());
    let others = (metric != Metric::default()).then(|| compare::fuzz::reports(path, metric).ok()).flatten();
    reports?.iter().chain(others.iter().flatten()).for_each(|report| assert_printable(report));
    Ok(())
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

pub(super) fn record(bytes: &[u8]) -> Verdict {
    static ARGUMENTS: LazyLock<(Given, OutsideArgs)> = LazyLock::new(|| (arguments(""), arguments("")));
    let path = in_file("record.moves", bytes);
    Record::find(&path, 0)?;
    for setup in Setup::find(&path, 0, &ARGUMENTS.0, &ARGUMENTS.1, &BOTS)? {
        let mut playback = Playback::new(&setup)?;
        let mut step = || {
            playback.step().map_err(|error: CliError| {
                assert_printable(&error.to_string());
                InputError::new(error.to_string())
            })
        };
        while step()?.is_some() {}
        assert_eq!(playback.outcomes().len(), setup.rows.len());
    }
    Ok(())
}

fn with_tuning<T>(work: impl FnOnce(&Tuning<'_>) -> T) -> T {
    const JOB: &str =
        "--objective lines --features holes,landing_height --budget 10k --generations 40 --population 4";
    static RULES: LazyLock<Rules> =
        LazyLock::new(|| Rules::find("research:height=4").expect("they are valid"));
    thread_local!(static TUNING: Tuning<'static> = arguments::<tune::Args>(JOB).tuning(&RULES, &BOTS).expect("it is valid"));
    TUNING.with(work)
}

pub(super) fn checkpoints() -> Vec<String> {
    with_tuning(|tuning| {
        let mut state = tuning.start();
        (0..2).for_each(|_| tuning.advance(&mut state, &Watch::default()).expect("the job is valid"));
        vec![tuning.to_checkpoint(&state)]
    })
}

/// The checksum is put right first, or it would keep every change from the code behind it.
pub(super) fn checkpoint(bytes: &[u8]) -> Verdict {
    let mut text = decode(bytes)?;
    if let Ok(mut saved @ Value::Object(_)) = text.parse::<Value>() {
        saved["checksum"] = checksum(&saved["settings"], &saved["state"]).into();
        text = saved.to_string();
    }
    with_tuning(|tuning| {
        let mut state = tuning.resume(&text)?;
        let written = tuning.to_checkpoint(&state);
        assert_eq!(tuning.resume(&written).map(|again| tuning.to_checkpoint(&again)), Ok(written));
        let _ = (tuning.space.file(&tuning.result(&state)), tuning.advance(&mut state, &Watch::default()));
        Ok(())
    })
}

pub(super) fn scores(bytes: &[u8]) -> Verdict {
    let book = Book::parse(&decode(bytes)?)?;
    assert_eq!(Book::parse(&book.text()).as_ref().map(|again| &again.scores), Ok(&book.scores));
    book.rankings().iter().for_each(|ranking| assert_printable(&scores::as_text(ranking, 20)));
    Ok(())
}

pub(super) fn options(bytes: &[u8]) -> Verdict {
    let options = Options::parse(&decode(bytes)?)?;
    assert_eq!(Options::parse(&options.text()), Ok(options));
    Ok(())
}
