//! The keys that make a placement.

use std::iter;

use super::{Key, Seen};
use crate::engine::levels::{self, FRAME};
use crate::engine::rotation::Falling;
use crate::engine::rules::Movement;
use crate::engine::{Game, IllegalMove, Move, Placement, Position, timed};

impl Game<'_> {
    /// The keys that play a move in a [`LiveGame`](super::LiveGame) whose piece has just spawned.
    /// The last one locks the piece.
    ///
    /// Under `timed` movement they follow the tap rate, with a [`Key::Wait`] for each frame. Otherwise they
    /// are a shortest sequence.
    ///
    /// ```
    /// use tetris_sim::{Game, Key, Placement, Position, Rules};
    ///
    /// let rules = Rules::preset("guideline")?;
    /// let game = Game::from_sequence(Position::new(&rules), "O".parse()?);
    /// let square = Placement::from_cells([(2, 0), (3, 0), (2, 1), (3, 1)]).unwrap();
    /// assert_eq!(game.keys(square.into())?, [Key::Left, Key::Left, Key::HardDrop]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn keys(&self, chosen: Move) -> Result<Vec<Key>, IllegalMove> {
        self.clone().play(chosen)?;
        let mut keys = self.position().keys(chosen.placement())?;
        if chosen.holds() {
            keys.insert(0, Key::Hold);
        }
        Ok(keys)
    }
}

impl Position<'_> {
    /// The keys that take a piece from its spawn to `placement` and lock it. See [`Game::keys`].
    pub fn keys(&self, placement: Placement) -> Result<Vec<Key>, IllegalMove> {
        self.check(placement)?;
        let keys = match self.rules().settings().movement {
            Movement::Timed => timed::keys(self, placement),
            Movement::Drop | Movement::Reachable => fewest_keys(self, placement),
        };
        keys.ok_or(IllegalMove::Unreachable(placement))
    }

    /// Whether the piece is at `goal`, or would be after a hard drop.
    pub(super) fn locks_at(&self, falling: Falling, goal: Placement) -> bool {
        let rotation = self.rules().rotation();
        let here = rotation.placement(falling);
        let drops = self.rules().settings().hard_drop && (here.shape, here.x) == (goal.shape, goal.x);
        goal == if drops { rotation.placement(rotation.ghost(self.board(), falling)) } else { here }
    }
}

/// A place that the piece can be in, and how it got there.
struct Visit {
    falling: Falling,
    /// The index of the previous visit, and the key that led from there.
    from: Option<(usize, Key)>,
}

/// A breadth-first search from the spawn.
fn fewest_keys(position: &Position<'_>, goal: Placement) -> Option<Vec<Key>> {
    let (settings, rotation, board) =
        (position.rules().settings(), position.rules().rotation(), position.board());
    let spawn = position.spawn(goal.piece())?;
    let (mut visits, mut seen) = (vec![Visit { falling: spawn, from: None }], Seen::default());
    seen.insert(spawn);
    let mut at = 0;
    while !position.locks_at(visits.get(at)?.falling, goal) {
        for key in Key::STEPS {
            if let Some(falling) = key.step(rotation, board, visits[at].falling)
                && seen.insert(falling)
            {
                visits.push(Visit { falling, from: Some((at, key)) });
            }
        }
        at += 1;
    }

    let mut keys: Vec<Key> =
        iter::successors(visits[at].from, |&(before, _)| visits[before].from).map(|(_, key)| key).collect();
    keys.reverse();
    match levels::lock_time(settings) {
        _ if settings.hard_drop => keys.push(Key::HardDrop),
        0 => keys.push(Key::SoftDrop),
        lock_time => keys.extend(iter::repeat_n(Key::Wait, lock_time.div_ceil(FRAME) as usize)),
    }
    Some(keys)
}
