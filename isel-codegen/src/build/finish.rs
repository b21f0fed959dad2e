//! Gives a machine function what it needs to stand without the IR: its name, edges, live-ins and symbols.

use super::FunctionState;
use crate::Context;
use crate::ir::{BlockId, GlobalId, Module, Name, Op};
use crate::native::Library;
use isel_runtime::{InstId, JumpTable, Operand, Probability};
use smallvec::SmallVec;
use std::sync::Arc;

/// The symbol of a global. One with no name gets one from its id.
pub(crate) fn symbol_name(module: &Module, id: GlobalId) -> Arc<str> {
    match &module.global(id).name {
        Name::Text(name) => name.clone(),
        Name::Number(number) => format!("__unnamed_{}", u64::from(*number) + 1).into(),
    }
}

impl FunctionState<'_> {
    pub fn finish(&self, context: &mut Context<'_>, id: GlobalId) {
        let (module, machine) = (context.module, &mut *context.machine);
        machine.name.push_str(&symbol_name(module, id));
        let table_name = |block: u32| Arc::from(format!(".LJTI{}_{block}", id.raw()));
        for block in self.body.blocks().filter(|&block| self.flow.is_reachable(block)) {
            let weights = self.successor_weights(module, block);
            let total = weights.iter().map(|&(_, weight)| u64::from(weight)).sum();
            for (successor, weight) in weights {
                let [source, target] = [block, successor].map(|block| self.machine_block(block));
                machine.add_edge(source, target, Probability::ratio(weight, total));
            }
            if matches!(self.body.terminator(block).op, Op::Switch) {
                let targets = self.body.successors(block).skip(1).map(|it| self.machine_block(it));
                let (targets, block) = (targets.collect(), self.machine_block(block));
                machine.block_mut(block).jump_table =
                    Some(JumpTable { name: table_name(block.0), targets }.into());
            }
        }

        machine.set_place(super::ARGUMENTS);
        let count = machine.live_ins.len();
        let copy = |index: usize| {
            let (physical, copy) = machine.live_ins[index];
            machine.new_instruction(InstId::COPY, &[Operand::def(copy), Operand::input(physical)])
        };
        let copies: SmallVec<[_; 16]> = (0..count).map(copy).collect();
        machine.block_mut(self.machine_block(self.body.entry())).instructions.splice(..0, copies);
        super::lines::record(module, id, machine);
        // The numbers past those of the globals are of jump tables and of the library.
        machine.name_symbols(|id| {
            match (context.native, id.checked_sub(module.global_count() as u32)) {
                (Some(native), Some(block)) => {
                    Library::name(native, id).unwrap_or_else(|| table_name(block))
                }
                _ => symbol_name(module, GlobalId::from_raw(id)),
            }
        });
    }

    /// Each successor with how often it is taken: by the IR's profile, else loops mostly go on.
    fn successor_weights(&self, module: &Module, block: BlockId) -> SmallVec<[(BlockId, u32); 2]> {
        let profile =
            module.attached(self.body.terminator(block).attachments, "prof").unwrap_or_default();
        let mut profile = profile.iter().filter_map(|item| item.as_int());
        let innermost = self.flow.loops_around(block).next();
        let weigh = |successor| {
            let guess = match innermost {
                _ if matches!(self.body.terminator(successor).op, Op::Unreachable) => 1,
                Some(header) if !self.flow.is_in_loop(successor, header) => 1 << 10,
                _ => 31 << 10,
            };
            (
                successor,
                profile.next().map_or(guess, |weight| weight.clamp(1, u32::MAX.into()) as u32),
            )
        };
        let mut weights: SmallVec<[_; 2]> = self.body.successors(block).map(weigh).collect();
        weights.dedup_by_key(|&mut (successor, _)| successor);
        weights
    }
}
