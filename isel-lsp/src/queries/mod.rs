//! The answers to an editor's requests. None of them changes anything, or runs the compiler.

pub mod completion;
mod cursor;
pub mod formatting;
pub mod hover;
pub mod messages;
pub mod navigation;
pub mod symbols;

pub use cursor::Cursor;
