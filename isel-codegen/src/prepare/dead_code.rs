//! Removes the instructions that no effect depends on, and the hints that give no value.

use crate::analysis::{Effect, Effects};
use crate::ir::{Body, Op, TypeId};
use index_vec::index_vec;

/// Also removes `phi`s that only read each other.
pub fn remove_dead_code(body: &mut Body, effects: &Effects) {
    let mut is_live = index_vec![false; body.value_count()];
    let (mut pending, mut others) = (Vec::new(), Vec::with_capacity(body.value_count()));
    for instruction in body.all_instructions() {
        is_live[instruction.id] = match effects.of(body, instruction) {
            Effect::None | Effect::Placed => false,
            Effect::Hint => instruction.ty != TypeId::VOID,
            // An intrinsic's operands may say that its read is volatile.
            Effect::Reads => !matches!(instruction.op, Op::Load(_)),
            Effect::Writes | Effect::Any => true,
        };
        if is_live[instruction.id] { &mut pending } else { &mut others }.push(instruction.id);
    }
    while let Some(user) = pending.pop() {
        let read = body.operands(&body[user]).iter().filter_map(|it| it.value());
        pending.extend(read.filter(|&id| !std::mem::replace(&mut is_live[id], true)));
    }
    others.into_iter().filter(|&id| !is_live[id]).for_each(|id| body.remove(id));
}
