//! From files to statements: the preprocessor, then the grammar.

pub(crate) mod ast;
mod expression;
mod includes;
mod mistake;
mod parser;
mod pipeline;
mod preprocess;
mod statement;

pub(crate) use self::mistake::runs_on;
pub(crate) use self::pipeline::parse;
pub(crate) use self::preprocess::preprocess;
