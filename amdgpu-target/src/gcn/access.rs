//! How wide a load or a store can be, and which unit performs it.

use super::{Features, Generation, Subtarget, space};
use isel_codegen::prepare::Joined;
use isel_codegen::{Build, base_and_offset};
use isel_runtime::{
    AtomicOrdering, Dag, MemFlags, MemOperand, NodeFlags, Opcode, Results, Value, ValueType,
};

/// The flag of a load that no store of the kernel can have come before.
pub(super) const NO_CLOBBER: MemFlags = MemFlags::TARGET_1;

/// The scalar cache sees no store, and ignores the two low bits of an address.
fn suits_scalar_cache(dag: &Dag, node: Value, memory: &MemOperand) -> bool {
    let unchanging = match memory.address_space {
        space::CONSTANT | space::CONSTANT_32 => true,
        // A vector load of a byte or a short needs no mask.
        space::GLOBAL if memory.ty.bytes() >= 4 => {
            memory.is_simple() && memory.flags.intersects(NO_CLOBBER | MemFlags::INVARIANT)
        }
        _ => false,
    };
    unchanging && memory.align() >= 4 && dag.opcode(node) == Opcode::LOAD && !dag.is_divergent(node)
}

/// Whether a load that is already cut to size goes through the scalar cache.
pub(super) fn is_scalar_load(dag: &Dag, node: Value) -> bool {
    dag.memory(node).is_some_and(|memory| suits_scalar_cache(dag, node, memory))
}

/// Whether gfx12's scalar cache can read a byte or a short.
pub(super) fn is_scalar_short_load(dag: &Dag, node: Value) -> bool {
    dag.memory(node).is_some_and(|memory| {
        memory.is_simple()
            && memory.align() >= memory.ty.bytes()
            && dag.opcode(node) == Opcode::LOAD
            && !dag.is_divergent(node)
    })
}

/// The type of the first piece of `memory`, which is what is left of the node's access.
pub(super) fn access_type(
    subtarget: &Subtarget,
    dag: &Dag,
    node: Value,
    memory: &MemOperand,
) -> ValueType {
    let (size, align) = (memory.ty.bytes(), memory.align());
    let allows = |bytes: u32| match memory.address_space {
        _ if suits_scalar_cache(dag, node, memory) => {
            // Three dwords are loaded as four if the last shares its aligned eight bytes.
            bytes != 12 || align >= 8 || subtarget.has(Features::SCALAR_DWORDX3_LOADS)
        }
        _ if bytes > 16 || bytes == 12 && !subtarget.has(Features::CI_INSTS) => false,
        space::LOCAL | space::REGION => lds_allows(subtarget, bytes, align),
        space::PRIVATE => private_allows(subtarget, bytes, align),
        // An atomic access must stay whole, and never means private memory.
        space::FLAT if memory.ordering != AtomicOrdering::NotAtomic && align >= bytes => true,
        space::FLAT => flat_allows(subtarget, bytes, align),
        _ => align >= bytes.min(4) || subtarget.allows_unaligned(Features::UNALIGNED_BUFFER_ACCESS),
    };
    match [64, 32, 16, 12, 8, 4, 2].into_iter().find(|&bytes| bytes <= size && allows(bytes)) {
        None => ValueType::I8,
        Some(2) => ValueType::I16,
        Some(bytes) => ValueType::I32.with_lanes(bytes / 4),
    }
}

/// Whether an access takes fewer instructions than the neighbours that it would replace.
pub(super) fn is_worth_joining(subtarget: &Subtarget, access: Joined) -> bool {
    let Joined { space, bytes, align, is_store, .. } = access;
    match space {
        space::LOCAL | space::REGION => bytes <= 16 && lds_allows(subtarget, bytes, align),
        space::PRIVATE => private_allows(subtarget, bytes, align),
        space::FLAT => bytes <= 16 && flat_allows(subtarget, bytes, align),
        // Selection cuts a load that the scalar cache does not take.
        space::GLOBAL | space::CONSTANT | space::CONSTANT_32 if align >= 4 => {
            bytes <= if is_store { 16 } else { 64 }
        }
        space::GLOBAL | space::CONSTANT => {
            bytes <= 16
                && (align >= bytes || subtarget.allows_unaligned(Features::UNALIGNED_BUFFER_ACCESS))
        }
        _ => false,
    }
}

/// Whether the data share gets an access of several dwords wrong unless it is aligned to its size.
fn needs_natural_alignment(subtarget: &Subtarget) -> bool {
    subtarget.has(Features::LDS_MISALIGNED_BUG) && !subtarget.has(Features::CU_MODE)
}

fn lds_allows(subtarget: &Subtarget, bytes: u32, align: u32) -> bool {
    if bytes > 8 && !subtarget.has(Features::CI_INSTS | Features::DS128) {
        return false;
    }
    if align >= bytes.next_power_of_two() {
        return true;
    }
    if bytes > 4 && needs_natural_alignment(subtarget) {
        return false;
    }
    // gfx6 checks the base against the bounds, not the sum, so the second half could be lost.
    let in_halves = matches!(bytes, 8 | 16) && align == bytes / 2;
    // An access that is aligned to a dword is faster in aligned pieces than whole.
    in_halves && subtarget.generation > Generation::Gfx6
        || align < 4 && subtarget.allows_unaligned(Features::UNALIGNED_DS_ACCESS)
}

/// A scratch buffer interleaves the lanes' memory in elements, and no access may cross one.
fn private_element_size(subtarget: &Subtarget) -> u32 {
    if subtarget.uses_flat_scratch() || subtarget.has(Features::PRIVATE_ELEMENT_16) {
        16
    } else if subtarget.has(Features::PRIVATE_ELEMENT_8) {
        8
    } else {
        4
    }
}

fn private_allows(subtarget: &Subtarget, bytes: u32, align: u32) -> bool {
    let unaligned =
        subtarget.uses_flat_scratch() || subtarget.has(Features::UNALIGNED_SCRATCH_ACCESS);
    bytes <= private_element_size(subtarget) && (align >= bytes.min(4) || unaligned)
}

/// A flat access must be right in whichever memory it reaches.
fn flat_allows(subtarget: &Subtarget, bytes: u32, align: u32) -> bool {
    let keeps_to_elements =
        subtarget.generation < Generation::Gfx9 && subtarget.flat_reaches_private;
    if keeps_to_elements && bytes > private_element_size(subtarget)
        || bytes > 4 && align < bytes && needs_natural_alignment(subtarget)
    {
        return false;
    }
    align >= bytes.min(4)
        || subtarget.allows_unaligned(
            Features::UNALIGNED_SCRATCH_ACCESS | Features::UNALIGNED_BUFFER_ACCESS,
        )
}

/// Gives a load through a 32-bit constant pointer its whole address.
pub(super) fn widen_address(subtarget: &Subtarget, dag: &mut Dag, node: Value) -> Option<Results> {
    let &[address] = dag.operands(node) else { return None };
    if dag.memory(node)?.address_space != space::CONSTANT_32 || dag.ty(address) != ValueType::I32 {
        return None;
    }
    let carries_nothing = dag.flags(address).contains(NodeFlags::NO_UNSIGNED_WRAP)
        || dag.opcode(address) == Opcode::OR;
    let (low, offset) =
        base_and_offset(dag, address).filter(|_| carries_nothing).unwrap_or((address, 0));
    let halves = [low, dag.word(subtarget.address_high_bits)];
    let base = dag.node(Opcode::BUILD_PAIR, ValueType::I64, &halves);
    let (types, operands) = ([dag.ty(node)], [dag.offset_address(base, (offset as u32).into())]);
    let load = dag.build(dag.spec_like(node, &types, &operands));
    Some(dag.results(load).collect())
}
