//! Slow and simple counterparts of the real thing, for tests: what a DAG computes, and which
//! pattern should win.

#[doc(hidden)]
pub mod contract;
mod evaluate;
mod float;
mod integer;
#[doc(hidden)]
pub mod plain;

pub use evaluate::{Denormals, Evaluator, Flush, Lane, Lanes, Stuck};
