//! The `replay` API.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use tetris_sim::replay::{Replay, Setting, Warning};
use tetris_sim::run::Output;
use tetris_sim::{
    Bot, BotError, Cancel, End, ErrorKind, Factory, Game, Move, Player, Registry, Rules, Run, View,
    WarningKind,
};

/// A run of seeds 0 and 1, with its CSV, manifest and move record.
struct SavedRun {
    _folder: TempDir,
    csv: PathBuf,
    record: PathBuf,
}

impl SavedRun {
    fn new(players: impl IntoIterator<Item = Player>) -> Self {
        let folder = TempDir::new().unwrap();
        let (csv, record) = (folder.path().join("a.csv"), folder.path().join("a.moves"));
        let rules = Rules::preset("guideline").unwrap();
        let run = players.into_iter().fold(Run::new(&rules), Run::player).games(2).max_pieces(Some(40));
        run.write(Output::file(&csv).record(&record), &mut ()).unwrap();
        Self { _folder: folder, csv, record }
    }

    fn of(specs: &[&str]) -> Self {
        Self::new(specs.iter().map(|spec| Registry::builtin().find(spec).unwrap()))
    }
}

struct FirstMove;

impl Bot for FirstMove {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        Ok(view.moves()[0])
    }
}

#[test]
fn the_steps_of_a_row_and_of_its_record_rebuild_the_game() {
    let run = SavedRun::of(&["dt20"]);
    for path in [&run.csv, &run.record] {
        let replay = Replay::open(path, 1, &Registry::builtin()).unwrap();
        assert_eq!((replay.seed(), replay.bots(), replay.warnings()), (1, vec!["dt20"], &[][..]));
        assert_eq!(replay.record().is_some(), *path == run.record);

        let (mut game, mut playback) = (Game::new(replay.rules(), 1), replay.playback().unwrap());
        while let Some(step) = playback.step().unwrap() {
            assert_eq!((step.before.board(), step.held), (game.board(), game.held()));
            assert_eq!((game.play(step.chosen).unwrap(), *game.totals()), (step.clear, step.totals));
            assert_eq!(playback.games()[0].board(), game.board());
        }
        let summary = replay.verify().unwrap();
        assert_eq!(playback.finish().unwrap(), summary);
        assert_eq!((summary.outcomes[0].totals, summary.outcomes[0].end), (*game.totals(), End::PieceLimit));
    }
}

#[test]
fn a_seed_with_several_games_needs_a_choice() {
    let (run, registry) = (SavedRun::of(&["dt20", "lee"]), Registry::builtin());
    let error = Replay::open(&run.csv, 0, &registry).unwrap_err().to_string();
    assert!(error.ends_with("seed 0 has 2 games; choose one of \"dt20\", \"lee\""), "{error}");
    assert_eq!(Replay::options().bot("lee").open(&run.csv, 0, &registry).unwrap().bots(), ["lee"]);
    let all = Replay::options().open_all(&run.csv, 0, &registry).unwrap();
    assert_eq!(all.iter().flat_map(Replay::bots).collect::<Vec<_>>(), ["dt20", "lee"]);
}

#[test]
fn a_substitute_bot_gets_a_warning_and_its_differences_are_values() {
    let run = SavedRun::new([Player::new("first", Factory::new(|_| FirstMove))]);
    let replay = Replay::options().bot("dt20").open(&run.csv, 0, &Registry::builtin()).unwrap();
    assert_eq!(replay.warnings(), [Warning::DifferentSetting(Setting::Bot)]);
    assert_eq!(replay.verify().unwrap_err().kind(), ErrorKind::Mismatch);

    let summary = replay.playback().unwrap().finish().unwrap();
    let end = summary.differences.iter().find(|difference| difference.column == "end").unwrap();
    assert!(!summary.matches());
    assert_eq!((end.line, end.saved.as_str(), end.replayed.as_str()), (2, "top_out", "piece_limit"));
    assert_eq!(serde_json::to_value(&summary).unwrap()["outcomes"][0]["end"], "piece_limit");
}

#[test]
fn a_bot_outside_the_registry_is_replayed_from_the_record_or_as_a_player() {
    let player = Player::new("first", Factory::new(|_| FirstMove));
    let (run, registry) = (SavedRun::new([player.clone()]), Registry::builtin());
    let recorded = Replay::open(&run.csv, 0, &registry).unwrap();
    assert_eq!(recorded.record(), Some(run.record.as_path()));
    let summary = recorded.verify().unwrap();

    fs::remove_file(&run.record).unwrap();
    let error = Replay::open(&run.csv, 0, &registry).unwrap_err();
    assert_eq!(error.as_input().unwrap().line(), Some(2));
    assert!(!error.to_string().contains("--"), "a library error names no flag: {error}");
    let played = Replay::options().player(player).open(&run.csv, 0, &registry).unwrap();
    assert_eq!(played.verify().unwrap(), summary);
}

#[test]
fn a_damaged_manifest_and_invalid_text_are_warnings() {
    let run = SavedRun::of(&["dt20"]);
    fs::write(run.csv.with_extension("manifest.json"), "{").unwrap();
    let mut bytes = fs::read(&run.csv).unwrap();
    let last_name = bytes.windows(4).rposition(|window| window == b"dt20").unwrap();
    bytes[last_name] = 0xe9;
    fs::write(&run.csv, bytes).unwrap();

    let replay = Replay::open(&run.csv, 0, &Registry::builtin()).unwrap();
    let [Warning::Input(text), Warning::UnreadableManifest(_)] = replay.warnings() else {
        panic!("{:?}", replay.warnings())
    };
    assert_eq!((text.kind(), text.line()), (WarningKind::InvalidText, Some(3)));
    assert!(replay.verify().unwrap().matches());
}

#[test]
fn cancelling_stops_a_replay_before_its_next_move() {
    let (run, cancel) = (SavedRun::of(&["dt20"]), Cancel::new());
    let options = Replay::options().cancel_with(&cancel);
    let replay = options.open(&run.csv, 0, &Registry::builtin()).unwrap();
    let mut playback = replay.playback().unwrap();
    playback.step().unwrap();
    cancel.cancel();
    assert_eq!(playback.step().unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(playback.games()[0].totals().pieces, 1);
    assert_eq!(options.open(&run.csv, 0, &Registry::builtin()).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_fumen_has_a_page_per_move_and_one_for_the_final_board() {
    let run = SavedRun::of(&["dt20"]);
    let replay = Replay::open(&run.csv, 0, &Registry::builtin()).unwrap();
    for (last, pages) in [(None, 41), (Some(3), 4), (Some(0), 1), (Some(usize::MAX), 41)] {
        let exported = replay.fumen(last).unwrap();
        assert!(exported.summary.matches() && !exported.clipped);
        assert_eq!(fumen::Fumen::decode(&exported.boards[0]).unwrap().pages.len(), pages);
    }
}

#[test]
fn a_fumen_of_too_many_moves_is_rejected_before_the_game_is_played() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("long.csv");
    fs::write(&path, "bot,seed,pieces,lines,score,end\ndt20,0,9000000000,0,0,top_out\n").unwrap();
    let replay = Replay::open(&path, 0, &Registry::builtin()).unwrap();
    for last in [None, Some(100_001)] {
        assert_eq!(replay.fumen(last).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn a_warning_about_the_bots_file_is_passed_to_the_caller() {
    let folder = TempDir::new().unwrap();
    let weights = folder.path().join("mine.toml");
    fs::write(&weights, b"[weights]\nholes = -4  # caf\xe9\nlanding_height = -1\n").unwrap();
    let run = SavedRun::of(&[weights.to_str().unwrap()]);

    let replay = Replay::open(&run.csv, 0, &Registry::builtin()).unwrap();
    let [Warning::Input(warning)] = replay.warnings() else { panic!("{:?}", replay.warnings()) };
    assert_eq!((warning.kind(), warning.line()), (WarningKind::InvalidText, Some(2)));
}
