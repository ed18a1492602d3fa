//! The drop rules and the features, cell by cell and straight from their definitions.

use proptest::prelude::*;
use tetris_sim::{Board, Feature, Piece};

pub type Cells = [(usize, usize); 4];

/// Rows from the floor up, with room for a piece above the top.
#[derive(Clone, PartialEq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    rows: Vec<Vec<bool>>,
}

/// A piece's distinct orientations, turning anticlockwise from its first.
pub fn orientations(piece: Piece) -> Vec<Cells> {
    let picture = match piece {
        Piece::I => "#/#/#/#",
        Piece::O => "##/##",
        Piece::T => "#./##/#.",
        Piece::S => "#./##/.#",
        Piece::Z => ".#/##/#.",
        Piece::J => "#../###",
        Piece::L => "###/#..",
    };
    let rows = picture.rsplit('/').enumerate();
    let cells: Vec<_> = rows.flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| (x, y))).collect();
    let (mut all, mut cells): (Vec<Cells>, Cells) = (Vec::new(), cells.try_into().unwrap());
    while !all.contains(&cells) {
        all.push(cells);
        let top = cells.iter().map(|&(_, y)| y).max().unwrap();
        cells = cells.map(|(x, y)| (top - y, x));
        cells.sort_by_key(|&(x, y)| (y, x));
    }
    all
}

impl Grid {
    pub fn board(&self) -> Board {
        Board::parse(&self.to_string(), self.width, self.height).unwrap()
    }

    /// Walls and floor are filled, and the sky is empty.
    pub fn filled(&self, x: isize, y: isize) -> bool {
        x < 0
            || x >= self.width as isize
            || y < 0
            || self.rows.get(y as usize).is_some_and(|row| row[x as usize])
    }

    pub fn fits(&self, cells: Cells) -> bool {
        cells.iter().all(|&(x, y)| !self.filled(x as isize, y as isize))
    }

    pub fn heights(&self) -> Vec<usize> {
        (0..self.width).map(|x| self.rows.iter().rposition(|row| row[x]).map_or(0, |y| y + 1)).collect()
    }

    /// The drops that do not lose, in the order that breaks ties.
    pub fn drops(&self, piece: Piece, lines_clear_first: bool) -> Vec<Cells> {
        let mut drops = Vec::new();
        for shape in orientations(piece) {
            for left in 0..self.width {
                let mut cells = shape.map(|(x, y)| (x + left, y + self.height));
                if !self.fits(cells) {
                    continue;
                }
                while cells[0].1 > 0 && self.fits(cells.map(|(x, y)| (x, y - 1))) {
                    cells = cells.map(|(x, y)| (x, y - 1));
                }
                let judged =
                    if lines_clear_first { self.locked(cells).cleared().0 } else { self.locked(cells) };
                if judged.heights().iter().all(|&height| height <= self.height) {
                    drops.push(cells);
                }
            }
        }
        drops
    }

    pub fn locked(&self, cells: Cells) -> Grid {
        let mut grid = self.clone();
        cells.iter().for_each(|&(x, y)| grid.rows[y][x] = true);
        grid
    }

    /// The grid without its full rows, and which those were.
    pub fn cleared(&self) -> (Grid, Vec<usize>) {
        let full = (0..self.rows.len()).filter(|&y| !self.rows[y].contains(&false)).collect();
        let mut grid = self.clone();
        grid.rows.retain(|row| row.contains(&false));
        grid.rows.resize(self.rows.len(), vec![false; self.width]);
        (grid, full)
    }

    fn cells(&self) -> impl Iterator<Item = (isize, isize)> + use<> {
        let (width, rows) = (self.width as isize, self.rows.len() as isize);
        (0..width).flat_map(move |x| (0..rows).map(move |y| (x, y)))
    }

    fn holes(&self) -> Vec<(isize, isize)> {
        let heights = self.heights();
        self.cells().filter(|&(x, y)| !self.filled(x, y) && (y as usize) < heights[x as usize]).collect()
    }

    fn steps(&self) -> Vec<isize> {
        self.heights().windows(2).map(|pair| pair[1] as isize - pair[0] as isize).collect()
    }

    fn wells(&self, depth: usize) -> usize {
        let walled = [vec![100], self.heights(), vec![100]].concat();
        walled.windows(3).filter(|three| three[0].min(three[2]) >= three[1] + depth).count()
    }

    /// How many of the pieces have fewer than `wanted` places where each column of theirs rests on the stack.
    fn short_of(&self, pieces: &[Piece], wanted: usize) -> usize {
        let heights = self.heights();
        let flush = |shape: &Cells| {
            let bottoms: Vec<usize> =
                (0..4).filter_map(|x| Some(shape.iter().find(|cell| cell.0 == x)?.1)).collect();
            let rests =
                |under: &&[usize]| under.iter().zip(&bottoms).all(|(h, b)| h + bottoms[0] == under[0] + b);
            heights.windows(bottoms.len()).filter(rests).count()
        };
        pieces.iter().filter(|&&piece| orientations(piece).iter().map(flush).sum::<usize>() < wanted).count()
    }

    fn cleared_by_upright_i(&self, x: usize) -> usize {
        let rows = self.rows.iter().skip(self.heights()[x]).take(4);
        rows.filter(|row| row.iter().filter(|&&filled| !filled).count() == 1).count()
    }

    fn without_right_column(&self) -> Grid {
        let width = self.width - 1;
        Grid { width, height: self.height, rows: self.rows.iter().map(|row| row[..width].to_vec()).collect() }
    }

    /// Every feature of a drop that does not lose, in the order of `Feature::ALL`.
    pub fn features(&self, cells: Cells, clear_first: bool) -> Vec<f64> {
        let before = self.locked(cells);
        let (after, full) = before.cleared();
        let (holes, filled) = (after.holes(), |x, y| after.filled(x, y));
        let (width, height) = (self.width as isize, self.height as isize);
        let top_hole = holes.iter().map(|hole| hole.1).max();
        let bumpiness = |grid: &Grid| grid.steps().iter().map(|step| step.unsigned_abs()).sum();
        let takes_upright_i = |x| {
            usize::from(
                after.drops(Piece::I, clear_first).iter().any(|cells| cells.iter().all(|cell| cell.0 == x)),
            )
        };
        let count = |feature: &Feature| match feature {
            Feature::LandingHeight => return (cells[0].1 + cells[3].1) as f64 / 2.0,
            Feature::ErodedCells => full.len() * cells.iter().filter(|(_, y)| full.contains(y)).count(),
            Feature::RowTransitions => {
                (0..height).map(|y| (0..=width).filter(|&x| filled(x - 1, y) != filled(x, y)).count()).sum()
            }
            Feature::ColumnTransitions => {
                after.cells().filter(|&(x, y)| filled(x, y - 1) != filled(x, y)).count()
            }
            Feature::Holes => holes.len(),
            Feature::CumulativeWells => after
                .cells()
                .filter(|&(x, y)| filled(x - 1, y) && filled(x + 1, y))
                .map(|(x, y)| (0..=y).rev().take_while(|&y| !filled(x, y)).count())
                .sum(),
            Feature::HoleDepth => {
                after.cells().filter(|&(x, y)| filled(x, y) && (0..y).any(|below| !filled(x, below))).count()
            }
            Feature::RowsWithHoles => (0..height).filter(|&y| holes.iter().any(|hole| hole.1 == y)).count(),
            Feature::PatternDiversity => {
                let steps = after.steps();
                (-2..=2).filter(|step| steps.contains(step)).count()
            }
            Feature::LinesCleared => full.len(),
            Feature::UnclearedHeight => before.heights().iter().sum(),
            Feature::UnclearedHoles => before.holes().len(),
            Feature::UnclearedBumpiness => bumpiness(&before),
            Feature::AggregateHeight => after.heights().iter().sum(),
            Feature::Bumpiness => bumpiness(&after),
            Feature::MaxHeight => after.heights().into_iter().max().unwrap(),
            Feature::FlatSteps => after.steps().iter().filter(|&&step| step == 0).count(),
            Feature::CliffExcess => {
                after.steps().iter().map(|step| step.unsigned_abs().saturating_sub(5)).sum::<usize>().min(127)
            }
            Feature::Cliffs => after.steps().iter().filter(|step| step.abs() >= 3).count(),
            Feature::DeepWells => after.wells(3),
            Feature::BlockedSz => after.short_of(&[Piece::S, Piece::Z], 1),
            Feature::BlockedJl => after.short_of(&[Piece::J, Piece::L], 1),
            Feature::ScarceSz => after.short_of(&[Piece::S, Piece::Z], 2),
            Feature::EdgeHeight => after.heights()[0] + after.heights()[self.width - 1],
            Feature::ScarceJl => [2, -2]
                .map(|hook| after.steps().iter().filter(|&&step| step == 0 || step == hook).count())
                .iter()
                .map(|&steps| 3usize.saturating_sub(steps))
                .sum(),
            Feature::MinHeight => after.heights().into_iter().min().unwrap(),
            Feature::HasHoles => holes.len().min(1),
            Feature::TopHole => top_hole.map_or(0, |y| y as usize + 1),
            Feature::HoleLids => (0..width)
                .filter_map(|x| holes.iter().rfind(|hole| hole.0 == x))
                .map(|&(x, y)| (y..y + 3).filter(|&y| filled(x, y)).count())
                .sum(),
            Feature::DigCells => {
                let covers =
                    |y| holes.iter().any(|&(x, row)| Some(row) == top_hole && y > row && filled(x, y));
                after.cells().filter(|&(x, y)| covers(y) && !filled(x, y)).count().min(127)
            }
            Feature::Tetrises => usize::from(full.len() == 4),
            Feature::BurnedLines => full.len() * usize::from(full.len() < 4),
            Feature::TetrisReady => usize::from((0..self.width).any(|x| after.cleared_by_upright_i(x) == 4)),
            Feature::ReadyRows => (0..self.width).map(|x| after.cleared_by_upright_i(x)).max().unwrap(),
            Feature::RightColumnCells => {
                after.cells().filter(|&(x, y)| x == width - 1 && filled(x, y)).count()
            }
            Feature::StackBumpiness => bumpiness(&after.without_right_column()),
            Feature::InnerWells => after.without_right_column().wells(3),
            Feature::LeftWallReachable => takes_upright_i(0),
            Feature::RightWallReachable => takes_upright_i(self.width - 1),
            other => panic!("{other} has no plain definition here"),
        } as f64;
        Feature::ALL.iter().map(count).collect()
    }
}

impl std::fmt::Display for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rows = self.rows[..self.heights().into_iter().max().unwrap()].iter().rev();
        rows.map(|row| row.iter().map(|&filled| if filled { '#' } else { '.' }).collect::<String>())
            .try_for_each(|row| writeln!(f, "{row}"))
    }
}

impl std::fmt::Debug for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}\n{self}", self.width, self.height)
    }
}

/// Boards of every size: flat or jagged, low or full, with few or many holes, with and without deep wells.
pub fn grids() -> impl Strategy<Value = Grid> {
    let size = (prop_oneof![Just(10usize), 4..=16usize], prop_oneof![Just(20usize), 4..=40usize]);
    let pick = prop::sample::select;
    (
        size,
        0..=44usize,
        pick(vec![1, 3, 6, 40]),
        pick(vec![0, 4, 25, 60]),
        pick(vec![0, 10, 45]),
        any::<u64>(),
    )
        .prop_map(|((width, height), level, roughness, percent_holes, percent_wells, seed)| {
            let mut random = tetris_sim::Random::new(seed);
            let mut rows = vec![vec![false; width]; height + 4];
            for x in 0..width {
                let surface =
                    (level % (height + 3)).saturating_sub(random.below(roughness) as usize).min(height);
                let top = if random.below(100) < percent_wells { random.below(3) as usize } else { surface };
                rows[..top].iter_mut().for_each(|row| row[x] = random.below(100) >= percent_holes);
            }
            for row in rows.iter_mut().filter(|row| !row.contains(&false)) {
                row[random.below(width as u32) as usize] = false;
            }
            Grid { width, height, rows }
        })
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}
