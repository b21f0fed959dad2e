//! The subcommands, one to a file.

mod patterns;
mod records;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints all records, as llvm-tblgen does
    Records(records::Args),
    /// Prints each pattern, expanded and typed, in the order in which they are tried
    Patterns(patterns::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Records(args) => records::run(&args),
            Self::Patterns(args) => patterns::run(&args),
        }
    }
}
