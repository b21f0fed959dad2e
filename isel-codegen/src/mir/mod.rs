//! Writes MIR as LLVM 19 reads it: a YAML document with the IR, then one for each function.

mod instruction;
mod phrases;
mod yaml;

pub(crate) use phrases::Phrases;
pub(crate) use yaml::{embedded_module, write_module};

use crate::analysis::Flow;
use crate::ir::{Name, Op};
use crate::{Context, MirNames, Target};
use isel_runtime::{BlockId, Description, MachineInst};
use smallvec::SmallVec;
use std::fmt::Write;

/// The certain branch probability.
const ALWAYS: u64 = 1 << 31;

/// Writes one function.
pub(crate) struct Writer<'a> {
    pub out: &'a mut String,
    pub context: &'a Context<'a>,
    pub flow: &'a Flow,
    pub description: &'a Description<'a>,
    pub names: MirNames,
    pub phrases: &'a mut Phrases,
}

impl Writer<'_> {
    /// With `unverified`, llc does not verify the function as it reads it.
    pub fn function(
        &mut self,
        target: &impl Target,
        name: &str,
        block_id: impl Fn(u32) -> BlockId,
        unverified: bool,
    ) {
        let machine = &*self.context.machine;
        self.out.push_str("---\nname: ");
        yaml::write_name(self.out, name);
        self.out.push_str("\ntracksRegLiveness: true\n");
        if unverified {
            self.out.push_str("failedISel: true\n");
        }
        for (index, &(physical, copy)) in machine.live_ins.iter().enumerate() {
            self.out.push_str(if index == 0 { "liveins:\n  - { reg: '" } else { "  - { reg: '" });
            self.register(physical.into());
            self.out.push_str("', virtual-reg: '");
            self.register(copy.into());
            self.out.push_str("' }\n");
        }
        self.frame();
        target.write_function_info(self.context, self.out);
        self.out.push_str("body: |\n");
        for block in (0..self.context.function.body.blocks.len() as u32)
            .filter(|&b| self.flow.is_reachable(b))
        {
            self.block(block, &block_id);
        }
        self.out.push_str("...\n");
    }

    fn frame(&mut self) {
        let frame = &*self.context.frame;
        let align = frame.objects.iter().map(|object| object.align).max().unwrap_or(1);
        self.out.push_str("frameInfo:\n  maxAlignment: ");
        self.number(align);
        self.out.push_str(if frame.has_calls {
            "\n  hasCalls: true\n"
        } else {
            "\n  hasCalls: false\n"
        });
        if frame.has_tail_call {
            self.out.push_str("  hasTailCall: true\n");
        }
        for (id, (offset, size)) in frame.arguments.iter().enumerate() {
            let heading = if id == 0 { "fixedStack:\n" } else { "" };
            let _ = writeln!(
                self.out,
                "{heading}  - {{ id: {id}, offset: {offset}, size: {size}, alignment: 4 }}"
            );
        }
        for (id, object) in frame.objects.iter().enumerate() {
            let heading = if id == 0 { "stack:\n" } else { "" };
            let _ = writeln!(
                self.out,
                "{heading}  - {{ id: {id}, size: {}, alignment: {} }}",
                object.size, object.align
            );
        }
        if frame.is_dynamic {
            let (heading, id) =
                (if frame.is_empty() { "stack:\n" } else { "" }, frame.objects.len());
            let _ = writeln!(
                self.out,
                "{heading}  - {{ id: {id}, type: variable-sized, alignment: 1 }}"
            );
        }
    }

    fn block(&mut self, block: u32, block_id: impl Fn(u32) -> BlockId) {
        let (body, machine) = (&self.context.function.body, &*self.context.machine);
        self.out.push_str("  bb.");
        self.number(block_id(block).0);
        self.out.push_str(" (%ir-block.");
        self.name(body.locals[body.blocks[block as usize].label.index()].name);
        // Without this line LLVM would guess that a block with no branch falls through.
        self.out.push_str("):\n    successors:");
        let weights = self.successor_weights(block);
        let total: u64 = weights.iter().map(|&(_, weight)| weight).sum();
        for (index, &(successor, weight)) in weights.iter().enumerate() {
            self.out.push_str(if index == 0 { " %bb." } else { ", %bb." });
            self.number(block_id(successor).0);
            self.out.push('(');
            self.number(weight * ALWAYS / total);
            self.out.push(')');
        }
        self.out.push('\n');
        if block == 0 && !machine.live_ins.is_empty() {
            for (index, &(physical, _)) in machine.live_ins.iter().enumerate() {
                self.out.push_str(if index == 0 { "    liveins: " } else { ", " });
                self.register(physical.into());
            }
            self.out.push('\n');
            for &(physical, copy) in &machine.live_ins {
                self.instruction(&MachineInst::copy(copy, physical));
            }
        }
        let code = &machine.blocks[block_id(block).0 as usize];
        for instruction in code.phis.iter().chain(&machine.instructions[code.instructions.clone()])
        {
            self.instruction(instruction);
        }
    }

    /// Each successor with how often it is taken: by the IR's profile, else loops mostly go on.
    fn successor_weights(&self, block: u32) -> SmallVec<[(u32, u64); 2]> {
        let (module, body) = (self.context.module, &self.context.function.body);
        let profile =
            module.attached(body.terminator(block).attachments, "prof").unwrap_or_default();
        let mut profile = profile.iter().filter_map(|item| item.as_int());
        let innermost = self.flow.loops_around(block).next();
        let mut weights = SmallVec::<[(u32, u64); 2]>::new();
        for successor in body.successors(block) {
            let guess = match innermost {
                _ if matches!(body.terminator(successor).op, Op::Unreachable) => 1,
                Some(header) if !self.flow.is_in_loop(successor, header) => 1 << 10,
                _ => 31 << 10,
            };
            let weight = profile.next().map_or(guess, |weight| weight.clamp(1, u32::MAX.into()));
            if weights.iter().all(|&(known, _)| known != successor) {
                weights.push((successor, weight));
            }
        }
        weights
    }

    #[inline(always)]
    fn number(&mut self, number: impl itoa::Integer + TryInto<usize>) {
        let format = move |out: &mut String| out.push_str(itoa::Buffer::new().format(number));
        self.phrases.numbers.write(self.out, number.try_into().unwrap_or(usize::MAX), format);
    }

    fn name(&mut self, name: Name<'_>) {
        match name {
            Name::Text(text) => yaml::write_printable(self.out, text),
            Name::Slot(slot) => self.number(slot),
        }
    }
}
