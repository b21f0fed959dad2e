//! Repeats an instruction in each block that can fold it, since selection sees one block at a time.

use crate::analysis::pointer_position;
use crate::ir::{Body, Instruction, Module, Op};
use rustc_hash::FxHashMap;

/// Sinks constant offsets to the accesses through them, negations to arithmetic, and the comparisons that
/// `sinks_test` accepts to their branches. What it leaves behind may be dead.
pub fn sink_operands(module: &Module, body: &mut Body, sinks_test: impl Fn(&Instruction) -> bool) {
    if body.block_count() == 1 {
        return;
    }
    let is_folded = |source: &Instruction, user: &Instruction, position: usize| match source.op {
        Op::Gep(_) => {
            pointer_position(user.op) == Some(position)
                && body.operands(source)[1..].iter().all(|it| it.bits().is_some())
        }
        Op::ICmp(_) | Op::FCmp(_) => user.op == Op::Branch && sinks_test(source),
        Op::FNeg => takes_sign(user),
        Op::Call(_) => {
            let callee = body.operands(source)[0].global().map(|it| module.global(it));
            takes_sign(user)
                && callee
                    .and_then(|it| it.as_intrinsic())
                    .is_some_and(|it| it.starts_with("llvm.fabs"))
        }
        _ => false,
    };
    let mut wanted = Vec::new();
    for user in body.all_instructions() {
        for (position, &operand) in body.operands(user).iter().enumerate() {
            let source = body.definition(operand).filter(|it| it.block() != user.block());
            let source = source.filter(|it| is_folded(it, user, position));
            wanted.extend(source.map(|it| (user.id, position, it.id)));
        }
    }
    let mut copies = FxHashMap::default();
    for (user, position, source) in wanted {
        let copy = *copies.entry((body[user].block(), source)).or_insert_with(|| {
            let copy = body.clone_instruction(source);
            body.insert_before(user, copy);
            copy
        });
        body.operands_mut(user)[position] = body[copy].result();
    }
}

fn takes_sign(user: &Instruction) -> bool {
    matches!(user.op, Op::FAdd | Op::FSub | Op::FMul | Op::FCmp(_) | Op::Call(_))
}
