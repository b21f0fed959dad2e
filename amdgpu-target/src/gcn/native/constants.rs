//! The constants that a source can be: inline, or as a literal (RDNA 3, 4.1, "Instruction Operands").

use crate::gcn::{Source, Subtarget};
use isel_runtime::{Operand, OperandSite};

/// The code of the first inline float. They are ±0.5, ±1, ±2, ±4 and 1/2π.
pub(super) const FIRST_FLOAT: u8 = 240;
const HALVES: [u64; 9] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const SINGLES: [u64; 9] = [
    0x3f00_0000,
    0xbf00_0000,
    0x3f80_0000,
    0xbf80_0000,
    0x4000_0000,
    0xc000_0000,
    0x4080_0000,
    0xc080_0000,
    0x3e22_f983,
];
const DOUBLES: [u64; 9] = [
    0x3fe0 << 48,
    0xbfe0 << 48,
    0x3ff0 << 48,
    0xbff0 << 48,
    0x4000 << 48,
    0xc000 << 48,
    0x4010 << 48,
    0xc010 << 48,
    0x3fc4_5f30_6dc9_c882,
];

impl Subtarget {
    /// The number that stands for a register, given its `HWEncoding`.
    #[inline]
    pub(in crate::gcn) fn register_number(&self, encoding: i64) -> i64 {
        const M0: i64 = 125;
        encoding - i64::from(encoding == M0 && self.is_cdna())
    }
}

impl Source {
    /// The bits that the instruction reads of a constant, with their sign and without.
    #[inline]
    fn bits(self, value: i64) -> (i64, u64) {
        match self {
            Self::B64 | Self::F64 => (value, value as u64),
            Self::B16 | Self::F16 => ((value as i16).into(), (value as u16).into()),
            _ => ((value as i32).into(), (value as u32).into()),
        }
    }

    /// The code of a constant that needs no literal. Bits that the instruction does not read do not matter.
    #[inline]
    pub(in crate::gcn) fn inline(self, value: i64) -> Option<u8> {
        let (signed, bits) = self.bits(value);
        let floats: &[u64] = match self {
            _ if (0..=64).contains(&signed) => return Some(128 + signed as u8),
            _ if (-16..0).contains(&signed) => return Some(192 + -signed as u8),
            Self::B64 | Self::F64 => &DOUBLES,
            Self::B32 | Self::V2B16 => &SINGLES,
            // Of a pair, only the low half gets the float.
            Self::F16 | Self::V2F16 => &HALVES,
            Self::B16 | Self::Small => &[],
        };
        floats.iter().position(|&it| it == bits).map(|it| FIRST_FLOAT + it as u8)
    }

    /// The dword that gives a constant, if one does.
    #[inline]
    pub(in crate::gcn) fn literal(self, value: i64) -> Option<i64> {
        let bits = self.bits(value).1;
        match self {
            Self::Small => None,
            // Some instructions extend the literal's sign, and others do not.
            Self::B64 => (bits < 1 << 31).then_some(value),
            Self::F64 => (bits as u32 == 0).then_some((bits >> 32) as i64),
            _ => Some(bits as i64),
        }
    }

    /// The number of a register, or the code of an inline constant.
    #[inline]
    pub(in crate::gcn) fn code(self, subtarget: &Subtarget, site: OperandSite<'_>) -> Option<i64> {
        match site.operand {
            Operand::Register { .. } => Some(subtarget.register_number(site.imm)),
            _ => self.inline(site.imm).map(i64::from),
        }
    }
}
