//! Takes any run of bits out of any value, using only legal operations and shells.

use super::Legalizer;
use crate::Build;
use crate::nodes::Values;
use isel_runtime::{Dag, Extension, Opcode, Value, ValueType};

/// Whether a node only rearranges or states bits, so that `locate` sees through it.
pub(super) fn is_shell(dag: &Dag, node: Value) -> bool {
    match dag.opcode(node) {
        Opcode::TRUNCATE => !dag.ty(node).is_vector(),
        Opcode::BITCAST | Opcode::UNDEF | Opcode::CONSTANT | Opcode::CONSTANT_FP => true,
        opcode => is_composite(opcode),
    }
}

fn is_composite(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::BUILD_VECTOR | Opcode::BUILD_PAIR | Opcode::CONCAT_VECTORS)
}

/// For a node that is a run of its first operand's bits: where the run starts.
#[inline(always)]
pub(crate) fn extraction(dag: &Dag, node: Value) -> Option<u32> {
    let ty = dag.ty(node);
    let step = match dag.opcode(node) {
        Opcode::BITCAST => return Some(0),
        Opcode::TRUNCATE if !ty.is_vector() => return Some(0),
        Opcode::EXTRACT_ELEMENT | Opcode::EXTRACT_VECTOR_ELT | Opcode::EXTRACT_SUBVECTOR => {
            ty.element_bits()
        }
        _ => return None,
    };
    let offset = dag.as_unsigned(dag.operand(node, 1))?.saturating_mul(step.into());
    Some(offset.min(dag.ty(dag.operand(node, 0)).bits().into()) as u32)
}

/// The innermost value that holds `length` bits of `value` from `offset` on, and where it has them.
#[inline]
pub(crate) fn locate(dag: &Dag, value: Value, offset: u32, length: u32) -> (Value, u32) {
    let (value, offset) = descend(dag, value, offset, length);
    if !is_composite(dag.opcode(value)) {
        return (value, offset);
    }
    match adjoining(dag, value, offset, length) {
        Some((source, start, found)) if found == length => (source, start),
        _ => (value, offset),
    }
}

/// For bits that span the operands of a composite: the value that the first of them were cut from,
/// where it has them, and how many follow each other there as they do here.
fn adjoining(dag: &Dag, value: Value, offset: u32, length: u32) -> Option<(Value, u32, u32)> {
    let first = *dag.operands(value).first().filter(|_| is_composite(dag.opcode(value)))?;
    let width = dag.ty(first).bits();
    let piece = |done: u32| {
        let (index, skipped) = ((offset + done) / width, (offset + done) % width);
        let count = (width - skipped).min(length - done);
        Some((origin(dag, *dag.operands(value).get(index as usize)?, skipped, count), count))
    };
    let ((source, start), mut done) = piece(0)?;
    while done < length
        && let Some((_, count)) = piece(done).filter(|(next, _)| *next == (source, start + done))
    {
        done += count;
    }
    Some((source, start, done))
}

/// Like [`descend`], but it also looks through the nodes that take bits out of a wider value.
fn origin(dag: &Dag, mut value: Value, mut offset: u32, length: u32) -> (Value, u32) {
    loop {
        (value, offset) = descend(dag, value, offset, length);
        let skipped = match dag.as_node(value, Opcode::SRL) {
            Some([_, amount]) => dag.as_unsigned(amount).and_then(|amount| amount.try_into().ok()),
            None => extraction(dag, value),
        };
        let end = skipped.and_then(|skipped: u32| skipped.checked_add(offset + length));
        match end.filter(|&end| end <= dag.ty(dag.operand(value, 0)).bits()) {
            Some(end) => (value, offset) = (dag.operand(value, 0), end - length),
            None => return (value, offset),
        }
    }
}

/// Follows some bits into the one operand that holds them all, as far as that goes.
fn descend(dag: &Dag, mut value: Value, mut offset: u32, length: u32) -> (Value, u32) {
    loop {
        let opcode = dag.opcode(value);
        if !(Opcode::SIGN_EXTEND..=Opcode::CONCAT_VECTORS).contains(&opcode) {
            return (value, offset);
        }
        let Some(&first) = dag.operands(value).first() else { return (value, offset) };
        let width = dag.ty(first).bits();
        match opcode {
            Opcode::BITCAST => value = first,
            Opcode::TRUNCATE if !dag.ty(value).is_vector() => value = first,
            Opcode::ANY_EXTEND | Opcode::ZERO_EXTEND | Opcode::SIGN_EXTEND
                if !dag.ty(value).is_vector() && offset + length <= width =>
            {
                value = first;
            }
            _ if is_composite(opcode) && length <= width && offset % width + length <= width => {
                (value, offset) = (dag.operand(value, (offset / width) as usize), offset % width);
            }
            _ => return (value, offset),
        }
    }
}

/// The bits of a constant from `offset` on.
pub(crate) fn constant_bits(dag: &Dag, value: Value, offset: u32) -> Option<u64> {
    dag.as_bits(value).map(|bits| bits.checked_shr(offset).unwrap_or(0))
}

impl Legalizer<'_> {
    /// Replaces a node that only moves bits.
    pub(super) fn move_bits(&mut self, node: Value) -> Option<Value> {
        let ty = self.dag.ty(node);
        let extends = self.dag.opcode(node) == Opcode::ANY_EXTEND && !ty.is_vector();
        let offset = if extends { 0 } else { extraction(self.dag, node)? };
        Some(self.slice(self.dag.operand(node, 0), offset, ty))
    }

    /// The bits of `value` from `offset` on, as a `ty`. Those past its end are undefined.
    pub(super) fn slice(&mut self, value: Value, offset: u32, ty: ValueType) -> Value {
        let length = self.dag.ty(value).bits().saturating_sub(offset).min(ty.bits());
        self.run(value, offset, length, ty)
    }

    /// A `ty` whose low `length` bits are those of `value` from `offset` on.
    pub(super) fn run(&mut self, value: Value, offset: u32, length: u32, ty: ValueType) -> Value {
        if length == 0 {
            return self.dag.undef(ty);
        }
        let (value, offset) = locate(self.dag, value, offset, length);
        let from = self.dag.ty(value);
        if self.dag.opcode(value) == Opcode::UNDEF {
            return self.dag.undef(ty);
        }
        if let Some(bits) = constant_bits(self.dag, value, offset).filter(|_| !ty.is_vector()) {
            return self.dag.constant(ty, bits);
        }
        let castable =
            from == ty || self.actions.is_legal_type(from) || !self.actions.is_legal_type(ty);
        if offset == 0 && from.bits() == ty.bits() && castable {
            return self.dag.bitcast(value, ty);
        }
        let word = self.actions.word();
        let has_such_lanes = from.element_bits() == ty.element_bits()
            && self.dag.opcode(value) == Opcode::BUILD_VECTOR;
        let mut pieces = |piece: ValueType| -> Values {
            let starts = (0..ty.bits()).step_by(piece.bits() as usize);
            starts
                .map(|at| {
                    self.run(value, offset + at, length.saturating_sub(at).min(piece.bits()), piece)
                })
                .collect()
        };
        if ty.is_vector() && (ty.element_bits() >= word.bits() || has_such_lanes) {
            let lanes = pieces(ty.element());
            return self.dag.node(Opcode::BUILD_VECTOR, ty, &lanes);
        }
        let whole = if ty.bits() <= word.bits() {
            self.low_word(value, offset, length)
        } else if ty.is_vector() || !ty.bits().is_power_of_two() {
            let words = pieces(word);
            self.dag.node(Opcode::BUILD_VECTOR, word.vector(words.len() as u32), &words)
        } else {
            let halves = pieces(ValueType::int(ty.bits() / 2));
            self.dag.node(Opcode::BUILD_PAIR, ty.to_int(), &halves)
        };
        self.dag.reinterpret(whole, ty)
    }

    /// A word that starts with the located bits.
    fn low_word(&mut self, value: Value, offset: u32, length: u32) -> Value {
        let (ty, unit) = (self.dag.ty(value), self.actions.word());
        let spans_operands =
            is_composite(self.dag.opcode(value)) && !self.actions.is_legal_type(ty);
        let width = if spans_operands {
            self.dag.ty(self.dag.operand(value, 0)).bits()
        } else {
            unit.bits()
        };
        if spans_operands && let Some(pair) = self.pair_of_lanes(value, offset, length) {
            return self.dag.bitcast(pair, unit);
        }
        let (mut word, mut done) = (None, 0);
        while done < length {
            let (index, skipped) = ((offset + done) / width, (offset + done) % width);
            let count = adjoining(self.dag, value, offset + done, length - done)
                .filter(|_| spans_operands)
                .map_or((width - skipped).min(length - done), |(_, _, count)| count);
            let mut piece = if spans_operands {
                self.run(value, offset + done, count, unit)
            } else {
                let whole = self.word_of(value, index);
                self.dag.shift(Opcode::SRL, whole, skipped)
            };
            if self.dag.opcode(piece) != Opcode::UNDEF {
                let is_clean = self.dag.memory(piece).is_some_and(|memory| {
                    memory.extension == Extension::Zero && memory.ty.bits() <= count
                });
                if done + count < length && !is_clean {
                    piece = self.dag.binary_with(Opcode::AND, piece, (1 << count) - 1);
                }
                let piece = self.dag.shift(Opcode::SHL, piece, done);
                word = Some(word.map_or(piece, |low| self.dag.binary(Opcode::OR, low, piece)));
            }
            done += count;
        }
        word.unwrap_or_else(|| self.dag.undef(unit))
    }

    /// Two variable lanes of a long vector that fill a word, as a vector that the target has.
    fn pair_of_lanes(&mut self, value: Value, offset: u32, length: u32) -> Option<Value> {
        let (ty, word) = (self.dag.ty(value), self.actions.word().bits());
        let (pair, first) = (ty.element().with_lanes(2), (offset / ty.element_bits()) as usize);
        let fits = self.dag.opcode(value) == Opcode::BUILD_VECTOR
            && pair.bits() == word
            && length == word
            && offset.is_multiple_of(ty.element_bits())
            && self.actions.is_legal_type(pair);
        let lanes = *self.dag.operands(value).get(first..)?.first_chunk::<2>().filter(|_| fits)?;
        let is_variable = |&it: &Value| self.dag.as_bits(it).is_none();
        lanes.iter().all(is_variable).then(|| self.dag.node(Opcode::BUILD_VECTOR, pair, &lanes))
    }

    /// One word of a value that is no shell.
    fn word_of(&mut self, value: Value, index: u32) -> Value {
        let (ty, unit) = (self.dag.ty(value), self.actions.word());
        if let Some(bits) = constant_bits(self.dag, value, index * unit.bits()) {
            return self.dag.constant(unit, bits);
        }
        if ty.bits() <= unit.bits() {
            return self.dag.reinterpret(value, unit);
        }
        let (opcode, container, word) = match ty {
            _ if ty.is_vector() && ty.element_bits() == unit.bits() => {
                (Opcode::EXTRACT_VECTOR_ELT, ty, ty.element())
            }
            _ if ty == ValueType::int(2 * unit.bits()) => (Opcode::EXTRACT_ELEMENT, ty, unit),
            _ => (Opcode::EXTRACT_VECTOR_ELT, unit.vector(ty.bits().div_ceil(unit.bits())), unit),
        };
        let operands = [self.dag.reinterpret(value, container), self.dag.word(index)];
        let word = self.dag.node(opcode, word, &operands);
        self.dag.bitcast(word, unit)
    }
}
