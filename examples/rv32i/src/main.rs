//! A compiler from LLVM IR to RV32IM.

mod hooks;
mod target;

use isel_codegen::cli::{self, FileType, Tool};
use isel_codegen::{Error, Options};
use target::Rv32i;

isel_macros::patterns!("../rv32i.td", contract_hooks = [Rv32i::default()]);

// A run is short, and the system's allocator would spend a tenth of it on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct Command;

impl Tool for Command {
    const NAME: &'static str = "rv32i";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");

    fn select(&self, source: &str, options: &Options) -> Result<String, Error> {
        isel_codegen::select(source, || Rv32i::new(options), options)
    }

    fn compile(&self, source: &str, options: &Options, emit: FileType) -> Result<Vec<u8>, Error> {
        isel_codegen::compile(source, || Rv32i::new(options), options, emit)
    }
}

fn main() -> std::process::ExitCode {
    cli::main(&Command)
}
