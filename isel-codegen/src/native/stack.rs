//! Lowers the nodes that move the stack pointer.

use crate::Build;
use isel_runtime::isa::Machine;
use isel_runtime::{Dag, Frame, NodeSpec, Opcode, Register, Results, Value, ValueType};
use smallvec::smallvec;

/// The stack pointer after `chain`. The node's second result is the chain that follows.
pub(super) fn pointer(machine: &Machine, dag: &mut Dag, ty: ValueType, chain: Value) -> Value {
    let register = Register::from(machine.stack_pointer).to_raw();
    dag.build(NodeSpec::new(Opcode::COPY_FROM_REG, &[ty], &[]).chain(chain).payload(register))
}

#[inline]
pub(crate) fn lower(
    machine: &Machine,
    frame: &Frame,
    dag: &mut Dag,
    node: Value,
) -> Option<Results> {
    Some(match dag.opcode(node) {
        Opcode::STACKSAVE => {
            let saved = pointer(machine, dag, dag.ty(node), dag.chain(node)?);
            dag.results(saved).collect()
        }
        Opcode::STACKRESTORE => smallvec![dag.copy_to_reg(
            dag.chain(node)?,
            machine.stack_pointer,
            dag.operand(node, 0)
        )],
        // The room for the arguments of calls stays at the bottom, so the object takes its place.
        Opcode::DYNAMIC_STACKALLOC => {
            let outgoing =
                u64::from(frame.outgoing_bytes.next_multiple_of(machine.stack_alignment));
            let (size, align) = (dag.operand(node, 0), dag.payload(dag.operand(node, 1)));
            let old = pointer(machine, dag, dag.ty(node), dag.chain(node)?);
            let top = dag.binary_with(Opcode::ADD, old, outgoing);
            let start = dag.binary(Opcode::SUB, top, size);
            let start = dag.binary_with(
                Opcode::AND,
                start,
                align.max(machine.stack_alignment.into()).wrapping_neg(),
            );
            let new = dag.binary_with(Opcode::SUB, start, outgoing);
            smallvec![start, dag.copy_to_reg(dag.result(old, 1), machine.stack_pointer, new)]
        }
        _ => return None,
    })
}
