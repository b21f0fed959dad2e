//! Gives an `alloca` that needs more than the stack's alignment the room to find that inside, so that no
//! frame is ever realigned.

use super::{address_sized, edit_each};
use crate::Error;
use crate::ir::{Body, Builder, Instruction, Module, Op, Operand, TypeId};
use isel_runtime::isa::Machine;
use rustc_hash::FxHashMap;

/// The first multiple of `align` from an address on.
pub(super) fn round_up(builder: &mut Builder<'_>, address: Operand, align: u32) -> Operand {
    let integer = address_sized(builder.module);
    let [slack, mask] =
        [i64::from(align) - 1, -i64::from(align)].map(|it| builder.int(integer, it));
    let number = builder.cast(Op::PtrToInt, address, integer);
    let past = builder.binary(Op::Add, number, slack);
    let rounded = builder.binary(Op::And, past, mask);
    builder.cast(Op::IntToPtr, rounded, address.ty)
}

pub(super) fn run(machine: &Machine, module: &mut Module) -> Result<(), Error> {
    let needs = |module: &Module, body: &Body, it: &Instruction| {
        let Op::Alloca(ty, align) = it.op else { return None };
        let align = Some(align.unwrap_or(module.types.align(ty)))
            .filter(|&it| it > machine.stack_alignment)?;
        let size = module.types.size(ty).checked_mul(body.operands(it)[0].bits()?)?;
        (it.block() == Some(body.entry())).then_some((size.checked_add(align.into())?, align))
    };
    edit_each(
        module,
        |module, body, it| needs(module, body, it).is_some(),
        |module, body, allocas| {
            let mut results = FxHashMap::default();
            for old in allocas {
                let Some((size, align)) = needs(module, body, &body[old]) else { continue };
                let (ty, builder) = (body[old].ty, &mut Builder::before(module, body, old));
                let room = builder.insert(
                    Op::Alloca(TypeId::I8, None),
                    ty,
                    &[Operand::from_bits(TypeId::I64, size)],
                );
                results.insert(old, round_up(builder, room, align));
                body.remove(old);
            }
            body.replace_operands(|operand| results.get(&operand.value()?).copied());
        },
    );
    Ok(())
}
