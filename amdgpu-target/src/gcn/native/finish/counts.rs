//! What a run of wait instructions asks of the counters, and the shortest run that asks it.

use super::{signal, signalled};
use crate::gcn::{COUNTERS, Counter, Generation, Inst, reg};
use isel_runtime::{MachineFunction, MachineInst, Operand};

pub(super) const KINDS: usize = Counter::ALL.len();

/// The counters of `s_waitcnt`, and which of its bits each has: on gfx11, and on gfx942.
const FIELDS: [(Counter, [u32; 2]); 3] = [
    (Counter::LoadCount, [0xfc00, 0xc00f]),
    (Counter::SharedCount, [0x3f0, 0xf00]),
    (Counter::ExportCount, [0x7, 0x70]),
];

/// A field has its low bits in one run, and any others at the top of the operand.
#[derive(Clone, Copy)]
struct Field(u32);

impl Field {
    /// The position and the length of the low run, and the position of the rest.
    fn layout(self) -> (u32, u32, u32) {
        let first = self.0.trailing_zeros();
        let length = (self.0 >> first).trailing_ones();
        (first, length, 16 - (self.0.count_ones() - length))
    }

    fn get(self, operand: u32) -> u32 {
        let (first, length, rest) = self.layout();
        operand >> first & ((1 << length) - 1) | (operand & self.0) >> rest << length
    }

    fn with(self, count: u32) -> u32 {
        let (first, length, rest) = self.layout();
        ((count & ((1 << length) - 1)) << first | count >> length << rest) & self.0
    }
}

fn fields(generation: Generation) -> [(Counter, Field); 3] {
    FIELDS
        .map(|(counter, bits)| (counter, Field(bits[usize::from(generation < Generation::Gfx11)])))
}

/// The highest value of each counter, which asks for no wait.
pub(super) fn limits(generation: Generation) -> [u8; KINDS] {
    let mut limits = std::array::from_fn(|counter| COUNTERS[counter].limit);
    if generation < Generation::Gfx12 {
        fields(generation)
            .iter()
            .for_each(|it| limits[it.0 as usize] = it.1.get(u16::MAX.into()) as u8);
    }
    limits
}

/// gfx12 can wait for one of these together with the data share.
const PAIRS: [(Counter, Inst); 2] = [
    (Counter::LoadCount, Inst::S_WAIT_LOADCNT_DSCNT),
    (Counter::StoreCount, Inst::S_WAIT_STORECNT_DSCNT),
];

/// For each counter, how many instructions may be left in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Counts(pub [u8; KINDS]);

impl Counts {
    pub const ANY: u8 = u8::MAX;
    pub const NONE: Self = Self([Self::ANY; KINDS]);

    #[inline]
    pub fn limit(&mut self, counter: usize, count: u32) {
        if count < COUNTERS[counter].limit.into() {
            self.0[counter] = self.0[counter].min(count as u8);
        }
    }

    /// Adds what an instruction waits for, if it is one that [`Self::write`] makes.
    pub fn absorb(
        &mut self,
        function: &MachineFunction,
        wait: &MachineInst,
        generation: Generation,
    ) -> bool {
        let number = signalled(function, wait) & 0xffff;
        if let Some(counter) = COUNTERS.iter().position(|it| it.wait == wait.opcode) {
            self.limit(counter, number);
        } else if wait.opcode == Inst::S_WAITCNT.id() && generation < Generation::Gfx12 {
            for (counter, field) in
                fields(generation).into_iter().filter(|it| !number & it.1.0 != 0)
            {
                self.limit(counter as usize, field.get(number));
            }
        } else {
            return false;
        }
        true
    }

    pub fn write(
        mut self,
        function: &mut MachineFunction,
        out: &mut Vec<MachineInst>,
        generation: Generation,
    ) {
        let mut take = |counter: Counter| {
            let count = std::mem::replace(&mut self.0[counter as usize], Self::ANY);
            (count != Self::ANY).then_some(u32::from(count))
        };
        if generation < Generation::Gfx12 {
            let counts = fields(generation).map(|(counter, field)| (take(counter), field));
            if counts.iter().any(|it| it.0.is_some()) {
                let bits = counts.map(|(count, field)| count.map_or(field.0, |it| field.with(it)));
                out.push(signal(function, Inst::S_WAITCNT, bits.iter().sum()));
            }
            if let Some(count) = take(Counter::StoreCount) {
                let operands = [Operand::input(reg::SGPR_NULL), Operand::Immediate(count.into())];
                out.push(function.new_instruction(Inst::S_WAITCNT_VSCNT, &operands));
            }
            return;
        }
        if let Some(shared) = take(Counter::SharedCount) {
            let pair = PAIRS.into_iter().find_map(|(counter, wait)| Some((wait, take(counter)?)));
            let (wait, other) = pair.unwrap_or((Inst::S_WAIT_DSCNT, 0));
            out.push(signal(function, wait, other << 8 | shared));
        }
        for &counter in Counter::ALL {
            if let Some(count) = take(counter) {
                out.push(signal(function, COUNTERS[counter as usize].wait, count));
            }
        }
    }
}
