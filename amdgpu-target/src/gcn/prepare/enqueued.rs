//! Gives each kernel of an OpenCL block a handle, which the runtime fills and the code uses in its place.

use crate::gcn::{Bound, Gcn, space};
use isel_codegen::Error;
use isel_codegen::ir::{Constant, GlobalKind, Linkage, Module, Op, Operand, TypeId};
use rustc_hash::FxHashMap;

pub(super) fn run(_: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let is_waiting = |it: &isel_codegen::ir::Function| {
        it.signature.attributes.has("enqueued-block")
            && !it.signature.attributes.has("runtime-handle")
    };
    let kernels = module.globals().filter(|it| it.1.as_function().is_some_and(is_waiting));
    let mut handles = FxHashMap::default();
    for kernel in kernels.map(|it| it.0).collect::<Vec<_>>() {
        if module.global(kernel).name.as_text().is_none() {
            module.rename(kernel, "__amdgpu_enqueued_kernel");
        }
        // It holds the kernel's descriptor, and the sizes of its private memory and of its LDS.
        let ty = module.types.tuple(&[TypeId::PTR, TypeId::I32, TypeId::I32]);
        let name =
            format!("{}.runtime_handle", module.global(kernel).name.as_text().unwrap_or_default());
        let handle = module.add_variable(&name, ty, None);
        let global = module.global_mut(handle);
        global.kind =
            GlobalKind::Variable { ty, constant: true, initializer: Some(Operand::zero(ty)) };
        (global.address_space, global.properties_mut().externally_initialized) =
            (space::GLOBAL, true);
        let name = global.name.as_text().unwrap_or_default().to_owned();
        let global = module.global_mut(kernel);
        global.linkage = Linkage::External;
        global
            .as_function_mut()
            .expect("it is a function")
            .signature
            .attributes
            .set_text("runtime-handle", &name);
        let (ty, address) = (module.address_of(kernel).ty, module.address_of(handle));
        let cast = Constant::Expression(Op::AddrSpaceCast, Default::default(), [address].into());
        handles.insert(kernel, module.add_constant(ty, cast));
    }
    if !handles.is_empty() {
        module.replace_globals(|id| handles.get(&id).copied());
    }
    Ok(())
}
