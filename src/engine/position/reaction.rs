//! Changing a move once the reaction time is up.

use super::{IllegalMove, Position};
use crate::engine::{Placement, Placements, timed};

impl Position<'_> {
    /// The placements that a bot can still choose when its [reaction time](crate::Rules::reaction_time) is up,
    /// if it began with `planned`. They are in the order that breaks ties, and include `planned`.
    ///
    /// ```
    /// # use tetris_sim::{Piece, Position, Rules};
    /// let rules = Rules::find("nes-tournament:start_level=29,reaction_time=12")?;
    /// let position = Position::new(&rules);
    /// let leftmost = position.placements(Piece::O)[0];
    /// // The piece has gone three columns to the left, and has time for one more tap before it locks.
    /// let columns: Vec<_> = position.adjustments(leftmost)?.iter().map(|placement| placement.x()).collect();
    /// assert_eq!(columns, [0, 1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn adjustments(&self, planned: Placement) -> Result<Placements, IllegalMove> {
        self.check_plan(planned)?;
        Ok(timed::adjustments(self, planned))
    }

    /// See [`Game::plan`](crate::Game::plan).
    pub(in crate::engine) fn plan(&mut self, planned: Placement) -> Result<(), IllegalMove> {
        self.check_plan(planned)?;
        self.planned = Some(planned);
        Ok(())
    }

    #[inline]
    pub(crate) fn planned(&self) -> Option<Placement> {
        self.planned
    }

    /// Whether the newest piece of the preview is still hidden from a bot.
    #[inline]
    pub(crate) fn awaits_reaction(&self) -> bool {
        self.rules.reaction_time() > 0 && self.planned.is_none()
    }

    fn check_plan(&self, planned: Placement) -> Result<(), IllegalMove> {
        if self.awaits_reaction() { self.check(planned) } else { Err(IllegalMove::NoReactionTime) }
    }
}
