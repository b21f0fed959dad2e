//! The GCN and RDNA target: what `patterns/amdgpu.td` cannot say.

mod abi;
mod access;

mod address;
mod assembly;
mod banks;
mod buffer;
mod bytes;
mod classes;
mod code;
mod condition;
mod facts;

mod float;
mod global_address;
mod hooks;
mod image;
mod intrinsics;
mod lanes;
mod llvm;
mod matrix;
mod modifiers;
mod native;
mod occupancy;
mod operands;
mod prepare;
mod registers;
mod settings;
mod subtarget;
mod target;

use address_space as space;
use isel_codegen::legalize::Actions;
use isel_codegen::llvm::Cuts;
use isel_codegen::{Error, ErrorKind, Options, Target, is_sign_clear, known_bits, sign_bits};
use isel_runtime::NodeFlags;
pub(crate) use llvm::llc::Workarounds;
pub use native::Kernel;
pub(crate) use native::no_native_cpu;
use native::syntax;
pub use prepare::upgrade::triple::cpu_of_triple;
pub(crate) use subtarget::cpu_names;
use subtarget::{Generation, Os, Subtarget};

isel_macros::patterns!(
    "../../../patterns/amdgpu.td",
    contract_hooks = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx1010", "gfx1100", "gfx1200"]
        .map(|cpu| Gcn::new(&Options::new(cpu)).unwrap())
);

pub(crate) const CUTS: Cuts = Cuts {
    stop: "-stop-before=amdgpu-isel",
    start: "-start-after=amdgpu-isel",
    default_triple: "amdgcn--",
};

/// The target as the native back end has it.
pub(crate) type Native = Bound<Gcn>;

/// The state of selection.
pub(crate) struct Gcn {
    options: Options,
    /// The current function's subtarget, and the attributes that gave it.
    subtarget: Subtarget,
    attributes: settings::TargetAttributes,
    /// All that the subtarget follows from. Most functions share it with the one before.
    settings_basis: Option<(isel_codegen::ir::Attributes, abi::Convention)>,
    actions: Actions,
    abi: abi::Abi,
    shared_memory: global_address::SharedMemory,
    /// Whether the current function has an instruction that must be guarded from llc.
    needs_guards: bool,
    /// Those of the last object.
    kernels: Vec<Kernel>,
    scopes: native::Scopes,
    /// Whether llc has prepared the current module.
    is_prepared: bool,
    /// Whether the module, as it was read, waives the input that its own casts need.
    breaks_waiver: bool,
}

impl Gcn {
    fn new(options: &Options) -> Result<Self, Error> {
        Self::finished_by(options, true)
    }

    fn finished_by(options: &Options, llc: bool) -> Result<Self, Error> {
        let mut subtarget = Subtarget::new(&options.cpu, &options.features)
            .map_err(|why| Error::of(ErrorKind::Options, why))?;
        subtarget.llc_finishes = llc;
        let mut target = Bound(Self {
            options: options.clone(),
            actions: Actions::default(),
            subtarget,
            attributes: Default::default(),
            settings_basis: None,
            abi: Default::default(),
            shared_memory: Default::default(),
            needs_guards: false,
            kernels: Vec::new(),
            scopes: Default::default(),
            is_prepared: false,
            breaks_waiver: false,
        });
        target.0.actions = Actions::stated(&TABLES, &target);
        Ok(target.0)
    }
}

/// Whether a CPU can run with `sramecc` or `xnack` on.
pub(crate) fn has_mode(cpu: &str, mode: &str) -> bool {
    let support = if mode == "xnack" { Features::XNACK_SUPPORT } else { Features::SRAMECC_SUPPORT };
    Subtarget::new(cpu, "").is_ok_and(|it| it.has(support))
}

/// The target for the native back end.
pub(crate) fn native_target(options: &Options) -> Result<Native, Error> {
    let target = Gcn::finished_by(options, false)?;
    native::check_subtarget(&target.subtarget)?;
    Ok(Bound(target))
}

pub(crate) fn take_kernels(target: &mut Native) -> Vec<Kernel> {
    std::mem::take(&mut target.0.kernels)
}

/// The target, set up for a CPU and its features.
pub fn target(options: &Options) -> Result<impl Target + use<>, Error> {
    Gcn::new(options).map(Bound)
}
