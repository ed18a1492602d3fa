//! Garbage between two boards: cancelling, and the rows that enter.

use super::Random;
use super::random::Stream;
use super::rules::Settings;

/// The source of the hole positions in one board's garbage. The same seed gives the same holes.
///
/// ```
/// use tetris_sim::{Game, Garbage, Rules};
///
/// let rules = Rules::preset("guideline")?;
/// let (mut game, mut garbage) = (Game::new(&rules, 7), Garbage::new(7));
/// game.receive(12);
/// let clear = game.play(game.moves()[0])?;
/// let exchange = game.settle(clear, &mut garbage);
/// assert_eq!((exchange.sent, exchange.holes().len(), game.pending_garbage()), (0, 10, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Garbage(pub(super) Random);

/// What happened to the attack of one lock, and to the pending garbage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exchange {
    /// The lines of attack left after cancelling, for the other board to receive.
    pub sent: u32,
    holes: [u8; Exchange::MAX_ROWS],
    entered: u8,
}

impl Exchange {
    /// Enough for an attack and a whole refill of a cheese race.
    const MAX_ROWS: usize = Garbage::MAX_AT_ONCE as usize + Settings::MAX_CHEESE_ROWS;

    /// The empty column of each row that entered. Each row pushes the earlier ones up, so the last row is
    /// on the floor.
    pub fn holes(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<> {
        self.holes.into_iter().take(self.entered.into()).map(usize::from)
    }

    pub(super) fn push(&mut self, hole: usize) {
        self.holes[usize::from(self.entered)] = hole as u8;
        self.entered += 1;
    }

    /// Both in one, for two exchanges after the same lock.
    pub(crate) fn followed_by(mut self, later: Self) -> Self {
        later.holes().for_each(|hole| self.push(hole));
        Self { sent: self.sent + later.sent, ..self }
    }
}

impl Garbage {
    /// The most rows that enter after one lock.
    pub(crate) const MAX_AT_ONCE: u32 = 10;

    /// The holes of the game with this seed. They are independent of its pieces.
    ///
    /// ```
    /// # use tetris_sim::{Game, Garbage, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let holes = |seed| {
    ///     let mut game = Game::new(&rules, 0);
    ///     game.receive(8);
    ///     let clear = game.play(game.moves()[0]).unwrap();
    ///     game.settle(clear, &mut Garbage::new(seed)).holes().collect::<Vec<_>>()
    /// };
    /// assert_eq!(holes(1), holes(1));
    /// assert_ne!(holes(1), holes(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(seed: u64) -> Self {
        Self(Random::stream(seed, Stream::Garbage))
    }

    /// Cancels `pending` lines with `attack`, and then removes from `pending` the lines that enter now.
    pub(super) fn exchange(&mut self, attack: u32, pending: &mut u32, width: usize) -> Exchange {
        let cancelled = attack.min(*pending);
        let entered = (*pending - cancelled).min(Self::MAX_AT_ONCE);
        *pending -= cancelled + entered;
        let mut exchange =
            Exchange { sent: attack - cancelled, entered: entered as u8, ..Exchange::default() };
        if entered > 0 {
            let mut column = self.0.below(width as u32);
            for hole in &mut exchange.holes[..entered as usize] {
                if self.0.below(10) < 3 {
                    column = self.0.below(width as u32);
                }
                *hole = column as u8;
            }
        }
        exchange
    }
}
