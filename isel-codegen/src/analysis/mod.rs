//! What is worked out about a whole function. A result holds until the function is changed.

mod flow;
mod uniformity;
mod used_lanes;
mod uses;

pub use flow::Flow;
pub use uniformity::{Divergence, PartlyUndefined, Uniformity};
pub(crate) use used_lanes::used_lanes;
pub use uses::Uses;
