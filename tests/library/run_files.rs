//! Writing, resuming, reading and merging results from Rust.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;

use serde_json::Value;
use tetris_sim::results::{GameResult, Merge, Reader};
use tetris_sim::run::{Existing, Observer, Output, Progress, Shard, Start, Status, Summary, Warning};
use tetris_sim::{Cancel, End, ErrorKind, Factory, Outcome, Player, Registry, Rules, Run, RunError};

fn two_bots(rules: &Rules, games: u64) -> Run<'_> {
    let [dt10, random] = ["dt10", "random"].map(|name| Registry::builtin().find(name).unwrap());
    Run::new(rules).player(dt10).player(random).games(games).max_pieces(Some(40)).threads(2)
}

fn csv_of(run: &Run<'_>) -> String {
    let mut csv = Vec::new();
    run.write(Output::writer("memory", &mut csv), &mut ()).unwrap();
    String::from_utf8(csv).unwrap()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn manifest_of(csv: &Path) -> Value {
    read(&csv.with_extension("manifest.json")).parse().unwrap()
}

/// Keeps everything that it is told.
#[derive(Default)]
struct Log {
    rows: Vec<Outcome>,
    start: Option<Start>,
    progress: Option<Progress>,
    warnings: Vec<Warning>,
    summary: Option<Summary>,
    stop_after_rows: Option<usize>,
}

impl Observer for Log {
    fn row(&mut self, outcome: &Outcome) {
        self.rows.push(outcome.clone());
    }

    fn should_stop(&self) -> bool {
        self.stop_after_rows == Some(self.rows.len())
    }

    fn start(&mut self, start: &Start) {
        self.start = Some(start.clone());
    }

    fn progress(&mut self, progress: &Progress) {
        self.progress = Some(*progress);
    }

    fn warning(&mut self, warning: &Warning) {
        self.warnings.push(warning.clone());
    }

    fn finish(&mut self, summary: &Summary) {
        self.summary = Some(summary.clone());
    }
}

#[test]
fn the_file_the_observer_and_the_summary_all_have_the_games_that_play_gives() {
    let (rules, folder) = (Rules::default(), tempfile::tempdir().unwrap());
    let (run, path) = (two_bots(&rules, 5), folder.path().join("new/a.csv"));
    let (mut played, mut log) = (Vec::new(), Log::default());
    run.play(|outcome| played.push(outcome)).unwrap();
    let summary = run.write_csv(&path, Existing::Refuse, &mut log).unwrap();

    assert_eq!(log.rows, played);
    assert_eq!(read(&path), csv_of(&run));
    let rows: Vec<_> = Reader::open(&path).unwrap().map(Result::unwrap).collect();
    assert_eq!(rows.len(), played.len());
    for (row, game) in rows.iter().zip(&played) {
        assert_eq!((row.seed, row.totals, row.end), (game.seed, game.totals, game.end));
        assert_eq!((&row.bot, &row.bot_id), (&summary.bots[game.bot].bot, &summary.bots[game.bot].bot_id));
        assert_eq!((row.width, row.max_pieces, &row.versus), (Some(10), Some(40), &None));
    }

    let lines: u64 = played.iter().filter(|game| game.bot == 0).map(|game| game.totals.lines).sum();
    assert!((summary.bots[0].mean_lines - lines as f64 / 5.0).abs() < 1e-9);
    assert_eq!((summary.bots[0].capped, summary.bots[0].mean_pieces), (5, 40.0));
    assert_eq!((summary.status, summary.rows, summary.path.as_ref()), (Status::Complete, 10, Some(&path)));
    assert_eq!(log.summary.as_ref(), Some(&summary));
    let progress = log.progress.unwrap();
    assert_eq!((progress.games, progress.games_finished, progress.fraction_done()), (10, 10, 1.0));
    assert_eq!(serde_json::to_value(&summary).unwrap()["pieces"], manifest_of(&path)["pieces"]);
    assert!(summary.document().to_markdown().contains("| dt10 | 5 | 0 | 5 | 0 |"));
}

#[test]
fn an_existing_file_is_refused_overwritten_or_resumed_as_asked() {
    let (rules, folder) = (Rules::default(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.csv");
    two_bots(&rules, 2).write_csv(&path, Existing::Resume, &mut ()).unwrap();

    let (longer, mut log) = (two_bots(&rules, 5), Log::default());
    let refused = longer.write_csv(&path, Existing::Refuse, &mut ()).unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::AlreadyExists);
    let other = longer.clone().seed(1).write_csv(&path, Existing::Resume, &mut ()).unwrap_err();
    assert!(other.to_string().ends_with("the first seed is 0 in the file, but 1 now"), "{other}");
    assert!(!format!("{refused}{other}").contains("--"));

    let summary = longer.write_csv(&path, Existing::Resume, &mut log).unwrap();
    let start = log.start.unwrap();
    assert_eq!((start.resumed, start.rows_kept, start.games), (true, 4, 6));
    assert_eq!((summary.rows_kept, summary.rows, log.rows.len()), (4, 10, 10));
    assert_eq!(read(&path), csv_of(&longer));

    let shorter = two_bots(&rules, 1);
    assert_eq!(shorter.write_csv(&path, Existing::Overwrite, &mut ()).unwrap().rows_kept, 0);
    assert_eq!(read(&path), csv_of(&shorter));
}

#[test]
fn an_observer_stops_the_run_at_the_same_row_with_or_without_a_resume() {
    let (rules, folder) = (Rules::default(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.csv");
    for (stop_after_rows, rows_kept) in [(4, 0), (8, 4), (8, 8)] {
        let mut log = Log { stop_after_rows: Some(stop_after_rows), ..Log::default() };
        let summary = two_bots(&rules, 1 << 40).write_csv(&path, Existing::Resume, &mut log).unwrap();
        assert_eq!((summary.status, summary.rows_kept), (Status::Complete, rows_kept));
        assert_eq!(read(&path), csv_of(&two_bots(&rules, stop_after_rows as u64 / 2)));
    }
}

#[test]
fn a_cancelled_run_keeps_its_rows_and_can_be_resumed() {
    let (rules, folder, cancel) = (Rules::default(), tempfile::tempdir().unwrap(), Cancel::new());
    let path = folder.path().join("a.csv");
    let endless = two_bots(&rules, 1 << 40).cancel_with(&cancel);
    let error = endless.write_csv(&path, Existing::Refuse, &mut |_: &Outcome| cancel.cancel()).unwrap_err();
    let manifest = manifest_of(&path);
    assert_eq!((error.kind(), &manifest["status"]), (ErrorKind::Cancelled, &"interrupted".into()));

    let kept = manifest["rows"].as_u64().unwrap();
    let run = two_bots(&rules, kept / 2 + 2);
    assert!(kept > 0 && run.write_csv(&path, Existing::Resume, &mut ()).unwrap().rows_kept == kept);
    assert_eq!(read(&path), csv_of(&run));

    // The flag stays set, so these do not start.
    assert_eq!(
        endless.write_csv(&path, Existing::Overwrite, &mut ()).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
    assert_eq!(read(&path), csv_of(&run));
    assert!(matches!(endless.threads(1).play(drop), Err(RunError::Cancelled)));
}

#[test]
fn a_run_in_a_folder_gets_a_new_name_and_is_found_again_by_its_settings() {
    let (rules, folder) = (Rules::default(), tempfile::tempdir().unwrap());
    let write = |run: Run<'_>, existing| run.write(Output::folder(folder.path()).existing(existing), &mut ());
    assert!(
        write(two_bots(&rules, 2), Existing::Resume).unwrap_err().to_string().contains("no run to resume")
    );
    let first = write(two_bots(&rules, 2), Existing::Refuse).unwrap().path.unwrap();
    let other = write(two_bots(&rules, 2).seed(9), Existing::Refuse).unwrap().path.unwrap();
    assert!(
        first != other && first.file_name().unwrap().to_str().unwrap().starts_with("dt10-random-classic-")
    );
    assert_eq!(write(two_bots(&rules, 3), Existing::Resume).unwrap().path, Some(first));
}

#[test]
fn warnings_are_values() {
    let (rules, folder) = (Rules::default(), tempfile::tempdir().unwrap());
    let (path, record) = (folder.path().join("a.csv"), folder.path().join("a.moves"));
    fs::write(&path, csv_of(&two_bots(&rules, 2)).replace(',', ";")).unwrap();
    fs::write(folder.path().join("a.manifest.json"), "{").unwrap();
    let mut log = Log::default();
    two_bots(&rules, 3)
        .write(Output::file(&path).existing(Existing::Resume).record(&record), &mut log)
        .unwrap();
    let [
        Warning::UnreadableManifest(_),
        Warning::Rewritten { backup, .. },
        Warning::IncompleteRecord { missing_games: 4, .. },
    ] = &log.warnings[..]
    else {
        panic!("{:?}", log.warnings)
    };
    assert!(read(backup).starts_with("bot;rules;"));
    assert_eq!(read(&record).matches("\ngame ").count(), 2);
}

#[test]
fn a_protected_file_is_never_an_output() {
    let (rules, folder) = (Rules::default(), tempfile::tempdir().unwrap());
    let input = folder.path().join("a.manifest.json");
    fs::write(&input, "precious").unwrap();
    let csv = folder.path().join("a.csv");
    for output in [Output::file(&input), Output::file(csv), Output::discard().record(&input)] {
        let output = output.existing(Existing::Overwrite).protect(&input);
        assert!(
            two_bots(&rules, 1).write(output, &mut ()).unwrap_err().to_string().contains("reads this file")
        );
        assert_eq!(read(&input), "precious");
    }
}

#[test]
fn a_writer_that_fails_stops_the_run() {
    struct Broken;
    impl Write for Broken {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (rules, mut log) = (Rules::default(), Log::default());
    let error = two_bots(&rules, 1 << 40).write(Output::writer("the pipe", Broken), &mut log).unwrap_err();
    assert_eq!(error.to_string(), "cannot write to the pipe: the pipe was closed");
    assert_eq!((error.kind(), log.summary.unwrap().status), (ErrorKind::Io, Status::Failed));
}

#[test]
fn a_failure_of_a_bot_is_a_row_and_not_an_error() {
    let (rules, random) = (Rules::default(), Registry::builtin().find("random").unwrap());
    struct GivesUp;
    impl tetris_sim::Bot for GivesUp {
        fn choose(&mut self, _: &tetris_sim::View<'_>) -> Result<tetris_sim::Move, tetris_sim::BotError> {
            Err("no idea".into())
        }
    }
    let run =
        Run::new(&rules).player(random).player(Player::new("broken", Factory::new(|_| GivesUp))).games(3);
    let summary = run.write(Output::discard(), &mut ()).unwrap();
    let first = summary.first_failure.unwrap();
    assert_eq!((summary.status, summary.failed_games, summary.bots[1].failures), (Status::Complete, 3, 3));
    assert_eq!((first.bot, first.seed, first.end, first.detail.as_str()), (1, 0, End::Crash, "no idea"));
}

#[test]
fn shards_merge_into_the_single_run_and_a_cancelled_merge_writes_nothing() {
    let (rules, folder, cancel) = (Rules::default(), tempfile::tempdir().unwrap(), Cancel::new());
    // Each shard is too large to be read at once.
    let run = two_bots(&rules, 600).max_pieces(Some(3));
    let parts = [1, 2, 3].map(|index| {
        let shard = run.clone().shard(Shard::new(index, 3).unwrap());
        shard.write(Output::folder(folder.path()), &mut ()).unwrap().path.unwrap()
    });
    let (path, mut in_memory) = (folder.path().join("all.csv"), Vec::new());
    let merged = Merge::new(&parts).write_csv(&path, &cancel).unwrap();
    assert_eq!(Merge::new(&parts).write_to("memory", &mut in_memory, &cancel).unwrap(), merged);
    assert_eq!((merged.files, merged.rows, merged.last_seed, merged.warnings.len()), (3, 1200, 599, 0));
    assert!(read(&path) == csv_of(&run) && in_memory == read(&path).as_bytes());

    assert_eq!(Merge::new(&parts).write_csv(&path, &cancel).unwrap_err().kind(), ErrorKind::AlreadyExists);
    let gap = Merge::new(&parts[1..]).overwrite(true).write_csv(&path, &cancel).unwrap_err();
    assert!(gap.to_string().ends_with("1 shard is not among the files: 1/3"), "{gap}");
    cancel.cancel();
    let other = folder.path().join("other.csv");
    assert_eq!(Merge::new(&parts).write_csv(&other, &cancel).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(!other.exists() && read(&path).as_bytes() == in_memory);
}

#[test]
fn the_reader_gives_versus_columns_skips_a_truncated_row_and_ends_at_an_error() {
    let reader = |text: &str| Reader::new("a.csv", Cursor::new(text.to_owned())).unwrap();
    let boards: Vec<_> = reader(include_str!("../data/formats/versus-1.csv")).map(Result::unwrap).collect();
    for game in boards.chunks(2) {
        let [first, second] = [0, 1].map(|seat| game[seat].versus.as_ref().unwrap());
        assert_eq!((first.seat, second.seat, &first.opponent), (0, 1, &game[1].bot));
        assert_eq!(first.result == GameResult::Win, second.result == GameResult::Loss);
    }

    let whole = csv_of(&two_bots(&Rules::default(), 2));
    let mut truncated = reader(&whole[..whole.len() - 40]);
    assert_eq!((truncated.by_ref().flatten().count(), truncated.truncated_line()), (3, Some(5)));

    let mut damaged = reader(&whole.replacen("classic,0,", "classic,zero,", 1));
    assert!(damaged.next().unwrap().unwrap_err().to_string().starts_with("a.csv, line 2: "));
    assert!(damaged.next().is_none());
}
