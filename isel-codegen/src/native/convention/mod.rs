//! Lowers arguments, returns and calls by the `CallingConv` records.
//!
//! Both sides of a call make the same [`Plan`](plan::Plan) of its signature.

mod callee;
mod caller;
mod plan;

pub(crate) use callee::{lower_arguments, lower_return, variadic_arguments};
pub(crate) use caller::{call_purely, lower_call};

use crate::Build;
use crate::ir::{Module, Passing, TypeId};
use isel_runtime::isa::CallingConv;
use isel_runtime::{Dag, MemFlags, MemOperand, NodeSpec, Opcode, Refusal, Value, ValueType};
use plan::Scalar;

type Result<T> = std::result::Result<T, Refusal>;

/// Builds loads and stores one after another.
struct Memory<'a> {
    dag: &'a mut Dag,
    chain: Value,
}

impl Memory<'_> {
    /// `align` is that of `base`.
    fn load(&mut self, ty: ValueType, base: Value, offset: u32, align: u32) -> Value {
        let memory = MemOperand::new(ty, MemFlags::LOAD, 0, align).part(ty, offset);
        let address = [self.dag.offset_address(base, offset.into())];
        let value = self
            .dag
            .build(NodeSpec::new(Opcode::LOAD, &[ty], &address).chain(self.chain).memory(memory));
        self.chain = self.dag.result(value, 1);
        value
    }

    fn store(&mut self, value: Value, base: Value, offset: u32, align: u32) {
        let ty = self.dag.ty(value);
        let memory = MemOperand::new(ty, MemFlags::STORE, 0, align).part(ty, offset);
        let operands = [value, self.dag.offset_address(base, offset.into())];
        self.chain = self
            .dag
            .build(NodeSpec::new(Opcode::STORE, &[], &operands).chain(self.chain).memory(memory));
    }
}

fn pointer_type(module: &Module) -> ValueType {
    ValueType::int(module.types.layout().pointer_bits(0))
}

/// Each scalar or vector of a type, with its offset.
fn leaves(module: &Module, ty: TypeId) -> smallvec::SmallVec<[(ValueType, u32); 2]> {
    let mut all = smallvec::SmallVec::new();
    module.types.for_each_leaf(ty, 0, &mut |leaf, offset| all.push((leaf, offset as u32)));
    all
}

/// A value as what its places hold.
fn split(dag: &mut Dag, scalar: &Scalar, value: Value, passing: Passing) -> Vec<Value> {
    let (ty, count) = (dag.ty(value), scalar.places.len() as u32);
    if ty == scalar.part {
        return vec![value];
    }
    let extend = match passing {
        _ if !ty.is_int() => Opcode::ANY_EXTEND,
        it if it.contains(Passing::SIGN_EXTEND) => Opcode::SIGN_EXTEND,
        it if it.contains(Passing::ZERO_EXTEND) => Opcode::ZERO_EXTEND,
        _ => Opcode::ANY_EXTEND,
    };
    let bits = dag.bitcast(value, ValueType::int(ty.bits()));
    let whole = dag.resize(extend, bits, ValueType::int(count * scalar.part.bits()));
    dag.split(whole, scalar.part, count)
}

/// The value of type `ty` that some parts make up.
fn join(
    dag: &mut Dag,
    convention: &CallingConv,
    parts: &[Value],
    ty: ValueType,
    passing: Passing,
) -> Value {
    let is_extended =
        convention.extends_to_word && ty.is_int() && ty.bits() < dag.ty(parts[0]).bits();
    let promise =
        [(Passing::SIGN_EXTEND, Opcode::ASSERT_SEXT), (Passing::ZERO_EXTEND, Opcode::ASSERT_ZEXT)];
    match promise.into_iter().find(|it| is_extended && passing.contains(it.0)) {
        Some((_, opcode)) => {
            let narrow = dag.value_type(ty);
            let word = dag.binary(opcode, parts[0], narrow);
            dag.reinterpret(word, ty)
        }
        None => dag.join(parts, ty),
    }
}
