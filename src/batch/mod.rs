//! Many games that advance in step, with one call to choose all their moves.
//!
//! | To | Use |
//! | --- | --- |
//! | Write a bot that handles many games per call | [`BatchBot`] and [`Factory::batched`](crate::Factory::batched) |
//! | Get the features of every move of every game as one array | [`Afterstates`] |
//! | Step many games yourself, for example in a training loop | [`Batch`] |
//!
//! All of this works under every rule set. A batch gives exactly the games that the same bot plays one
//! at a time.
//!
//! ```
//! use tetris_sim::batch::{Afterstates, BatchBot};
//! use tetris_sim::{BotError, Factory, Feature, Move, Player, Rules, Run, View};
//!
//! struct Linear(Afterstates);
//!
//! impl BatchBot for Linear {
//!     fn choose(&mut self, views: &[View<'_>], moves: &mut Vec<Move>) -> Result<(), BotError> {
//!         self.0.fill(views);
//!         let values: Vec<f32> = self.0.rows().map(|row| -4.0 * row[0] - row[1] - row[2]).collect();
//!         self.0.best_moves(views, &values, moves)
//!     }
//! }
//!
//! let features = [Feature::Holes, Feature::Bumpiness, Feature::LandingHeight];
//! let player = Player::new("linear", Factory::batched(move |_| Linear(Afterstates::new(&features))));
//! let rules = Rules::default();
//! let run = Run::new(&rules).player(player).games(10).max_pieces(Some(100));
//! run.play(|game| assert!(game.totals.lines > 20))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod afterstate;
mod afterstates;
mod arrays;
mod games;
mod lane_pool;

pub use afterstate::Afterstate;
pub use afterstates::Afterstates;
pub use arrays::{NO_PIECE, piece_number, write_cells};
pub use games::Batch;
pub(crate) use lane_pool::{LanePool, PackedGame};

pub use crate::bot::BatchBot;
