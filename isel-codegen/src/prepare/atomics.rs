//! The arithmetic of an atomic update that a target performs by other means.

use crate::ir::{Builder, Op, Operand, TypeId};
use isel_runtime::{CondCode, Opcode as O};

/// The value that an `atomicrmw` leaves in memory.
pub fn updated_value(
    builder: &mut Builder<'_>,
    operation: O,
    old: Operand,
    operand: Operand,
) -> Operand {
    let plain = |builder: &mut Builder<'_>, op| builder.binary(op, old, operand);
    let call = |builder: &mut Builder<'_>, name| {
        builder.call_overloaded(name, &[old.ty], old.ty, &[old, operand])
    };
    let (zero, one) = (Operand::zero(old.ty), Operand::from_bits(old.ty, 1));
    match operation {
        O::ATOMIC_SWAP => operand,
        O::ATOMIC_LOAD_ADD => plain(builder, Op::Add),
        O::ATOMIC_LOAD_SUB => plain(builder, Op::Sub),
        O::ATOMIC_LOAD_AND => plain(builder, Op::And),
        O::ATOMIC_LOAD_OR => plain(builder, Op::Or),
        O::ATOMIC_LOAD_XOR => plain(builder, Op::Xor),
        O::ATOMIC_LOAD_FADD => plain(builder, Op::FAdd),
        O::ATOMIC_LOAD_FSUB => plain(builder, Op::FSub),
        O::ATOMIC_LOAD_MIN => call(builder, "llvm.smin"),
        O::ATOMIC_LOAD_MAX => call(builder, "llvm.smax"),
        O::ATOMIC_LOAD_UMIN => call(builder, "llvm.umin"),
        O::ATOMIC_LOAD_UMAX => call(builder, "llvm.umax"),
        O::ATOMIC_LOAD_FMIN => call(builder, "llvm.minnum"),
        O::ATOMIC_LOAD_FMAX => call(builder, "llvm.maxnum"),
        O::ATOMIC_LOAD_NAND => {
            let (both, ones) = (plain(builder, Op::And), builder.int(old.ty, -1));
            builder.binary(Op::Xor, both, ones)
        }
        O::ATOMIC_LOAD_UINC_WRAP => {
            let wraps = builder.compare(CondCode::UGE, old, operand);
            let more = builder.binary(Op::Add, old, one);
            builder.select(wraps, zero, more)
        }
        O::ATOMIC_LOAD_UDEC_WRAP => {
            // Less one, 0 becomes the greatest number. So one comparison finds both cases that wrap.
            let less = builder.binary(Op::Sub, old, one);
            let wraps = builder.compare(CondCode::UGE, less, operand);
            builder.select(wraps, operand, less)
        }
        other => unreachable!("{other:?} is no update of LLVM 19, to which the IR was brought"),
    }
}

/// Where a narrow value lies in the aligned 32-bit word that holds it, on a little-endian machine.
#[derive(Clone, Copy)]
pub struct PartOfWord {
    /// The word's address.
    pub address: Operand,
    shift: Operand,
    /// The integer type with the value's size in memory.
    bits: TypeId,
}

impl PartOfWord {
    /// Finds a value of a type, at an address that is a multiple of `align` and of its size.
    pub fn new(builder: &mut Builder<'_>, address: Operand, ty: TypeId, align: u32) -> Self {
        let types = &mut builder.module.types;
        let space = types.address_space(address.ty).expect("it is an address");
        let (bits, index) = (8 * types.size(ty) as u32, types.layout().index_bits(space));
        let (bits, index, number) =
            (types.int(bits), types.int(index), |it| Operand::from_bits(TypeId::I32, it));
        if align >= 4 {
            return Self { address, shift: number(0), bits };
        }
        let low = builder.cast(Op::PtrToInt, address, TypeId::I32);
        let bytes = builder.binary(Op::And, low, number(3));
        let (shift, mask) = (builder.binary(Op::Shl, bytes, number(3)), builder.int(index, -4));
        let address = builder.call_overloaded(
            "llvm.ptrmask",
            &[address.ty, index],
            address.ty,
            &[address, mask],
        );
        Self { address, shift, bits }
    }

    /// The value, out of its word.
    pub fn extract(self, builder: &mut Builder<'_>, word: Operand, ty: TypeId) -> Operand {
        let low = builder.binary(Op::LShr, word, self.shift);
        let bits = builder.cast(Op::Trunc, low, self.bits);
        builder.cast(Op::Bitcast, bits, ty)
    }

    /// A word with the value in its place, and zeros elsewhere.
    pub fn alone(self, builder: &mut Builder<'_>, value: Operand) -> Operand {
        let bits = builder.cast(Op::Bitcast, value, self.bits);
        let low = builder.cast(Op::ZExt, bits, TypeId::I32);
        builder.binary(Op::Shl, low, self.shift)
    }

    /// A word with the value in its place, and the rest of `word`.
    pub fn insert(self, builder: &mut Builder<'_>, word: Operand, value: Operand) -> Operand {
        let (ones, all) = (builder.int(self.bits, -1), builder.int(TypeId::I32, -1));
        let own = self.alone(builder, ones);
        let others = builder.binary(Op::Xor, own, all);
        let (kept, new) = (builder.binary(Op::And, word, others), self.alone(builder, value));
        builder.binary(Op::Or, kept, new)
    }
}
