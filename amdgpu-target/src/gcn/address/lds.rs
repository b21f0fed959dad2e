//! Addresses in the data share.

use super::{has_non_negative_base, parts, vector_constant};
use crate::gcn::{Features, Generation, Subtarget};
use isel_codegen::Build;
use isel_runtime::{Dag, Opcode, Value};

/// A register and an offset that `fits`.
fn split(
    subtarget: &Subtarget,
    dag: &mut Dag,
    address: Value,
    fits: impl Fn(i64) -> bool,
) -> (Value, i64) {
    if let Some(constant) = dag.as_signed(address).filter(|&constant| fits(constant)) {
        return (vector_constant(dag, 0), constant);
    }
    // Accesses at several constants less one value share its negation.
    if let Some([constant, value]) = dag.as_node(address, Opcode::SUB)
        && let Some(offset) = dag.as_signed(constant).filter(|&it| it != 0 && fits(it))
        && subtarget.generation > Generation::Gfx6
        && dag.is_divergent(address)
        && dag.has_one_use(address)
    {
        let zero = dag.word(0);
        return (dag.binary(Opcode::SUB, zero, value), offset);
    }
    let (base, offset) = parts(dag, address);
    // gfx6 drops an access whose base is negative, even if the sum is in bounds.
    let is_safe = || {
        subtarget.generation > Generation::Gfx6
            || subtarget.has(Features::UNSAFE_DS_OFFSET_FOLDING)
            || has_non_negative_base(dag, address, base)
    };
    if fits(offset) && is_safe() { (base, offset) } else { (address, 0) }
}

pub fn single(subtarget: &Subtarget, dag: &mut Dag, address: Value) -> (Value, i64) {
    split(subtarget, dag, address, |offset| u16::try_from(offset).is_ok())
}

/// Like [`single`], but the register is M0, which holds a constant as cheaply.
pub fn counter(subtarget: &Subtarget, dag: &mut Dag, address: Value) -> (Value, i64) {
    if dag.as_bits(address).is_some() { (address, 0) } else { single(subtarget, dag, address) }
}

/// A register, and the offsets of the two halves of `access`, counted in halves.
pub fn pair(
    subtarget: &Subtarget,
    dag: &mut Dag,
    address: Value,
    access: Value,
) -> Option<(Value, i64, i64)> {
    let half = i64::from(dag.memory(access)?.ty.bytes() / 2).max(1);
    let fits = |offset| offset % half == 0 && (0..255).contains(&(offset / half));
    let (base, offset) = split(subtarget, dag, address, fits);
    Some((base, offset / half, offset / half + 1))
}
