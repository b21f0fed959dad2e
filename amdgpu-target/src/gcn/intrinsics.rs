//! What the patterns of the memory intrinsics cannot say.

use super::abi::{Convention, Stage};
use super::{Generation, MemoryEffect, Subtarget, buffer, memory_intrinsic, node, space};
use isel_codegen::ir::{Instruction, Operand};
use isel_codegen::{Build, Context, Pointer};
use isel_runtime::{Dag, MemFlags, MemOperand, Opcode, Refusal, Results, Value, ValueType};
use smallvec::smallvec;

/// The access of an intrinsic that reads or updates what its first argument points to.
pub(super) fn memory(
    context: &Context<'_>,
    intrinsic: Opcode,
    call: &Instruction,
) -> Option<MemOperand> {
    let effect = memory_intrinsic(intrinsic)?.effect;
    match effect {
        MemoryEffect::LoadsIntoLds => {
            return transfer_memory(context.function.body.arguments(call));
        }
        // Without an access of their own, llc would fence these as atomics.
        MemoryEffect::WritesGds | MemoryEffect::UpdatesGds => {
            let mut flags = MemFlags::STORE;
            flags.set(MemFlags::LOAD, effect == MemoryEffect::UpdatesGds);
            return Some(MemOperand::new(ValueType::I32, flags, space::REGION, 4));
        }
        _ => {}
    }
    let types = &context.module.types;
    let pointer = *context.function.body.operands(call).get(1)?;
    let mut flags = MemFlags::LOAD;
    flags.set(MemFlags::STORE | MemFlags::VOLATILE, effect != MemoryEffect::ReadsPointee);
    flags.set(MemFlags::DIVERGENT, effect != MemoryEffect::CountsAtPointee);
    let mut ty = ValueType::I32;
    types.for_each_leaf(call.ty, 0, &mut |leaf, _| ty = leaf);
    let align = ty.bytes().next_power_of_two();
    let mut memory = MemOperand::new(ty, flags, types.address_space(pointer.ty)?, align);
    // A transposing load gives a lane what the pointers of others name.
    let own = Pointer::of(pointer).filter(|_| effect != MemoryEffect::ReadsPointee);
    memory.pointer = own.map(Pointer::number);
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
