//! What can be told of a value's bits without running the program.

use crate::legalize::conditions;
use isel_runtime::{Dag, Extension, Opcode, Value, ValueType};

/// How far the search goes into operands.
const DEPTH: u32 = 6;

/// The bits of an integer of at most 64 bits that are certainly 0, and certainly 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KnownBits {
    /// The bits that are 0.
    pub zeros: u64,
    /// The bits that are 1.
    pub ones: u64,
}

impl KnownBits {
    /// Whether the sign bit is 0.
    pub fn is_non_negative(self, ty: ValueType) -> bool {
        self.zeros.checked_shr(ty.element_bits().saturating_sub(1)).is_some_and(|top| top & 1 == 1)
    }

    /// The largest unsigned value that is possible.
    pub fn max_unsigned(self, ty: ValueType) -> u64 {
        !self.zeros & ty.mask()
    }

    fn at_most(limit: u64) -> Self {
        Self { zeros: !u64::MAX.checked_shr(limit.leading_zeros()).unwrap_or(0), ones: 0 }
    }

    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self { zeros: change(self.zeros), ones: change(self.ones) }
    }

    fn either(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    fn with_zeros(self, zeros: u64) -> Self {
        Self { zeros: self.zeros | zeros, ones: self.ones & !zeros }
    }

    fn plus(self, other: Self) -> Self {
        let (highest, lowest) =
            ((!self.zeros).wrapping_add(!other.zeros), self.ones.wrapping_add(other.ones));
        let carry_known = !(highest ^ self.zeros ^ other.zeros) | (lowest ^ self.ones ^ other.ones);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & carry_known;
        Self { zeros: !highest & known, ones: lowest & known }
    }
}

fn is_small_int(ty: ValueType) -> bool {
    ty.is_int() && !ty.is_vector() && ty.bits() <= 64
}

/// What is known of a value's bits: nothing, unless it is an integer of at most 64 bits.
pub fn known_bits(dag: &Dag, value: Value) -> KnownBits {
    search(dag, value, DEPTH)
}

fn search(dag: &Dag, value: Value, depth: u32) -> KnownBits {
    let ty = dag.ty(value);
    if !is_small_int(ty) {
        return KnownBits::default();
    }
    if dag.result_number(value) != 0 {
        let is_condition = conditions(dag.opcode(value)).0 == Some(dag.result_number(value));
        return KnownBits { zeros: if is_condition { ty.mask() - 1 } else { 0 }, ones: 0 };
    }
    let known = match dag.as_unsigned(value) {
        Some(bits) => KnownBits { zeros: !bits, ones: bits },
        None if depth == 0 => KnownBits::default(),
        None => of_operation(dag, value, depth - 1).unwrap_or_default(),
    };
    known.map(|bits| bits & ty.mask())
}

fn of_operation(dag: &Dag, value: Value, depth: u32) -> Option<KnownBits> {
    let ty = dag.ty(value);
    let of = |index| search(dag, dag.operand(value, index), depth);
    let type_of = |index| dag.ty(dag.operand(value, index));
    let amount =
        || dag.as_unsigned(dag.operand(value, 1)).filter(|&amount| amount < ty.bits().into());
    let highest = |index| of(index).max_unsigned(ty);
    Some(match dag.opcode(value) {
        Opcode::AND => {
            let (a, b) = (of(0), of(1));
            KnownBits { zeros: a.zeros | b.zeros, ones: a.ones & b.ones }
        }
        Opcode::OR => {
            let (a, b) = (of(0), of(1));
            KnownBits { zeros: a.zeros & b.zeros, ones: a.ones | b.ones }
        }
        Opcode::XOR => {
            let (a, b) = (of(0), of(1));
            KnownBits {
                zeros: a.zeros & b.zeros | a.ones & b.ones,
                ones: a.zeros & b.ones | a.ones & b.zeros,
            }
        }
        Opcode::ADD => of(0).plus(of(1)),
        Opcode::MUL => {
            let (a, b) = (of(0), of(1));
            let low_zeros = u64::MAX
                .checked_shl(a.zeros.trailing_ones() + b.zeros.trailing_ones())
                .unwrap_or(0);
            KnownBits::at_most(a.max_unsigned(ty).saturating_mul(b.max_unsigned(ty)))
                .with_zeros(!low_zeros)
        }
        Opcode::SHL => amount().map(|by| of(0).map(|bits| bits << by).with_zeros((1 << by) - 1))?,
        Opcode::SRL => match amount() {
            Some(by) => of(0).map(|bits| bits >> by).with_zeros(!(ty.mask() >> by)),
            None => KnownBits::at_most(highest(0)),
        },
        Opcode::SRA => amount().map(|by| of(0).map(|bits| (ty.sign_extend(bits) >> by) as u64))?,
        Opcode::ABS => KnownBits::at_most(
            1 << (ty.bits() - count_sign_bits(dag, dag.operand(value, 0), depth)),
        ),
        Opcode::UDIV => KnownBits::at_most(highest(0)),
        Opcode::UREM | Opcode::UMIN => KnownBits::at_most(highest(0).min(highest(1))),
        Opcode::UMAX | Opcode::SMIN | Opcode::SMAX => of(0).either(of(1)),
        Opcode::SELECT => of(1).either(of(2)),
        Opcode::SETCC => KnownBits::at_most(1),
        Opcode::CTPOP | Opcode::CTLZ | Opcode::CTTZ => KnownBits::at_most(ty.bits().into()),
        Opcode::FP_TO_FP16 | Opcode::FP_TO_BF16 => KnownBits::at_most(0xffff),
        Opcode::BITCAST => match dag.opcode(dag.operand(value, 0)) {
            Opcode::FABS if !type_of(0).is_vector() => KnownBits::at_most(ty.mask() >> 1),
            _ => return None,
        },
        Opcode::TRUNCATE | Opcode::ANY_EXTEND => of(0),
        Opcode::ZERO_EXTEND => of(0).with_zeros(!type_of(0).mask()),
        Opcode::SIGN_EXTEND => of(0).map(|bits| type_of(0).sign_extend(bits) as u64),
        Opcode::SIGN_EXTEND_INREG => {
            let from = dag.as_value_type(dag.operand(value, 1))?;
            of(0).map(|bits| from.sign_extend(bits) as u64)
        }
        Opcode::ASSERT_ZEXT => of(0).with_zeros(!dag.as_value_type(dag.operand(value, 1))?.mask()),
        Opcode::BUILD_PAIR => {
            let (low, high) = (of(0), of(1).map(|bits| bits << type_of(0).bits()));
            KnownBits { zeros: low.zeros | high.zeros, ones: low.ones | high.ones }
        }
        Opcode::EXTRACT_ELEMENT => {
            let by = u32::try_from(dag.as_unsigned(dag.operand(value, 1))?)
                .ok()?
                .checked_mul(ty.bits())?;
            of(0).map(|bits| bits.checked_shr(by).unwrap_or(0))
        }
        _ => {
            let memory = dag.memory(value).filter(|memory| memory.extension == Extension::Zero)?;
            KnownBits::at_most(memory.ty.mask())
        }
    })
}

/// How many of an integer's highest bits are certainly equal: at least 1.
pub fn sign_bits(dag: &Dag, value: Value) -> u32 {
    count_sign_bits(dag, value, DEPTH)
}

fn count_sign_bits(dag: &Dag, value: Value, depth: u32) -> u32 {
    let ty = dag.ty(value);
    if !is_small_int(ty) || dag.result_number(value) != 0 {
        return 1;
    }
    let of = |index| count_sign_bits(dag, dag.operand(value, index), depth - 1);
    let extended_from = |narrow: ValueType| ty.bits().saturating_sub(narrow.bits()) + 1;
    let source_bits = || dag.ty(dag.operand(value, 0)).bits();
    let amount = || dag.as_unsigned(dag.operand(value, 1)).map(|amount| amount.min(64) as u32);
    let by_structure = match dag.opcode(value) {
        _ if depth == 0 => 1,
        Opcode::SIGN_EXTEND => of(0) + ty.bits() - source_bits(),
        Opcode::TRUNCATE => of(0).saturating_sub(source_bits() - ty.bits()),
        Opcode::SIGN_EXTEND_INREG | Opcode::ASSERT_SEXT => {
            dag.as_value_type(dag.operand(value, 1)).map_or(1, extended_from)
        }
        Opcode::SRA => of(0) + amount().unwrap_or(0),
        Opcode::SHL => amount().map_or(1, |amount| of(0).saturating_sub(amount)),
        Opcode::AND | Opcode::OR | Opcode::XOR | Opcode::SMIN | Opcode::SMAX => of(0).min(of(1)),
        Opcode::ADD | Opcode::SUB => of(0).min(of(1)) - 1,
        Opcode::SELECT => of(1).min(of(2)),
        Opcode::BUILD_PAIR => match dag.as_node(dag.operand(value, 1), Opcode::SRA) {
            Some([low, by])
                if low == dag.operand(value, 0)
                    && dag.as_unsigned(by) == Some((source_bits() - 1).into()) =>
            {
                of(0) + source_bits()
            }
            _ => of(1),
        },
        _ => dag
            .memory(value)
            .filter(|memory| memory.extension == Extension::Sign)
            .map_or(1, |memory| extended_from(memory.ty)),
    };
    let known = search(dag, value, depth).map(|bits| bits << (64 - ty.bits()));
    by_structure.max(known.zeros.leading_ones()).max(known.ones.leading_ones()).clamp(1, ty.bits())
}
