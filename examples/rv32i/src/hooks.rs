//! The methods that `rv32i.td` names.

use crate::{Hooks, Rv32i};
use isel_codegen::base_and_offset;
use isel_runtime::{Dag, Opcode, Value};

impl Hooks for Rv32i {
    fn split_address(&mut self, dag: &mut Dag, address: Value) -> Option<(Value, i64)> {
        let sum = base_and_offset(dag, address).filter(|(_, by)| (-2048..2048).contains(by));
        let (mut base, offset) = sum.unwrap_or((address, 0));
        if dag.opcode(base) == Opcode::FRAME_INDEX {
            // This form is an operand as it is, and so is not selected in turn.
            base = dag.leaf(Opcode::TARGET_FRAME_INDEX, dag.ty(base), dag.payload(base));
        }
        Some((base, offset))
    }
}
