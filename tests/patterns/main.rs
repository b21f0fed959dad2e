//! The path from a pattern file to machine instructions.

mod building;
#[path = "../differential/mod.rs"]
mod differential;
mod evaluator;
mod facts;
mod handed_on;
mod machines;
mod model;
mod random;
mod rewrites;
mod toy;
mod values;
