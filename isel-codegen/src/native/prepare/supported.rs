//! Refuses what would change the code or the object, and what the native back end does not make.

use crate::ir::{Body, Global, GlobalKind, Linkage, Metadata, Module};
use crate::{Error, ErrorKind};

/// The attributes of a function that ask for more code than its own.
const INSTRUMENTING: [&str; 16] = [
    "naked",
    "interrupt",
    "ssp",
    "sspstrong",
    "sspreq",
    "safestack",
    "shadowcallstack",
    "split-stack",
    "probe-stack",
    "patchable-function-entry",
    "patchable-function-prefix",
    "function-instrument",
    "fentry-call",
    "instrument-function-entry-inlined",
    "zero-call-used-regs",
    "alignstack",
];

/// Refuses what no native back end makes, and a module for another ABI than `own_abi`, unless that is empty.
/// A function that is only available from elsewhere becomes a declaration.
///
/// # Errors
/// One for each global that has such a thing.
pub fn refuse_unsupported(own_abi: &str, module: &mut Module) -> Result<(), Error> {
    let refusal = |message: String| Error::of(ErrorKind::Unsupported, message);
    if module.assembly.iter().any(|line| !line.trim_ascii().is_empty()) {
        return Err(refusal("the native back end has no assembler for `module asm`".into()));
    }
    if let Some(abi) = stated_abi(module).filter(|&it| !own_abi.is_empty() && it != own_abi) {
        return Err(refusal(format!(
            "the module is for the ABI `{abi}`, and the target has `{own_abi}`"
        )));
    }
    for id in module.definitions() {
        let global = module.global_mut(id);
        if global.linkage == Linkage::AvailableExternally {
            global.linkage = Linkage::External;
            global
                .as_function_mut()
                .into_iter()
                .for_each(|function| function.body = Body::default());
        }
    }
    Error::all(module.globals().filter_map(|(_, global)| {
        let what = unsupported(module, global)?;
        Some(
            refusal(format!("cannot compile `@{}`: {what} is not supported", global.name))
                .at(module, global.location),
        )
    }))
}

fn stated_abi(module: &Module) -> Option<&str> {
    let value = |&flag: &Metadata| match *module.items(flag) {
        [_, name, value] if module.string(name) == Some("target-abi") => module.string(value),
        _ => None,
    };
    module.named_metadata.get("llvm.module.flags")?.iter().find_map(value)
}

fn unsupported(module: &Module, global: &Global) -> Option<String> {
    let attributes =
        global.as_definition().map_or(&[][..], |it| it.signature.attributes.as_slice());
    if let Some(attribute) = attributes.iter().find(|it| INSTRUMENTING.contains(&&*it.name)) {
        return Some(format!("the attribute `{}`", attribute.name));
    }
    let name = global.name.as_text().unwrap_or_default().trim_start_matches('\u{1}');
    // A weak symbol stands in for a comdat, but cannot take a strong one with it.
    let is_strong = matches!(global.linkage, Linkage::External);
    let what = match (&global.kind, global.properties.as_deref()) {
        _ if name.starts_with(".LBB") || name.starts_with(".LJTI") => "a name like that of a label",
        _ if global.as_definition().is_some()
            && module.attachment(global.attachments, "kcfi_type").is_some() =>
        {
            "`!kcfi_type`"
        }
        (GlobalKind::Alias { is_resolved_by_loader: true, .. }, _) => "an `ifunc`",
        (_, Some(it)) if it.thread_local.is_some() => "thread-local storage",
        (_, Some(it)) if it.prefix.is_some() || it.prologue.is_some() => "prefix or prologue data",
        (_, Some(it)) if it.gc.is_some() => "garbage collection",
        (_, Some(it)) if it.comdat.is_some() && is_strong => "a `comdat` with external linkage",
        _ => return None,
    };
    Some(what.into())
}
