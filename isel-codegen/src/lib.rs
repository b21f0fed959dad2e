//! A back end that knows no target: LLVM 19 IR text in, MIR text out.
//!
//! A target implements [`Target`] over the tables that `isel_macros::patterns!` generates, and
//! calls [`select`]. With [`cli::Tool`] it also gets a command line.

mod analysis;
mod build;
pub mod cli;
mod combine;
mod driver;
mod error;
mod frame;
mod inspect;
pub mod ir;
pub mod legalize;
mod mir;
mod nodes;
mod passes;
mod pointer;
mod schedule;
mod target;

pub use combine::{KnownBits, known_bits, sign_bits};
pub use driver::{Monitor, Options, select};
pub use error::Error;
pub use frame::Frame;
pub use nodes::{Build, base_and_offset};
#[doc(hidden)]
pub use passes::generic_rewrites;
pub use pointer::Pointer;
pub use target::{Branch, Call, Context, MirNames, Target};
