//! Removes the instructions that have no effect and no user.

use crate::ir::{Body, Instruction, Op};

/// `is_pure_call` tells which calls do nothing but give their result.
pub fn remove_dead_code(body: &mut Body, is_pure_call: impl Fn(&Body, &Instruction) -> bool) {
    let mut users = vec![0u32; body.value_count()];
    body.for_each_use(|value, _| users[value.index()] += 1);
    let unused = body.all_instructions().filter(|it| users[it.id.index()] == 0);
    let mut unused: Vec<_> = unused.map(|it| it.id).collect();
    while let Some(id) = unused.pop() {
        let is_pure = match body[id].op {
            Op::Call(_) => is_pure_call(body, &body[id]),
            Op::Load(access) => access.is_simple(),
            Op::Argument(_) | Op::VaArg => false,
            op => op.access().is_none() && !op.is_terminator(),
        };
        if is_pure {
            for value in body.operands(&body[id]).iter().filter_map(|it| it.value()) {
                users[value.index()] -= 1;
                unused.extend((users[value.index()] == 0).then_some(value));
            }
            body.remove(id);
        }
    }
}
