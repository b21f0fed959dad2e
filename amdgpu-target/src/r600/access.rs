//! Which accesses to memory there are, and in what pieces.

use super::{Generation, Subtarget, space};
use isel_codegen::{Build, base_and_offset};
use isel_runtime::{Dag, MemFlags, MemOperand, Opcode, Refusal, Value, ValueType};

/// Marks a load from one of the module's own constants.
pub(super) const OWN_DATA: MemFlags = MemFlags::TARGET_1;

pub(super) fn reads_own_data(dag: &Dag, load: Value) -> bool {
    dag.memory(load).is_some_and(|memory| memory.flags.contains(OWN_DATA))
}

/// Refuses a load, store or atomic that the hardware cannot do.
pub(super) fn check(subtarget: &Subtarget, dag: &Dag, node: Value) -> Result<(), Refusal> {
    let Some(memory) = dag.memory(node) else { return Ok(()) };
    let (space, opcode) = (memory.address_space, dag.opcode(node));
    let why = match space {
        space::CONSTANT | space::PARAMETERS..=space::LAST_BUFFER if opcode != Opcode::LOAD => {
            "takes only plain loads"
        }
        space::PARAMETERS..=space::LAST_BUFFER => return Ok(()),
        space::GLOBAL | space::CONSTANT | space::LOCAL
            if subtarget.generation < Generation::Evergreen =>
        {
            "cannot be reached"
        }
        space::GLOBAL | space::CONSTANT | space::LOCAL | space::PRIVATE => match opcode {
            Opcode::LOAD | Opcode::STORE => return Ok(()),
            _ if memory.ty != ValueType::I32 => "has atomics only on `i32`",
            _ if memory.align() < 4 => "has atomics only on aligned words",
            Opcode::ATOMIC_STORE => return Ok(()),
            _ if space == space::GLOBAL && dag.use_count(node) > 0 => {
                "has no atomics that give a result"
            }
            _ => return Ok(()),
        },
        _ => "cannot be reached",
    };
    Err(Refusal::new(format!("address space {space} {why}")))
}

pub(super) fn access_type(dag: &Dag, node: Value, memory: &MemOperand) -> ValueType {
    let (size, align) = (memory.ty.bytes(), memory.align());
    let words = match (size.min(align), memory.address_space) {
        (..2, _) => return ValueType::I8,
        (..4, _) => return ValueType::I16,
        (_, space::GLOBAL | space::CONSTANT) => 1 << (size / 4).min(4).ilog2(),
        // At a fixed address each word is a source of its own.
        (16.., space::FIRST_BUFFER..) if dag.as_unsigned(dag.operand(node, 0)).is_none() => 4,
        _ => 1,
    };
    ValueType::I32.with_lanes(words)
}

/// A register, and the offset that a vertex fetch adds to it.
pub(super) fn vertex_address(dag: &mut Dag, address: Value) -> (Value, i64) {
    let fits = |offset: &i64| (0..=i16::MAX.into()).contains(offset);
    if let Some(offset) = dag.as_signed(address).filter(fits) {
        return (dag.word(0), offset);
    }
    base_and_offset(dag, address).filter(|(_, offset)| fits(offset)).unwrap_or((address, 0))
}
