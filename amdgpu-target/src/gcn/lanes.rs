//! Cuts the intrinsics that move a value of any type between lanes into one for each dword.

use super::lane_move;
use isel_codegen::Build;
use isel_runtime::{Dag, Results, Value, ValueType};
use smallvec::{SmallVec, smallvec};

pub(super) fn in_dwords(dag: &mut Dag, node: Value) -> Option<Results> {
    let (data, ty) = (lane_move(dag.opcode(node))?.data_operands, dag.ty(node));
    if ty == ValueType::I32 || dag.results(node).len() != 1 {
        return None;
    }
    let count = ty.bits().div_ceil(32);
    let mut operands = SmallVec::<[Value; 6]>::from_slice(dag.operands(node));
    let positions = data.iter().map(|&position| position as usize);
    let parts: Vec<_> =
        positions.map(|at| (at, dag.split(operands[at], ValueType::I32, count))).collect();
    let move_dword = |index: usize| {
        parts.iter().for_each(|(position, dwords)| operands[*position] = dwords[index]);
        dag.build(dag.spec_like(node, &[ValueType::I32], &operands))
    };
    let dwords: Vec<_> = (0..count as usize).map(move_dword).collect();
    Some(smallvec![dag.join(&dwords, ty)])
}
