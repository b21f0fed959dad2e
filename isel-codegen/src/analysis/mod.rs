//! What is worked out about a whole function before its blocks are built.

mod flow;
mod uniformity;
mod used_lanes;
mod verify;

pub(crate) use flow::Flow;
pub(crate) use uniformity::{Lanes, Uniformity};
pub(crate) use used_lanes::used_lanes;
pub(crate) use verify::verify;
