use fearless_simd::{Level, SimdBase, dispatch};

use super::super::cpu::simd_level;
use super::features::{self, Boards, Layout};
use super::search::Search;
use super::weights::BeamWeights;
use super::weights::BoardFeature::{self, *};
use crate::{Board, Clear, Evaluator, Game, Garbage, Params, Position, Random, Rules, Sequence, Spin, View};

fn cpus() -> Vec<Level> {
    Evaluator::available().map(simd_level).collect()
}

fn measured(cpu: Level, board: &Board, spins: bool) -> [u32; BoardFeature::COUNT] {
    let mut boards = Boards::default();
    (0..board.width()).for_each(|x| boards.columns[x][5] = board.column(x) as u32);
    let layout = Layout { width: board.width(), height: board.height() as u32, spins };
    dispatch!(cpu, cpu => features::measure(cpu, &boards, layout).map(|lanes| lanes.to_array()[5]))
}

/// The features that do not concern spins, computed one cell at a time.
fn reference_features(board: &Board) -> Vec<(BoardFeature, usize)> {
    let (width, top) = (board.width(), board.stack_height());
    let height = |x: usize| board.heights().get(x).map_or(32, |&height| usize::from(height));
    let cells = || (0..width).flat_map(|x| (0..top).map(move |y| (x, y)));
    let count = |test: &dyn Fn(usize, usize) -> bool| cells().filter(|&(x, y)| test(x, y)).count();
    let rows = |test: &dyn Fn(usize) -> bool| (0..top).filter(|&y| test(y)).count();
    let filled = |x: usize, y| x >= width || board.is_filled(x, y);
    let hole = |x, y| !filled(x, y) && y < height(x);
    let has_hole = |y| (0..width).any(|x| hole(x, y));
    let covers = |x, y| filled(x, y) && (0..y).any(|below| hole(x, below));
    let top_hole = (0..top).rfind(|&y| has_hole(y));
    let ready = rows(&|y| board.row(y).count_ones() as usize == width - 1 && !has_hole(y)).min(4);

    let well = (0..width).min_by_key(|&x| height(x)).unwrap();
    let rim = |x: usize| height(x.wrapping_sub(1)).min(height(x + 1));
    let level = |x| if x == well { rim(x) } else { height(x) };
    let steps = || (1..width).map(|x| level(x).abs_diff(level(x - 1)));
    let middle = (width / 2 - 2..width / 2 + 2).map(height).max().unwrap();
    let within = |rows: usize, top: usize| (top + rows).saturating_sub(board.height()).pow(2);
    vec![
        (Holes, count(&hole)),
        (Overhangs, count(&|x, y| hole(x, y) && y >= rim(x))),
        (HoleRows, rows(&has_hole)),
        (HoleRuns, count(&|x, y| hole(x, y) && filled(x, y + 1))),
        (CoverRows, rows(&|y| !has_hole(y) && (0..width).any(|x| covers(x, y)))),
        (TopCover, top_hole.map_or(0, |row| count(&|x, y| y > row && hole(x, row) && filled(x, y)))),
        (RowRuns, count(&|x, y| !filled(x, y) && filled(x.wrapping_sub(1), y)) - top),
        (Bumpiness, steps().sum()),
        (Cliffs, steps().map(|step| step.saturating_sub(2)).sum()),
        (Flats, (steps().filter(|&step| step == 0).count() - 1).min(2)),
        (Wells, (0..width).filter(|&x| x != well && rim(x) >= height(x) + 2).count()),
        (ReadyRows, ready),
        (TetrisReady, ready / 4),
        (WellAtWall, (well == 0 || well == width - 1).into()),
        (WellNearWall, (well == 1 || well == width - 2).into()),
        (AggregateHeight, (0..width).map(height).sum()),
        (Height, top),
        (Danger, within(12, top)),
        (SpawnDanger, within(6, middle)),
    ]
}

#[test]
fn the_simd_features_match_the_cell_by_cell_reference() {
    let mut random = Random::new(1);
    for width in [4, 7, 10, 16] {
        let rules = Rules::preset("guideline").unwrap().with_size(width, 20).unwrap();
        for seed in 0..8 {
            let (mut game, mut garbage) = (Game::new(&rules, seed), Garbage::new(seed));
            while let Some(&chosen) = random.choose(&game.moves())
                && game.board().stack_height() < 24
            {
                game.receive(random.below(2));
                let clear = game.play(chosen).unwrap();
                game.settle(clear, &mut garbage);
                for cpu in cpus() {
                    let found = measured(cpu, game.board(), false);
                    for (feature, expected) in reference_features(game.board()) {
                        assert_eq!(
                            found[feature as usize] as usize,
                            expected,
                            "{feature:?} of\n{}",
                            game.board()
                        );
                    }
                }
            }
        }
    }
}

const DOUBLE: &str = "##........\n#...######\n##.#######\n##.#######";
const TRIPLE: &str = "##........\n#.........\n#.########\n#..#######\n#.########";

fn mirrored(picture: &str) -> String {
    picture.lines().map(|row| row.chars().rev().chain(['\n']).collect::<String>()).collect()
}

fn game<'r>(rules: &'r Rules, picture: &str, pieces: &str) -> Game<'r> {
    Game::from_sequence(Position::parse(rules, picture).unwrap(), pieces.parse::<Sequence>().unwrap())
}

fn search(nodes: usize) -> Search {
    Search::new(
        BeamWeights::read(&mut Params::default()).unwrap(),
        nodes,
        &Rules::preset("guideline").unwrap(),
    )
}

fn play(search: &mut Search, game: &mut Game<'_>, backend: Evaluator) -> Clear {
    let chosen = search.best_move(&View::new(game, backend).unwrap()).unwrap();
    game.play(chosen).unwrap()
}

#[test]
fn a_slot_is_found_on_either_side_and_clears_the_rows_that_the_engine_clears() {
    let rules = Rules::preset("guideline").unwrap();
    for (picture, feature, rows) in [(DOUBLE, SlotRows, 2), (TRIPLE, TallSlotRows, 3)] {
        for picture in [picture.to_owned(), mirrored(picture)] {
            let mut game = game(&rules, &picture, "T");
            let before = cpus().into_iter().map(|cpu| measured(cpu, game.board(), true)).collect::<Vec<_>>();
            let clear = play(&mut search(100), &mut game, Evaluator::default());
            assert_eq!((clear.spin, u32::from(clear.lines)), (Spin::Full, rows), "{picture}");
            let after = measured(Level::new(), game.board(), false);
            for before in before {
                assert_eq!(before[feature as usize], rows, "{picture}");
                assert_eq!(before[..=Height as usize], after[..=Height as usize], "{picture}");
            }
        }
    }
}

#[test]
fn it_attacks_at_once_when_pending_garbage_would_top_it_out() {
    let rules = Rules::preset("guideline").unwrap();
    let mut game = game(&rules, &"#########.\n".repeat(13), "OIOOOO");
    game.receive(10);
    assert_eq!(play(&mut search(5000), &mut game, Evaluator::default()).lines, 4);
}

#[test]
fn every_back_end_plays_the_same_game() {
    let rules = Rules::preset("guideline").unwrap();
    let ends = Evaluator::available().map(|backend| {
        let (mut search, mut game, mut garbage) = (search(2000), Game::new(&rules, 3), Garbage::new(3));
        for turn in 0..60 {
            game.receive(if turn % 10 == 0 { 4 } else { 0 });
            let clear = play(&mut search, &mut game, backend);
            game.settle(clear, &mut garbage);
        }
        (*game.board(), *game.totals())
    });
    let ends: Vec<_> = ends.collect();
    assert!(ends.iter().all(|end| *end == ends[0] && end.1.attack > 25), "{ends:?}");
}
