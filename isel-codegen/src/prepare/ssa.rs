//! Restores SSA form after edges have been joined. A use that its definition no longer dominates gets the
//! value through `phi`s, which are poison on the paths that no lane takes to it.

use crate::analysis::Flow;
use crate::ir::{BlockId, Body, Op, Operand, TypeId, ValueId};
use rustc_hash::FxHashMap;

struct Repair<'a> {
    body: &'a mut Body,
    flow: Flow,
    /// The `phi` that brings a value into a block.
    phis: FxHashMap<(ValueId, BlockId), Operand>,
    /// Those that have no inputs yet.
    empty: Vec<(ValueId, BlockId)>,
}

/// Every block must be reachable.
pub(super) fn repair(body: &mut Body) {
    let flow = Flow::new(body);
    let mut broken = Vec::new();
    for user in body.all_instructions() {
        let operands = body.operands(user);
        for (position, &operand) in operands.iter().enumerate() {
            let Some(home) = body.definition(operand).and_then(|it| it.block()) else { continue };
            let place =
                if user.op == Op::Phi { operands[position + 1].block() } else { user.block() };
            broken.extend(
                place.filter(|&it| !flow.dominates(home, it)).map(|it| (user.id, position, it)),
            );
        }
    }
    let mut repair = Repair { body, flow, phis: FxHashMap::default(), empty: Vec::new() };
    for (user, position, place) in broken {
        let value = repair.body.operands(&repair.body[user])[position].value();
        repair.body.operands_mut(user)[position] =
            repair.value_in(value.expect("it is defined"), place);
    }
    while let Some((value, block)) = repair.empty.pop() {
        let phi = repair.phis[&(value, block)].value().expect("it is a `phi`");
        for from in repair.flow.predecessors(block).to_vec() {
            let input = repair.value_in(value, from);
            repair.body.add_incoming(phi, input, from);
        }
    }
}

impl Repair<'_> {
    /// What stands for a value at the end of a block.
    fn value_in(&mut self, value: ValueId, mut block: BlockId) -> Operand {
        let (ty, home) = (self.body[value].ty, self.body[value].block().expect("it is in a block"));
        loop {
            if self.flow.dominates(home, block) {
                return self.body[value].result();
            }
            // A lane passes the definition again on its way from here to any use.
            if self.flow.dominates(block, home) {
                return Operand::poison(ty);
            }
            let &[only] = self.flow.predecessors(block) else { break };
            block = only;
        }
        // A token has no register, and nothing reads one.
        if ty == TypeId::TOKEN {
            return Operand::zero(ty);
        }
        *self.phis.entry((value, block)).or_insert_with(|| {
            let phi = self.body.new_instruction(Op::Phi, ty, &[]);
            self.body[phi].location = self.body[value].location;
            self.body.prepend(block, phi);
            self.empty.push((value, block));
            self.body[phi].result()
        })
    }
}
