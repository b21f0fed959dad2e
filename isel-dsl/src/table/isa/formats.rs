//! Gives each instruction the encodings of its `Formats`, with the numbers of its `Operation`.

use isel_runtime::isa::Encoding;
use rustc_hash::{FxHashMap, FxHashSet};

use super::encodings::SIZE_LIMIT;
use super::{Compiler, Made};
use crate::model::InstructionId;
use crate::records::RecordId;

impl Compiler<'_> {
    pub(super) fn formats(&mut self) {
        let (records, model) = (self.records, self.model);
        let operation_of = |record| records.str_field(record, "Operation").unwrap_or_default();
        let (all, mut numbers) = (records.defs_of_named("OpcodeNumber"), FxHashMap::default());
        for &number in &all {
            let key = (records.def_field(number, "Space"), operation_of(number));
            if numbers.insert(key, number).is_some() {
                self.error(
                    number,
                    "Operation",
                    format!("'{}' has two numbers in one space", key.1),
                );
            }
        }
        let (mut used, mut linted) = (FxHashSet::default(), FxHashSet::default());
        for (id, instruction) in model.instructions.iter_enumerated() {
            let operation = operation_of(instruction.record);
            for format in records.def_list_field(instruction.record, "Formats") {
                for space in records.def_list_field(format, "Spaces") {
                    if let Some(&number) = numbers.get(&(Some(space), operation)) {
                        used.insert(operation);
                        _ = self.add_format(id, format, space, number, linted.insert(format));
                    }
                }
            }
        }
        for number in all.into_iter().filter(|&it| !used.contains(operation_of(it))) {
            let operation = operation_of(number);
            let message = format!("no instruction has the operation '{operation}' in this space");
            self.error(number, "Operation", message);
        }
    }

    fn add_format(
        &mut self,
        id: InstructionId,
        format: RecordId,
        space: RecordId,
        number: RecordId,
        is_first: bool,
    ) -> Made<()> {
        let (records, inst) = (self.records, self.inst(format)?);
        let (opcode, literal_size): (u64, u32) =
            (self.number(number, "Number")?, self.number(format, "LiteralSize")?);
        if is_first && (literal_size > 8 || inst.len() / 8 + literal_size as usize > SIZE_LIMIT) {
            let message = format!("a literal has up to 8 of an encoding's {SIZE_LIMIT} bytes");
            return Err(self.error(format, "LiteralSize", message));
        }
        let opcode_bits = inst.iter().filter_map(|&bit| match records.as_bit_of_field(bit) {
            Some(("opcode", from)) => 1u64.checked_shl(from as u32),
            _ => None,
        });
        if opcode & !opcode_bits.fold(0, |held, bit| held | bit) != 0 {
            let message = format!("{opcode} does not fit the opcode of a format");
            return Err(self.error(number, "Number", message));
        }
        let mut operands = self.operands(id)?;
        self.override_types(format, &mut operands, true)?;
        let bits = self.sort_bits(format, inst, &operands, Some(opcode))?;
        if is_first {
            self.lint_unset_bits(format, &bits.unset);
        }
        let omitted = records.list_field(format, "Omitted").unwrap_or_default();
        let is_omitted = |name: &str| omitted.iter().any(|&it| records.as_str(it) == Some(name));
        let mut fields = self.fields(&operands, &bits)?;
        fields.retain(|it| !is_omitted(&operands[it.operand as usize].name));
        let text =
            self.text(format, "AsmString").replace("$mnemonic", &self.text(number, "Mnemonic"));
        let syntax = self.read_syntax(format, &text, &operands, true)?;
        let mut predicates = self.predicates(space);
        predicates.extend(self.predicates(format));
        predicates.extend(self.calls.stated(self.model, &self.model.instructions[id].predicates));
        let size = inst.len() as u32 / 8;
        let encoding =
            Encoding { predicates, size, literal_size, syntax, bits: bits.fixed, fields };
        self.facts_of(id).encodings.push(encoding);
        Ok(())
    }
}
