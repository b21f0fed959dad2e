//! The conditions that `setcc` tests.

/// A comparison. The bits of its number stand for equal (1), greater (2), less (4), unordered or
/// unsigned (8), and "signed, or NaN cannot occur" (16).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CondCode(u8);

macro_rules! cond_codes {
    ($($name:ident)*) => {
        #[allow(clippy::upper_case_acronyms)]
        enum Numbering { $($name),* }

        impl CondCode {
            $(
                #[doc = concat!("The condition `SET", stringify!($name), "`.")]
                pub const $name: Self = Self(Numbering::$name as u8);
            )*
        }

        const NAMES: &[&str] = &[$(concat!("SET", stringify!($name))),*];
    };
}

cond_codes!(FALSE OEQ OGT OGE OLT OLE ONE O UO UEQ UGT UGE ULT ULE UNE TRUE FALSE2 EQ GT GE LT LE NE TRUE2);

impl CondCode {
    /// The condition that gives the same answer with its operands exchanged.
    pub const fn swapped(self) -> Self {
        Self(self.0 & !6 | (self.0 & 2) << 1 | (self.0 & 4) >> 1)
    }

    /// The condition that gives the opposite answer.
    pub const fn inverse(self, on_floats: bool) -> Self {
        Self(self.0 ^ if on_floats && self.0 < 16 { 15 } else { 7 })
    }

    /// Whether, on integers, this orders its operands as signed numbers.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::GT | Self::GE | Self::LT | Self::LE)
    }

    /// The same order on unsigned integers.
    pub const fn unsigned(self) -> Self {
        if self.is_signed() { Self(self.0 - 8) } else { self }
    }

    /// Whether the condition holds for operands in this order; none stands for unordered.
    pub const fn holds(self, order: Option<std::cmp::Ordering>) -> bool {
        let bit = match order {
            Some(std::cmp::Ordering::Equal) => 1,
            Some(std::cmp::Ordering::Greater) => 2,
            Some(std::cmp::Ordering::Less) => 4,
            None => 8,
        };
        self.0 & bit != 0
    }

    /// Its name in patterns, such as `SETOEQ`.
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    #[doc(hidden)]
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().position(|known| *known == name).map(|index| Self(index as u8))
    }

    #[doc(hidden)]
    pub const fn to_raw(self) -> u8 {
        self.0
    }

    #[doc(hidden)]
    pub const fn from_raw(raw: u8) -> Self {
        Self(raw)
    }
}

impl std::fmt::Debug for CondCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
