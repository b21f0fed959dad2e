//! The methods that `rv32i.td` names.

use crate::{Features, Hooks, Rv32i};
use isel_codegen::base_and_offset;
use isel_codegen::native::symbol_operand;
use isel_runtime::{Dag, Opcode, Value};

/// An address as a base and an offset of 12 bits.
fn near(dag: &Dag, address: Value) -> Option<(Value, i64)> {
    base_and_offset(dag, address).filter(|(_, by)| (-2048..2048).contains(by))
}

impl Hooks for Rv32i {
    fn subtarget(&self) -> &Features {
        &self.features
    }

    fn split_address(&mut self, dag: &mut Dag, address: Value) -> Option<(Value, i64)> {
        let (mut base, offset) = near(dag, address).unwrap_or((address, 0));
        if dag.opcode(base) == Opcode::FRAME_INDEX {
            // This form is an operand as it is, and so is not selected in turn.
            base = dag.leaf(Opcode::TARGET_FRAME_INDEX, dag.ty(base), dag.payload(base));
        }
        Some((base, offset))
    }

    fn global(&mut self, dag: &mut Dag, address: Value) -> Option<[Value; 1]> {
        // Several accesses to one global do better to share its address.
        let is_shared = near(dag, address).is_some_and(|(base, _)| !dag.has_one_use(base));
        if is_shared { None } else { symbol_operand(dag, address).map(|it| [it]) }
    }

    fn callee(&mut self, dag: &mut Dag, address: Value) -> Option<[Value; 1]> {
        // An assembler takes no offset in a `call`.
        dag.as_symbol(address).filter(|it| it.offset == 0)?;
        symbol_operand(dag, address).map(|it| [it])
    }
}
