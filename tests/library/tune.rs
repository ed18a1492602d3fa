//! `Tuner` and `Tuning`.

use tetris_sim::run::Existing;
use tetris_sim::tune::{Event, Files, Objective, Tuner, Warning};
use tetris_sim::{
    Board, Bot, BotError, Cancel, End, ErrorKind, Factory, Move, Outcome, Player, Registry, Rules, Run, View,
};

fn small_board() -> Rules {
    Rules::find("research:height=5").unwrap()
}

fn small_job<'a>(rules: &'a Rules, spec: &str) -> Tuner<'a> {
    Tuner::new(rules, spec)
        .objective(Objective::Lines)
        .budget(20_000)
        .generations(4)
        .population(6)
        .final_games(20)
}

/// Panics if its parameter is above a limit.
struct Fragile {
    breaks: bool,
}

impl Bot for Fragile {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        assert!(!self.breaks, "too large");
        Ok(view.placements()[0].into())
    }
}

fn fragile_above(limit: f64) -> Registry {
    let mut registry = Registry::builtin();
    registry.register("fragile", "", move |params| {
        let breaks = params.number("x", 1.0)? > limit;
        Ok(Factory::new(move |_| Fragile { breaks }).memoryless())
    });
    registry
}

#[test]
fn a_job_resumed_from_a_checkpoint_ends_like_an_uninterrupted_one() {
    let (rules, cancel) = (small_board(), Cancel::new());
    for max_pieces in [None, Some(40)] {
        let tuner = small_job(&rules, "lee").max_pieces(max_pieces);
        let (mut whole, mut resumed) = (tuner.build().unwrap(), tuner.threads(3).build().unwrap());
        assert!(whole.step(&cancel).unwrap().is_some());
        resumed.resume(&whole.checkpoint()).unwrap();
        assert_eq!(whole.run(&cancel).unwrap().tuned, resumed.run(&cancel).unwrap().tuned);
        assert_eq!(whole.checkpoint(), resumed.checkpoint());
        assert_eq!((whole.generations().len(), whole.step(&cancel).unwrap()), (4, None));
    }
}

#[test]
fn batching_never_changes_a_result() {
    let rules = Rules::find("classic:height=4").unwrap();
    for (objective, max_pieces) in
        [(Objective::Survival, None), (Objective::Lines, None), (Objective::Score, Some(20))]
    {
        let tuner = small_job(&rules, "lee").objective(objective).max_pieces(max_pieces).threads(1);
        let tuner = tuner.population(20).generations(1).budget(100_000).spread(1.0);
        let [batched, plain] = [true, false].map(|batching| {
            let mut tuning = tuner.clone().batching(batching).build().unwrap();
            tuning.step(&Cancel::new()).unwrap();
            tuning.checkpoint()
        });
        assert_eq!(batched, plain, "{objective:?}");
    }
}

#[test]
fn a_cancelled_job_keeps_its_finished_generations_and_its_files_resume() {
    let (rules, folder, cancel) = (small_board(), tempfile::tempdir().unwrap(), Cancel::new());
    let (tuner, files) = (small_job(&rules, "lee"), Files::new(folder.path().join("new/a.toml")).unwrap());
    let run = |existing, cancel: &Cancel, progress: &mut dyn FnMut(usize, Event)| {
        let mut tuning = tuner.build().unwrap();
        tuning.run_and_save(&files, existing, cancel, &mut |job, event| {
            progress(job.generations().len(), event)
        })
    };
    let stopped = run(Existing::Refuse, &cancel, &mut |generations, _| {
        if generations == 2 {
            cancel.cancel();
        }
    });
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(run(Existing::Refuse, &cancel, &mut |_, _| {}).unwrap_err().kind(), ErrorKind::AlreadyExists);

    let mut events = Vec::new();
    let result =
        run(Existing::Resume, &Cancel::new(), &mut |generations, event| events.push((generations, event)));
    assert_eq!((events[0], events[events.len() - 1]), ((2, Event::Started), (4, Event::Assessing)));
    let mut whole = tuner.build().unwrap();
    assert_eq!(result.unwrap().values, whole.run(&Cancel::new()).unwrap().values);
    let saved = Registry::builtin().find(files.bot.to_str().unwrap()).unwrap();
    assert_eq!(saved.id(), whole.player().unwrap().id());
}

#[test]
fn failing_candidates_rank_last_and_leave_their_pieces_to_the_others() {
    let (rules, registry) = (small_board(), fragile_above(1.1));
    for objective in [Objective::Lines, Objective::Score] {
        let tuner = small_job(&rules, "fragile").registry(&registry).objective(objective).generations(10);
        let mut tuning = tuner.build().unwrap();
        let result = tuning.run(&Cancel::new()).unwrap();
        let Warning::CandidatesFailed { first_reason, .. } = &result.warnings[0] else {
            panic!("{result:?}")
        };
        assert_eq!(first_reason, "panicked: too large");
        assert!(result.values[0].1 < 1.1 && result.pieces_simulated > 18_000, "{result:?}");
    }
}

#[test]
fn a_generation_in_which_every_candidate_fails_is_an_error() {
    let (rules, registry) = (small_board(), fragile_above(-100.0));
    for objective in [Objective::Survival, Objective::Lines, Objective::Score] {
        let tuner = small_job(&rules, "fragile").registry(&registry).objective(objective).budget(10_000_000);
        let mut tuning = tuner.build().unwrap();
        assert_eq!(tuning.step(&Cancel::new()).unwrap_err().kind(), ErrorKind::Bot);
        assert!(tuning.generations().is_empty());
    }
}

#[test]
fn invalid_settings_are_rejected_without_naming_a_flag() {
    let (rules, sprint) = (small_board(), Rules::preset("sprint").unwrap());
    let job = || small_job(&rules, "lee");
    for (tuner, message) in [
        (job().population(1), "the population must be from 4"),
        (job().generations(0), "the number of generations"),
        (job().budget(0), "the budget"),
        (job().final_games(1), "final games"),
        (job().spread(f64::NAN), "the spread"),
        (job().noise(0.0), "the noise"),
        (job().garbage_rate(-1.0), "the garbage rate"),
        (job().unit("lines_cleared", 0.0), "a unit"),
        (job().threads(0), "threads"),
        (job().objective(Objective::Pieces), "needs a goal"),
        (Tuner::new(&sprint, "lee").max_pieces(None), "needs a cap"),
        (job().board(Board::new(10, 20).unwrap()), "10x20"),
        (small_job(&rules, "tbp:bot {x=1}").features(["holes"]), "no feature weights"),
        (job().objective(Objective::Attack), "no attack"),
        (job().objective(Objective::Survival).max_pieces(Some(10)), "uncapped"),
        (small_job(&rules, "random").features(["holes"]), "no feature weights"),
    ] {
        let error = tuner.build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(message) && !error.to_string().contains("--"), "{error}");
    }
}

/// The games that the final assessment plays.
fn final_games(run: Run<'_>, player: Player, max_pieces: Option<u64>) -> Vec<Outcome> {
    let mut games = Vec::new();
    run.player(player).games(20).max_pieces(max_pieces).play(|game| games.push(game.clone())).unwrap();
    games
}

#[test]
fn under_a_goal_tuning_lowers_the_pieces_per_finish_and_counts_unfinished_games() {
    let rules = Rules::find("research:height=6,goal_lines=6").unwrap();
    let tuner = Tuner::new(&rules, "dellacherie:holes=8").spread(1.0).max_pieces(Some(30));
    let mut tuning = tuner.budget(20_000).generations(8).population(8).final_games(20).build().unwrap();
    let result = tuning.run(&Cancel::new()).unwrap();
    let start = result.start.unwrap();
    assert_eq!((result.objective, &result.warnings[..]), (Objective::Pieces, &[][..]));
    assert!(start.unfinished > Some(5) && result.tuned.unfinished < start.unfinished, "{result:?}");
    assert!(tuning.generations()[0].unfinished > 0);

    let games = final_games(Run::new(&rules), tuning.player().unwrap(), Some(30));
    let pieces: Vec<_> =
        games.iter().filter(|game| game.end == End::Goal).map(|game| game.totals.pieces).collect();
    let finished = pieces.len() as f64;
    assert_eq!(result.tuned.unfinished, Some(20 - pieces.len() as u64));
    assert_eq!(result.tuned.mean, Some(pieces.iter().sum::<u64>() as f64 / finished * (20.0 / finished)));
}

#[test]
fn a_job_in_which_no_game_finishes_says_so_and_resumes() {
    let rules = Rules::find("research:height=6,goal_lines=40").unwrap();
    let tuner = small_job(&rules, "lee").objective(Objective::Pieces).max_pieces(Some(10)).budget(1);
    let (mut whole, mut resumed) = (tuner.build().unwrap(), tuner.build().unwrap());
    let result = whole.run(&Cancel::new()).unwrap();
    assert_eq!((result.tuned.mean, result.tuned.unfinished), (None, Some(20)));
    assert_eq!(result.warnings, [Warning::NeverFinished]);
    resumed.resume(&whole.checkpoint()).unwrap();
    assert_eq!(resumed.generations(), whole.generations());
    assert!(whole.log_csv().contains(",,inf,inf,") && !whole.curve_svg().contains("NaN"));
}

#[test]
fn games_start_on_the_board_which_is_part_of_the_checkpoint() {
    let rules = small_board();
    let board = Board::parse("###.####.#\n#.#######.", 10, 5).unwrap();
    let plain =
        Tuner::new(&rules, "lee").budget(30_000).generations(1).population(6).final_games(20).threads(1);
    let tuner = plain.clone().board(board);
    let mut tuning = tuner.build().unwrap();
    let result = tuning.run(&Cancel::new()).unwrap();
    let games = final_games(Run::new(&rules).board(board), tuning.player().unwrap(), None);
    assert_eq!(result.objective, Objective::Lines);
    assert_eq!(
        result.tuned.mean,
        Some(games.iter().map(|game| game.totals.lines).sum::<u64>() as f64 / 20.0)
    );

    let mut unbatched = tuner.clone().batching(false).build().unwrap();
    unbatched.step(&Cancel::new()).unwrap();
    assert_eq!(unbatched.checkpoint(), tuning.checkpoint());

    let mut empty = plain.objective(Objective::Lines).build().unwrap();
    assert!(empty.resume(&tuning.checkpoint()).unwrap_err().to_string().contains("made with board"));
    assert!(tuning.resume(&empty.checkpoint()).unwrap_err().to_string().contains("made with board"));
    assert!(tuner.objective(Objective::Survival).build().unwrap_err().to_string().contains("empty board"));
}
