//! Reads a byte or a short of constant memory as a part of its dword, where that is known to be aligned and the
//! same in all lanes. The scalar cache reads only dwords.

use super::improve::{Spaces, each, signature};
use crate::gcn::abi::Convention;
use crate::gcn::{Bound, Gcn, node};
use isel_codegen::analysis::{AddressSpaces, Effects, base_and_offset, known_alignment};
use isel_codegen::ir::{
    Access, Body, Builder, Instruction, Module, Op, Operand, Signature, TypeId, ValueId,
};

pub(super) fn run(target: &Bound<Gcn>, module: &mut Module) {
    each(target, module, |module, id, body, effects| {
        let found = |load: &Instruction| {
            let Op::Load(access) = load.op else { return None };
            let (pointer, ty) = (body.operands(load)[0], module.types.value_type(load.ty)?);
            let is_short = matches!(ty.bits(), 8 | 16) && ty.element_bits() >= 8;
            if !is_short
                || !access.is_simple()
                || !Spaces.is_constant(module.types.address_space(pointer.ty)?)
            {
                return None;
            }
            let (base, offset) = base_and_offset(module, body, pointer);
            let is_within =
                i32::try_from(offset).is_ok() && (offset & 3) + i64::from(ty.bytes()) <= 4;
            (is_within
                && is_aligned_and_uniform(module, signature(module, id), body, effects, base))
            .then_some((load.id, base, offset))
        };
        for (load, base, offset) in body.all_instructions().filter_map(found).collect::<Vec<_>>() {
            widen(&mut Builder::before(module, body, load), load, base, offset);
        }
    })
}

fn is_aligned_and_uniform(
    module: &Module,
    signature: &Signature,
    body: &Body,
    effects: &Effects,
    base: Operand,
) -> bool {
    let is_aligned = known_alignment(module, signature, body, base) >= 4;
    match base.value().map(|it| &body[it]) {
        None => is_aligned,
        Some(&Instruction { op: Op::Argument(index), .. }) => {
            let is_kernel = Convention::of(signature).is_ok_and(|it| it == Convention::Kernel);
            is_aligned && (is_kernel || signature.parameter(index as usize).has("inreg"))
        }
        Some(call) => matches!(
            effects.intrinsics.target_opcode(body, call),
            Some(
                node::int_amdgcn_dispatch_ptr
                    | node::int_amdgcn_implicitarg_ptr
                    | node::int_amdgcn_kernarg_segment_ptr
                    | node::int_amdgcn_queue_ptr
            )
        ),
    }
}

/// The load itself becomes the last cast, so that its users need not be found.
fn widen(builder: &mut Builder<'_>, load: ValueId, base: Operand, offset: i64) {
    let (ty, start) = (builder.body[load].ty, builder.int(TypeId::I32, offset & !3));
    let address = builder.gep(TypeId::I8, base, &[start]);
    let dword = builder.load(TypeId::I32, address, Access::aligned(4));
    let moved =
        builder.binary(Op::LShr, dword, Operand::from_bits(TypeId::I32, 8 * (offset & 3) as u64));
    let narrow = if builder.module.types.size(ty) == 1 { TypeId::I8 } else { TypeId::I16 };
    let bits = builder.cast(Op::Trunc, moved, narrow);
    (builder.body[load].op, builder.body[load].attachments) = (Op::Bitcast, builder.attachments);
    builder.body.set_operands(load, &[bits]);
}
