//! Replaces `llvm.amdgcn.reloc.constant` with the address of an absolute symbol.

use super::find_all;
use crate::gcn::{Bound, Gcn};
use isel_codegen::Error;
use isel_codegen::ir::{
    Body, GlobalId, Instruction, Metadata, Module, Op, Operand, Source, TypeId,
};

/// The symbol's name, if an instruction is a well-formed call of the intrinsic.
fn symbol<'m>(
    module: &'m Module,
    intrinsic: GlobalId,
    body: &Body,
    call: &Instruction,
) -> Option<&'m str> {
    let [Operand { source: Source::Metadata(node), .. }] = body.arguments(call) else {
        return None;
    };
    let name = module.string(*module.items(module.metadata(*node)).first()?)?;
    (body.operands(call)[0].global() == Some(intrinsic)
        && call.ty == TypeId::I32
        && !name.is_empty())
    .then_some(name)
}

pub(super) fn run(_: &mut Bound<Gcn>, module: &mut Module) -> Result<(), Error> {
    let Some(intrinsic) = module.find_global("llvm.amdgcn.reloc.constant") else { return Ok(()) };
    for (id, calls) in find_all(module, |body, it| symbol(module, intrinsic, body, it).is_some()) {
        module.edit_body(id, |module, body| {
            for call in calls {
                let name =
                    symbol(module, intrinsic, body, &body[call]).unwrap_or_default().to_owned();
                let global = module.find_global(&name).unwrap_or_else(|| declare(module, &name));
                (body[call].op, body[call].attachments) = (Op::PtrToInt, Default::default());
                body.set_operands(call, &[module.address_of(global)]);
            }
        });
    }
    Ok(())
}

fn declare(module: &mut Module, name: &str) -> GlobalId {
    let global = module.add_variable(name, TypeId::I32, None);
    // Two equal bounds stand for any address.
    let bound = Metadata::Value(Operand::from_bits(TypeId::I64, u64::MAX));
    let (range, mut attachments) = (module.tuple(&[bound, bound]), Default::default());
    module.attach(&mut attachments, "absolute_symbol", range);
    module.global_mut(global).attachments = attachments;
    global
}
