//! Tuning a bot's weights or parameters.
//!
//! A [`Tuner`] holds the settings, and builds a [`Tuning`], which is the job in progress. [`Files`] saves
//! a job and resumes it. `docs/reference/tune.md` describes the methods and the files.
//!
//! The same settings give the same result on every machine and with any number of threads.

// Transcendental functions come from `libm`, because those of the standard library differ between machines.

pub(crate) mod batch_games;
pub(crate) mod checkpoint;
mod cma;
mod cross_entropy;
mod executor;
mod external;
mod feature_scales;
mod files;
mod games;
mod gaussian;
mod generation;
mod goal;
mod initial_covariance;
mod log;
mod objective;
mod optimizer;
mod play;
mod result;
mod settings;
mod space;
mod survival;
mod tuner;
mod tuning;
mod wins;

pub use files::Files;
pub use generation::Generation;
pub use objective::Objective;
pub use optimizer::Method;
pub use result::{Assessment, TuningResult, Warning};
pub use space::Parameter;
pub use tuner::Tuner;
pub use tuning::{Event, Tuning};

pub(crate) use settings::{Settings, limits};

/// Tuning plays the seeds from this one up. The final assessment plays those from 0, as `run` does.
const FIRST_TUNING_SEED: u64 = 1 << 63;
