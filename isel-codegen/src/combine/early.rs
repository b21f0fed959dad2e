//! The simplifications that may make an operation or an access which the target lacks, and so only
//! run before legalization. Those that a `Rewrite` can say are in `patterns/early.td`.
use crate::Build;
use crate::legalize::bits::extraction;

use isel_runtime::{CondCode, Dag, Extension, Opcode, Results, Value, ValueType};
use smallvec::smallvec;

/// The simpler values that can stand for a node's results.
#[inline(always)]
pub(crate) fn simplify(dag: &mut Dag, node: Value, word: ValueType) -> Option<Results> {
    let simpler = match dag.opcode(node) {
        Opcode::SELECT | Opcode::VSELECT => extreme(dag, node, word),
        Opcode::XOR => negated_comparison(dag, node).or_else(|| any_value(dag, node)),
        Opcode::ADD | Opcode::SUB => any_value(dag, node),

        Opcode::TRUNCATE | Opcode::EXTRACT_VECTOR_ELT => narrower_load(dag, node, word),

        _ => None,
    };
    Some(smallvec![simpler?])
}

/// With one undefined operand, these can come to any value. That would be wrong later, since an
/// expansion may use an operand twice and count on both uses to agree.
fn any_value(dag: &mut Dag, node: Value) -> Option<Value> {
    let &[left, right] = dag.operands(node) else { return None };
    let is_undefined = |value| dag.opcode(value) == Opcode::UNDEF;
    (is_undefined(left) != is_undefined(right)).then(|| dag.undef(dag.ty(node)))
}

fn comparison(dag: &Dag, value: Value) -> Option<(Value, Value, CondCode)> {
    let [left, right, code] = dag.as_node(value, Opcode::SETCC)?;
    Some((left, right, dag.as_cond_code(code)?))
}

/// The opposite of a comparison that has no other user.
pub fn opposite_comparison(dag: &mut Dag, test: Value) -> Option<Value> {
    let (left, right, code) = comparison(dag, test).filter(|_| dag.has_one_use(test))?;
    let operands = [left, right, dag.cond_code(code.inverse(dag.ty(left).is_float()))];
    Some(dag.build(dag.spec_like(test, &[dag.ty(test)], &operands)))
}

fn negated_comparison(dag: &mut Dag, node: Value) -> Option<Value> {
    let [test, mask] = dag.as_node(node, Opcode::XOR)?;
    (dag.ty(node) == ValueType::I1 && dag.as_unsigned(mask)? == 1)
        .then(|| opposite_comparison(dag, test))?
}

/// A choice of the lesser or the greater of two integers.
#[inline(never)]
fn extreme(dag: &mut Dag, node: Value, word: ValueType) -> Option<Value> {
    let (&[test, then, otherwise], ty) = (dag.operands(node), dag.ty(node)) else { return None };
    let (left, right, code) = comparison(dag, test).filter(|_| ty.is_int())?;
    // A wider one would become this very choice again.
    if !(2..=word.bits()).contains(&ty.element_bits()) {
        return None;
    }
    let code = match (then, otherwise) {
        chosen if chosen == (left, right) => code,
        chosen if chosen == (right, left) => code.swapped(),
        _ => return None,
    };
    let opcode = match code {
        CondCode::LT | CondCode::LE => Opcode::SMIN,
        CondCode::GT | CondCode::GE => Opcode::SMAX,
        CondCode::ULT | CondCode::ULE => Opcode::UMIN,
        CondCode::UGT | CondCode::UGE => Opcode::UMAX,
        _ => return None,
    };
    Some(dag.binary(opcode, left, right))
}

/// Loads only the words that the one user of a load takes from it.
#[inline(never)]
fn narrower_load(dag: &mut Dag, node: Value, word: ValueType) -> Option<Value> {
    let (ty, whole) = (dag.ty(node), dag.operand(node, 0));
    let [load] = dag.as_node(whole, Opcode::BITCAST).unwrap_or([whole]);
    let [address] = dag.as_node(load, Opcode::LOAD)?;
    let memory = *dag.memory(load)?;
    let offset = extraction(dag, node)?;
    let is_alone = dag.has_one_use(whole) && dag.has_one_use(load) && !dag.is_replaced(load);
    if !is_alone
        || !memory.is_simple()
        || memory.extension != Extension::None
        || (offset | ty.bits()) % word.bits() != 0
        || offset + ty.bits() > memory.ty.bits()
    {
        return None;
    }
    let place = dag.place(node);
    dag.set_place(dag.place(load));
    let (types, operands) = ([ty], [dag.offset_address(address, (offset / 8).into())]);
    let part =
        dag.build(dag.spec_like(load, &types, &operands).memory(memory.part(ty, offset / 8)));
    dag.set_place(place);
    let results = [dag.undef(dag.ty(load)), dag.result(part, 1)];
    dag.replace(load, &results).then_some(part)
}
