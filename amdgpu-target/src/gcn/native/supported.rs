//! Refuses the CPUs, triples, conventions and features that are left to llc.

use crate::gcn::abi::Convention;
use crate::gcn::{ELF_CPUS, Features, Generation, Native, Os, Subtarget};
use isel_codegen::ir::{Global, Linkage, Module};
use isel_codegen::native::refuse_unsupported;
use isel_codegen::{Error, ErrorKind};

pub(super) const OTHER_WAY: &str = "`--backend llc` has llc-19 finish the code";

/// What all of the back end's CPUs have, and its code counts on.
const NEEDED: [Features; 6] = [
    Features::ARCHITECTED_FLAT_SCRATCH,
    Features::FLAT,
    Features::FLAT_GLOBAL,
    Features::FLAT_SCRATCH,
    Features::PACKED_TID,
    Features::INV_2PI_INLINE_IMM,
];
/// What it counts on to tell gfx11 and gfx12 from gfx942, and the other way round.
const OF_RDNA: [Features; 3] = [Features::TRUE16, Features::VOP3_LITERAL, Features::MOVREL];
const OF_CDNA: [Features; 3] =
    [Features::GFX90A_INSTS, Features::GFX940_INSTS, Features::VGPR_INDEX_MODE];

pub(crate) fn no_native_cpu(cpu: &str) -> Error {
    let message =
        format!("the native back end is for gfx942 and for gfx1100 to gfx1201, and not for {cpu}");
    Error::of(ErrorKind::Unsupported, message).with_note(OTHER_WAY)
}

pub(in crate::gcn) fn check_subtarget(subtarget: &Subtarget) -> Result<(), Error> {
    if ELF_CPUS.iter().all(|it| it.name != subtarget.cpu()) {
        return Err(no_native_cpu(subtarget.cpu()));
    }
    let (own, foreign) = match subtarget.generation >= Generation::Gfx11 {
        true => (OF_RDNA, OF_CDNA),
        false => (OF_CDNA, OF_RDNA),
    };
    let is_wrong = |feature| match subtarget.has(feature) {
        true => foreign.contains(&feature),
        false => NEEDED.contains(&feature) || own.contains(&feature),
    };
    let Some(wrong) = Features::FEATURES.iter().find(|it| is_wrong(it.itself)) else {
        return Ok(());
    };
    let message = match subtarget.has(wrong.itself) {
        true => format!("the native back end has no `{}` on {}", wrong.name, subtarget.cpu()),
        false => format!("the native back end needs the feature `{}`", wrong.name),
    };
    Err(Error::of(ErrorKind::Unsupported, message).with_note(OTHER_WAY))
}

/// Takes from the globals what a code object can do without.
fn simplify_globals(module: &mut Module) {
    let is_concerned = |global: &Global| {
        global.properties.as_ref().is_some_and(|it| it.comdat.is_some())
            || global.as_function().is_some_and(|it| it.signature.attributes.has("alignstack"))
    };
    let concerned: Vec<_> =
        module.globals().filter(|it| is_concerned(it.1)).map(|it| it.0).collect();
    for id in concerned {
        let comdat = module.global_mut(id).properties_mut().comdat.take();
        let is_merged =
            comdat.and_then(|it| module.comdats.get(&it)).is_some_and(|it| it != "nodeduplicate");
        let global = module.global_mut(id);
        // A linker keeps the first of each weak symbol, as it does the first group.
        if is_merged && global.linkage == Linkage::External {
            global.linkage = Linkage::WeakOdr;
        }
        // Each object has its own alignment, and no callee counts on more than the convention's.
        if let Some(function) = global.as_function_mut() {
            function.signature.attributes.remove("alignstack");
        }
    }
}

pub(in crate::gcn) fn run(target: &mut Native, module: &mut Module) -> Result<(), Error> {
    let gcn = &target.0;
    if gcn.subtarget.os != Os::Hsa {
        let triple = module.triple.as_deref().unwrap_or_default();
        let message =
            format!("the native back end is for `amdgcn-amd-amdhsa`, and not for `{triple}`");
        let error = Error::of(ErrorKind::Unsupported, message).at(module, module.triple_location);
        return Err(error.with_note(OTHER_WAY));
    }
    simplify_globals(module);
    refuse_unsupported("", module)?;
    if module.named_metadata.get("llvm.dbg.cu").is_some_and(|units| !units.is_empty()) {
        let warning =
            Error::of(ErrorKind::Unsupported, "the native back end drops debug information");
        gcn.options.warn(warning.with_note("`--backend llc` keeps line tables"));
    }
    let mut checked = None;
    Error::all(module.globals().filter_map(|(_, global)| {
        let function = global.as_definition()?;
        let signature = &function.signature;
        if Convention::of(signature).is_ok_and(Convention::is_graphics) {
            let message = format!(
                "cannot compile `@{}`: the native back end has no graphics code, such as `{}`",
                global.name, signature.convention
            );
            let error = Error::of(ErrorKind::Unsupported, message).at(module, global.location);
            return Some(error.with_note(OTHER_WAY));
        }
        // Selection reports features that it cannot read.
        let features = signature.attributes.text("target-features");
        (std::mem::replace(&mut checked, features) != features).then_some(())?;
        let error = check_subtarget(&gcn.subtarget_of(function).ok()?).err()?;
        Some(error.at(module, global.location))
    }))
}
