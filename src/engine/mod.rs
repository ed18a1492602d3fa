//! The game itself: board, pieces, rules and play.

mod attack;
mod board;
mod dealer;
pub(crate) mod drops;
mod fingerprint;
mod game;
mod garbage;
mod goal;
mod incoming;
mod keys;
mod levels;
mod owned;
mod pending;
mod perft;
mod piece;
mod placement;
mod placements;
mod position;
mod queue;
mod random;
mod randomizer;
pub(crate) mod reachable;
pub(crate) mod rotation;
mod rules;
mod scenario;
mod scoring;
mod sequence;
pub(crate) mod shape;
mod timed;
mod timing;
mod totals;

pub(crate) use board::Band;
pub use board::Board;
pub(crate) use dealer::Dealer;
pub(crate) use fingerprint::Fingerprint;
pub use game::{Game, Turn};
pub use garbage::{Exchange, Garbage};
pub use goal::Goal;
pub(crate) use incoming::GarbageRate;
pub use keys::{Effect, Key, LiveGame, Lock};
pub use owned::{OwnedGame, OwnedLiveGame};
pub use pending::PendingAttack;
pub use perft::perft;
pub use piece::Piece;
pub use placement::{Move, Placement, Spin};
pub use placements::Placements;
pub(crate) use position::Risk;
pub use position::{IllegalMove, Position};
pub(crate) use queue::Queue;
pub use random::Random;
pub(crate) use randomizer::Memory;
pub use rules::Rules;
pub(crate) use rules::{Randomizer, TopOut, split_overrides};
pub(crate) use scenario::{Scenario, describe_scenario};
pub use scoring::Clear;
pub use sequence::Sequence;
pub use timing::Timing;
pub(crate) use timing::{Clock, Pace, per_second};
pub(crate) use totals::Count;
pub use totals::Totals;

/// Runs the examples of the reference pages as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/reference/bots.md")]
    struct Bots;

    #[doc = include_str!("../../docs/reference/keys.md")]
    struct Keys;

    #[doc = include_str!("../../docs/reference/perft.md")]
    struct Perft;

    #[doc = include_str!("../../docs/reference/positions.md")]
    struct Positions;

    #[doc = include_str!("../../docs/reference/rules.md")]
    struct Rules;

    #[doc = include_str!("../../docs/reference/timed-play.md")]
    struct TimedPlay;
}
