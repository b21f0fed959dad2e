//! The `amdgpu-isel` command.

use amdgpu_target::{Error, Options};
use isel_codegen::cli::{self, Cuts, Tool};
use isel_codegen::llvm::LlcAdapter;

// It maps memory in huge pages. Faulting in small ones takes a fifth of a typical run.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct AmdgpuIsel;

impl Tool for AmdgpuIsel {
    const NAME: &'static str = "amdgpu-isel";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");

    fn select(&self, source: &str, options: &Options) -> Result<String, Error> {
        // For a large module, the copies that growing lists leave behind are worth giving back at once.
        #[cfg(feature = "mimalloc")]
        if source.len() > 1 << 21 {
            mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
        }
        amdgpu_target::select(source, options)
    }

    fn cuts(&self, options: &Options) -> Result<Cuts, Error> {
        amdgpu_target::cuts(options)
    }

    fn llc_adapter(&self, options: &Options) -> &dyn LlcAdapter {
        amdgpu_target::llc_adapter(options)
    }
}

fn main() -> std::process::ExitCode {
    cli::main(&AmdgpuIsel)
}
