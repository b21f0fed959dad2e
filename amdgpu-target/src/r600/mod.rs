//! The R600 target: what `patterns/r600.td` cannot say.

mod abi;
mod access;
mod actions;
mod addresses;
mod hooks;
mod mir;
mod own_data;
mod sources;
mod subtarget;
mod swizzle;
mod target;

use isel_codegen::legalize::Actions;
use isel_codegen::llvm::Cuts;
use isel_codegen::{Error, ErrorKind, Options, Target, is_sign_clear, known_bits, sign_bits};
use isel_runtime::NodeFlags;
pub(crate) use subtarget::cpu_names;
use subtarget::{Generation, Subtarget};

isel_macros::patterns!("../../../patterns/r600.td");

pub(crate) const CUTS: Cuts = Cuts {
    stop: "-stop-after=structurizecfg",
    start: "-start-before=finalize-isel",
    default_triple: "r600--",
};

/// Address spaces.
mod space {
    pub const GLOBAL: u32 = 1;
    pub const LOCAL: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
    pub const PARAMETERS: u32 = 7;
    pub const FIRST_BUFFER: u32 = 8;
    pub const LAST_BUFFER: u32 = 23;
}

/// The state of selection.
struct R600 {
    options: Options,
    /// The current function's.
    subtarget: Subtarget,
    actions: Actions,
    abi: abi::Abi,
    local_memory: addresses::LocalMemory,
    own_data: own_data::OwnData,
}

/// The target, set up for a CPU and its features.
pub fn target(options: &Options) -> Result<impl Target + use<>, Error> {
    let subtarget = Subtarget::new(&options.cpu, &options.features)
        .map_err(|why| Error::of(ErrorKind::Options, why))?;
    Ok(Bound(R600 {
        options: options.clone(),
        actions: actions::actions(&subtarget),
        subtarget,
        abi: Default::default(),
        local_memory: Default::default(),
        own_data: Default::default(),
    }))
}
