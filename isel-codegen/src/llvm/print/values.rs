//! Prints operands and constants.

use super::Printer;
use crate::ir::{Constant, InlineAsm, Operand, Source, Type, TypeId};
use crate::llvm::spelling::quote;
use isel_runtime::{TypeKind, ValueType};
use num_bigint::BigUint;

/// The bits of the `f64` that LLVM's text writes for an `f32`. A NaN keeps its payload, quiet or not.
pub(in crate::llvm) fn widened(single: u32) -> u64 {
    let number = f32::from_bits(single);
    if !number.is_nan() {
        return f64::from(number).to_bits();
    }
    u64::from(single >> 31) << 63 | 0x7ff << 52 | u64::from(single & 0x7f_ffff) << 29
}

impl Printer<'_> {
    /// Prints an operand's type and its value.
    #[inline]
    pub(super) fn operand(&mut self, operand: Operand) {
        self.ty(operand.ty);
        self.out.push(' ');
        self.value(operand);
    }

    #[inline]
    pub(super) fn value(&mut self, operand: Operand) {
        match (operand.source, &self.locals) {
            (Source::Value(value), Some(locals)) => {
                self.out.push('%');
                locals.write_value(self.out, value);
            }
            (Source::Block(block), Some(locals)) => {
                self.out.push('%');
                locals.write_block(self.out, block);
            }
            _ => self.constant(operand),
        }
    }

    fn constant(&mut self, operand: Operand) {
        match (operand.source, self.module.types.get(operand.ty)) {
            (Source::Global(id), _) => self.global_name(id),
            (Source::Metadata(id), _) => self.metadata(self.module.metadata(id)),
            (Source::Bits(bits), &Type::Scalar(ty)) => self.scalar(ty, &[bits.0]),
            (Source::Zero, &Type::Scalar(ty)) => self.scalar(ty, &[0]),
            (Source::Zero, Type::Pointer(_)) => self.put("null"),
            (Source::Zero, Type::Token) => self.put("none"),
            (Source::Zero, _) => self.put("zeroinitializer"),
            (Source::Undef, _) => self.put("undef"),
            (Source::Constant(id), _) => self.compound(operand.ty, self.module.constant(id)),
            _ => self.put("poison"),
        }
    }

    fn hex(&mut self, bits: u64, digits: u32) {
        let digit = |at: u32| char::from(b"0123456789ABCDEF"[(bits >> (4 * at) & 15) as usize]);
        self.out.extend((0..digits).rev().map(digit));
    }

    /// `words` are the bits, lowest first, and at least one.
    fn scalar(&mut self, ty: ValueType, words: &[u64]) {
        let (low, high) = (words[0], words.get(1).copied().unwrap_or(0));
        let (prefix, parts): (_, &[(u64, u32)]) = match (ty.kind(), ty.bits()) {
            (TypeKind::Int, 1) => return self.put(if low == 0 { "false" } else { "true" }),
            (TypeKind::Int, ..=64) => return self.number(ty.sign_extend(low)),
            (TypeKind::Int, _) => {
                let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                return self.put(&BigUint::from_bytes_le(&bytes).to_string());
            }
            (TypeKind::BFloat, _) => ("0xR", &[(low, 4)]),
            (_, 16) => ("0xH", &[(low, 4)]),
            (_, 32) => ("0x", &[(widened(low as u32), 16)]),
            (_, 64) => ("0x", &[(low, 16)]),
            (_, 80) => ("0xK", &[(high, 4), (low, 16)]),
            _ => ("0xL", &[(low, 16), (high, 16)]),
        };
        self.put(prefix);
        parts.iter().for_each(|&(bits, digits)| self.hex(bits, digits));
    }

    fn compound(&mut self, ty: TypeId, constant: &Constant) {
        match (constant, self.module.types.get(ty)) {
            (Constant::Wide(words), &Type::Scalar(scalar)) if !words.is_empty() => {
                self.scalar(scalar, words)
            }
            (Constant::Wide(_), _) => self.put("zeroinitializer"),
            (Constant::Members(members), shape) => {
                let (open, close) = match shape {
                    Type::Vector(..) => ("<", ">"),
                    Type::Array(..) => ("[", "]"),
                    Type::Struct { packed: true, .. } => ("<{ ", " }>"),
                    _ => ("{ ", " }"),
                };
                self.put(open);
                self.list(members, |printer, &member| printer.operand(member));
                self.put(close);
            }
            (Constant::Bytes(bytes), _) => {
                self.put("c");
                quote(self.out, bytes);
            }
            (&Constant::Splat(lane), _) => {
                self.put("splat (");
                self.operand(lane);
                self.put(")");
            }
            (Constant::Expression(op, flags, operands), _) => {
                self.expression(*op, *flags, ty, operands)
            }
            (Constant::InlineAsm(assembly), _) => self.inline_asm(assembly),
        }
    }

    fn inline_asm(&mut self, assembly: &InlineAsm) {
        self.put("asm ");
        self.put(if assembly.has_side_effects { "sideeffect " } else { "" });
        self.put(if assembly.aligns_stack { "alignstack " } else { "" });
        self.put(if assembly.is_intel { "inteldialect " } else { "" });
        quote(self.out, &assembly.text);
        self.put(", ");
        quote(self.out, assembly.constraints.as_bytes());
    }
}
