//! From files to statements: the preprocessor, then the grammar.

pub(crate) mod ast;
mod expression;
mod includes;
mod mistake;
#[cfg(feature = "tools")]
pub(crate) mod outline;
mod parser;
mod pipeline;
mod preprocess;
mod statement;
pub(crate) mod tokens;

pub(crate) use self::mistake::runs_on;
#[cfg(feature = "tools")]
pub(crate) use self::mistake::{STATEMENTS, TYPES};
pub(crate) use self::pipeline::parse;
pub(crate) use self::preprocess::preprocess;
