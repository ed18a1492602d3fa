//! Features, weights, and the back ends that score placements by them.

mod evaluator;
mod feature;
mod kernel;
mod move_generation;
mod scalar;
mod scores;
#[allow(
    unsafe_code,
    reason = "CPU instructions are chosen at run time here, and nowhere else in the evaluator"
)]
mod simd;
mod terrain;
mod weights;
mod weights_file;

pub use evaluator::Evaluator;
pub use feature::{Feature, Features};
pub(crate) use kernel::batch::{LaneKernel, PackedBoard};
pub use scores::{Scored, Scores};
pub use weights::Weights;
