//! Garbage between two boards: cancelling, and the rows that enter.

use super::pending::Pending;
use super::random::Stream;
use super::rules::{Holes, Settings};
use super::{Board, Random};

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
pub struct Garbage {
    pub(super) random: Random,
    pub(super) last_hole: Option<u8>,
}

/// What happened to the attack of one lock, and to the pending garbage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exchange {
    /// The lines of attack left after cancelling, for the other board to receive.
    pub sent: u32,
    holes: [u8; Exchange::MAX_ROWS],
    entered: u8,
}

impl Default for Exchange {
    fn default() -> Self {
        Self::sending(0)
    }
}

impl Exchange {
    /// No board survives this many rows.
    const MAX_ROWS: usize = Board::ROWS;

    pub(crate) fn sending(sent: u32) -> Self {
        Self { sent, holes: [0; _], entered: 0 }
    }

    /// The empty column of each row that entered. Each row pushes the earlier ones up, so the last row is
    /// on the floor.
    pub fn holes(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<> {
        self.holes.into_iter().take(self.entered.into()).map(usize::from)
    }

    pub(super) fn push(&mut self, hole: usize) {
        if let Some(slot) = self.holes.get_mut(usize::from(self.entered)) {
            *slot = hole as u8;
            self.entered += 1;
        }
    }

    /// Both in one, for two exchanges after the same lock.
    pub(crate) fn followed_by(mut self, later: Self) -> Self {
        later.holes().for_each(|hole| self.push(hole));
        Self { sent: self.sent + later.sent, ..self }
    }
}

impl Garbage {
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
        Self { random: Random::stream(seed, Stream::Garbage), last_hole: None }
    }

    /// Removes from `pending` the lines that enter in frame `now`, and draws their holes.
    pub(super) fn enter(&mut self, pending: &mut Pending, now: u64, settings: &Settings) -> Exchange {
        let mut exchange = Exchange::default();
        for row in 0..settings.garbage_cap.unwrap_or(Exchange::MAX_ROWS as u32) {
            let Some(starts_attack) = pending.take_line(now) else { break };
            let moves = if settings.garbage_holes == Holes::PerLock {
                if row == 0 {
                    self.draw_hole(settings);
                }
                self.is_messy(settings)
            } else {
                starts_attack || self.is_messy(settings)
            };
            let hole = self.last_hole.filter(|_| !moves).unwrap_or_else(|| self.draw_hole(settings));
            exchange.push(hole.into());
        }
        exchange
    }

    fn is_messy(&mut self, settings: &Settings) -> bool {
        let (chances, out_of) = settings.garbage_messiness.as_fraction();
        chances > 0 && u64::from(self.random.below(out_of as u32)) < chances
    }

    fn draw_hole(&mut self, settings: &Settings) -> u8 {
        let width = settings.width as u32;
        let hole = match (settings.garbage_holes, self.last_hole) {
            (Holes::Changing, Some(last)) => (u32::from(last) + 1 + self.random.below(width - 1)) % width,
            _ => self.random.below(width),
        };
        *self.last_hole.insert(hole as u8)
    }
}
