//! Puts operands into the bits of an encoding. What does not fit is never cut.

use super::InstructionSet;
use crate::Error;
use crate::error::Result;
use crate::operands::OperandExt;
use isel_runtime::isa::{Encoding, Field, Sign};
use isel_runtime::{Callbacks, InstId, Operand, OperandSite, PhysReg, Register, format};

/// The bits of an instruction, lowest word first, and how many bytes they fill.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bits {
    pub words: [u64; 4],
    pub size: u32,
    /// Whether one of its fields holds a symbol or a label.
    pub has_address: bool,
}

impl Bits {
    #[inline]
    pub fn append_to(self, out: &mut Vec<u8>) {
        let end = out.len() + self.size as usize;
        out.extend_from_slice(self.words.map(u64::to_le_bytes).as_flattened());
        out.truncate(end);
    }

    fn push_literal(&mut self, literal: u64, size: u32) {
        for byte in &literal.to_le_bytes()[..size as usize] {
            self.words[self.size as usize / 8] |= u64::from(*byte) << (self.size % 8 * 8);
            self.size += 1;
        }
    }
}

#[inline]
fn ones(count: u8) -> u64 {
    u64::MAX >> (64 - count)
}

/// Whether a field takes immediates with no test, encoder or literal.
#[inline]
fn is_plain(field: &Field) -> bool {
    field.takes_values && field.test.is_none() && field.encoder.is_none() && field.literal.is_none()
}

/// Whether a field's bits tell all of an immediate.
#[inline]
fn holds(field: &Field, value: i64) -> bool {
    let held = field.held;
    let Some(top) = held.checked_ilog2() else { return value == 0 };
    let (holes, high) = (value as u64 & !held & ones(top as u8 + 1), value >> top);
    holes == 0
        && match field.sign {
            _ if top == 63 => true,
            Sign::Unsigned => matches!(high, 0 | 1),
            Sign::Signed => matches!(high, -1 | 0),
            Sign::Either => matches!(high, -1..=1),
        }
}

#[inline]
pub(crate) fn insert(bits: &mut Bits, field: &Field, value: u64) {
    for run in &field.runs {
        bits.words[usize::from(run.to / 64)] |=
            (value >> run.from & ones(run.length)) << (run.to % 64);
    }
}

impl InstructionSet<'_> {
    /// Appends the bytes of an instruction whose operands are physical registers and immediates.
    ///
    /// # Errors
    /// If the subtarget has no encoding that holds the operands.
    pub fn encode(
        &self,
        opcode: InstId,
        operands: &[Operand],
        callbacks: &dyn Callbacks,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        if operands.iter().any(|it| matches!(it, Operand::Symbol(_) | Operand::Block(_))) {
            return Err(Error::new(
                "a symbol or a label has a value only in a function that is assembled",
            ));
        }
        let found = self.first_fit(opcode, operands, 0, None, callbacks);
        let (_, bits) =
            found.ok_or_else(|| Error::new(self.misfit(opcode, operands, None, callbacks)))?;
        bits.append_to(out);
        Ok(())
    }

    /// The bytes of an instruction whose registers are physical, if the subtarget has an encoding that
    /// holds its operands. A label counts as near.
    #[inline]
    pub fn size(
        &self,
        opcode: InstId,
        operands: &[Operand],
        callbacks: &dyn Callbacks,
    ) -> Option<u32> {
        self.first_fit(opcode, operands, 0, None, callbacks).map(|it| it.1.size)
    }

    /// The same for an instruction that is known to have such an encoding. It seldom has to try the operands.
    #[inline]
    pub fn size_of_valid(
        &self,
        opcode: InstId,
        operands: &[Operand],
        callbacks: &dyn Callbacks,
    ) -> Option<u32> {
        let encodings = &self.facts(opcode).encodings;
        let is_register = |it: &Field| {
            matches!(operands.get(it.operand as usize), Some(Operand::Register { .. }))
        };
        let size = encodings.first()?.size;
        let has_that_size = |it: &Encoding| {
            it.size == size && it.fields.iter().all(|it| it.literal.is_none() || is_register(it))
        };
        if encodings.iter().all(has_that_size) {
            Some(size)
        } else {
            self.size(opcode, operands, callbacks)
        }
    }

    /// Whether there is such an encoding.
    #[inline]
    pub fn fits(&self, opcode: InstId, operands: &[Operand], callbacks: &dyn Callbacks) -> bool {
        self.size(opcode, operands, callbacks).is_some()
    }

    /// The first encoding from `first` on that holds the operands, and its bits. `distance` is that of the
    /// label from the instruction's start; with none, any encoding holds a label.
    #[inline]
    pub(crate) fn first_fit(
        &self,
        opcode: InstId,
        operands: &[Operand],
        first: usize,
        distance: Option<i64>,
        callbacks: &dyn Callbacks,
    ) -> Option<(usize, Bits)> {
        for (number, it) in (first..).zip(self.facts(opcode).encodings.get(first..)?) {
            if it.predicates.iter().all(|&it| callbacks.predicate(it))
                && let Ok(bits) = self.fill(opcode, it, operands, distance, callbacks)
            {
                return Some((number, bits));
            }
        }
        None
    }

    /// An encoding's bits, or the first field that does not hold its operand.
    #[inline]
    fn fill<'e>(
        &self,
        opcode: InstId,
        encoding: &'e Encoding,
        operands: &[Operand],
        distance: Option<i64>,
        callbacks: &dyn Callbacks,
    ) -> std::result::Result<Bits, &'e Field> {
        let words = std::array::from_fn(|at| encoding.bits.get(at).copied().unwrap_or(0));
        let mut bits = Bits { words, size: encoding.size, has_address: false };
        // A symbol's literal is left to a linker, and has no number.
        let mut literal: Option<Option<i64>> = None;
        for field in &encoding.fields {
            let position = field.operand as usize;
            let operand = operands.get(position).ok_or(field)?;
            let site = |imm| OperandSite { imm, operand: *operand, operands, position, opcode };
            let value = match *operand {
                Operand::Register { register: Register::Physical(register), .. } => {
                    self.register_bits(field, register, site, callbacks)
                }
                Operand::Immediate(imm) if is_plain(field) => {
                    holds(field, imm).then_some(imm as u64)
                }
                _ => {
                    bits.has_address |= matches!(operand, Operand::Symbol(_) | Operand::Block(_));
                    self.value_bits(encoding, field, site(0), distance, &mut literal, callbacks)
                }
            };
            insert(&mut bits, field, value.ok_or(field)?);
        }
        if let Some(literal) = literal {
            bits.push_literal(literal.unwrap_or(0) as u64, encoding.literal_size);
        }
        Ok(bits)
    }

    /// The bits of a number, a symbol or a label. Operands may share the instruction's one literal.
    #[inline(never)]
    fn value_bits(
        &self,
        encoding: &Encoding,
        field: &Field,
        site: OperandSite<'_>,
        distance: Option<i64>,
        literal: &mut Option<Option<i64>>,
        callbacks: &dyn Callbacks,
    ) -> Option<u64> {
        let escape = field.literal.filter(|_| encoding.literal_size > 0);
        let imm = match (site.operand, distance) {
            (Operand::Immediate(imm), _) => imm,
            (Operand::Float(_, bits), _) => bits as i64,
            (Operand::Symbol(symbol), _) => {
                let value = match field.literal {
                    None => Some(0),
                    Some(_) if literal.replace(None).is_some() => None,
                    Some(_) => escape.map(|it| it.escape.into()),
                };
                return value.filter(|_| usize::from(symbol.relocation) < field.fixups.len());
            }
            (Operand::Block(_), None) => return field.takes_values.then_some(0),
            (Operand::Block(_), Some(distance)) => {
                let imm = distance - if field.counts_from_end { encoding.size.into() } else { 0 };
                return self.immediate_bits(field, OperandSite { imm, ..site }, callbacks);
            }
            _ => return None,
        };
        let site = OperandSite { imm, ..site };
        self.immediate_bits(field, site, callbacks).or_else(|| {
            let number = callbacks.encode_operand(escape?.encoder, site)?;
            let fits = format::fits(number.into(), 8 * encoding.literal_size);
            let is_shared = *literal.get_or_insert(Some(number)) == Some(number);
            (fits && is_shared).then_some(escape?.escape.into())
        })
    }

    #[inline]
    pub(crate) fn immediate_bits(
        &self,
        field: &Field,
        site: OperandSite<'_>,
        callbacks: &dyn Callbacks,
    ) -> Option<u64> {
        if !field.takes_values
            || field.test.is_some_and(|test| !self.passes(callbacks, test, site.imm))
        {
            return None;
        }
        let value =
            field.encoder.map_or(Some(site.imm), |it| callbacks.encode_operand(it, site))?;
        holds(field, value).then_some(value as u64)
    }

    #[inline(always)]
    fn register_bits<'o>(
        &self,
        field: &Field,
        register: PhysReg,
        site: impl FnOnce(i64) -> OperandSite<'o>,
        callbacks: &dyn Callbacks,
    ) -> Option<u64> {
        let (file, class) = (&self.registers, field.class?);
        let register = file.find(register)?;
        let is_taken = file.is_in(register, class) || file.members(class).is_empty();
        let imm = is_taken.then(|| file.encoding(register) as i64)?;
        let value =
            field.encoder.map_or(Some(imm), |it| callbacks.encode_operand(it, site(imm)))? as u64;
        (value & !(field.held | field.implied) == 0).then_some(value)
    }

    /// Why no encoding holds the operands. The last one that the subtarget has is the most general.
    #[cold]
    pub(crate) fn misfit(
        &self,
        opcode: InstId,
        operands: &[Operand],
        distance: Option<i64>,
        callbacks: &dyn Callbacks,
    ) -> String {
        let (desc, encodings) =
            (self.tables.description.instruction(opcode), &self.facts(opcode).encodings);
        let last =
            encodings.iter().rfind(|it| it.predicates.iter().all(|&it| callbacks.predicate(it)));
        let Some(Err(field)) = last.map(|it| self.fill(opcode, it, operands, distance, callbacks))
        else {
            return match encodings.is_empty() {
                true => {
                    format!("{} has no encoding, and no expansion for these operands", desc.name)
                }
                false => format!("this CPU has no encoding of {}", desc.name),
            };
        };
        let (held, name) =
            (field.held, desc.operands.get(field.operand as usize).map_or("", |it| it.name));
        let sign = match field.sign {
            Sign::Unsigned => " unsigned",
            Sign::Signed => " signed",
            Sign::Either => "",
        };
        let room = match (held.checked_ilog2(), held.trailing_zeros()) {
            _ if field.encoder.is_some() || field.test.is_some() => String::new(),
            (None, _) => ", which must be 0".to_owned(),
            (Some(top), 0) => format!(", which has {}{sign} bits", top + 1),
            (Some(top), low) => {
                format!(", which has {}{sign} bits and is a multiple of {}", top + 1, 1u64 << low)
            }
        };
        let (what, room) = match operands.get(field.operand as usize) {
            None => return format!("the operand ${name} of {} is missing", desc.name),
            Some(Operand::Immediate(value)) => (value.to_string(), room),
            Some(Operand::Block(_)) => {
                (format!("a distance of {} bytes", distance.unwrap_or(0)), room)
            }
            Some(Operand::Symbol(_)) => {
                ("a symbol".to_owned(), ", which has no such fixup".to_owned())
            }
            Some(other) => {
                let name = other.physical().map(|it| self.tables.description.register_name(it));
                (
                    name.map_or("this".to_owned(), |name| format!("the register {name}")),
                    String::new(),
                )
            }
        };
        format!("{what} does not fit the operand ${name} of {}{room}", desc.name)
    }
}
