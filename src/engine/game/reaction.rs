//! What a bot knows before its reaction time is up, and the plan that it starts with.

use super::{Game, Turn};
use crate::engine::dealer::Source;
use crate::engine::random::Stream;
use crate::engine::rules::Randomizer;
use crate::engine::{IllegalMove, Move, Piece, Random};

impl<'r> Game<'r> {
    /// Starts the piece towards a placement, and lets the [reaction time](crate::Rules::reaction_time) pass.
    ///
    /// A [`View`](crate::View) then shows the whole preview, and the legal moves are the
    /// [adjustments](crate::Position::adjustments). [`play`](Self::play) finishes the turn. Jobs do this
    /// between [`Bot::choose`](crate::Bot::choose) and [`Bot::adjust`](crate::Bot::adjust).
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules};
    /// let rules = Rules::find("nes-tournament:start_level=29,reaction_time=12")?;
    /// let mut game = Game::new(&rules, 7);
    /// let before = game.moves();
    /// game.plan(before[0])?;
    /// assert!(game.moves().contains(&before[0]) && game.moves().len() < before.len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn plan(&mut self, planned: Move) -> Result<(), IllegalMove> {
        let (Turn::Play(piece), placement) = (self.turn(), planned.placement()) else {
            return Err(IllegalMove::GameOver);
        };
        if planned.holds() {
            return Err(IllegalMove::NoHold);
        }
        if placement.piece() != piece {
            return Err(IllegalMove::WrongPiece(placement, piece));
        }
        self.position.plan(placement)
    }

    /// Whether the queue has a piece that a bot may not see yet. Near the end of a sequence it has none.
    #[inline]
    fn hides_a_piece(&self) -> bool {
        self.position.awaits_reaction() && self.preview().count() == self.position.rules().preview()
    }

    /// The part of the [`preview`](Self::preview) that a bot may see now. Under rules with a reaction time, it
    /// lacks the newest piece until a move is [planned](Self::plan).
    #[inline]
    pub fn visible_preview(&self) -> impl Iterator<Item = Piece> + Clone + use<> {
        let queue = if self.hides_a_piece() { self.queue.without_back() } else { self.queue };
        queue.iter().skip(1)
    }

    /// The [`bag`](Self::bag) as it was after the last piece that a bot may see.
    pub(crate) fn visible_bag(&self) -> impl Iterator<Item = Piece> + Clone + use<'r> {
        let settings = self.position.rules().settings();
        let memory = if self.hides_a_piece() { self.dealer.earlier } else { self.dealer.memory };
        memory.bag(settings).filter(|_| settings.randomizer == Randomizer::Bag)
    }

    /// A [`fork`](Self::fork) in which a piece that a bot may not see yet comes from `seed` too.
    pub(crate) fn visible_fork(&self, seed: u64) -> Self {
        let mut fork = self.fork(seed);
        if self.hides_a_piece() {
            // The later pieces continue the stream that this one is drawn from.
            let mut random = Random::stream(seed, Stream::Pieces);
            fork.redeal_newest(&mut random);
            fork.dealer.source = Source::Seeded(random);
        }
        fork
    }
}
