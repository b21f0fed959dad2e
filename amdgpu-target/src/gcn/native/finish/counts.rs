//! What a run of wait instructions asks of the counters, and the shortest run that asks it.

use super::{signal, signalled};
use crate::gcn::{COUNTERS, Counter, Inst, reg};
use isel_runtime::{MachineFunction, MachineInst, Operand};

pub(super) const KINDS: usize = Counter::ALL.len();

/// Where `s_waitcnt` has gfx11's counters.
const FIELDS: [(Counter, u32); 3] =
    [(Counter::LoadCount, 10), (Counter::SharedCount, 4), (Counter::ExportCount, 0)];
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
        is_gfx12: bool,
    ) -> bool {
        let number = signalled(function, wait) & 0xffff;
        if let Some(counter) = COUNTERS.iter().position(|it| it.wait == wait.opcode) {
            self.limit(counter, number);
        } else if wait.opcode == Inst::S_WAITCNT.id() && !is_gfx12 {
            for (counter, shift) in FIELDS.map(|(counter, shift)| (counter as usize, shift)) {
                self.limit(counter, number >> shift & u32::from(COUNTERS[counter].limit));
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
        is_gfx12: bool,
    ) {
        let mut take = |counter: Counter| {
            let count = std::mem::replace(&mut self.0[counter as usize], Self::ANY);
            (count != Self::ANY).then_some(u32::from(count))
        };
        if !is_gfx12 {
            let counts = FIELDS.map(|(counter, shift)| (take(counter), counter, shift));
            if counts.iter().any(|it| it.0.is_some()) {
                let field = |(count, counter, shift): (Option<u32>, Counter, u32)| {
                    count.unwrap_or(COUNTERS[counter as usize].limit.into()) << shift
                };
                out.push(signal(function, Inst::S_WAITCNT, counts.map(field).iter().sum()));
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
