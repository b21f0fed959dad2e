//! Compiles TableGen pattern files to Rust matcher tables.

pub mod diagnostics;
#[doc(hidden)]
#[allow(dead_code)]
pub mod eval;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
#[allow(dead_code)]
pub mod patterns;
#[allow(dead_code)]
mod prelude;
#[doc(hidden)]
#[allow(dead_code)]
pub mod records;
#[allow(dead_code)]
pub mod source;
