//! A compiler for AMD GPUs. [`compile`] goes from IR to a code object with no other program:
//!
//! ```
//! use amdgpu_target::{FileType, Options};
//!
//! let kernel = "
//!     define amdgpu_kernel void @answer(ptr addrspace(1) %out) {
//!       store i32 42, ptr addrspace(1) %out
//!       ret void
//!     }";
//! let compiled = amdgpu_target::compile(kernel, &Options::new("gfx1100"), FileType::Loadable)?;
//! assert!(compiled.bytes.starts_with(b"\x7fELF"));
//! assert_eq!(compiled.kernels[0].scratch_bytes, 0);
//! # Ok::<(), amdgpu_target::Error>(())
//! ```
//!
//! [`select`] gives MIR for llc-19 to finish, for all CPUs and for shaders too:
//!
//! ```
//! let shader = r#"
//!     define amdgpu_ps float @main(<4 x i32> inreg %buffer, i32 %offset) {
//!       %x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
//!       ret float %x
//!     }"#;
//! let mir = amdgpu_target::select(shader, &amdgpu_target::Options::new("gfx1030"))?;
//! assert!(mir.contains("BUFFER_LOAD_DWORD_OFFEN"));
//! # Ok::<(), amdgpu_target::Error>(())
//! ```

mod attributes;
mod choices;
mod gcn;
mod llvm;
mod names;
mod r600;
mod session;
mod target_id;

pub use gcn::Kernel;
pub use isel_codegen::llvm::FileType;
use isel_codegen::llvm::{Cuts, LlcAdapter, Plain};
pub use isel_codegen::{Error, ErrorKind, Options, ir};
pub use session::{Compiled, Input, Session, compile};
#[doc(hidden)]
pub use {
    gcn::cpu_of_triple, gcn::target as gcn_target, r600::target as r600_target,
    target_id::resolve_target_id,
};

/// The key in [`Options::settings`] for the version of HSA's code objects: `4`, `5` or `6`.
pub const CODE_OBJECT_VERSION: &str = "code-object-version";

/// Turns LLVM IR text into MIR text.
///
/// For the CPUs from `r600` to `cayman`, the IR must be as `llc -stop-after=structurizecfg` leaves it.
///
/// The CPU may be a target id, such as `gfx90a:xnack+`.
pub fn select(source: &str, options: &Options) -> Result<String, Error> {
    let options = &*resolve_target_id(options)?;
    match Family::of(&options.cpu)? {
        Family::Gcn => isel_codegen::select(source, || gcn::target(options), options),
        Family::R600 => isel_codegen::select(source, || r600::target(options), options),
    }
}

#[doc(hidden)]
pub fn cuts(options: &Options) -> Result<Cuts, Error> {
    match Family::of(&options.cpu)? {
        Family::Gcn => gcn::target(options).map(|_| gcn::CUTS),
        Family::R600 => r600::target(options).map(|_| r600::CUTS),
    }
}

#[doc(hidden)]
pub fn llc_adapter(options: &Options) -> &'static dyn LlcAdapter {
    match Family::of(&options.cpu) {
        Ok(Family::Gcn) => &gcn::Workarounds,
        _ => &Plain,
    }
}

/// The two targets.
enum Family {
    Gcn,
    R600,
}

impl Family {
    fn of(cpu: &str) -> Result<Self, Error> {
        if gcn::cpu_names().any(|name| name == cpu) {
            Ok(Self::Gcn)
        } else if r600::cpu_names().any(|name| name == cpu) {
            Ok(Self::R600)
        } else {
            Err(Error::of(
                ErrorKind::Options,
                names::unknown("CPU", cpu, gcn::cpu_names().chain(r600::cpu_names())),
            ))
        }
    }
}
