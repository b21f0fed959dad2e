//! The order in which patterns are tried, which is LLVM's.

use std::cmp::Reverse;

use super::{Mark, NodeId, Op, Trees};
use crate::model::{InstructionFlags, Model, TypeKind};

/// Lesser ones are tried first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    is_vector: bool,
    is_float: bool,
    pub complexity: Reverse<i64>,
    instructions: u32,
    code_size: i64,
}

pub fn of(
    model: &Model,
    trees: &Trees,
    source: NodeId,
    result: Option<NodeId>,
    added: i32,
) -> Priority {
    let ty = trees.types(source).first().map(|&ty| &model.types[ty]);
    let (mut instructions, mut code_size) = (0, 0i64);
    let mut count = |node| {
        if let Op::Instruction(id) = trees[node].op {
            let instruction = &model.instructions[id];
            instructions += if instruction.flags.contains(InstructionFlags::USES_CUSTOM_INSERTER) {
                11
            } else {
                1
            };
            code_size = code_size.saturating_add(instruction.code_size);
        }
    };
    result.into_iter().for_each(|root| trees.walk(root, &mut count));
    Priority {
        is_vector: ty.is_some_and(|ty| ty.vector.is_some()),
        is_float: ty.is_some_and(|ty| ty.kind == TypeKind::Float),
        complexity: Reverse(size(model, trees, source, true) + i64::from(added)),
        instructions,
        code_size,
    }
}

/// 3 for each node, 2 more for a given value, and 1 for having tests.
fn size(model: &Model, trees: &Trees, node: NodeId, is_root: bool) -> i64 {
    let tests = i64::from(trees.marks(node).iter().any(|mark| matches!(mark, Mark::Test { .. })));
    let below =
        || trees.children(node).iter().map(|&child| size(model, trees, child, false)).sum::<i64>();
    let is_data =
        trees.types(node).first().is_some_and(|&ty| model.types[ty].kind != TypeKind::Other);
    match trees[node].op {
        Op::Complex(_) | Op::Operator(_) if !is_root && !is_data => 0,
        Op::Complex(id) | Op::ComplexLeaf(id) => 3 + model.complex_patterns[id].complexity,
        // LLVM matches an intrinsic's number as an operand.
        Op::Operator(id) => {
            3 + tests + below() + if model.operators[id].intrinsic.is_some() { 5 } else { 0 }
        }
        Op::Pick(_) => tests + below(),
        Op::Integer(_) => 5 + if is_root { tests } else { 0 },
        _ if is_root => 3 + tests,
        Op::AllOnes | Op::AllZeros => 4,
        _ => tests,
    }
}
