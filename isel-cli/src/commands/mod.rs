//! The subcommands, one to a file.

mod check;
mod fmt;
mod generate;
mod lsp;
mod patterns;
mod records;
mod table;
mod verify;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Reports what is wrong with a pattern file
    Check(check::Args),
    /// Prints all records, as llvm-tblgen does
    Records(records::Args),
    /// Prints each pattern, expanded and typed, in the order in which they are tried
    Patterns(patterns::Args),
    /// Prints the Rust that the macro expands to
    Generate(generate::Args),
    /// Prints the matcher table, disassembled
    Table(table::Args),
    /// Proves each pattern right with z3, or shows inputs for which it is wrong
    Verify(verify::Args),
    /// Formats pattern files in place
    Fmt(fmt::Args),
    /// Runs a language server on standard input and output
    Lsp(lsp::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Check(args) => check::run(&args),
            Self::Fmt(args) => fmt::run(&args),
            Self::Lsp(_) => lsp::run(),
            Self::Generate(args) => generate::run(&args),
            Self::Table(args) => table::run(&args),
            Self::Verify(args) => verify::run(&args),
            Self::Records(args) => records::run(&args),
            Self::Patterns(args) => patterns::run(&args),
        }
    }
}
