//! Compiles TableGen pattern files to Rust matcher tables.

pub mod diagnostics;
mod driver;
mod emit;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod patterns;
mod prelude;
#[doc(hidden)]
pub mod records;
pub mod source;
mod syntax;
#[doc(hidden)]
pub mod table;

#[doc(hidden)]
pub use driver::{Analysis, analyze, compile};
pub use driver::{Output, expand, generate};
