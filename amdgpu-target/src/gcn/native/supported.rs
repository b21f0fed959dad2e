//! Refuses the CPUs, triples, conventions and features that are left to llc.

use crate::gcn::abi::Convention;
use crate::gcn::{Features, Generation, Native, Os, Subtarget};
use isel_codegen::ir::{Global, Linkage, Module};
use isel_codegen::native::refuse_unsupported;
use isel_codegen::{Error, ErrorKind};

pub(super) const OTHER_WAY: &str = "`--backend llc` has llc-19 finish the code";

/// What all of the back end's CPUs have, and its code counts on.
const NEEDED: [Features; 8] = [
    Features::ARCHITECTED_FLAT_SCRATCH,
    Features::FLAT,
    Features::FLAT_GLOBAL,
    Features::FLAT_SCRATCH,
    Features::PACKED_TID,
    Features::TRUE16,
    Features::VOP3_LITERAL,
    Features::INV_2PI_INLINE_IMM,
];

pub(crate) fn no_native_cpu(cpu: &str) -> Error {
    let message = format!("the native back end is for gfx1100 to gfx1201, and not for {cpu}");
    Error::of(ErrorKind::Unsupported, message).with_note(OTHER_WAY)
}

pub(in crate::gcn) fn check_subtarget(subtarget: &Subtarget) -> Result<(), Error> {
    if subtarget.generation < Generation::Gfx11 {
        return Err(no_native_cpu(subtarget.cpu()));
    }
    let is_missing = |feature| NEEDED.contains(&feature) && !subtarget.has(feature);
    let Some(missing) = Features::FEATURES.iter().find(|it| is_missing(it.itself)) else {
        return Ok(());
    };
    let message = format!("the native back end needs the feature `{}`", missing.name);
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
