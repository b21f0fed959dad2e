//! A back end that knows no target: an IR in, machine functions out.
//!
//! A target implements [`Target`] over the tables that `isel_macros::patterns!` generates. Then
//! [`select`] turns LLVM's IR text into MIR text, and a [`Session`] turns an [`ir::Module`] into machine
//! functions. If the tables have a `Machine`, [`compile`] and [`Session::compile`] go on to [`native`] code. With
//! the feature `cli`, which is on by default, `cli::Tool` gives it a command line.
//!
//! ```standalone_crate
#![doc = include_str!("../examples/builder.rs")]
//! ```

// `isel verify` knows the analyses in code blocks by this crate's name.
extern crate self as isel_codegen;

pub mod analysis;
mod build;
#[cfg(feature = "cli")]
pub mod cli;
mod combine;
mod driver;
mod error;
pub mod inspect;
pub mod ir;
pub mod legalize;
pub mod llvm;
pub mod native;
mod nodes;
mod passes;
mod pointer;
pub mod prepare;
mod schedule;
mod target;

pub use build::Intrinsics;
pub use combine::early::opposite_comparison;
pub use combine::{KnownBits, is_constant, known_bits, sign_bits};
pub use driver::{IrPass, Log, LogEntry, Monitor, Options, Prepared, Selection, Session};
pub use error::{Error, ErrorKind};
pub use llvm::select;
pub use native::compile;
pub use nodes::{Build, base_and_offset, is_sign_clear};
#[doc(hidden)]
pub use passes::generic_rewrites;
pub use pointer::Pointer;
pub use target::{AsmConstraints, AsmRegisters, Branch, Call, Context, Lanes, MachinePass, Target};
