//! Has a flat atomic of 64 bits test whether its address is private, since the hardware drops it there.
//!
//! It runs before `control-flow`. `atomics` then makes plain accesses of the private side.

use super::find_all;
use crate::gcn::abi::Convention;
use crate::gcn::{Bound, Features, Gcn, space};
use isel_codegen::ir::{Body, Builder, Instruction, Module, Op, Operand, Type, TypeId, ValueId};

pub(super) const IS_PRIVATE: &str = "llvm.amdgcn.is.private";

pub(super) fn run(target: &Bound<Gcn>, module: &mut Module) {
    if target.0.is_prepared {
        return;
    }
    let may_be_dropped = |body: &Body, it: &Instruction| {
        matches!(it.op, Op::ReadModifyWrite(..) | Op::CompareExchange(_))
            && module.types.address_space(body.operands(it)[0].ty) == Some(space::FLAT)
            && module.types.size(body.operands(it)[1].ty) == 8
            && !excludes_private(module, it)
    };
    for (id, atomics) in find_all(module, may_be_dropped) {
        let function = module.global(id).as_definition().expect("it has instructions");
        // Selection reports a convention, a CPU or a feature that is unknown.
        let (Ok(convention), Ok(subtarget)) =
            (Convention::of(&function.signature), target.0.subtarget_of(function))
        else {
            continue;
        };
        let has_objects =
            || function.body.all_instructions().any(|it| matches!(it.op, Op::Alloca(..)));
        // An entry can name no private memory but its own, and code that cannot find the aperture none at all.
        if convention.is_entry() && !has_objects()
            || convention.is_graphics() && !subtarget.has(Features::APERTURE_REGS)
        {
            continue;
        }
        // From the last to the first, each split moves only the instructions up to the next test.
        module.edit_body(id, |module, body| {
            for atomic in atomics.into_iter().rev() {
                add_test(&mut Builder::before(module, body, atomic), atomic);
            }
        });
    }
}

/// The metadata lists ranges of address spaces, which may wrap.
fn excludes_private(module: &Module, atomic: &Instruction) -> bool {
    let bounds = module.attached(atomic.attachments, "noalias.addrspace").unwrap_or_default();
    bounds.as_chunks().0.iter().any(|[start, end]| {
        start.as_int().zip(end.as_int()).is_some_and(|(start, end)| {
            space::PRIVATE.wrapping_sub(start as u32) < end.wrapping_sub(start) as u32
        })
    })
}

fn add_test(builder: &mut Builder<'_>, atomic: ValueId) {
    let Instruction { op, ty, attachments, .. } = builder.body[atomic];
    let operands = builder.body.operands(&builder.body[atomic]).to_vec();
    let head = builder.body[atomic].block().expect("the instruction is in a block");
    let is_private = builder.call_intrinsic(IS_PRIVATE, TypeId::I1, &operands[..1]);
    let join = builder.body.split_block(atomic);
    let mut incoming = Vec::<Operand>::new();
    let [flat, private] = [space::FLAT, space::PRIVATE].map(|space| {
        let (side, mut operands) = (builder.body.new_block(), operands.clone());
        builder.body.insert_block_after(head, side);
        builder.switch_to(side);
        if space == space::PRIVATE {
            let pointer = builder.module.types.intern(Type::Pointer(space));
            operands[0] = builder.cast(Op::AddrSpaceCast, operands[0], pointer);
        }
        let result = builder.insert(op, ty, &operands);
        result.value().inspect(|&it| builder.body[it].attachments = attachments);
        builder.jump(join);
        incoming.extend([result, side.into()]);
        side
    });
    builder.body.remove(builder.body.terminator(head).id);
    builder.switch_to(head);
    builder.branch(is_private, private, flat);
    // The instruction itself becomes the `phi`, so that its users need not be found.
    let phi = &mut builder.body[atomic];
    (phi.op, phi.flags, phi.attachments) = (Op::Phi, Default::default(), Default::default());
    builder.body.set_operands(atomic, &incoming);
}
