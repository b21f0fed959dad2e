//! Makes the kernels that run a module's constructors and destructors.
//!
//! The linker gathers those functions into two arrays. The runtime launches each kernel by its name,
//! with one work-item.

use crate::gcn::{Bound, Gcn, space};
use isel_codegen::Error;
use isel_codegen::ir::{
    Access, Builder, CallSite, GlobalKind, Linkage, Module, Op, Operand, Type, TypeId,
};
use isel_codegen::prepare::CountedLoop;

pub(super) fn run(_: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    add_kernel(module, "llvm.global_ctors", "init", false);
    add_kernel(module, "llvm.global_dtors", "fini", true);
    Ok(())
}

fn add_kernel(module: &mut Module, list: &str, phase: &str, is_backward: bool) {
    let name = format!("amdgcn.device.{phase}");
    let Some(list) = module.find_global(list).map(|id| module.global(id)) else { return };
    let has_members = matches!(list.kind, GlobalKind::Variable { initializer: Some(it), .. }
        if module.constant_of(it).is_some());
    if !has_members || module.find_global(&name).is_some() {
        return;
    }
    let (location, id) = (list.location, module.add_function(&name, TypeId::VOID, &[]));
    let kernel = module.global_mut(id);
    (kernel.linkage, kernel.location) = (Linkage::WeakOdr, location);
    let signature = &mut kernel.as_function_mut().expect("it is a function").signature;
    signature.convention = "amdgpu_kernel";
    signature.attributes.set_text("amdgpu-flat-work-group-size", "1,1");
    signature.attributes.set_text(&format!("device-{phase}"), "");
    let [start, end] = ["start", "end"].map(|it| bound(module, &format!("__{phase}_array_{it}")));
    module.build(id, |builder| call_each(builder, start, end, is_backward));
}

/// The address of a symbol that the linker defines.
fn bound(module: &mut Module, name: &str) -> Operand {
    let id = module.find_global(name).unwrap_or_else(|| {
        let ty = module.types.intern(Type::Array(TypeId::PTR, 0));
        let id = module.add_variable(name, ty, None);
        module.global_mut(id).address_space = space::GLOBAL;
        id
    });
    module.address_of(id)
}

fn call_each(builder: &mut Builder<'_>, start: Operand, end: Operand, is_backward: bool) {
    let [low, high] = [start, end].map(|it| builder.cast(Op::PtrToInt, it, TypeId::I32));
    let bytes = builder.binary(Op::Sub, high, low);
    let count = builder.binary(Op::LShr, bytes, Operand::from_bits(TypeId::I32, 3));
    let last = builder.insert(Op::Return, TypeId::VOID, &[]).value().expect("it is an instruction");
    let turns = CountedLoop::open(builder, last, count);
    let entry = if is_backward {
        let ones = builder.int(TypeId::I32, -1);
        let before_end = builder.binary(Op::Xor, turns.index, ones);
        builder.gep(TypeId::PTR, end, &[before_end])
    } else {
        builder.gep(TypeId::PTR, start, &[turns.index])
    };
    let function = builder.load(TypeId::PTR, entry, Access::default());
    builder.call_indirect(CallSite::default(), TypeId::VOID, function, &[]);
    turns.close(builder);
}
