//! A JIT for a small language of 64-bit integers. Its trees go through the builder to x86-64 code, which
//! runs in this process.

mod language;
mod lower;
mod memory;
mod target;

pub use language::{Expression, Function, Operator, Statement};
pub use memory::{Compiled, HostFunction, Jit};
