//! Environments for reinforcement learning: numbered actions, observations as arrays, and rewards.
//!
//! | Environment | One action is |
//! | --- | --- |
//! | [`PlacementEnv`] | A whole move. It steps any number of boards at once |
//! | [`KeyEnv`] | One key press |
//!
//! Both take an [`Episodes`], which has the rules and the reward. The episode with seed `s` has the pieces of
//! game `s` of a [`Run`](crate::Run). The Python package's Gymnasium environments are a thin layer over these.
//!
//! ```
//! use tetris_sim::env::{Episodes, PlacementEnv};
//! use tetris_sim::{Feature, Rules};
//!
//! let mut env = PlacementEnv::new(Episodes::new(Rules::default()), 8)?.features(&[Feature::LandingHeight]);
//! let (actions, mut lines) = (env.actions().count(), 0.0);
//! for _ in 0..100 {
//!     let seen = env.observe();
//!     let lowest = |board: usize| {
//!         let legal = (0..actions).filter(|action| seen.action_masks[board * actions + action] == 1);
//!         legal.min_by_key(|action| seen.features[board * actions + action] as u32).unwrap_or(0)
//!     };
//!     lines += env.step(&(0..8).map(lowest).collect::<Vec<_>>())?.rewards.iter().sum::<f64>();
//! }
//! assert!(lines > 8.0);
//! # Ok::<(), tetris_sim::InputError>(())
//! ```

mod actions;
mod episodes;
mod keys;
mod observations;
mod placement;
mod reward;

pub use actions::Actions;
pub use episodes::Episodes;
pub use keys::{KeyEnv, KeyStep};
pub use observations::Observations;
pub use placement::{Autoreset, Finished, PlacementEnv, Step};
pub(crate) use reward::Events;
pub use reward::Reward;
