//! A language server and a formatter for TableGen pattern files. See `docs/editor.md`.
//!
//! `server` speaks the protocol and decides what to compute. A run of the pattern compiler leaves a
//! `snapshot`, and each of the `queries` is a function of snapshots and the open text.
//!
//! ```
//! use isel_dsl::source::Input;
//!
//! let input = Input::Text { name: "toy.td".into(), text: "def  NOP:Op< 1 > ;".into() };
//! assert_eq!(isel_lsp::format(&input).value.unwrap(), "def NOP : Op<1>;\n");
//! ```

mod documents;
mod format;
mod prelude;
pub mod project;
mod queries;
mod server;
mod snapshot;
mod text;
mod uri;

pub use format::format;
pub use server::{Ending, serve};
pub use snapshot::ProofCheck;
