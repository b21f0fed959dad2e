//! Runs loads and stores. There is exactly as much LDS and scratch as the descriptor asks for.

use crate::code::{Generation, Instruction, Operand};
use crate::registers::{Counter, Registers};

pub const DEVICE_BASE: u64 = 0x7_0000_0000;
pub const SHARED_BASE: u64 = 1 << 48;
pub const PRIVATE_BASE: u64 = 2 << 48;

pub struct Memory {
    pub device: Vec<u8>,
    pub shared: Vec<u8>,
    /// That of each lane.
    pub private: Vec<Vec<u8>>,
}

/// How an instruction's name says that it moves one piece of data.
struct Width {
    /// `None` for all of its register.
    bytes: Option<usize>,
    is_signed: bool,
    /// Where in its register the data starts, and which bits a load writes.
    shift: u32,
    mask: u32,
}

impl Width {
    fn of(name: &str) -> Self {
        let has = |words: &[&str]| name.split('_').any(|it| words.contains(&it));
        let short = has(&["SHORT", "USHORT", "SSHORT", "B16", "U16", "I16"]).then_some(2);
        let bytes = short.or(has(&["BYTE", "UBYTE", "SBYTE", "B8", "U8", "I8"]).then_some(1));
        let shift = if has(&["HI"]) { 16 } else { 0 };
        let mask = if has(&["D16"]) { 0xffff << shift } else { u32::MAX };
        Self { bytes, is_signed: has(&["SSHORT", "SBYTE", "I16", "I8"]), shift, mask }
    }
}

impl Memory {
    /// The bytes at a flat address.
    fn at(&mut self, address: u64, size: usize, lane: usize) -> &mut [u8] {
        let (memory, start) = match address & !0xffff_ffff {
            SHARED_BASE => (&mut self.shared, address - SHARED_BASE),
            PRIVATE_BASE => (&mut self.private[lane], address - PRIVATE_BASE),
            _ => (&mut self.device, address.wrapping_sub(DEVICE_BASE)),
        };
        let bytes = memory.get_mut(start as usize..).and_then(|it| it.get_mut(..size));
        bytes.unwrap_or_else(|| panic!("{address:#x} is in no memory"))
    }

    /// Tells whether the instruction is an access. `names` are those of its inputs.
    pub fn run(
        &mut self,
        registers: &mut Registers,
        access: &Instruction,
        names: &[String],
        generation: Generation,
    ) -> bool {
        let (name, is_store) = (&access.name, access.results.is_empty());
        let counts_stores = generation == Generation::Gfx9;
        let scalar =
            if generation == Generation::Gfx12 { Counter::Scalar } else { Counter::Shared };
        let (base, counters, is_ordered): (_, &[_], _) = match name.split('_').collect::<Vec<_>>()[..]
        {
            ["S", "LOAD", ..] => (0, &[scalar], false),
            ["DS", kind, ..] if kind.starts_with("READ") || kind.starts_with("WRITE") => {
                (SHARED_BASE, &[Counter::Shared], true)
            }
            ["FLAT", "LOAD", ..] => (0, &[Counter::Vector, Counter::Shared], false),
            ["GLOBAL", "LOAD", ..] => (0, &[Counter::Vector], true),
            ["SCRATCH", "LOAD", ..] => (PRIVATE_BASE, &[Counter::Vector], true),
            ["GLOBAL", "STORE", ..] if counts_stores => (0, &[Counter::Vector], true),
            ["SCRATCH", "STORE", ..] if counts_stores => (PRIVATE_BASE, &[Counter::Vector], true),
            // Nothing here waits for these stores.
            ["FLAT" | "GLOBAL", "STORE", ..] => (0, &[], false),
            ["SCRATCH", "STORE", ..] => (PRIVATE_BASE, &[], false),
            _ => return false,
        };
        let inputs = || names.iter().zip(&access.inputs);
        let named = |parts: &'static [&str]| {
            inputs().filter(move |it| parts.contains(&&**it.0)).map(|it| it.1)
        };
        let pair: Vec<_> = named(&["offset0", "offset1"]).map(Operand::number).collect();
        let data: Vec<_> = match is_store {
            true => named(&["vdata", "data", "data0", "data1"]).flat_map(Operand::dwords).collect(),
            false => access.results[0].dwords().iter().collect(),
        };
        let (width, piece) = (Width::of(name), data.len() / pair.len().max(1));
        let (stride, mut writes) =
            (4 * piece as i64 * if name.contains("ST64") { 64 } else { 1 }, Vec::new());
        for lane in if name.starts_with("S_") { vec![0] } else { registers.active_lanes() } {
            let parts = named(&["addr", "vaddr", "saddr", "sbase", "soffset", "offset"]);
            let sum = parts.fold(0u64, |sum, it| sum.wrapping_add(registers.read(it, lane) as u64));
            for (position, &dword) in data.iter().enumerate() {
                let offset = pair.get(position / piece).unwrap_or(&0) * stride
                    + 4 * (position % piece) as i64;
                let address = sum.wrapping_add_signed(offset);
                let address = if base == 0 { address } else { base + u64::from(address as u32) };
                let place = self.at(address, width.bytes.unwrap_or(4), lane);
                if is_store {
                    let bytes = (*registers.dword(dword, lane) >> width.shift).to_le_bytes();
                    place.copy_from_slice(&bytes[..place.len()]);
                } else {
                    let sign =
                        if width.is_signed && place[place.len() - 1] > 127 { u32::MAX } else { 0 };
                    let bits =
                        place.iter().rev().fold(sign, |bits, &byte| bits << 8 | u32::from(byte));
                    writes.push((dword.clone(), lane, bits << width.shift, width.mask));
                }
            }
        }
        registers.issue(counters, is_ordered, writes);
        true
    }
}
