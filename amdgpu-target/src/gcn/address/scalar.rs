//! The addresses of scalar loads.

use super::{base_and_dword, parts};
use crate::gcn::{Generation, Subtarget};
use isel_codegen::{Build, known_bits};
use isel_runtime::{Dag, Value};

/// An address's constant part, if it is whole dwords: the hardware drops the low bits of each part.
fn aligned_parts(dag: &Dag, address: Value) -> (Value, i64) {
    Some(parts(dag, address)).filter(|(_, offset)| offset % 4 == 0).unwrap_or((address, 0))
}

/// An offset as an instruction holds it: in dwords before gfx8, and in bytes from then on.
fn encode(subtarget: &Subtarget, offset: i64) -> Option<i64> {
    let (units, bits) = match subtarget.generation {
        Generation::Gfx6 | Generation::Gfx7 => (offset / 4, 8),
        Generation::Gfx8 => (offset, 20),
        Generation::Gfx12 => (offset, 23),
        _ => (offset, 19),
    };
    (0..1 << bits).contains(&units).then_some(units)
}

/// A base, and an offset that is too large for an instruction but not for a register.
fn large_offset(subtarget: &Subtarget, dag: &Dag, address: Value) -> Option<(Value, u32)> {
    let (base, offset) = aligned_parts(dag, address);
    Some((base, u32::try_from(offset).ok().filter(|_| encode(subtarget, offset).is_none())?))
}

pub fn immediate(subtarget: &Subtarget, dag: &Dag, address: Value) -> (Value, i64) {
    let (base, offset) = aligned_parts(dag, address);
    encode(subtarget, offset).map_or((address, 0), |units| (base, units))
}

/// The same for a byte or a short, of whose parts the hardware drops fewer bits.
pub fn short(
    subtarget: &Subtarget,
    dag: &Dag,
    address: Value,
    access: Value,
) -> Option<(Value, i64)> {
    let ((base, offset), bytes) = (parts(dag, address), dag.memory(access)?.ty.bytes());
    let units = encode(subtarget, offset).filter(|_| offset % i64::from(bytes) == 0);
    Some(units.map_or((address, 0), |units| (base, units)))
}

/// That with an offset in a register too.
pub fn short_sum(
    subtarget: &Subtarget,
    dag: &Dag,
    address: Value,
    access: Value,
) -> Option<(Value, Value, i64)> {
    let (rest, units) = short(subtarget, dag, address, access)?;
    let (base, offset) = base_and_dword(dag, rest)?;
    let dropped = u64::from(dag.memory(access)?.ty.bytes() - 1);
    (known_bits(dag, offset).zeros & dropped == dropped).then_some((base, offset, units))
}

/// gfx7's 32-bit literal, in dwords.
pub fn literal(subtarget: &Subtarget, dag: &Dag, address: Value) -> Option<(Value, i64)> {
    large_offset(subtarget, dag, address).map(|(base, offset)| (base, (offset / 4).into()))
}

/// A base and an offset in a register.
pub fn register(subtarget: &Subtarget, dag: &mut Dag, address: Value) -> Option<(Value, Value)> {
    match large_offset(subtarget, dag, address) {
        Some((base, offset)) => Some((base, dag.word(offset))),
        // The sum is aligned, so the base is if the offset is.
        None => base_and_dword(dag, address)
            .filter(|&(_, offset)| known_bits(dag, offset).zeros & 3 == 3),
    }
}

/// A base, an offset in a register, and an immediate.
pub fn sum(subtarget: &Subtarget, dag: &mut Dag, address: Value) -> Option<(Value, Value, i64)> {
    let (rest, units) = immediate(subtarget, dag, address);
    let (base, offset) = register(subtarget, dag, rest)?;
    Some((base, offset, units))
}
