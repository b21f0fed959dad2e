//! Prints MIR as LLVM 19 reads it: a YAML document with the IR, then one for each machine function.

mod adapter;
mod assembly;
mod instruction;
mod phrases;
mod yaml;

pub use adapter::{Mapping, MirAdapter, MirNames};
pub(super) use phrases::Phrases;
pub(super) use yaml::{embedded_module, write_module_document};

use crate::ir::{self, GlobalId, LocalNames, Module};
use isel_runtime::{BlockId, Description, MachineFunction, StackArgument};
use std::fmt::Write;

/// Prints one function.
pub(super) struct Writer<'a> {
    out: &'a mut String,
    phrases: &'a mut Phrases,
    module: &'a Module,
    /// The names in the function's IR, which blocks and memory accesses refer to.
    locals: LocalNames<'a>,
    machine: &'a MachineFunction,
    description: &'a Description<'a>,
    adapter: &'a dyn MirAdapter,
    names: MirNames,
}

impl<'a> Writer<'a> {
    pub fn new(
        out: &'a mut String,
        phrases: &'a mut Phrases,
        module: &'a Module,
        id: GlobalId,
        machine: &'a MachineFunction,
        description: &'a Description<'a>,
        adapter: &'a dyn MirAdapter,
    ) -> Self {
        let locals = LocalNames::new(
            &module.global(id).as_function().expect("the global is a function").body,
        );
        Self { out, phrases, module, locals, machine, description, adapter, names: adapter.names() }
    }

    /// With `is_unverified`, llc does not verify the function as it reads it.
    pub fn function(&mut self, is_unverified: bool) {
        let machine = self.machine;
        self.out.push_str("---\nname: ");
        yaml::write_scalar(self.out, &machine.name);
        self.out.push_str("\ntracksRegLiveness: true");
        if is_unverified {
            self.out.push_str("\nfailedISel: true");
        }
        // Only final code is laid out. It has no virtual registers and no stack objects.
        let is_final = !machine.layout.is_empty();
        for (index, &(physical, copy)) in machine.live_ins.iter().enumerate().filter(|_| !is_final)
        {
            if index == 0 {
                self.out.push_str("\nliveins:");
            }
            self.out.push_str("\n  - { reg: '");
            self.register(physical.into());
            self.out.push_str("', virtual-reg: '");
            self.register(copy.into());
            self.out.push_str("' }");
        }
        if !is_final {
            self.frame();
        }
        let adapter = self.adapter;
        self.document().mapping("machineFunctionInfo", |info| adapter.function_info(machine, info));
        self.out.push_str("\nbody: |\n");
        let numbered = machine.block_ids().filter(|_| !is_final);
        numbered.chain(machine.layout.iter().copied()).for_each(|block| self.block(block));
        self.out.push_str("...\n");
    }

    #[inline(always)]
    fn document(&mut self) -> Mapping<'_> {
        Mapping { out: self.out, phrases: self.phrases, description: self.description, depth: 0 }
    }

    fn frame(&mut self) {
        let frame = &self.machine.frame;
        self.document().mapping("frameInfo", |info| {
            let align = frame.objects.iter().map(|object| object.align).max();
            info.number("maxAlignment", align.unwrap_or(1));
            if frame.has_calls {
                info.flag("hasCalls", true);
            }
            if frame.has_tail_call {
                info.flag("hasTailCall", true);
            }
        });
        for (id, StackArgument { offset, size }) in frame.arguments.iter().enumerate() {
            let heading = if id == 0 { "\nfixedStack:" } else { "" };
            let _ = write!(
                self.out,
                "{heading}\n  - {{ id: {id}, offset: {offset}, size: {size}, alignment: 4 }}"
            );
        }
        if frame.is_dynamic || !frame.objects.is_empty() {
            self.out.push_str("\nstack:");
        }
        for (id, object) in frame.objects.iter().enumerate() {
            let _ = write!(
                self.out,
                "\n  - {{ id: {id}, size: {}, alignment: {} }}",
                object.size, object.align
            );
        }
        if frame.is_dynamic {
            let _ = write!(
                self.out,
                "\n  - {{ id: {}, type: variable-sized, alignment: 1 }}",
                frame.objects.len()
            );
        }
    }

    fn block(&mut self, id: BlockId) {
        let (machine, block) = (self.machine, self.machine.block(id));
        self.out.push_str("  bb.");
        self.number(id.0);
        if let Some(origin) = block.origin {
            self.out.push_str(" (%ir-block.");
            self.locals.write_block(self.out, ir::BlockId::from_raw(origin));
            self.out.push(')');
        }
        // Without this line LLVM would guess that a block with no branch falls through.
        self.out.push_str(":\n    successors:");
        for (index, edge) in block.successors().iter().enumerate() {
            self.out.push_str(if index == 0 { " %bb." } else { ", %bb." });
            self.number(edge.target.0);
            self.out.push('(');
            self.number(edge.probability.0);
            self.out.push(')');
        }
        self.out.push('\n');
        let inputs =
            if id.0 == 0 && machine.layout.is_empty() { &machine.live_ins[..] } else { &[] };
        if !inputs.is_empty() || !block.live_ins.is_empty() {
            self.out.push_str("    liveins: ");
            for physical in inputs.iter().map(|it| it.0).chain(block.live_ins.iter().copied()) {
                self.register(physical.into());
                self.out.push_str(", ");
            }
            self.out.truncate(self.out.len() - ", ".len());
            self.out.push('\n');
        }
        block.phis.iter().for_each(|phi| self.instruction(phi));
        block.instructions.iter().for_each(|instruction| self.instruction(instruction));
    }

    #[inline(always)]
    fn number(&mut self, number: impl itoa::Integer + TryInto<usize>) {
        let format = move |out: &mut String| out.push_str(itoa::Buffer::new().format(number));
        self.phrases.numbers.write(self.out, number.try_into().unwrap_or(usize::MAX), format);
    }
}
