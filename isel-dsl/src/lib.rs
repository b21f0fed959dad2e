//! Compiles TableGen pattern files to Rust matcher tables.
//!
//! Most users call this through `isel_macros::patterns!` or the `isel` command. A `build.rs` calls
//! [`build_script()`], an editor or a test calls [`check`], and [`generate`] gives the Rust as text.
//!
//! ```
//! use isel_dsl::source::{Input, Options};
//!
//! let input = Input::Text { name: "wrong.td".into(), text: "def ADD : Instrction;".into() };
//! let output = isel_dsl::check(&input, &Options::default());
//! let messages: String = output.diagnostics.iter().map(|it| it.render(&output.sources, false)).collect();
//! assert!(output.value.is_none() && messages.contains("wrong.td:1:11"));
//! ```

// Some fields and helpers of the other modules serve only the tools.
#![cfg_attr(not(feature = "tools"), allow(dead_code))]

#[cfg(feature = "tools")]
mod build_script;
pub mod diagnostics;
mod driver;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod editor;
mod emit;
#[doc(hidden)]
pub mod eval;
mod findings;
#[doc(hidden)]
pub mod limits;
mod lint;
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

#[cfg(feature = "tools")]
pub use build_script::{BuildError, build_script, build_script_to};
pub use driver::{Output, check, check_with, expand};
#[doc(hidden)]
pub use driver::{analyze, check_and, compile, expand_with_copies};
#[cfg(feature = "tools")]
pub use driver::{generate, generate_with};
pub use lint::LintLevels;
#[doc(hidden)]
pub use patterns::Analysis;
