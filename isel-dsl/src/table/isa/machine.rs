//! Reads the `Machine`, its calling conventions and its library calls.

use isel_runtime::isa::{
    CallingConv, DataRelocation, ElfFacts, IsaBuffers, LibraryCall, Machine, RegisterBank,
};
use isel_runtime::{InstId, Opcode, PhysReg, ValueType};

use super::{Compiler, Made};
use crate::model::{InstructionFlags, Reported};
use crate::patterns::{Outcome, Patterns, Step};
use crate::records::RecordId;

impl Compiler<'_> {
    pub(super) fn machine(&mut self, buffers: &mut IsaBuffers) -> Made<()> {
        let records = self.records;
        let record = match records.defs_of_named("Machine")[..] {
            [] => return Ok(()),
            [only] => only,
            [_, second, ..] => {
                return Err(self.error(second, "Triple", "a file has only one Machine"));
            }
        };
        let conventions = records.defs_of_named("CallingConv");
        if conventions.is_empty() {
            return Err(self.error(record, "Triple", "a Machine needs a def of CallingConv"));
        }
        let register = |field| records.def_field(record, field).and_then(|def| self.register(def));
        let [stack_pointer, frame_pointer, return_address] =
            ["StackPointer", "FramePointer", "ReturnAddress"].map(register);
        let stack_pointer = self.need(record, "StackPointer", stack_pointer)?;
        let constants = records.defs_of_named("Register").into_iter();
        let constants = constants.filter(|&def| self.flag(def, "isConstant"));
        let constants: Vec<_> = constants.filter_map(|def| self.register(def)).collect();
        let mut reserved = self.registers(record, "Reserved");
        reserved.extend(constants.iter().copied().chain([stack_pointer]).chain(return_address));
        let machine = Machine {
            abi: self.text(record, "ABI"),
            reserved,
            constants,
            flow_graphs: self.flow_graphs()?,
            stack_pointer,
            frame_pointer,
            frame_pointer_offset: self.number::<i16>(record, "FramePointerOffset")?.into(),
            return_address,
            pushed_bytes: self.number::<u16>(record, "PushedByCall")?.into(),
            stack_alignment: self.alignment(record, "StackAlignment")?,
            function_alignment: self.alignment(record, "FunctionAlignment")?,
            inline_accesses: self.number(record, "InlineAccesses")?,
            conventions: self.each(conventions, Self::convention)?,
            library: self.each(records.defs_of_named("LibraryCall"), Self::library_call)?,
            call: self.node_named("call")?,
            ret: self.node_named("ret")?,
            indirect_jump: self.node_named("brind")?,
            jump: self.jump(record)?,
            spill: self.instruction_named("SPILL")?,
            reload: self.instruction_named("RELOAD")?,
            add_offset: self.instruction_named("ADD_OFFSET")?,
            assembly_header: self.text(record, "AsmHeader"),
            elf: ElfFacts {
                machine: self.number(record, "ElfMachine")?,
                flags: self.number(record, "ElfFlags")?,
                data_relocations: self.each(
                    records.def_list_field(record, "DataRelocations"),
                    Self::data_relocation,
                )?,
            },
        };
        buffers.lowers_calls = !machine.conventions[0].arguments.is_empty();
        let is_unlike = |it: &CallingConv| {
            it.arguments.is_empty() == buffers.lowers_calls
                || it.results.is_empty() == buffers.lowers_calls
        };
        if let Some(position) = machine.conventions.iter().position(is_unlike) {
            let message = "either all conventions have 'Arguments' and 'Results', or none has";
            let convention = records.defs_of_named("CallingConv")[position];
            return Err(self.error(convention, "Arguments", message));
        }
        buffers.set_machine(&machine);
        buffers.triple = self.text(record, "Triple");
        buffers.data_layout = self.text(record, "DataLayout");
        if buffers.data_layout.split('-').any(|item| item == "E") {
            return Err(self.error(record, "DataLayout", "a Machine must be little-endian"));
        }
        Ok(())
    }

    /// The passes put code before a block's terminators, and save registers around calls.
    pub(super) fn check_control(&mut self, patterns: &Patterns) {
        let jump = (InstructionFlags::TERMINATOR, "isTerminator");
        let call = (InstructionFlags::CALL, "isCall");
        for (name, (flag, field)) in
            [("br", jump), ("brcond", jump), ("brind", jump), ("ret", jump), ("call", call)]
        {
            let node = self.records.def(name).and_then(|def| self.model.meanings.operator(def));
            for pattern in patterns.selections.iter().filter(|it| it.root == node) {
                let Outcome::Replace { recipe, .. } = pattern.outcome else { continue };
                let last =
                    patterns.recipes[recipe].steps.iter().rev().find_map(|step| match step {
                        Step::Instruction(step) => Some(&self.model.instructions[step.instruction]),
                        _ => None,
                    });
                if let Some(last) = last.filter(|it| !it.flags.contains(flag)) {
                    let message =
                        format!("'{}' stands for `{name}`, and so needs {field}", last.name);
                    self.error(last.record, field, message);
                }
            }
        }
    }

    fn each<T>(
        &mut self,
        defs: impl IntoIterator<Item = RecordId>,
        read: fn(&mut Self, RecordId) -> Made<T>,
    ) -> Made<Vec<T>> {
        defs.into_iter().map(|def| read(self, def)).collect()
    }

    fn registers(&self, record: RecordId, field: &str) -> Vec<PhysReg> {
        self.records.def_list_field(record, field).filter_map(|def| self.register(def)).collect()
    }

    fn alignment(&mut self, record: RecordId, field: &str) -> Made<u32> {
        let bytes: u16 = self.number(record, field)?;
        if !bytes.is_power_of_two() {
            return Err(self.error(record, field, format!("'{field}' must be a power of two")));
        }
        Ok(bytes.into())
    }

    fn node(&self, def: Option<RecordId>) -> Option<Opcode> {
        Some(self.numbering.opcodes[self.model.meanings.operator(def?)?])
    }

    fn node_named(&self, name: &str) -> Made<Opcode> {
        self.node(self.records.def(name)).ok_or(Reported)
    }

    fn instruction_named(&self, name: &str) -> Made<InstId> {
        self.records.def(name).and_then(|def| self.instruction_id(def)).ok_or(Reported)
    }

    fn jump(&mut self, record: RecordId) -> Made<InstId> {
        let id = self.records.def_field(record, "Jump").and_then(|def| self.instruction(def));
        let id = self.need(record, "Jump", id)?;
        if self.operands(id)?.len() != 1
            || !self.flag(self.model.instructions[id].record, "isTerminator")
        {
            let message = "'Jump' must be a terminator whose one operand is a label";
            return Err(self.error(record, "Jump", message));
        }
        Ok(self.numbering.instructions[id])
    }

    fn flow_graphs(&mut self) -> Made<Vec<u8>> {
        let classes = self.numbering.class_order.iter().map(|&id| self.model.classes[id].record);
        self.each(classes.collect::<Vec<_>>(), |this, class| {
            match this.records.field(class, "FlowGraph") {
                Some(_) => this.number(class, "FlowGraph"),
                None => Ok(0),
            }
        })
    }

    fn type_field(&mut self, record: RecordId, field: &str) -> Made<ValueType> {
        let ty = self.records.def_field(record, field).and_then(|def| self.value_type(def));
        self.need(record, field, ty.filter(|ty| ty.is_data()))
    }

    fn bank(&mut self, record: RecordId) -> Made<RegisterBank> {
        Ok(RegisterBank {
            ty: self.type_field(record, "Type")?,
            registers: self.registers(record, "Registers"),
        })
    }

    fn banks(&mut self, record: RecordId, field: &str) -> Made<Vec<RegisterBank>> {
        let banks = self.each(self.records.def_list_field(record, field), Self::bank)?;
        let is_word =
            |ty: ValueType| ty.is_int() && !ty.is_vector() && matches!(ty.bits(), 8 | 16 | 32 | 64);
        if banks.first().is_some_and(|bank| !is_word(bank.ty)) {
            let message = format!("'{field}' must start with the CCRegisters of an integer word");
            return Err(self.error(record, field, message));
        }
        Ok(banks)
    }

    fn convention(&mut self, record: RecordId) -> Made<CallingConv> {
        let names = self.records.list_field(record, "Names").unwrap_or_default();
        Ok(CallingConv {
            names: names
                .iter()
                .filter_map(|&it| self.records.as_str(it))
                .map(str::to_owned)
                .collect(),
            arguments: self.banks(record, "Arguments")?,
            results: self.banks(record, "Results")?,
            callee_saved: self.registers(record, "CalleeSaved"),
            most_words: self.number::<u32>(record, "MostWords")?.max(1),
            splits_scalars: self.flag(record, "SplitsScalars"),
            overflows_into_words: self.flag(record, "OverflowsIntoWords"),
            extends_to_word: self.flag(record, "ExtendsToWord"),
            copies_onto_stack: self.flag(record, "CopiesOntoStack"),
            returns_result_address: self.flag(record, "ReturnsResultAddress"),
            has_variadic_words: self.flag(record, "HasVariadicWords"),
        })
    }

    fn library_call(&mut self, record: RecordId) -> Made<LibraryCall> {
        let node = self.node(self.records.def_field(record, "Node"));
        Ok(LibraryCall {
            predicates: self.predicates(record),
            node: self.need(record, "Node", node)?,
            ty: self.type_field(record, "Type")?,
            operand: self.type_field(record, "OperandType")?,
            is_signed: self.flag(record, "IsSigned"),
            name: self.text(record, "Name"),
        })
    }

    fn data_relocation(&mut self, record: RecordId) -> Made<DataRelocation> {
        let bytes = self.number(record, "Bytes")?;
        if !matches!(bytes, 1 | 2 | 4 | 8) {
            return Err(self.error(record, "Bytes", "an address in data has 1, 2, 4 or 8 bytes"));
        }
        Ok(DataRelocation { bytes, relocation: self.number(record, "Relocation")? })
    }
}
