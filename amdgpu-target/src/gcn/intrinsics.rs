//! What the patterns of the atomic, barrier and matrix intrinsics cannot say.

use super::{Generation, Subtarget, TABLES, node};
use isel_codegen::ir::Instruction;
use isel_codegen::{Build, Context, Pointer};
use isel_runtime::{Dag, MemFlags, MemOperand, NodeSpec, Opcode, Results, Value, ValueType};
use smallvec::smallvec;

/// The access of an intrinsic that updates what its first argument points to.
pub(super) fn memory(
    context: &Context<'_>,
    intrinsic: Opcode,
    call: &Instruction,
) -> Option<MemOperand> {
    let name = TABLES.description.node(intrinsic)?.name.strip_prefix("llvm.amdgcn.")?;
    let is_counter = matches!(intrinsic, node::int_amdgcn_ds_append | node::int_amdgcn_ds_consume);
    if !is_counter
        && !["flat.atomic.", "global.atomic.", "atomic."].iter().any(|unit| name.starts_with(unit))
    {
        return None;
    }
    let types = &context.module.types;
    let pointer = *context.function.body.operands(call).get(1)?;
    let mut flags = MemFlags::LOAD | MemFlags::STORE | MemFlags::VOLATILE;
    flags.set(MemFlags::DIVERGENT, !is_counter);
    let mut ty = ValueType::I32;
    types.for_each_leaf(call.ty, 0, &mut |leaf, _| ty = leaf);
    let align = ty.bytes().next_power_of_two();
    let mut memory = MemOperand::new(ty, flags, types.address_space(pointer.ty)?, align);
    memory.pointer = Pointer::of(pointer).map(Pointer::number);
    Some(memory)
}

/// gfx12 signals the workgroup's barrier and waits for it in two steps.
pub(super) fn split_barrier(subtarget: &Subtarget, dag: &mut Dag, node: Value) -> Option<Results> {
    const WORKGROUP_BARRIER: u64 = u64::MAX;
    if dag.opcode(node) != node::int_amdgcn_s_barrier || subtarget.generation < Generation::Gfx12 {
        return None;
    }
    let steps = [
        (node::int_amdgcn_s_barrier_signal, ValueType::I32),
        (node::int_amdgcn_s_barrier_wait, ValueType::I16),
    ];
    let chain = steps.into_iter().fold(dag.chain(node)?, |chain, (step, ty)| {
        let barrier = [dag.target_constant(ty, WORKGROUP_BARRIER)];
        dag.build(NodeSpec::new(step, &[], &barrier).chain(chain))
    });
    Some(smallvec![chain])
}

/// Turns the operands and the result of a matrix product into dwords, whatever their elements are.
pub(super) fn matrices_in_dwords(dag: &mut Dag, node: Value) -> Option<Results> {
    let name = TABLES.description.node(dag.opcode(node))?.name.strip_prefix("llvm.amdgcn.")?;
    if !["mfma.", "smfmac.", "wmma.", "swmmac."].iter().any(|family| name.starts_with(family)) {
        return None;
    }
    let in_dwords = |ty: ValueType| ValueType::I32.with_lanes(ty.bits().div_ceil(32));
    let mut operands = dag.operands(node).to_vec();
    for operand in &mut operands {
        if dag.opcode(*operand) != Opcode::TARGET_CONSTANT {
            *operand = dag.reinterpret(*operand, in_dwords(dag.ty(*operand)));
        }
    }
    let ty = dag.ty(node);
    if dag.results(node).len() != 1 || ty == in_dwords(ty) && operands == dag.operands(node) {
        return None;
    }
    let product = dag.build(dag.spec_like(node, &[in_dwords(ty)], &operands));
    Some(smallvec![dag.reinterpret(product, ty)])
}
