//! The game itself: board, pieces, rules and play.

mod board;
mod dealer;
pub(crate) mod drops;
mod fingerprint;
mod game;
mod keys;
mod levels;
mod piece;
mod placement;
mod placements;
mod position;
mod queue;
mod random;
mod randomizer;
pub(crate) mod rotation;
mod rules;
mod scoring;
mod sequence;
pub(crate) mod shape;
mod timed;

pub(crate) use board::Band;
pub use board::Board;
pub(crate) use fingerprint::Fingerprint;
pub use game::{Game, Totals, Turn};
pub use keys::{Effect, Key, LiveGame, Lock};
pub use piece::Piece;
pub use placement::{Move, Placement, Spin};
pub use placements::Placements;
pub(crate) use position::Risk;
pub use position::{IllegalMove, Position};
pub use random::Random;
pub use rules::Rules;
pub(crate) use rules::TopOut;
pub use scoring::Clear;
pub use sequence::Sequence;
