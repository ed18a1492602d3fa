//! Features, weights, and the back ends that score placements by them.

mod any_feature;
mod custom;
mod custom_terms;
mod evaluator;
mod feature;
mod kernel;
mod move_generation;
mod scalar;
mod scores;
mod scoring;
#[allow(
    unsafe_code,
    reason = "CPU instructions are chosen at run time here, and nowhere else in the evaluator"
)]
mod simd;
mod terrain;
mod weights;
mod weights_file;

pub(crate) use any_feature::AnyFeature;
pub use custom::CustomFeature;
pub(crate) use custom::FeatureFailure;
pub(crate) use custom_terms::BoardsAfter;
pub use evaluator::Evaluator;
pub use feature::{Feature, Features};
pub(crate) use kernel::batch::{LaneKernel, PackedBoard};
pub use scores::{Scored, Scores};
pub(crate) use scoring::complete_table;
pub use weights::Weights;
