//! What is worked out about a whole function. A result holds until the function is changed.

mod effects;
mod flow;
mod pointers;
mod uniformity;
mod used_lanes;
mod uses;

pub use effects::{Effect, Effects};
pub use flow::Flow;
pub use pointers::{
    AddressSpaces, OneMemory, Origin, base_and_offset, expression, gep_offset, known_alignment,
    pointer_position, scalar_space,
};
pub use uniformity::{Divergence, PartlyUndefined, Uniformity};
pub(crate) use used_lanes::used_lanes;
pub use uses::Uses;
