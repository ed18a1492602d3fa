//! A rotation table converted for the flood fill, which locates a shape by its corner and not by its pivot.

use super::lanes::RING_GAP;
use crate::engine::Piece;
use crate::engine::rotation::{Direction, Kicks, Offset, Rotation, System, Table};
use crate::engine::shape::Shape;

/// The most rows by which a turn moves the bottom of a piece, up or down.
pub(super) const TURN_ROWS: usize = 4;

/// The same for one piece. Only an I moves that far.
#[inline]
pub(super) const fn turn_rows(piece: Piece) -> usize {
    if matches!(piece, Piece::I) { TURN_ROWS } else { TURN_ROWS - 1 }
}

/// For each system in the order of [`System::NAMES`], the plan of each piece.
static PLANS: [[FloodPlan; 7]; System::NAMES.len()] = {
    let (mut plans, mut i) = ([[FloodPlan::new(System::Srs, Piece::O); 7]; _], 0);
    while i < System::NAMES.len() * 7 {
        let (system, piece) = (System::NAMES[i / 7].1, Piece::ALL[i % 7]);
        plans[system as usize][piece as usize] = FloodPlan::new(system, piece);
        i += 1;
    }
    plans
};

/// Where a flood gets its plan: at compile time or at run time.
pub(super) trait PlanSource: Copy {
    const IS_CONSTANT: bool;
    /// Whether the piece may be one that spins.
    const MAY_SPIN: bool;
    fn plan(self) -> &'static FloodPlan;
    /// How many ways the piece may turn.
    fn ways(self) -> usize;
}

/// The plan of one piece under SRS with both turns, as a compile-time constant. `PIECE` is an index into
/// [`Piece::ALL`].
#[derive(Clone, Copy)]
pub(super) struct SrsPlan<const PIECE: usize>;

impl<const PIECE: usize> PlanSource for SrsPlan<PIECE> {
    const IS_CONSTANT: bool = true;
    const MAY_SPIN: bool = PIECE == Piece::T as usize;

    #[inline(always)]
    fn plan(self) -> &'static FloodPlan {
        const { &FloodPlan::new(System::Srs, Piece::ALL[PIECE]) }
    }

    #[inline(always)]
    fn ways(self) -> usize {
        2
    }
}

/// Any piece under any system.
#[derive(Clone, Copy)]
pub(super) struct AnyPlan {
    plan: &'static FloodPlan,
    ways: usize,
}

impl AnyPlan {
    pub(super) fn new(rotation: Rotation, piece: Piece) -> Self {
        Self { plan: &PLANS[rotation.system as usize][piece as usize], ways: rotation.directions().len() }
    }
}

impl PlanSource for AnyPlan {
    const IS_CONSTANT: bool = false;
    const MAY_SPIN: bool = true;

    #[inline(always)]
    fn plan(self) -> &'static FloodPlan {
        self.plan
    }

    #[inline(always)]
    fn ways(self) -> usize {
        self.ways
    }
}

/// One piece under one rotation system.
#[derive(Clone, Copy)]
pub(super) struct FloodPlan {
    pub(super) piece: Piece,
    /// How many states there are: 1, 2 or 4.
    pub(super) states: usize,
    /// The index of the piece's first shape, which the others follow.
    pub(super) first_shape: u8,
    /// How many distinct shapes the states have. State `s` has that of state `s % shapes`.
    pub(super) shapes: usize,
    /// For each state, its shape, counted from `first_shape`.
    pub(super) shape_of: [usize; 4],
    /// For each state, its cells.
    pub(super) cells: [[Offset; 4]; 4],
    /// For each state, the turn in each of [`Direction::ALL`].
    pub(super) turns: [[Turn; 3]; 4],
    /// Whether state 2 goes to states 1 and 3 by the same tests as state 0 does from one row higher.
    /// Under SRS that is so for all but the I, and saves two turns of the eight.
    ///
    /// ```text
    ///   . # .      . . .
    ///   # # #      # # #    the same centre, and the same kicks
    ///   . . .      . # .
    /// ```
    pub(super) south_turns_as_north: bool,
    /// For each state, from the top left cell of the box to the shape's corner, if turns push.
    pub(super) push: Option<[Offset; 4]>,
}

/// The kick tests of one turn, as moves of the shape's corner. Sideways moves cost the most, and the tests
/// have few distinct ones, so those are listed separately.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub(super) to: usize,
    pub(super) sideways: [i8; 3],
    pub(super) sideways_count: usize,
    /// An index into `sideways`, and rows up.
    pub(super) tests: [(usize, i8); 6],
    pub(super) test_count: usize,
}

impl FloodPlan {
    pub(super) const fn new(system: System, piece: Piece) -> FloodPlan {
        let (table, shapes) = (system.table(), Shape::indices(piece));
        let states = table.states(piece);
        let mut plan = FloodPlan {
            piece,
            // Turning an O changes nothing.
            states: if matches!(piece, Piece::O) { 1 } else { states.len() },
            first_shape: shapes.start,
            shapes: (shapes.end - shapes.start) as usize,
            shape_of: [0; 4],
            cells: [[(0, 0); 4]; 4],
            turns: [[Turn::new(table, piece, 0, Direction::Clockwise); 3]; 4],
            south_turns_as_north: matches!(system, System::Srs | System::SrsPlus)
                && !matches!(piece, Piece::I | Piece::O),
            push: None,
        };
        let (mut corners, mut s) = ([(0, 0); 4], 0);
        while s < plan.states {
            plan.shape_of[s] = (states[s].shape - shapes.start) as usize;
            let [a, b, c, d] = states[s].shape().cells;
            plan.cells[s] = [signed(a), signed(b), signed(c), signed(d)];
            plan.turns[s][0] = Turn::new(table, piece, s, Direction::Clockwise);
            plan.turns[s][1] = Turn::new(table, piece, s, Direction::Anticlockwise);
            plan.turns[s][2] = Turn::new(table, piece, s, Direction::Half);
            corners[s] = states[s].corner;
            s += 1;
        }
        if matches!(table.kicks, Kicks::Push) {
            plan.push = Some(corners);
        }
        plan
    }
}

impl Turn {
    const fn new(table: &Table, piece: Piece, from: usize, direction: Direction) -> Turn {
        let states = table.states(piece);
        let to = direction.next(from, states.len());
        let mut turn = Turn { to, sideways: [0; 3], sideways_count: 0, tests: [(0, 0); 6], test_count: 0 };
        while let Some(kick) = table.kick(piece, from, to, turn.test_count) {
            let x = kick.0 + states[to].corner.0 - states[from].corner.0;
            let y = kick.1 + states[to].corner.1 - states[from].corner.1;
            assert!(y.unsigned_abs() as usize <= turn_rows(piece) && x.unsigned_abs() as usize <= RING_GAP);
            let mut side = 0;
            while side < turn.sideways_count && turn.sideways[side] != x {
                side += 1;
            }
            turn.sideways[side] = x;
            turn.sideways_count += (side == turn.sideways_count) as usize;
            turn.tests[turn.test_count] = (side, y);
            turn.test_count += 1;
        }
        turn
    }
}

const fn signed((x, y): (u8, u8)) -> Offset {
    (x as i8, y as i8)
}
