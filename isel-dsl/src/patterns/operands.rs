//! Matches the operands that a result gives an instruction with those that it declares.

use smallvec::SmallVec;

use super::{NodeId, Op, Trees};
use crate::model::{Instruction, InstructionFlags, Model, OperandTypeId};

/// Where one or more machine operands come from.
#[derive(Debug, Clone, Copy)]
pub enum Fill {
    Default(OperandTypeId),
    /// A child, and the operand or part of one that it fills. Variadic operands have no type.
    Child(NodeId, Option<OperandTypeId>),
}

#[derive(Debug, Clone, Copy)]
pub enum Mismatch {
    /// The index of the first operand that nothing fills.
    TooFew(usize),
    /// The first child that is left over.
    TooMany(NodeId),
}

/// How many machine operands a node with this operator stands for.
pub fn width(model: &Model, op: Op) -> usize {
    match op {
        Op::Complex(id) | Op::ComplexLeaf(id) => model.complex_patterns[id].result_count,
        Op::Any(Some(record)) => model
            .meanings
            .operand_type(record)
            .map_or(1, |ty| model.operand_types[ty].parts.len().max(1)),
        _ => 1,
    }
}

/// The operands from `first` on, in order. One that has a default takes a child only if all later ones
/// have defaults too.
pub fn assign<T>(
    model: &Model,
    instruction: &Instruction,
    first: usize,
    trees: &Trees<T>,
    node: NodeId,
) -> Result<SmallVec<[Fill; 16]>, Mismatch> {
    let mut children = trees
        .children(node)
        .iter()
        .copied()
        .filter(|&child| trees[child].op != Op::InRegister)
        .peekable();
    let operands = &instruction.operands;
    let last_required =
        operands.iter().rposition(|operand| !model.operand_types[operand.ty].has_default);
    let mut fills = SmallVec::new();
    for (index, operand) in operands.iter().enumerate().skip(first) {
        let ty = &model.operand_types[operand.ty];
        if ty.has_default && (Some(index) < last_required || children.peek().is_none()) {
            fills.push(Fill::Default(operand.ty));
        } else if children
            .peek()
            .is_some_and(|&child| width(model, trees[child].op) < ty.parts.len())
        {
            for part in &ty.parts {
                fills.push(Fill::Child(
                    children.next().ok_or(Mismatch::TooFew(index))?,
                    Some(part.ty),
                ));
            }
        } else {
            fills.push(Fill::Child(
                children.next().ok_or(Mismatch::TooFew(index))?,
                Some(operand.ty),
            ));
        }
    }
    match children.peek() {
        Some(&extra) if !instruction.flags.contains(InstructionFlags::VARIADIC) => {
            return Err(Mismatch::TooMany(extra));
        }
        _ => fills.extend(children.map(|child| Fill::Child(child, None))),
    }
    Ok(fills)
}
