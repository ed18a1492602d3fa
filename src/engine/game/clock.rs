//! The virtual clock of one game.

use super::Game;
use crate::engine::{Clear, Clock, Pace, Placement, Timing};
use crate::input::InputError;

impl Game<'_> {
    /// What moves cost on this game's clock, or `None` if they take no time.
    /// [`Totals::frames`](crate::Totals::frames) reads the clock.
    ///
    /// ```
    /// # use tetris_sim::{Game, Placement, Position, Rules};
    /// let rules = Rules::preset("ppt")?;
    /// let mut game = Game::from_sequence(Position::new(&rules), "OO".parse()?);
    /// game.play(Placement::from_cells([(2, 0), (3, 0), (2, 1), (3, 1)]).unwrap().into())?;
    /// // Two shifts, a hard drop, and the wait for the next piece.
    /// let timing = game.timing().unwrap();
    /// assert_eq!(game.totals().frames(), u64::from(2 * timing.key_delay + timing.spawn_delay));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn timing(&self) -> Option<Timing> {
        let rules = self.position.rules();
        match (self.clock, rules.clock()) {
            (Clock::None, _) => None,
            (Clock::Pace(pace), _) | (Clock::RealTime, Clock::Pace(pace)) => Some(Timing::of_pace(pace)),
            _ => Some(Timing::of_delays(rules.settings())),
        }
    }

    /// The same game at this many pieces per second, from 0.1 to 60. That replaces the pace and the delays
    /// of its rules.
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules};
    /// let rules = Rules::preset("tetrio")?;
    /// let mut game = Game::new(&rules, 7).with_pace(4.0)?;
    /// game.play(game.moves()[0])?;
    /// assert_eq!(game.totals().frames(), 15);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_pace(self, pieces_per_second: f64) -> Result<Self, InputError> {
        Ok(self.paced(Some(pieces_per_second.try_into()?)))
    }

    pub(crate) fn paced(self, pace: Option<Pace>) -> Self {
        match pace {
            Some(pace) => Self { clock: Clock::Pace(pace), plain: false, ..self },
            None => self,
        }
    }

    pub(crate) fn pace(&self) -> Option<Pace> {
        if let Clock::Pace(pace) = self.clock { Some(pace) } else { None }
    }

    #[inline]
    pub(crate) fn has_clock(&self) -> bool {
        self.clock != Clock::None
    }

    pub(crate) fn set_frames(&mut self, frames: u64) {
        self.totals.frames = frames;
        self.position.set_time(frames);
    }

    /// Sets the clock, if there is one. From then on, moves no longer advance it.
    pub(crate) fn set_real_time(&mut self, frames: u64) {
        if self.has_clock() {
            self.clock = Clock::RealTime;
            self.set_frames(frames);
        }
    }

    /// Advances the clock to the lock of the current piece.
    #[inline(never)]
    pub(super) fn wait_for_lock(&mut self, placement: Placement) {
        let frames = match self.clock {
            Clock::None | Clock::RealTime => return,
            Clock::Pace(pace) => {
                pace.frames_for(self.totals.pieces + 1) - pace.frames_for(self.totals.pieces)
            }
            Clock::Delays => {
                // Every piece takes at least one frame, so that time always passes.
                let least = u32::from(self.spawn_delay() == 0);
                self.position.legal_route_frames(placement).unwrap_or(0).max(least).into()
            }
        };
        self.set_frames(self.totals.frames.saturating_add(frames));
    }

    /// Advances the clock from a lock to the next spawn.
    #[inline(never)]
    pub(super) fn wait_for_spawn(&mut self, clear: &Clear) {
        self.totals.frames = self.totals.frames.saturating_add(self.frames_after_lock(clear));
    }

    /// The frame in which the latest piece locked, with this `clear`.
    pub(crate) fn frame_of_lock(&self, clear: &Clear) -> u64 {
        self.totals.frames.saturating_sub(self.frames_after_lock(clear))
    }

    /// The frame in which garbage enters after the latest piece.
    pub(crate) fn frame_of_garbage(&self) -> u64 {
        self.totals.frames.saturating_sub(self.spawn_delay().into())
    }

    fn frames_after_lock(&self, clear: &Clear) -> u64 {
        self.delays().map_or(0, |delays| delays.clear_delay(clear) + delays.spawn_delay).into()
    }

    fn spawn_delay(&self) -> u32 {
        self.delays().map_or(0, |delays| delays.spawn_delay)
    }

    fn delays(&self) -> Option<Timing> {
        (self.clock == Clock::Delays).then(|| Timing::of_delays(self.position.rules().settings()))
    }
}
