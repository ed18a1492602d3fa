//! Games that own their rules, for a server, a thread or a binding to another language.

use std::fmt;
use std::sync::Arc;

use self_cell::self_cell;

use super::{Clear, Effect, Exchange, Game, Garbage, IllegalMove, Key, LiveGame, Move, Rules};

self_cell!(
    struct GameCell {
        owner: Arc<Rules>,
        #[covariant]
        dependent: Game,
    }
);

self_cell!(
    struct LiveGameCell {
        owner: Arc<Rules>,
        #[covariant]
        dependent: LiveGame,
    }
);

/// A [`Game`] that owns its [`Rules`], so it can be stored anywhere and sent to another thread.
///
/// Read it through [`game`](Self::game). The methods that change a game are repeated here. Clones
/// share the rules, and then play independently.
///
/// ```
/// use tetris_sim::{OwnedGame, Rules};
///
/// let mut owned = OwnedGame::new(Rules::preset("guideline")?, 7);
/// let thread = std::thread::spawn(move || {
///     let first = owned.game().moves()[0];
///     owned.play(first).map(|_| owned)
/// });
/// let owned = thread.join().unwrap()?;
/// assert_eq!(owned.game().totals().pieces, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OwnedGame(GameCell);

impl OwnedGame {
    /// A game on an empty board, with the pieces of `seed`. Pass an `Arc<Rules>` to share the rules
    /// between many games.
    pub fn new(rules: impl Into<Arc<Rules>>, seed: u64) -> Self {
        Self(GameCell::new(rules.into(), |rules| Game::new(rules, seed)))
    }

    /// The game that `build` makes from `rules`. Use it to start from a position or a fixed sequence.
    ///
    /// ```
    /// use tetris_sim::{Game, InputError, OwnedGame, Piece, Position, Rules, Turn};
    ///
    /// let owned = OwnedGame::try_build(Rules::default(), |rules| {
    ///     let position = Position::parse(rules, "#########.")?;
    ///     Ok::<_, InputError>(Game::from_sequence(position, "IO".parse()?))
    /// })?;
    /// assert_eq!(owned.game().turn(), Turn::Play(Piece::I));
    /// # Ok::<(), InputError>(())
    /// ```
    pub fn try_build<E>(
        rules: impl Into<Arc<Rules>>,
        build: impl for<'r> FnOnce(&'r Rules) -> Result<Game<'r>, E>,
    ) -> Result<Self, E> {
        GameCell::try_new(rules.into(), |rules| build(rules)).map(Self)
    }

    /// Copies games in progress. Neighbours that borrow the same rules share one copy of them, which makes
    /// this much faster than converting each game.
    pub fn from_games<'r>(games: impl IntoIterator<Item = Game<'r>>) -> Vec<Self> {
        let mut shared: Option<(&Rules, Arc<Rules>)> = None;
        let own = |game: Game<'r>| {
            let rules = game.position().rules();
            shared.take_if(|(original, _)| !std::ptr::eq(*original, rules));
            let (_, copy) = shared.get_or_insert_with(|| (rules, Arc::new(rules.clone())));
            Self(GameCell::new(Arc::clone(copy), |rules| game.rebind(rules)))
        };
        games.into_iter().map(own).collect()
    }

    /// The game: its turn, board, preview, legal moves and totals.
    #[inline]
    pub fn game(&self) -> &Game<'_> {
        self.0.borrow_dependent()
    }

    /// Calls `change` with the game, for code that takes a `&mut Game`.
    ///
    /// ```
    /// use tetris_sim::{Game, OwnedGame, Rules, Turn};
    ///
    /// fn play_to_the_end(game: &mut Game<'_>) {
    ///     while let Some(&first) = game.moves().first() {
    ///         game.play(first).unwrap();
    ///     }
    /// }
    ///
    /// let mut owned = OwnedGame::new(Rules::default(), 7);
    /// owned.with_game_mut(play_to_the_end);
    /// assert_eq!(owned.game().turn(), Turn::ToppedOut);
    /// ```
    #[inline]
    pub fn with_game_mut<T>(&mut self, change: impl for<'r> FnOnce(&mut Game<'r>) -> T) -> T {
        self.0.with_dependent_mut(|_, game| change(game))
    }

    /// Checks a move, plays it and deals the next piece. See [`Game::play`].
    pub fn play(&mut self, chosen: Move) -> Result<Clear, IllegalMove> {
        self.with_game_mut(|game| game.play(chosen))
    }

    /// Starts a move under rules with a reaction time. See [`Game::plan`].
    pub fn plan(&mut self, planned: Move) -> Result<(), IllegalMove> {
        self.with_game_mut(|game| game.plan(planned))
    }

    /// Adds lines of pending garbage. See [`Game::receive`].
    pub fn receive(&mut self, lines: u32) {
        self.with_game_mut(|game| game.receive(lines));
    }

    /// Cancels pending garbage after a lock, and lets the rest enter. See [`Game::settle`].
    pub fn settle(&mut self, clear: Clear, garbage: &mut Garbage) -> Exchange {
        self.with_game_mut(|game| game.settle(clear, garbage))
    }

    /// A copy whose unseen pieces come from `seed`. See [`Game::fork`].
    #[must_use]
    pub fn fork(&self, seed: u64) -> Self {
        Self::copy_of(&self.game().fork(seed), self.0.borrow_owner())
    }

    /// A copy of `game`. It shares `rules` if those are the rules that `game` is played under.
    fn copy_of(game: &Game<'_>, rules: &Arc<Rules>) -> Self {
        Self(GameCell::new(share_rules(game, rules), |rules| game.rebind(rules)))
    }
}

/// Copies a game in progress, and its rules.
impl From<&Game<'_>> for OwnedGame {
    fn from(game: &Game<'_>) -> Self {
        let rules = Arc::new(game.position().rules().clone());
        Self(GameCell::new(rules, |rules| game.rebind(rules)))
    }
}

impl Clone for OwnedGame {
    fn clone(&self) -> Self {
        Self::copy_of(self.game(), self.0.borrow_owner())
    }
}

impl fmt::Debug for OwnedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OwnedGame").field(self.game()).finish()
    }
}

/// A [`LiveGame`] that owns its [`Rules`], so it can be stored anywhere and sent to another thread.
///
/// Read it through [`live`](Self::live). The methods that change a game are repeated here.
///
/// ```
/// use tetris_sim::{Effect, Key, OwnedGame, OwnedLiveGame, Rules};
///
/// let mut owned = OwnedLiveGame::new(OwnedGame::new(Rules::preset("guideline")?, 7));
/// assert_eq!(owned.press(Key::Left), Effect::Moved);
/// owned.press(Key::HardDrop);
/// assert_eq!(owned.live().game().totals().pieces, 1);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
pub struct OwnedLiveGame(LiveGameCell);

impl OwnedLiveGame {
    /// Takes over `owned`, and spawns its current piece.
    pub fn new(owned: OwnedGame) -> Self {
        let rules = share_rules(owned.game(), owned.0.borrow_owner());
        Self(LiveGameCell::new(rules, |rules| LiveGame::new(owned.game().rebind(rules))))
    }

    /// The live game: its falling piece, its ghost and its [`Game`].
    #[inline]
    pub fn live(&self) -> &LiveGame<'_> {
        self.0.borrow_dependent()
    }

    /// Calls `change` with the live game, for code that takes a `&mut LiveGame`.
    #[inline]
    pub fn with_live_mut<T>(&mut self, change: impl for<'r> FnOnce(&mut LiveGame<'r>) -> T) -> T {
        self.0.with_dependent_mut(|_, live| change(live))
    }

    /// A copy of the game without its falling piece, for example to give to a bot on another thread.
    pub fn to_game(&self) -> OwnedGame {
        OwnedGame::copy_of(self.live().game(), self.0.borrow_owner())
    }

    /// Taps one key. See [`LiveGame::press`].
    pub fn press(&mut self, key: Key) -> Effect {
        self.with_live_mut(|live| live.press(key))
    }

    /// Presses a key and keeps it down. See [`LiveGame::key_down`].
    pub fn key_down(&mut self, key: Key) -> Effect {
        self.with_live_mut(|live| live.key_down(key))
    }

    /// Releases a key. See [`LiveGame::key_up`].
    pub fn key_up(&mut self, key: Key) {
        self.with_live_mut(|live| live.key_up(key));
    }

    /// See [`Game::set_real_time`].
    #[cfg(feature = "cli")]
    pub(crate) fn set_real_time(&mut self, frames: u64) {
        self.with_live_mut(|live| live.set_real_time(frames));
    }

    /// Adds lines of pending garbage. See [`LiveGame::receive`].
    pub fn receive(&mut self, lines: u32) {
        self.with_live_mut(|live| live.receive(lines));
    }

    /// Cancels pending garbage after a lock, and lets the rest enter. See [`LiveGame::settle`].
    pub fn settle(&mut self, clear: Clear, garbage: &mut Garbage) -> Exchange {
        self.with_live_mut(|live| live.settle(clear, garbage))
    }
}

impl Clone for OwnedLiveGame {
    fn clone(&self) -> Self {
        let rules = share_rules(self.live().game(), self.0.borrow_owner());
        Self(LiveGameCell::new(rules, |rules| self.live().rebind(rules)))
    }
}

impl fmt::Debug for OwnedLiveGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OwnedLiveGame").field(self.live()).finish()
    }
}

/// The rules of `game`. They are normally `owner`, but a caller's closure can put in a game that
/// borrows other, `'static` rules.
fn share_rules(game: &Game<'_>, owner: &Arc<Rules>) -> Arc<Rules> {
    let rules = game.position().rules();
    if std::ptr::eq(rules, &**owner) { Arc::clone(owner) } else { Arc::new(rules.clone()) }
}
