//! What the patterns of the memory and barrier intrinsics cannot say.

use super::abi::{Convention, Stage};
use super::{Generation, Subtarget, TABLES, buffer, node, space};
use isel_codegen::ir::{Instruction, Operand};
use isel_codegen::{Build, Context, Pointer};
use isel_runtime::{
    Dag, MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Results, Value, ValueType,
};
use smallvec::smallvec;

/// The access of an intrinsic that reads or updates what its first argument points to.
pub(super) fn memory(
    context: &Context<'_>,
    intrinsic: Opcode,
    call: &Instruction,
) -> Option<MemOperand> {
    let name = TABLES.description.node(intrinsic)?.name.strip_prefix("llvm.amdgcn.")?;
    if name.ends_with(".load.lds") {
        return transfer_memory(context.function.body.arguments(call));
    }
    let is_counter = matches!(intrinsic, node::int_amdgcn_ds_append | node::int_amdgcn_ds_consume);
    // Without an access of their own, llc would fence these as atomics.
    if name.starts_with("ds.gws.") || name.ends_with(".rtn") && name.starts_with("ds.") {
        let mut flags = MemFlags::STORE;
        flags.set(MemFlags::LOAD, intrinsic != node::int_amdgcn_ds_gws_init);
        return Some(MemOperand::new(ValueType::I32, flags, space::REGION, 4));
    }
    let only_reads = name.starts_with("global.load.tr.");
    let families = ["flat.atomic.", "global.atomic.", "atomic.", "ds.ordered."];
    if !is_counter && !only_reads && !families.iter().any(|family| name.starts_with(family)) {
        return None;
    }
    let types = &context.module.types;
    let pointer = *context.function.body.operands(call).get(1)?;
    let mut flags = MemFlags::LOAD;
    flags.set(MemFlags::STORE | MemFlags::VOLATILE, !only_reads);
    flags.set(MemFlags::DIVERGENT, !is_counter);
    let mut ty = ValueType::I32;
    types.for_each_leaf(call.ty, 0, &mut |leaf, _| ty = leaf);
    let align = ty.bytes().next_power_of_two();
    let mut memory = MemOperand::new(ty, flags, types.address_space(pointer.ty)?, align);
    memory.pointer = Pointer::of(pointer).map(Pointer::number);
    Some(memory)
}

/// The access of a load into the LDS. One flat access stands for its read and its write, which makes
/// llc wait for it before it reads the LDS.
fn transfer_memory(arguments: &[Operand]) -> Option<MemOperand> {
    let (size, policy) = (arguments.get(2)?.bits()?, arguments.last()?.bits()?);
    let mut flags = MemFlags::LOAD | MemFlags::STORE;
    flags.set(MemFlags::VOLATILE, policy & buffer::VOLATILE != 0);
    Some(MemOperand::new(ValueType::int(8 * size.clamp(1, 4) as u32), flags, space::FLAT, 1))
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

/// Writes the mode and the exceptions, each to its hardware register.
pub(super) fn set_environment(dag: &mut Dag, node: Value) -> Option<Results> {
    const FIELDS: [u64; 2] = [1 | 22 << 11, 3 | 4 << 11];
    let whole = Some(dag.operand(node, 0)).filter(|&whole| dag.ty(whole) == ValueType::I64)?;
    let halves = dag.split(whole, ValueType::I32, 2);
    let chain = FIELDS.into_iter().zip(halves).fold(dag.chain(node)?, |chain, (field, half)| {
        let operands = [dag.target_constant(ValueType::I32, field), half];
        dag.build(NodeSpec::new(node::int_amdgcn_s_setreg, &[], &operands).chain(chain))
    });
    Some(smallvec![chain])
}

/// Gives a transposing load a result of dwords, whatever its elements are.
pub(super) fn transposed_in_dwords(dag: &mut Dag, node: Value) -> Option<Results> {
    let ty = dag.ty(node);
    let dwords = ValueType::I32.with_lanes(ty.bits().div_ceil(32));
    if ty == dwords {
        return None;
    }
    let address = [dag.operand(node, 0)];
    let load = dag.build(dag.spec_like(node, &[dwords], &address));
    Some(smallvec![dag.reinterpret(load, ty), dag.chain_result(load)?])
}

/// Packs the immediates of `ds.ordered.add` or `swap` into the instruction's offset.
pub(super) fn ordered_count(
    subtarget: &Subtarget,
    convention: Convention,
    dag: &mut Dag,
    node: Value,
) -> Result<Option<Results>, Refusal> {
    let [index, release, done] = [5, 6, 7].map(|at| dag.payload(dag.operand(node, at)));
    let counts_dwords = subtarget.generation >= Generation::Gfx10;
    let dwords = if counts_dwords { index >> 24 } else { 1 + (index >> 24 << 2) };
    if !(1..=4).contains(&dwords) || index & 0xff_ffc0 != 0 || done > release {
        return Err(Refusal::new(
            "an ordered count takes an index below 64, from gfx10 on 1 to 4 dwords from bit 24, and \
             `wave_done` only with `wave_release`",
        ));
    }
    let stage = match convention {
        _ if subtarget.generation >= Generation::Gfx11 => 0,
        Convention::Shader(Stage::Pixel) => 1,
        Convention::Shader(Stage::Vertex) => 2,
        Convention::Shader(Stage::Geometry) => 3,
        Convention::Shader(Stage::Hull | Stage::Other) => {
            return Err(Refusal::new("this stage of shader has no ordered count"));
        }
        _ => 0,
    };
    let swaps = u64::from(dag.opcode(node) == node::int_amdgcn_ds_ordered_swap);
    let controls = release | done << 1 | stage << 2 | swaps << 4 | (dwords - 1) << 6;
    let offset = dag.target_constant(ValueType::I32, (index & 0x3f) << 2 | controls << 8);
    let operands = [dag.operand(node, 0), dag.operand(node, 1), offset];
    let mut spec = dag.spec_like(node, &[ValueType::I32], &operands);
    spec.opcode = node::ordered_count;
    let count = dag.build(spec);
    Ok(Some(dag.results(count).collect()))
}
