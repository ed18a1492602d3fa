//! The counts that a game keeps.

use std::fmt;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::{Board, Clear, Spin};

/// The totals of a game so far.
///
/// The counts that are methods return `None` only in a row from a file that does not have them, such as a
/// CSV from the first release. They are then serialized as `null`.
///
/// ```
/// use tetris_sim::{Game, Placement, Position, Rules};
///
/// let rules = Rules::default();
/// let mut game = Game::from_sequence(Position::parse(&rules, "######....")?, "I".parse()?);
/// game.play(Placement::from_cells([(6, 0), (7, 0), (8, 0), (9, 0)]).unwrap().into())?;
/// let totals = game.totals();
/// assert_eq!((totals.lines, totals.perfect_clears(), totals.peak_height()), (1, Some(1), Some(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Pieces locked.
    pub pieces: u64,
    /// Lines cleared.
    pub lines: u64,
    /// Points scored.
    pub score: u64,
    /// How many pieces cleared one, two, three and four lines.
    pub clears: [u64; 4],
    /// Lines of garbage earned, under rules that have attack.
    pub attack: u64,
    pub(crate) peak_height: Count,
    pub(crate) t_spins: Count,
    pub(crate) perfect_clears: Count,
    pub(crate) garbage_cleared: Count,
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) frames: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) score_at_level_19: Option<NonZeroU64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) score_at_level_29: Option<NonZeroU64>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Totals {
    /// The totals of a row that has only zeros, and lacks every count that can be unknown.
    pub(crate) const UNKNOWN: Self = Self {
        pieces: 0,
        lines: 0,
        score: 0,
        clears: [0; 4],
        attack: 0,
        peak_height: Count::UNKNOWN,
        t_spins: Count::UNKNOWN,
        perfect_clears: Count::UNKNOWN,
        garbage_cleared: Count::UNKNOWN,
        frames: 0,
        score_at_level_19: None,
        score_at_level_29: None,
    };

    /// The levels at which NES Tetris gets faster after a start on level 18.
    pub(crate) const NES_LEVELS: [u32; 2] = [19, 29];

    /// The greatest height of the stack: at the start, or after any move once its lines have cleared and
    /// any garbage has entered.
    pub fn peak_height(&self) -> Option<u64> {
        self.peak_height.into()
    }

    /// T-spins that cleared at least one line, including mini T-spins. Under rules that have `all_spins`, the
    /// spins of other pieces count too.
    pub fn t_spins(&self) -> Option<u64> {
        self.t_spins.into()
    }

    /// Clears that left the board empty.
    pub fn perfect_clears(&self) -> Option<u64> {
        self.perfect_clears.into()
    }

    /// How many of the cleared lines were rows of garbage.
    pub fn garbage_cleared(&self) -> Option<u64> {
        self.garbage_cleared.into()
    }

    /// The time on the game's [clock](super::Game::timing) when the next piece spawns, at 60 frames per second.
    /// It is 0 if moves take no time.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The score after the clear that reached level 19, under rules with NES levels. It is `None` if the game
    /// did not get there, or started there.
    pub fn score_at_level_19(&self) -> Option<u64> {
        self.score_at_level_19.map(NonZeroU64::get)
    }

    /// The same for level 29.
    pub fn score_at_level_29(&self) -> Option<u64> {
        self.score_at_level_29.map(NonZeroU64::get)
    }

    /// The scores at the [`NES_LEVELS`](Self::NES_LEVELS).
    pub(crate) fn level_scores(&self) -> [Option<u64>; 2] {
        [self.score_at_level_19(), self.score_at_level_29()]
    }

    /// Notes the score if the latest clear took the game from `before` to one of those levels.
    pub(super) fn note_levels(&mut self, before: u32, now: u32) {
        let scores = [&mut self.score_at_level_19, &mut self.score_at_level_29];
        for (level, score) in Self::NES_LEVELS.into_iter().zip(scores) {
            if before < level && level <= now {
                *score = NonZeroU64::new(self.score);
            }
        }
    }

    /// Counts one piece. `board` is what it left.
    #[inline]
    pub(crate) fn add(&mut self, clear: Clear, board: &Board) {
        self.pieces += 1;
        self.score = self.score.saturating_add(clear.score);
        self.peak_height.raise_to(board.stack_height() as u64);
        if clear.lines > 0 {
            self.lines += u64::from(clear.lines);
            self.attack += u64::from(clear.attack);
            self.clears[usize::from(clear.lines - 1)] += 1;
            if clear.spin != Spin::None {
                self.t_spins.add(1);
            }
            if clear.perfect {
                self.perfect_clears.add(1);
            }
        }
    }
}

/// A count that may be unknown. Unknown is the greatest value, so it stays unknown without a test per move.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Option<u64>", into = "Option<u64>")]
pub(crate) struct Count(u64);

impl Count {
    const UNKNOWN: Self = Self(u64::MAX);

    #[inline]
    pub(crate) fn add(&mut self, count: u64) {
        self.0 = self.0.saturating_add(count);
    }

    #[inline]
    pub(crate) fn raise_to(&mut self, value: u64) {
        if value > self.0 {
            self.0 = value;
        }
    }
}

impl From<Option<u64>> for Count {
    fn from(count: Option<u64>) -> Self {
        count.map_or(Self::UNKNOWN, Self)
    }
}

impl From<Count> for Option<u64> {
    fn from(count: Count) -> Self {
        (count != Count::UNKNOWN).then_some(count.0)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Option::<u64>::from(*self).fmt(f)
    }
}
