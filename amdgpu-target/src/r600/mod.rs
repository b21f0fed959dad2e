//! The R600 target: what `patterns/r600.td` cannot say.

mod abi;
mod access;

mod addresses;
mod hooks;
mod mir;
mod own_data;
mod sources;
mod subtarget;
mod swizzle;
mod target;

use address_space as space;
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
    let mut target = Bound(R600 {
        options: options.clone(),
        actions: Actions::default(),
        subtarget,
        abi: Default::default(),
        local_memory: Default::default(),
        own_data: Default::default(),
    });
    target.0.actions = Actions::stated(&TABLES, &target);
    Ok(target)
}
