//! Checks that a module can be one code object, if it is to become one.

use super::improve::signature;
use crate::gcn::abi::Convention;
use crate::gcn::{Bound, CUTS, Features, Gcn, INSTRUCTION_SETS, Os, Subtarget, subtarget};
use isel_codegen::ir::{GlobalId, Instruction, Module, Op, TypeId};
use isel_codegen::{Error, ErrorKind};

pub(super) fn run(target: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let gcn = &mut target.0;
    if !gcn.options.makes_object {
        return Ok(());
    }
    // Only for HSA does a kernel get the descriptor that a driver launches it by.
    let is_unstated = module.triple_location.line == 0 && gcn.options.triple.is_none();
    let is_kernel = |&id: &GlobalId| {
        Convention::of(signature(module, id)).is_ok_and(|it| it == Convention::Kernel)
    };
    if is_unstated
        && module.triple.as_deref() == Some(CUTS.default_triple)
        && module.definitions().iter().any(is_kernel)
    {
        (module.triple, gcn.subtarget.os) = (Some("amdgcn-amd-amdhsa".to_owned()), Os::Hsa);
    }
    module.definitions().into_iter().try_for_each(|id| {
        check_cpu(module, id, &gcn.options.cpu)?;
        drop_if_incompatible(gcn, module, id)
    })
}

/// An object's header names the CPU of the command line, and the driver goes by that.
fn check_cpu(module: &Module, id: GlobalId, cpu: &str) -> Result<(), Error> {
    let (global, own) = (module.global(id), signature(module, id).attributes.text("target-cpu"));
    let Some(own) = own.filter(|own| !own.is_empty() && !subtarget::is_same_cpu(own, cpu)) else {
        return Ok(());
    };
    let message = format!("`@{}` is for {own}, but the object is for {cpu}", global.name);
    Err(Error::of(ErrorKind::Options, message)
        .at(module, global.location)
        .with_note("name the same CPU in `--mcpu` and in the function's `target-cpu`"))
}

/// Libraries have functions for instruction sets that the CPU lacks, and call them only on other CPUs. Such a
/// function traps.
fn drop_if_incompatible(gcn: &Gcn, module: &mut Module, id: GlobalId) -> Result<(), Error> {
    let (global, options) = (module.global(id), &gcn.options);
    let function = global.as_definition().expect("it is a definition");
    let own = function.signature.attributes.text("target-features").unwrap_or_default();
    let Ok(cpu) = Subtarget::new(&options.cpu, "") else { return Ok(()) };
    let asked = own
        .split(',')
        .chain(options.features.split(','))
        .filter_map(|it| it.trim().strip_prefix('+'));
    let is_lacking = |name: &&str| {
        Features::named(name).is_some_and(|feature| {
            !cpu.has(feature.itself) && INSTRUCTION_SETS.iter().any(|it| it.id == feature.itself)
        })
    };
    let Some(feature) =
        { asked }.find(is_lacking).filter(|_| !matches!(&*options.cpu, "generic" | "generic-hsa"))
    else {
        return Ok(());
    };
    let message =
        format!("`@{}` has the feature `{feature}`, which {} lacks", global.name, options.cpu);
    let error = Error::of(ErrorKind::Options, message).at(module, global.location);
    if options.features.contains(feature) || is_entry(module, id) || is_surely_called(module, id) {
        return Err(error);
    }
    options.warn(error.with_note("a call of it traps"));
    let function = module.global_mut(id).as_function_mut().expect("it is a function");
    function.signature.attributes.remove("target-features");
    function.signature.attributes.remove("alwaysinline");
    module.global_mut(id).attachments = Default::default();
    module.build(id, |builder| {
        builder.call_intrinsic("llvm.trap", TypeId::VOID, &[]);
        builder.unreachable();
    });
    Ok(())
}

fn is_entry(module: &Module, id: GlobalId) -> bool {
    Convention::of(signature(module, id)).is_ok_and(Convention::is_entry)
}

/// Whether an entry point calls a function before it can have asked which CPU it is on.
fn is_surely_called(module: &Module, callee: GlobalId) -> bool {
    module.definitions().into_iter().filter(|&it| is_entry(module, it)).any(|entry| {
        let body = &module.global(entry).as_definition().expect("it is a definition").body;
        let is_call = |it: &Instruction| {
            matches!(it.op, Op::Call(_)) && body.operands(it)[0].global() == Some(callee)
        };
        body.instructions(body.entry()).any(is_call)
    })
}
