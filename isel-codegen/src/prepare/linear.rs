//! Reads an index as a sum of multiples of other values.
//!
//! A sum holds wherever the index is not poison, and so in the address of an access that runs.

use crate::analysis::gep_offset;
use crate::ir::{Body, Flags, Instruction, Module, Op, Operand};
use smallvec::{SmallVec, smallvec};

/// How a value gets the width of the sum that it is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Widening {
    /// It has that width, or more.
    None,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Multiple {
    pub value: Operand,
    pub widening: Widening,
    pub factor: i64,
}

/// Takes apart the terms of a sum of so many bits.
#[derive(Clone, Copy)]
pub(super) struct Sums<'a> {
    pub module: &'a Module,
    pub body: &'a Body,
    pub bits: u32,
}

impl Widening {
    /// Whether an operation gives the same if its operands are widened first.
    pub fn passes(self, operation: &Instruction) -> bool {
        operation.flags.contains(match (operation.op, self) {
            (Op::Or, _) => Flags::DISJOINT,
            (_, Self::None) => Flags::empty(),
            (_, Self::Signed) => Flags::NO_SIGNED_WRAP,
            (_, Self::Unsigned) => Flags::NO_UNSIGNED_WRAP,
        })
    }
}

impl Sums<'_> {
    pub fn width(self, value: Operand) -> Option<u32> {
        let ty = self.module.types.value_type(value.ty)?;
        (!ty.is_vector() && ty.bits() <= 64).then_some(ty.bits())
    }

    fn widened(self, value: Operand, widening: Widening, factor: i64) -> Multiple {
        let is_wide = self.width(value).is_some_and(|it| it >= self.bits);
        Multiple { value, widening: if is_wide { Widening::None } else { widening }, factor }
    }

    pub fn constant(self, term: Multiple) -> Option<i64> {
        let (bits, unused) = (term.value.bits()?, 64 - self.width(term.value)?);
        let value = match term.widening {
            Widening::Unsigned => bits as i64,
            _ => (bits as i64) << unused >> unused,
        };
        Some(value.wrapping_mul(term.factor))
    }

    /// The pointer of the GEP that gives an address, and the bytes that it adds: a constant and other terms.
    pub fn of_gep_at(self, address: Operand) -> Option<(Operand, i64, SmallVec<[Multiple; 2]>)> {
        let gep = self.body.definition(address)?;
        let Op::Gep(element) = gep.op else { return None };
        let ((&pointer, indices), mut terms) =
            (self.body.operands(gep).split_first()?, smallvec![]);
        let constant = gep_offset(self.module, element, indices, |index, factor, _| {
            SmallVec::push(&mut terms, self.widened(index, Widening::Signed, factor as i64));
        });
        Some((pointer, constant, terms))
    }

    /// The terms that the instruction which gives a term adds up.
    pub fn parts(self, term: Multiple) -> Option<SmallVec<[Multiple; 2]>> {
        let (source, width) = (self.body.definition(term.value)?, self.width(term.value)?);
        let part = |at: usize, factor: i64| Multiple {
            value: self.body.operands(source)[at],
            factor: term.factor.wrapping_mul(factor),
            ..term
        };
        let extended = |widening| self.widened(part(0, 1).value, widening, term.factor);
        Some(match source.op {
            Op::ZExt if source.flags.contains(Flags::NON_NEGATIVE) => {
                smallvec![extended(Widening::Signed)]
            }
            Op::ZExt => smallvec![extended(Widening::Unsigned)],
            Op::SExt if term.widening != Widening::Unsigned => {
                smallvec![extended(Widening::Signed)]
            }
            _ if !term.widening.passes(source) => return None,
            Op::Add | Op::Or => smallvec![part(0, 1), part(1, 1)],
            Op::Sub => smallvec![part(0, 1), part(1, -1)],
            Op::Mul => smallvec![part(0, self.constant(Multiple { factor: 1, ..part(1, 1) })?)],
            Op::Shl => {
                let amount = part(1, 1).value.bits().filter(|&it| it < width.into())?;
                smallvec![part(0, 1 << amount)]
            }
            _ => return None,
        })
    }
}
