//! Puts a choice into the form that the instructions of both families favour.

use isel_codegen::{is_constant, opposite_comparison};
use isel_runtime::{Dag, Opcode, Results, Value};
use smallvec::smallvec;

/// An instruction holds a constant only as the choice for false.
pub(crate) fn constant_last(dag: &mut Dag, node: Value) -> Option<Results> {
    let [test, then, otherwise] = dag.as_node(node, Opcode::SELECT)?;
    if !is_constant(dag, then) || is_constant(dag, otherwise) {
        return None;
    }
    let operands = [opposite_comparison(dag, test)?, otherwise, then];
    Some(smallvec![dag.build(dag.spec_like(node, &[dag.ty(node)], &operands))])
}
