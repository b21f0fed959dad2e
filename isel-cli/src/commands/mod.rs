//! The subcommands, one to a file.

mod records;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints all records, as llvm-tblgen does
    Records(records::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Records(args) => records::run(&args),
        }
    }
}
