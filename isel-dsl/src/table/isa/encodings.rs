//! Reads `Inst` bits, and lints them.

use isel_runtime::ValueType;
use isel_runtime::isa::{BitRun, Encoding, Field, Fixup, Literal, Sign};
use rustc_hash::FxHashMap;

use super::{Compiler, Made, OperandInfo, number_code, position_of};
use crate::diagnostics::Diagnostic;
use crate::findings::Lint;
use crate::model::{ClassId, InstructionId, OperandKind, OperandTypeId, Reported, TypeKind};
use crate::records::{RecordId, Value, View};

/// The most bytes of one encoding.
pub(super) const SIZE_LIMIT: usize = 32;

/// An encoding's size, its fixed bits, and the bits that operands give.
type Shape = (u32, Vec<u64>, Vec<u64>);

/// The encodings so far, each with its instruction and its predicates.
#[derive(Default)]
pub(super) struct Written(FxHashMap<Shape, Vec<(InstructionId, Vec<u32>)>>);

/// The bits of `Inst`, sorted by where they come from.
pub(super) struct Bits {
    pub fixed: Vec<u64>,
    variable: Vec<u64>,
    pub unset: Vec<usize>,
    /// For each operand.
    runs: Vec<Vec<BitRun>>,
}

impl<'a> Compiler<'a> {
    pub(super) fn encodings(&mut self) {
        let (records, model) = (self.records, self.model);
        let alternatives = records.defs_of_named("AlternativeEncoding");
        for record in alternatives.into_iter().filter(|_| model.rust_code_blocks) {
            let id = records.def_field(record, "AliasOf").and_then(|def| self.instruction(def));
            if let Ok(id) = self.need(record, "AliasOf", id) {
                let predicates = self.predicates(record);
                _ = self.add_encoding(id, record, predicates);
            }
        }
        // In the order of the text, so that the later of two that are alike is blamed.
        let mut all: Vec<_> = model.instructions.iter_enumerated().collect();
        all.sort_by_key(|(_, instruction)| instruction.record);
        for (id, instruction) in all {
            let mut own = instruction.record;
            if let Some(choice) = records.def_field(own, "EncodingInfos") {
                let modes = records.def_list_field(choice, "Modes");
                for (mode, encoding) in modes.zip(records.def_list_field(choice, "Objects")) {
                    if records.name(mode) == "DefaultMode" {
                        own = encoding;
                    } else {
                        let predicates = self.predicates(mode);
                        _ = self.add_encoding(id, encoding, predicates);
                    }
                }
            }
            let is_real = !self.flag(instruction.record, "isPseudo");
            if is_real && records.field(own, "Inst").is_some() {
                _ = self.add_encoding(id, own, Vec::new());
            }
        }
    }

    /// Adds the encoding that `record` has for an instruction.
    fn add_encoding(
        &mut self,
        id: InstructionId,
        record: RecordId,
        mut predicates: Vec<u32>,
    ) -> Made<()> {
        let (records, instruction) = (self.records, &self.model.instructions[id]);
        let inst = self.inst(record)?;
        if !self.model.rust_code_blocks && self.code(record, "PostEncoderMethod").is_some() {
            return Err(Reported);
        }
        let size = inst.len() / 8;
        let mut operands = self.operands(id)?;
        let is_alternative = records.is_a_named(record, "AlternativeEncoding");
        if is_alternative {
            self.override_types(record, &mut operands, false)?;
        }
        let bits = self.sort_bits(record, inst, &operands, None)?;
        let fields = self.fields(&operands, &bits)?;
        let unheld = fields.iter().filter(|it| it.runs.is_empty());
        let unheld = unheld.map(|it| &operands[it.operand as usize]);
        let unheld: Vec<_> = unheld.filter(|it| !self.is_one_register(it.ty)).collect();
        predicates.extend(self.calls.stated(self.model, &instruction.predicates));
        self.lint_unset_bits(record, &bits.unset);
        if let Some(operand) = unheld.first().filter(|_| !is_alternative) {
            let message = format!("no bit of Inst holds the operand ${}", operand.name);
            let warning = Diagnostic::warning(records.span(record), message).with_help(format!(
                "declare a field `bits<n> {};` and put it into Inst",
                operand.name
            ));
            self.findings.add(records, Lint::UnencodedOperand, record, warning);
        }
        let shape = (size as u32, bits.fixed.clone(), bits.variable);
        self.lint_same_encoding(id, record, shape, &predicates);
        let (size, syntax) = (size as u32, Vec::new());
        let encoding =
            Encoding { predicates, size, literal_size: 0, syntax, bits: bits.fixed, fields };
        self.facts_of(id).encodings.push(encoding);
        Ok(())
    }

    /// The bits of a record's `Inst` that count.
    pub(super) fn inst(&mut self, record: RecordId) -> Made<&'a [Value]> {
        let records = self.records;
        let Some(View::Bits(inst)) = records.field(record, "Inst").map(|it| records.view(it))
        else {
            return Err(self.error(record, "Inst", "an encoding needs a field `bits<n> Inst`"));
        };
        Ok(&inst[..8 * self.size(record, inst.len())?])
    }

    /// A field for each operand, but for one that is tied to an operand which bits hold.
    pub(super) fn fields(&mut self, operands: &[OperandInfo], bits: &Bits) -> Made<Vec<Field>> {
        let mut fields = Vec::new();
        for (position, operand) in operands.iter().enumerate() {
            let is_twin = |(other, it): (usize, &OperandInfo)| {
                let are_tied =
                    it.tied_to == Some(position as u8) || operand.tied_to == Some(other as u8);
                are_tied && !bits.runs[other].is_empty()
            };
            if !bits.runs[position].is_empty() || !operands.iter().enumerate().any(is_twin) {
                fields.push(self.field(position, operand, bits.runs[position].clone())?);
            }
        }
        Ok(fields)
    }

    /// `Size`, or else all of `Inst`. A class may declare more bits than some instructions use.
    fn size(&mut self, record: RecordId, bits: usize) -> Made<usize> {
        let stated = self.records.int_field(record, "Size").filter(|&size| size != 0);
        let size = stated.map_or(bits / 8, |size| usize::try_from(size).unwrap_or(usize::MAX));
        let message = match stated {
            None if !bits.is_multiple_of(8) => {
                format!("Inst has {bits} bits, which are not whole bytes")
            }
            Some(stated) if size > bits / 8 => {
                format!("Size is {stated} bytes, but Inst has {bits} bits")
            }
            _ if size == 0 || size > SIZE_LIMIT => {
                format!("an encoding has 1 to {SIZE_LIMIT} bytes")
            }
            _ => return Ok(size),
        };
        Err(self.error(record, "Inst", message))
    }

    /// A format `is_shared` by instructions that may lack some of its operands.
    pub(super) fn override_types(
        &mut self,
        record: RecordId,
        operands: &mut [OperandInfo],
        is_shared: bool,
    ) -> Made<()> {
        let records = self.records;
        for argument in records.dag_field(record, "Operands").iter().flat_map(|dag| dag.args()) {
            let name = argument.name.map_or("", |name| records.text(name));
            let ty = argument.value.as_def().and_then(|def| self.model.meanings.operand_type(def));
            let Some((position, ty)) = position_of(operands, name).zip(ty) else {
                if is_shared && ty.is_some() {
                    continue;
                }
                let message =
                    format!("'${name}' must be an operand of the instruction, with a type");
                return Err(self.error(record, "Operands", message));
            };
            (operands[position].ty, operands[position].whole_ty) = (ty, ty);
        }
        Ok(())
    }

    /// With an `opcode`, the record is a format.
    pub(super) fn sort_bits(
        &mut self,
        record: RecordId,
        inst: &[Value],
        operands: &[OperandInfo],
        opcode: Option<u64>,
    ) -> Made<Bits> {
        let (records, words) = (self.records, vec![0; inst.len().div_ceil(64)]);
        let runs = vec![Vec::new(); operands.len()];
        let mut bits = Bits { fixed: words.clone(), variable: words, unset: Vec::new(), runs };
        for (to, &bit) in inst.iter().enumerate() {
            let (name, from) = match (records.view(bit), records.as_bit_of_field(bit)) {
                (View::Bit(bit), _) => {
                    bits.fixed[to / 64] |= u64::from(bit) << (to % 64);
                    continue;
                }
                (View::Unset, _) => {
                    bits.unset.push(to);
                    continue;
                }
                (_, Some((name, from @ ..64))) => (name, from),
                _ => {
                    let message = format!(
                        "bit {to} of Inst is {}, and no constant or one of an operand's 64 bits",
                        records.brief(bit)
                    );
                    return Err(self.error(record, "Inst", message));
                }
            };
            let Some(position) = position_of(operands, name) else {
                if let Some(opcode) = opcode {
                    bits.fixed[to / 64] |=
                        (u64::from(name == "opcode") & opcode >> from) << (to % 64);
                    continue;
                }
                let message =
                    format!("Inst has bits of '{name}', which has no value and is no operand");
                let error = Diagnostic::error(self.place(record, "Inst"), message)
                    .with_suggestion(name, operands.iter().map(|it| &*it.name));
                return Err(self.report(record, error));
            };
            bits.variable[to / 64] |= 1 << (to % 64);
            match bits.runs[position].last_mut() {
                Some(run)
                    if usize::from(run.from + run.length) == from
                        && usize::from(run.to) + usize::from(run.length) == to
                        && to % 64 != 0 =>
                {
                    run.length += 1;
                }
                _ => {
                    bits.runs[position].push(BitRun { from: from as u8, to: to as u16, length: 1 })
                }
            }
        }
        Ok(bits)
    }

    fn is_one_register(&self, ty: OperandTypeId) -> bool {
        matches!(self.model.operand_types[ty].kind,
            OperandKind::Class(class) if self.model.classes[class].members.len() == 1)
    }

    fn field(&mut self, position: usize, operand: &OperandInfo, runs: Vec<BitRun>) -> Made<Field> {
        let (model, ty) = (self.model, &self.model.operand_types[operand.ty]);
        let encoder = self.code(ty.record, "EncoderMethod");
        let whole = model.operand_types[operand.whole_ty].record;
        if !model.rust_code_blocks
            && (encoder.is_some() || self.code(whole, "EncoderMethod").is_some())
        {
            return Err(Reported);
        }
        if whole != ty.record && self.code(whole, "EncoderMethod").is_some() {
            let message =
                "an operand with parts cannot have an EncoderMethod: name its parts in Inst";
            return Err(self.error(whole, "EncoderMethod", message));
        }
        let held =
            runs.iter().fold(0, |held, run| held | u64::MAX >> (64 - run.length) << run.from);
        let (class, value_type) = match &ty.kind {
            &OperandKind::Class(class) | &OperandKind::RegisterOperand(class) => {
                (Some(class), None)
            }
            OperandKind::Value(by_mode) => (None, by_mode.simple().map(|id| &model.types[id])),
            OperandKind::Pointer | OperandKind::Unknown => (None, None),
        };
        let test = self.immediate_test(ty.record);
        let sign = match value_type {
            _ if self.flag(ty.record, "IsSigned") => Sign::Signed,
            Some(ty) if ty.kind == TypeKind::Other => Sign::Signed,
            // An immediate as wide as its type has no sign of its own.
            Some(ty) if encoder.is_none() && ty.bits == 64 - u64::leading_zeros(held) => {
                Sign::Either
            }
            _ if test.is_some() && encoder.is_none() => Sign::Either,
            _ => Sign::Unsigned,
        };
        let fixups = self.records.def_list_field(ty.record, "Fixups").filter(|_| self.is_native);
        let fixups: Vec<_> = fixups.collect();
        let literal = match self.code(ty.record, "LiteralMethod").filter(|_| self.is_native) {
            Some(method) => Some(Literal {
                escape: self.number(ty.record, "LiteralEscape")?,
                encoder: number_code(&mut self.calls.encoders, method),
            }),
            None => None,
        };
        Ok(Field {
            literal,
            operand: position as u32,
            class: class.map(|class| self.numbering.classes[class]),
            held,
            implied: class
                .filter(|_| encoder.is_none())
                .map_or(0, |it| self.implied_bits(it, held)),
            takes_values: !matches!(ty.kind, OperandKind::Class(_)),
            sign,
            test,
            encoder: encoder
                .filter(|_| self.is_native)
                .map(|it| number_code(&mut self.calls.encoders, it)),
            counts_from_end: self.flag(ty.record, "CountsFromEnd"),
            fixups: fixups.into_iter().map(|def| self.fixup(def)).collect::<Made<_>>()?,
            runs,
        })
    }

    /// The bits outside `held` that a class's registers have, if `held` alone tells them apart.
    fn implied_bits(&mut self, class: ClassId, held: u64) -> u64 {
        let known = self.implied.get(&(class, held)).copied();
        let implied = known.unwrap_or_else(|| self.find_implied_bits(class, held));
        self.implied.insert((class, held), implied);
        implied
    }

    fn find_implied_bits(&self, class: ClassId, held: u64) -> u64 {
        let (records, registers) = (self.records, &self.model.registers);
        let numbers = self.model.classes[class].members.iter().map(|&member| {
            let mut firsts = std::iter::successors(Some(&registers[member]), |it| {
                it.subregs.first().map(|&(_, part)| &registers[part])
            });
            let record = firsts.find_map(|it| it.record);
            record.and_then(|it| records.int_field(it, "HWEncoding")).unwrap_or(0) as u64
        });
        let (mut by_held, mut all) = (FxHashMap::default(), 0);
        for number in numbers {
            if *by_held.entry(number & held).or_insert(number) != number {
                return 0;
            }
            all |= number;
        }
        all & !held
    }

    fn fixup(&mut self, record: RecordId) -> Made<Fixup> {
        let transform = self.records.def_field(record, "Transform");
        Ok(Fixup {
            relocation: self.number(record, "Relocation")?,
            is_relative: self.flag(record, "IsRelative"),
            is_at_field: self.flag(record, "IsAtOperand"),
            transform: transform.and_then(|def| self.transform(def, ValueType::I64)),
        })
    }

    pub(super) fn lint_unset_bits(&mut self, record: RecordId, unset: &[usize]) {
        let range = |run: &[usize]| match run {
            [low, .., high] => format!("{high}...{low}"),
            _ => run[0].to_string(),
        };
        let ranges: Vec<_> = unset.chunk_by(|a, b| a + 1 == *b).rev().map(range).collect();
        if !ranges.is_empty() {
            let message = format!("Inst{{{}}} is left unset, and so is 0", ranges.join(", "));
            let warning = Diagnostic::warning(self.records.span(record), message);
            self.findings.add(self.records, Lint::UnsetEncodingBit, record, warning);
        }
    }

    fn lint_same_encoding(
        &mut self,
        id: InstructionId,
        record: RecordId,
        shape: Shape,
        predicates: &[u32],
    ) {
        /// So many encodings of one shape are compared with each further one.
        const KEPT: usize = 32;
        let instructions = &self.model.instructions;
        if self.flag(instructions[id].record, "isCodeGenOnly") {
            return;
        }
        let known = self.written.0.entry(shape).or_default();
        // Where one list has all of the other, some subtarget surely has both instructions.
        let within = |these: &[u32], those: &[u32]| these.iter().all(|it| those.contains(it));
        let clashes = |(other, its): &&(InstructionId, Vec<u32>)| {
            *other != id && (within(its, predicates) || within(predicates, its))
        };
        if let Some(&(other, _)) = known.iter().find(clashes) {
            let (this, other) = (&instructions[id], &instructions[other]);
            let message = format!("'{}' encodes like '{}'", this.name, other.name);
            let warning = Diagnostic::warning(self.records.span(record), message)
                .with_note_at(self.records.span(other.record), "that is defined here")
                .with_help("if they are one instruction, set isCodeGenOnly on one of them");
            self.findings.add(self.records, Lint::SameEncoding, record, warning);
        } else if known.len() < KEPT {
            known.push((id, predicates.to_vec()));
        }
    }
}
