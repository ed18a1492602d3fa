use super::{Effect, Key, Lock};
use crate::engine::levels::{self, FRAME};
use crate::engine::rotation::{Falling, Rotation};
use crate::engine::rules::Settings;
use crate::engine::{Clear, Exchange, Game, Garbage, Piece, Placement, Rules, Spin, Turn};

/// A [`Game`] played one key at a time. It has no clock: time passes only with [`Key::Wait`], so the same
/// keys always give the same game. A clone is a complete saved game.
///
/// It borrows its rules. [`OwnedLiveGame`](crate::OwnedLiveGame) is the version that owns them.
///
/// ```
/// use tetris_sim::{Effect, Game, Key, LiveGame, Rules};
///
/// let rules = Rules::preset("guideline")?;
/// let mut live = LiveGame::new(Game::new(&rules, 7));
/// live.press(Key::Left);
/// live.press(Key::Clockwise);
/// let ghost = live.ghost();
/// let Effect::Locked(lock) = live.press(Key::HardDrop) else { panic!("a hard drop locks") };
/// assert_eq!(Some(lock.placement), ghost);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LiveGame<'r> {
    game: Game<'r>,
    /// `None` once the game is over.
    falling: Option<Falling>,
    timers: Timers,
    /// The orientation of the held piece, which a swap keeps.
    held_state: u8,
    /// The left or right key that is down, and the frames until it repeats.
    repeating: Option<(Key, u32)>,
}

/// The falling piece's times, in the units of [`FRAME`].
#[derive(Clone, Copy, Debug, Default)]
struct Timers {
    /// How long a row takes at this piece's level.
    row_time: u32,
    since_fall: u32,
    resting: u32,
    /// How many times `resting` has been reset since the piece reached `lowest_row`.
    resets: u32,
    lowest_row: usize,
}

impl<'r> LiveGame<'r> {
    /// Takes over `game`, and spawns its current piece.
    pub fn new(game: Game<'r>) -> Self {
        let mut live =
            Self { game, falling: None, timers: Timers::default(), held_state: 0, repeating: None };
        live.spawn();
        live
    }

    /// A copy that borrows `rules`, which must equal this game's rules.
    pub(crate) fn rebind<'new>(&self, rules: &'new Rules) -> LiveGame<'new> {
        let Self { ref game, falling, timers, held_state, repeating } = *self;
        LiveGame { game: game.rebind(rules), falling, timers, held_state, repeating }
    }

    /// The board, preview, hold, level and totals.
    pub fn game(&self) -> &Game<'r> {
        &self.game
    }

    /// The piece that is falling, or why there is none.
    pub fn turn(&self) -> Turn {
        self.falling.map_or_else(|| self.game.turn(), |falling| Turn::Play(falling.piece))
    }

    /// The cells of the falling piece, and the spin that it would have if it locked there.
    pub fn falling(&self) -> Option<Placement> {
        self.falling.map(|falling| self.rotation().placement(falling))
    }

    /// Where the falling piece would lock if it went straight down.
    ///
    /// ```
    /// # use tetris_sim::{Game, LiveGame, Position, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let live = LiveGame::new(Game::from_sequence(Position::new(&rules), "O".parse()?));
    /// assert_eq!((live.falling().unwrap().y(), live.ghost().unwrap().y()), (19, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ghost(&self) -> Option<Placement> {
        let rotation = self.rotation();
        self.falling.map(|falling| rotation.placement(rotation.ghost(self.game.board(), falling)))
    }

    /// The held piece's clockwise turns from the spawn.
    #[cfg(feature = "cli")]
    pub(crate) fn held_state(&self) -> u8 {
        self.held_state
    }

    /// Taps one key.
    ///
    /// ```
    /// # use tetris_sim::{Effect, Game, Key, LiveGame, Position, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let mut live = LiveGame::new(Game::from_sequence(Position::new(&rules), "O".parse()?));
    /// while live.press(Key::Left) == Effect::Moved {}
    /// assert_eq!(live.falling().unwrap().x(), 0);
    /// assert!(matches!(live.press(Key::HardDrop), Effect::Locked(_)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn press(&mut self, key: Key) -> Effect {
        let Some(falling) = self.falling else { return Effect::Nothing };
        match key {
            Key::Left | Key::Right | Key::Clockwise | Key::Anticlockwise | Key::HalfTurn => {
                self.shift_or_turn(falling, key)
            }
            Key::SoftDrop => {
                if self.settings().soft_drop_restarts_gravity {
                    self.timers.since_fall = 0;
                }
                self.fall()
            }
            Key::HardDrop if self.settings().hard_drop => {
                self.lock(self.rotation().ghost(self.game.board(), falling))
            }
            Key::HardDrop => Effect::Nothing,
            Key::Hold => self.hold(falling),
            Key::Wait => self.frame(),
        }
    }

    /// Presses a key and keeps it down. Left and right then repeat as frames pass, at the rate of the
    /// rules' `key_repeat`.
    ///
    /// ```
    /// # use tetris_sim::{Game, Key, LiveGame, Position, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let mut live = LiveGame::new(Game::from_sequence(Position::new(&rules), "O".parse()?));
    /// live.key_down(Key::Left);
    /// for _ in 0..40 {
    ///     live.press(Key::Wait);
    /// }
    /// live.key_up(Key::Left);
    /// assert_eq!(live.falling().unwrap().x(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn key_down(&mut self, key: Key) -> Effect {
        if matches!(key, Key::Left | Key::Right) {
            // The frame of the press itself has not passed yet.
            self.repeating = Some((key, self.settings().key_repeat[0] + 1));
        }
        self.press(key)
    }

    /// Releases a key that [`key_down`](Self::key_down) pressed.
    pub fn key_up(&mut self, key: Key) {
        self.repeating.take_if(|(down, _)| *down == key);
    }

    /// Adds lines of pending garbage. They enter when the next lock is [settled](Self::settle).
    pub fn receive(&mut self, lines: u32) {
        self.game.receive(lines);
    }

    /// See [`Game::set_real_time`].
    #[cfg(feature = "cli")]
    pub(crate) fn set_real_time(&mut self, frames: u64) {
        self.game.set_real_time(frames);
    }

    /// Call this right after a lock, like [`Game::settle`]. The new piece spawns after the garbage has
    /// entered.
    pub fn settle(&mut self, clear: Clear, garbage: &mut Garbage) -> Exchange {
        let exchange = self.game.settle(clear, garbage);
        if exchange.holes().len() > 0 {
            self.spawn();
        }
        exchange
    }

    /// The number of frames that are certain to pass with no effect. A front end can sleep through them.
    ///
    /// ```
    /// # use tetris_sim::{Effect, Game, Key, LiveGame, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let mut live = LiveGame::new(Game::new(&rules, 7));
    /// for _ in 0..live.quiet_frames() {
    ///     assert_eq!(live.press(Key::Wait), Effect::Nothing);
    /// }
    /// assert_eq!(live.press(Key::Wait), Effect::Moved); // the piece falls one row
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn quiet_frames(&self) -> u32 {
        let (Timers { row_time, since_fall, resting, .. }, lock_time) =
            (self.timers, levels::lock_time(self.settings()));
        let delaying = lock_time > 0 && self.is_resting();
        let time_left = if delaying { lock_time - resting } else { row_time - since_fall };
        let frames = time_left.div_ceil(FRAME);
        self.repeating.map_or(frames, |(_, to_repeat)| frames.min(to_repeat)).saturating_sub(1)
    }

    fn frame(&mut self) -> Effect {
        let mut effect = self.repeat_key();
        self.timers.since_fall += FRAME;
        while self.timers.since_fall >= self.timers.row_time {
            self.timers.since_fall -= self.timers.row_time;
            match self.fall() {
                Effect::Nothing => {}
                Effect::Moved => effect = Effect::Moved,
                locked => return locked,
            }
        }
        let lock_time = levels::lock_time(self.settings());
        if let Some(falling) = self.falling
            && lock_time > 0
            && self.is_resting()
        {
            self.timers.resting += FRAME;
            if self.timers.resting >= lock_time {
                return self.lock(falling);
            }
        }
        effect
    }

    fn repeat_key(&mut self) -> Effect {
        let Some((key, to_repeat)) = self.repeating else { return Effect::Nothing };
        if to_repeat > 1 {
            self.repeating = Some((key, to_repeat - 1));
            return Effect::Nothing;
        }
        self.repeating = Some((key, self.settings().key_repeat[1]));
        self.press(key)
    }

    fn shift_or_turn(&mut self, falling: Falling, key: Key) -> Effect {
        let Some(moved) = key.step(self.rotation(), self.game.board(), falling) else {
            return Effect::Nothing;
        };
        let delay_has_begun = self.timers.resting > 0 || self.is_resting();
        if delay_has_begun && self.timers.resets < self.settings().lock_resets {
            self.timers.resets += 1;
            self.timers.resting = 0;
        }
        self.move_to(moved)
    }

    fn fall(&mut self) -> Effect {
        let Some(falling) = self.falling else { return Effect::Nothing };
        match self.rotation().fall(self.game.board(), falling) {
            Some(lower) => self.move_to(lower),
            None if levels::lock_time(self.settings()) == 0 => self.lock(falling),
            None => Effect::Nothing,
        }
    }

    fn move_to(&mut self, falling: Falling) -> Effect {
        self.falling = Some(falling);
        let row = self.rotation().placement(falling).y();
        if row < self.timers.lowest_row {
            self.timers = Timers { resting: 0, resets: 0, lowest_row: row, ..self.timers };
        }
        Effect::Moved
    }

    fn hold(&mut self, falling: Falling) -> Effect {
        let Some(other) = self.game.piece_after_hold() else { return Effect::Nothing };
        if self.game.position().rules().swaps_hold() && self.game.held().is_some() {
            let Some(swapped) = self.swapped_in(falling, other) else { return Effect::Nothing };
            self.game.hold();
            self.move_to(swapped);
        } else {
            self.game.hold();
            self.spawn();
        }
        self.held_state = falling.state;
        Effect::Held
    }

    /// The held piece at the falling one's pivot, if it fits there.
    fn swapped_in(&self, falling: Falling, held: Piece) -> Option<Falling> {
        let position = self.game.position();
        // Spawns can differ by piece, and a hold at the spawn must give what a bot is offered.
        if self.held_state == 0 && position.spawn(falling.piece) == Some(falling) {
            return position.spawn(held);
        }
        let swapped = Falling { piece: held, state: self.held_state, spin: Spin::None, ..falling };
        self.rotation().fits(position.board(), swapped).then_some(swapped)
    }

    fn lock(&mut self, falling: Falling) -> Effect {
        let placement = self.rotation().placement(falling);
        let before = *self.game.board();
        let clear = self.game.lock(placement);
        self.spawn();
        Effect::Locked(Lock {
            placement,
            clear,
            cleared_rows: before.rows_cleared_by(placement, clear.lines),
        })
    }

    fn spawn(&mut self) {
        let position = self.game.position();
        self.falling = match self.game.turn() {
            Turn::Play(piece) => position.spawn(piece),
            _ => None,
        };
        self.timers = Timers {
            row_time: levels::row_time(self.settings(), position.level()),
            lowest_row: self.falling().map_or(0, Placement::y),
            ..Timers::default()
        };
    }

    fn is_resting(&self) -> bool {
        self.falling.is_some_and(|falling| self.rotation().fall(self.game.board(), falling).is_none())
    }

    fn settings(&self) -> &'r Settings {
        self.game.position().rules().settings()
    }

    fn rotation(&self) -> Rotation {
        self.game.position().rules().rotation()
    }
}
