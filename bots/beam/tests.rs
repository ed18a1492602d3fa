use fearless_simd::{Level, SimdBase, dispatch};

use super::search::Search;
use super::shape::{self, Boards, Frame};
use super::tastes::OfBoard::{self, *};
use super::tastes::Tastes;
use crate::{Board, Clear, Evaluator, Game, Garbage, Params, Position, Random, Rules, Sequence, Spin, View};

fn cpus() -> Vec<Level> {
    let mut cpus = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    cpus.extend(Level::new().as_avx2().map(Level::Avx2));
    cpus.dedup_by_key(|cpu| std::mem::discriminant(cpu));
    cpus
}

fn terms(cpu: Level, board: &Board, spins: bool) -> [u32; OfBoard::COUNT] {
    let mut boards = Boards::default();
    (0..board.width()).for_each(|x| boards.columns[x][5] = board.column(x) as u32);
    let frame = Frame { width: board.width(), height: board.height() as u32, spins };
    dispatch!(cpu, cpu => shape::measure(cpu, &boards, frame).map(|lanes| lanes.to_array()[5]))
}

/// The terms that do not concern spins, a cell at a time.
fn plain_terms(board: &Board) -> Vec<(OfBoard, usize)> {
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
        (Bulk, (0..width).map(height).sum()),
        (Height, top),
        (Danger, within(12, top)),
        (SpawnDanger, within(6, middle)),
    ]
}

#[test]
fn the_lanes_count_what_a_walk_over_the_cells_counts() {
    let mut random = Random::new(1);
    for width in [4, 7, 10, 16] {
        let rules = Rules::preset("guideline").unwrap().with_size(width, 20).unwrap();
        for seed in 0..8 {
            let (mut game, mut garbage) = (Game::new(&rules, seed), Garbage::new(seed));
            while let Some(&chosen) =
                random.choose(&game.moves()).filter(|_| game.board().stack_height() < 24)
            {
                game.receive(random.below(2));
                let clear = game.play(chosen).unwrap();
                game.settle(clear, &mut garbage);
                for cpu in cpus() {
                    let found = terms(cpu, game.board(), false);
                    for (term, expected) in plain_terms(game.board()) {
                        assert_eq!(found[term as usize] as usize, expected, "{term:?} of\n{}", game.board());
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
    Search::new(Tastes::read(&mut Params::default()).unwrap(), nodes)
}

fn play(search: &mut Search, game: &mut Game<'_>) -> Clear {
    let chosen = search.best_move(&View::new(game, Evaluator::default()).unwrap()).unwrap();
    game.play(chosen).unwrap()
}

#[test]
fn a_slot_is_seen_on_either_side_with_the_rows_that_the_engine_clears_there() {
    let rules = Rules::preset("guideline").unwrap();
    for (picture, term, rows) in [(DOUBLE, SlotRows, 2), (TRIPLE, TallSlotRows, 3)] {
        for picture in [picture.to_owned(), mirrored(picture)] {
            let mut game = game(&rules, &picture, "T");
            let before = cpus().into_iter().map(|cpu| terms(cpu, game.board(), true)).collect::<Vec<_>>();
            let clear = play(&mut search(100), &mut game);
            assert_eq!((clear.spin, u32::from(clear.lines)), (Spin::Full, rows), "{picture}");
            let after = terms(Level::new(), game.board(), false);
            for before in before {
                assert_eq!(before[term as usize], rows, "{picture}");
                assert_eq!(before[..=Height as usize], after[..=Height as usize], "{picture}");
            }
        }
    }
}

#[test]
fn it_sends_what_it_has_at_once_when_garbage_would_bury_it() {
    let rules = Rules::preset("guideline").unwrap();
    let mut game = game(&rules, &"#########.\n".repeat(13), "OIOOOO");
    game.receive(10);
    assert_eq!(play(&mut search(5000), &mut game).lines, 4);
}

#[test]
fn every_cpu_plays_the_same_game() {
    let rules = Rules::preset("guideline").unwrap();
    let ends = cpus().into_iter().map(|cpu| {
        let (mut search, mut game, mut garbage) = (search(2000), Game::new(&rules, 3), Garbage::new(3));
        search.cpu = cpu;
        for turn in 0..60 {
            game.receive(if turn % 10 == 0 { 4 } else { 0 });
            let clear = play(&mut search, &mut game);
            game.settle(clear, &mut garbage);
        }
        (*game.board(), *game.totals())
    });
    let ends: Vec<_> = ends.collect();
    assert!(ends.iter().all(|end| *end == ends[0] && end.1.attack > 25), "{ends:?}");
}
