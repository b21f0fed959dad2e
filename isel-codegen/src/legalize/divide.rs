//! Divides integers of more than 64 bits by a power of two, or by its negation.

use super::Legalizer;
use super::bits::{constant_bits, locate};
use crate::Build;
use crate::nodes::ones;
use isel_runtime::{Dag, Opcode, Value};

/// For a constant that is ±2^n: n, and whether it is negative.
fn exponent_of(dag: &Dag, constant: Value, signed: bool) -> Option<(u32, bool)> {
    let width = dag.ty(constant).bits();
    let bit = |at| {
        let (source, offset) = locate(dag, constant, at, 1);
        constant_bits(dag, source, offset).map(|bits| bits & 1 == 1)
    };
    let exponent = (0..width).find(|&at| bit(at) != Some(false))?;
    let is_negative = signed && bit(width - 1)?;
    let is_power = bit(exponent)? && (exponent + 1..width).all(|at| bit(at) == Some(is_negative));
    is_power.then_some((exponent, is_negative))
}

impl Legalizer<'_> {
    /// Gives nothing for any other node.
    pub(super) fn divide_by_power_of_two(&mut self, node: Value) -> Option<Value> {
        let (dag, opcode) = (&*self.dag, self.dag.opcode(node));
        let (ty, signed) = (dag.ty(node), matches!(opcode, Opcode::SDIV | Opcode::SREM));
        if ty.bits() <= 64 || !signed && !matches!(opcode, Opcode::UDIV | Opcode::UREM) {
            return None;
        }
        let (exponent, is_negative) = exponent_of(dag, dag.operand(node, 1), signed)?;
        let (dividend, dag) = (dag.operand(node, 0), &mut *self.dag);
        let rest = ones(dag, ty, 0..exponent);
        if !signed {
            return Some(match opcode {
                Opcode::UDIV => dag.shift(Opcode::SRL, dividend, exponent),
                _ => dag.binary(Opcode::AND, dividend, rest),
            });
        }
        // A shift rounds down, so a negative dividend is raised first.
        let sign = dag.shift(Opcode::SRA, dividend, ty.bits() - 1);
        let bias = dag.binary(Opcode::AND, sign, rest);
        let raised = dag.binary(Opcode::ADD, dividend, bias);
        if opcode == Opcode::SREM {
            let remainder = dag.binary(Opcode::AND, raised, rest);
            return Some(dag.binary(Opcode::SUB, remainder, bias));
        }
        let (quotient, zero) = (dag.shift(Opcode::SRA, raised, exponent), dag.constant(ty, 0));
        Some(if is_negative { dag.binary(Opcode::SUB, zero, quotient) } else { quotient })
    }
}
