//! Cuts the intrinsics that move a value of any type between lanes into one for each dword.

use super::node;
use isel_codegen::Build;
use isel_runtime::{Dag, Opcode, Results, Value, ValueType};
use smallvec::{SmallVec, smallvec};

/// The operands that hold the data, as a bit for each.
fn data_operands(intrinsic: Opcode) -> Option<u8> {
    Some(match intrinsic {
        node::int_amdgcn_readfirstlane
        | node::int_amdgcn_readlane
        | node::int_amdgcn_mov_dpp
        | node::int_amdgcn_mov_dpp8
        | node::int_amdgcn_permlane64
        | node::int_amdgcn_wqm
        | node::int_amdgcn_softwqm
        | node::int_amdgcn_wwm
        | node::int_amdgcn_strict_wwm
        | node::int_amdgcn_strict_wqm => 0b1,
        node::int_amdgcn_update_dpp
        | node::int_amdgcn_permlane16
        | node::int_amdgcn_permlanex16
        | node::int_amdgcn_set_inactive => 0b11,
        node::int_amdgcn_writelane => 0b101,
        _ => return None,
    })
}

pub(super) fn in_dwords(dag: &mut Dag, node: Value) -> Option<Results> {
    let (data, ty) = (data_operands(dag.opcode(node))?, dag.ty(node));
    if ty == ValueType::I32 || dag.results(node).len() != 1 {
        return None;
    }
    let count = ty.bits().div_ceil(32);
    let mut operands = SmallVec::<[Value; 6]>::from_slice(dag.operands(node));
    let positions = (0..operands.len()).filter(|position| data >> position & 1 == 1);
    let parts: Vec<_> =
        positions.map(|at| (at, dag.split(operands[at], ValueType::I32, count))).collect();
    let move_dword = |index: usize| {
        parts.iter().for_each(|(position, dwords)| operands[*position] = dwords[index]);
        dag.build(dag.spec_like(node, &[ValueType::I32], &operands))
    };
    let dwords: Vec<_> = (0..count as usize).map(move_dword).collect();
    Some(smallvec![dag.join(&dwords, ty)])
}
