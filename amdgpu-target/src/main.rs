//! The `amdgpu-isel` command.

use amdgpu_target::{Error, Options};
use isel_codegen::cli::{self, Cuts, FileType, Setting, Tool};
use isel_codegen::llvm::LlcAdapter;

// It maps memory in huge pages. Faulting in small ones takes a fifth of a typical run.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(feature = "mimalloc")]
const RELEASE_MEMORY: Option<fn()> = Some(|| mimalloc::collect(true));
#[cfg(not(feature = "mimalloc"))]
const RELEASE_MEMORY: Option<fn()> = None;

struct AmdgpuIsel;

impl Tool for AmdgpuIsel {
    const NAME: &'static str = "amdgpu-isel";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");

    const SETTINGS: &'static [Setting] = &[Setting {
        name: amdgpu_target::CODE_OBJECT_VERSION,
        aliases: &["mcode-object-version", "amdhsa-code-object-version"],
        values: &["4", "5", "6"],
        help: "The version of HSA's code objects [default: the IR's, else 6 for a generic CPU, else 5]",
    }];

    const LOADABLE: Option<&'static str> = Some("hsaco");

    fn resolve(&self, options: Options) -> Result<Options, Error> {
        amdgpu_target::resolve_target_id(&options).map(std::borrow::Cow::into_owned)
    }

    fn cpu_of_triple(&self, triple: &str) -> Option<String> {
        amdgpu_target::cpu_of_triple(triple)
    }

    fn select(&self, source: &str, options: &Options) -> Result<String, Error> {
        let mut options = options.clone();
        options.release_memory = RELEASE_MEMORY;
        amdgpu_target::select(source, &options)
    }

    fn compile(&self, source: &str, options: &Options, emit: FileType) -> Result<Vec<u8>, Error> {
        // The process ends with this module, so nothing is gained by freeing the session. Nor is it by giving
        // pages back, which the system would clear again for the next pass.
        #[cfg(feature = "mimalloc")]
        mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
        let mut session = std::mem::ManuallyDrop::new(amdgpu_target::Session::new(options)?);
        Ok(session.compile(source, emit)?.bytes)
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
