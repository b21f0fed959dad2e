//! Physical and virtual registers.

/// A physical register, or a run of consecutively numbered ones used as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhysReg {
    number: u16,
    count: u8,
}

impl PhysReg {
    /// No register: `zero_reg` in patterns, `$noreg` in MIR.
    pub const NONE: Self = Self::new(u16::MAX);

    /// The register with this number in its description.
    #[doc(hidden)]
    pub const fn new(number: u16) -> Self {
        Self { number, count: 1 }
    }

    /// The number of the register, or of the first in the run. Registers are numbered in the order
    /// that the pattern file defines them.
    pub const fn number(self) -> u16 {
        self.number
    }

    /// The length of the run.
    pub const fn count(self) -> u8 {
        self.count
    }

    #[doc(hidden)]
    pub const fn to_raw(self) -> u32 {
        (self.count as u32 - 1) << 16 | self.number as u32
    }

    #[doc(hidden)]
    pub const fn from_raw(raw: u32) -> Self {
        Self { number: raw as u16, count: (raw >> 16) as u8 + 1 }
    }

    /// The single register defined `distance` places later.
    pub const fn offset(self, distance: u16) -> Self {
        Self::new(self.number + distance)
    }

    /// Whether two runs share a number. It knows nothing of registers that are named parts of others.
    pub const fn overlaps(self, other: Self) -> bool {
        let (start, other_start) = (self.number as u32, other.number as u32);
        start < other_start + other.count as u32 && other_start < start + self.count as u32
    }

    /// The run of `count` registers that starts here. MIR joins their names with `_`.
    pub const fn run(self, count: u8) -> Self {
        Self { number: self.number, count }
    }
}

/// A virtual register of a [`MachineFunction`](crate::MachineFunction).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VirtReg(pub(super) u32);

impl VirtReg {
    /// Its number in MIR.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The register with this number.
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// The register made `distance` registers later.
    pub const fn offset(self, distance: u32) -> Self {
        Self(self.0 + distance)
    }
}

/// Any register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    /// One that the register allocator will place.
    Virtual(VirtReg),
    /// One of the machine's.
    Physical(PhysReg),
}

impl Register {
    /// The payload of a node that names this register.
    #[doc(hidden)]
    pub const fn to_raw(self) -> u64 {
        match self {
            Self::Virtual(register) => register.0 as u64,
            Self::Physical(register) => (register.count as u64) << 32 | register.number as u64,
        }
    }

    pub(crate) const fn from_raw(raw: u64) -> Self {
        match (raw >> 32) as u8 {
            0 => Self::Virtual(VirtReg(raw as u32)),
            count => Self::Physical(PhysReg { number: raw as u16, count }),
        }
    }
}

impl From<VirtReg> for Register {
    fn from(register: VirtReg) -> Self {
        Self::Virtual(register)
    }
}

impl From<PhysReg> for Register {
    fn from(register: PhysReg) -> Self {
        Self::Physical(register)
    }
}
