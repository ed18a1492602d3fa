//! Many games that advance in step.

mod lane_pool;

pub(crate) use lane_pool::{LanePool, PackedGame};
